/* How far the commands have come, and which state counts as their result. */
#include <math.h>

#include "vm/control/commands.h"
#include "vm/engine/blocks/blocks.h"
#include "vm/engine/period.h"
#include "vm/report/build.h"
#include "vm/report/write.h"
#include "vm/state/fault.h"

/* The share that is done */

/* An operand that is a number or an assigned name, and 0 for an empty one. Anything else would
 * have to be evaluated, which can change the run: it is NAN. */
static double known_value(const struct vm *vm, const struct statement *statement, uint32_t index)
{
    struct operand operand = program_operand(&vm->program, statement, index);
    const struct instruction *sole = program_sole_instruction(&vm->program, operand);

    if (operand.kind == OPERAND_EMPTY)
        return 0;
    if (!sole || sole->opcode != OP_NAME || sole->name >= vm->names.count)
        return instruction_constant(sole);

    const struct name_value *name = &vm->names.at[sole->name];
    return name->state == NAME_IS_ASSIGNED && value_is_number(name->value)
               ? number_as_real(name->value)
               : NAN;
}

/* Operand A of a GENERATE or an ADVANCE, unless B makes it random. */
static double known_interval(const struct vm *vm, const struct statement *block)
{
    return known_value(vm, block, B) == 0 ? known_value(vm, block, A) : NAN;
}

/* How long a block holds every transaction before it goes on to the next; or NAN. */
static double known_delay(const struct vm *vm, const struct statement *block)
{
    const struct verb_info *info = &verb_table[block->verb];

    if (info->flow != FLOW_GOES_ON || verb_has_use(block->verb, USE_EXIT))
        return NAN;
    if (info->wait == WAITS_FOR_TIME)
        return known_interval(vm, block);
    return info->wait == NEVER_WAITS ? 0 : NAN;
}

/* When the segment that starts at a GENERATE will have used up the termination count, if it runs
 * like clockwork; or NAN. */
static double timer_end(const struct vm *vm, const struct statement *generate)
{
    const struct statement *block = generate + 1, *last = vector_last(&vm->program.blocks);
    double period = known_interval(vm, generate), offset = known_value(vm, generate, C);
    double first = offset == 0 ? period : offset;

    for (; block <= last && block->verb != BLOCK_TERMINATE && !isnan(first); block++)
        first += known_delay(vm, block);
    if (block > last || isnan(first) || !(known_value(vm, block, A) >= 1))
        return NAN;

    double ticks = ceil((double)vm->run.first_count / floor(known_value(vm, block, A)));
    if (vm->run.start_clock >= first && period > 0) /* earlier STARTs have had some */
        ticks += floor((vm->run.start_clock - first) / period + 1e-9) + 1;

    double limit = known_value(vm, generate, D);
    return limit == 0 || ticks <= limit ? first + (ticks - 1) * period : NAN;
}

static double share_by_clock(const struct vm *vm)
{
    const struct run *run = &vm->run;
    double end = vm_time_limit(vm);

    FOR_EACH (block, &vm->program.blocks) {
        double timer = block->verb == BLOCK_GENERATE ? timer_end(vm, block) : NAN;

        if (timer >= vm->clock && timer < end)
            end = timer;
    }
    return end > run->start_clock ? (vm->clock - run->start_clock) / (end - run->start_clock) : 0;
}

static double share_of_this_start(const struct vm *vm)
{
    double by_count = 1 - (double)vm->run.termination_count / (double)vm->run.first_count;

    return fmin(1, fmax(0, fmax(by_count, share_by_clock(vm))));
}

/* A START weighs as much as its count, so that a short warm-up is a small share. */
static double weight_of(const struct vm *vm, const struct statement *command)
{
    if (command->verb == COMMAND_CONDUCT || command->verb == COMMAND_GOTO)
        return NAN;
    if (command->verb != COMMAND_START)
        return 0;

    double count = known_value(vm, command, A);
    return count >= 1 ? count : fmax(1, (double)vm->run.first_count);
}

static double weight_of_span(const struct vm *vm, struct span span)
{
    double weight = 0;

    for (uint32_t at = span.next; at < span.end; at++)
        weight += weight_of(vm, &vm->program.commands.at[at]);
    return weight;
}

double progress_share_done(const struct vm *vm)
{
    const struct run *run = &vm->run;
    double left = 0;

    if (run->state == RUN_NONE && !run->queue.count)
        return 1;
    for (uint32_t i = run->queue_head; i < run->queue.count; i++)
        left += weight_of_span(vm, run->queue.at[i]);
    if (run->state == RUN_COUNTING && run->command < vm->program.commands.count)
        left +=
            (1 - share_of_this_start(vm)) * weight_of(vm, &vm->program.commands.at[run->command]);

    double share = 1 - left / weight_of_span(vm, (struct span){ 0, vm->program.commands.count });
    return isnan(share) ? -1 : fmax(0, share);
}

/* The statistics of a finished run */

/* Weightier news replaces lighter. After some, the last report stands as a whole. */
static const struct {
    uint8_t weight;
    bool report_stands;
} news_table[] = {
    [SINCE_REPORT_NOTHING] = { 0, true },
    [SINCE_REPORT_CHANGES] = { 1, false },
    [SINCE_REPORT_RESET] = { 2, false },
    [SINCE_REPORT_CLEAR] = { 3, true },
    [SINCE_REPORT_VALUES_AFTER_CLEAR] = { 4, true },
};

static void notice(struct vm *vm, enum since_report news)
{
    if (news_table[news].weight > news_table[vm->run.since_report].weight)
        vm->run.since_report = news;
}

void measure_notice_change(struct vm *vm)
{
    notice(vm, SINCE_REPORT_CHANGES);
}

void measure_notice_command(struct vm *vm, const struct statement *command)
{
    enum verb verb = command->verb;

    if (verb == COMMAND_CLEAR && program_operand(&vm->program, command, 0).word != KEYWORD_OFF)
        notice(vm, SINCE_REPORT_CLEAR);
    else if (verb == COMMAND_CLEAR || verb == COMMAND_RESET)
        notice(vm, SINCE_REPORT_RESET);
    else if (vm->run.since_report == SINCE_REPORT_CLEAR && verb_is_block(verb))
        notice(vm, SINCE_REPORT_VALUES_AFTER_CLEAR);
    else if (verb != COMMAND_EXIT && verb != COMMAND_HALT)
        measure_notice_change(vm);
}

void measure_notice_run(struct vm *vm)
{
    vm->run.since_report = SINCE_REPORT_CHANGES;
    if (!vm->host.statistics_only || !vm->results.reports.count || vm->run.told_of_several_runs)
        return;
    vm->run.told_of_several_runs = true;
    vm_note(vm, "note: the model has several STARTs or reports, and only the last report is "
                "measured; to compare runs, keep their figures in savevalues or sweep a name");
}

static bool is_stored_value(const struct gpssvm_statistic *statistic)
{
    return statistic->section_place == SECTION_LOGIC_SWITCHES ||
           statistic->section_place == SECTION_SAVEVALUES ||
           statistic->section_place == SECTION_MATRICES;
}

/* Passes on either the stored values, or all the rest. */
struct filter {
    gpssvm_visitor *visit;
    void *context;
    bool wants_values;
};

static void visit_some(void *context, const struct gpssvm_statistic *statistic)
{
    const struct filter *filter = context;

    if (is_stored_value(statistic) == filter->wants_values)
        filter->visit(filter->context, statistic);
}

void measure_statistics(struct vm *vm, gpssvm_visitor *visit, void *context)
{
    warmup_require_end(vm);
    if (vm->run.is_halted || !vm->results.reports.count)
        report_build(vm, REPORT_STOPPED_EARLY);

    const struct report *last = vector_last(&vm->results.reports);
    enum since_report news = vm->run.since_report;
    if (news == SINCE_REPORT_VALUES_AFTER_CLEAR)
        vm_note(vm, "note: what follows the last CLEAR is not measured, as no START or REPORT "
                    "comes after it");
    if (news_table[news].report_stands) {
        report_visit_statistics(last, visit, context);
        return;
    }

    struct report now = report_make(vm, REPORT_COMPLETE);
    report_visit_statistics(news == SINCE_REPORT_RESET ? last : &now, visit_some,
                            &(struct filter){ visit, context, false });
    report_visit_statistics(&now, visit_some, &(struct filter){ visit, context, true });
    report_free(&vm->memory, &now);
}
