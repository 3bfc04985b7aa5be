#include "vm/core/commands/commands.h"

#include <inttypes.h>

#include "vm/blocks/timing.h"
#include "vm/continuous/continuous.h"
#include "vm/core/commands/definitions.h"
#include "vm/core/commands/experiment.h"
#include "vm/core/commands/halting.h"
#include "vm/core/commands/measure.h"
#include "vm/core/commands/one_shot.h"
#include "vm/core/commands/seeds.h"
#include "vm/core/evaluator/names.h"
#include "vm/core/evaluator/strings.h"
#include "vm/core/journal.h"
#include "vm/core/scheduler/observe.h"
#include "vm/core/scheduler/stall.h"
#include "vm/entities/period.h"
#include "vm/gpssh/data.h"
#include "vm/gpssh/files.h"
#include "vm/report/build.h"

static void command_start(struct vm *vm, const struct statement *command, struct term *terms)
{
    (void)command;
    vm->run.termination_count = term_count(vm, &terms[A], 0, 1, "the termination count");
    vm->run.first_count = vm->run.termination_count;
    vm->run.start_clock = vm->clock;
    vm->run.wants_report = terms[B].keyword != KEYWORD_NP;
    if (vm->clock == 0)
        period_begin(vm, COUNTS_RESTART);
    generate_prime_all(vm);
    vm->run.state = RUN_COUNTING;
}

static void command_clear(struct vm *vm, const struct statement *command, struct term *terms)
{
    (void)command;
    period_clear(vm, terms[A].keyword != KEYWORD_OFF);
    vm->run.is_halted = vm->run.has_met_stop = false;
    if (vm->traits->clear_reseeds)
        seeds_restart_all(vm);
    else if (!vm->traits->rescans)
        generate_prime_all(vm);
}

/* People put RMULT ,P1 among their blocks, and GPSS World runs those models. */
static bool needs_transaction(const struct term *term)
{
    return term->bare_sna == SNA_P || term->bare_sna == SNA_XN1;
}

static void command_rmult(struct vm *vm, const struct statement *command, struct term *terms)
{
    seeds_review(vm);
    for (uint32_t i = 0; i < command->operand_count; i++) {
        if (needs_transaction(&terms[i]) && !vm->subject)
            vm_note(vm,
                    "RMULT is a command, which no transaction enters; its operand %c needs one, "
                    "and is ignored",
                    'A' + (int)i);
        else if (term_is_given(&terms[i]))
            seeds_set(vm, i + 1, term_count(vm, &terms[i], 0, 1, "a seed"));
    }
}

static void command_show(struct vm *vm, const struct statement *command, struct term *terms)
{
    struct value value = term_value(vm, &terms[A]);

    (void)command;
    if (value.type == VALUE_STRING)
        journal_add(vm, "\"%s\"", string_of(vm, value).bytes);
    else if (value.type == VALUE_INTEGER)
        journal_add(vm, "%" PRId64, value.integer);
    else
        journal_add(vm, "%.7f", to_real(vm, value));
}

static void command_reset(struct vm *vm, const struct statement *command, struct term *terms)
{
    (void)command;
    (void)terms;
    period_begin(vm, COUNTS_RESTART);
    retry_wake_all(vm);
}

static void command_report(struct vm *vm, const struct statement *command, struct term *terms)
{
    (void)command;
    (void)terms;
    run_report(vm);
}

static void command_simulate(struct vm *vm, const struct statement *command, struct term *terms)
{
    (void)command;
    vm->run.time_limit = (double)term_count(vm, &terms[A], 0, 0, "the length of the simulation");
}

/* Goes on at the command that far from the present one, for GPSS/H's DO, IF and GOTO.
 * Errors: that is outside the text which the present one came in; the loop never ends. */
static void commands_jump(struct vm *vm, int64_t distance)
{
    struct run *run = &vm->run;
    struct span *rest = run->queue.count ? &run->queue.at[run->queue_head] : NULL;

    if (!rest || rest->next != run->command + 1 || distance < -(int64_t)run->command ||
        distance >= rest->end - run->command)
        fault(vm, "a jump leaves the control statements");
    if (distance <= 0) {
        stall_count(vm, 1);
        /* It counts as a block entry, so that a loop that runs no blocks can be paused too. */
        vm->entries_at_empty++;
    }
    rest->next = (uint32_t)(run->command + distance);
}

/* GOTO [A],[B] */
static void command_goto(struct vm *vm, const struct statement *command, struct term *terms)
{
    (void)command;
    if (!term_is_given(&terms[A]) ||
        (term_is_given(&terms[B]) && to_truth(vm, term_value(vm, &terms[B]))))
        return;
    commands_jump(vm, term_integer(vm, &terms[A]));
}

/* FILEDEF name,[path] */
static void command_filedef(struct vm *vm, const struct statement *command, struct term *terms)
{
    (void)command;
    file_close(vm, terms[A].name);
    if (term_is_given(&terms[B]))
        name_assign(vm, terms[A].name, term_value(vm, &terms[B]));
}

static void command_putpic(struct vm *vm, const struct statement *command, struct term *terms)
{
    put_picture(vm, command, terms);
}

static void command_getlist(struct vm *vm, const struct statement *command, struct term *terms)
{
    struct term *exit = get_list(vm, command, terms);

    if (exit)
        commands_jump(vm, term_integer(vm, exit));
}

static command_handler *const command_handlers[CODE_COUNT] = {
    [COMMAND_STORAGE] = command_storage,
    [COMMAND_VARIABLE] = command_variable,
    [COMMAND_FVARIABLE] = command_variable,
    [COMMAND_BVARIABLE] = command_variable,
    [COMMAND_EQU] = command_equ,
    [COMMAND_MATRIX] = command_matrix,
    [COMMAND_TABLE] = command_table,
    [COMMAND_QTABLE] = command_table,
    [COMMAND_FUNCTION] = command_function,
    [COMMAND_INTEGRATE] = command_integrate,
    [COMMAND_INITIAL] = command_initial,
    [COMMAND_START] = command_start,
    [COMMAND_CLEAR] = command_clear,
    [COMMAND_RMULT] = command_rmult,
    [COMMAND_SHOW] = command_show,
    [COMMAND_RESET] = command_reset,
    [COMMAND_REPORT] = command_report,
    [COMMAND_SIMULATE] = command_simulate,
    [COMMAND_STOP] = command_stop,
    [COMMAND_STEP] = command_step,
    [COMMAND_CONTINUE] = command_continue,
    [COMMAND_HALT] = command_halt,
    [COMMAND_EXIT] = command_halt,
    [COMMAND_CONDUCT] = command_conduct,
    [COMMAND_DECLARE] = command_declare,
    [COMMAND_GOTO] = command_goto,
    [COMMAND_FILEDEF] = command_filedef,
    [COMMAND_PUTPIC] = command_putpic,
    [COMMAND_GETLIST] = command_getlist,
};

void command_execute(struct vm *vm, uint32_t index)
{
    const struct statement command = vm->program.commands.at[index];
    struct term terms[MAX_OPERANDS];

    vm->run.command = index;
    measure_notice_command(vm, &command);
    if (verb_is_block(command.verb)) {
        one_shot_run(vm, &command);
    } else {
        terms_decode(vm, &command, terms, MAX_OPERANDS);
        command_handlers[command.verb](vm, &command, terms);
    }
    observe_flush(vm);
}

void commands_enqueue(struct vm *vm, struct span commands)
{
    if (commands.next < commands.end)
        vector_push(&vm->memory, &vm->run.queue, commands);
}

static void drop_final_exit(struct vm *vm)
{
    struct run *run = &vm->run;
    struct span *last = vector_last(&run->queue);

    if (vm->program.commands.at[last->end - 1].verb != COMMAND_EXIT)
        return;
    if (--last->end == last->next && --run->queue.count == run->queue_head)
        run->queue_head = run->queue.count = 0;
}

void commands_append(struct vm *vm, struct span commands)
{
    if (vm->run.queue.count)
        drop_final_exit(vm);
    commands_enqueue(vm, commands);
}

static uint32_t take_command(struct run *run)
{
    struct span *span = &run->queue.at[run->queue_head];
    uint32_t command = span->next++;

    if (span->next == span->end && ++run->queue_head == run->queue.count)
        run->queue_head = run->queue.count = 0;
    return command;
}

static void end_run(struct vm *vm)
{
    enum run_state state = vm->run.state;

    vm->run.state = RUN_NONE;
    if (state == RUN_STEPPING) {
        halting_end_step(vm);
    } else if (state == RUN_COUNTING) {
        vm->run.is_halted = false;
        measure_notice_run(vm);
        if (vm->run.wants_report || vm->host.statistics_only)
            run_report(vm);
    }
}

static enum gpssvm_status work_through(struct vm *vm, struct pause pause)
{
    struct experiment *experiment = &vm->run.experiment;

    for (;;) {
        if (vm->run.state != RUN_NONE) {
            enum gpssvm_status status = scheduler_run(vm, pause);

            if (status != GPSSVM_OK)
                return status;
            end_run(vm);
            if (vm->watch.pauses_after_run && !commands_are_finished(vm))
                return GPSSVM_PAUSED;
        } else if (experiment->commands.next < experiment->commands.end) {
            command_execute(vm, experiment->commands.next++);
        } else if (experiment->is_running) {
            if (vm_block_entries(vm) >= pause.block_entries)
                return GPSSVM_PAUSED;
            measure_notice_change(vm);
            experiment_resume(vm);
        } else if (vm->run.queue.count) {
            uint64_t entries = vm_block_entries(vm);

            command_execute(vm, take_command(&vm->run));
            /* A jump back counts as an entry. */
            if (vm_block_entries(vm) > entries && vm_block_entries(vm) >= pause.block_entries &&
                vm->run.queue.count)
                return GPSSVM_PAUSED;
        } else {
            return GPSSVM_OK;
        }
    }
}

struct work {
    struct vm *vm;
    struct pause pause;
    enum gpssvm_status status;
};

static void do_work(void *context)
{
    struct work *work = context;

    work->status = work_through(work->vm, work->pause);
}

enum gpssvm_status commands_run(struct vm *vm, struct pause pause)
{
    struct work work = { vm, pause, GPSSVM_OK };
    enum guard_result result = memory_guard(&vm->memory, do_work, &work);

    if (result == GUARD_OUT_OF_MEMORY)
        memory_exhausted(&vm->memory);
    if (result == GUARD_ABANDONED && !vm->run.is_exiting)
        fault_raise(vm);
    if (result == GUARD_ABANDONED)
        halting_recover(vm);
    return work.status;
}

bool command_is_pending(const struct vm *vm, uint32_t index)
{
    for (uint32_t at = vm->run.queue_head; at < vm->run.queue.count; at++) {
        if (index >= vm->run.queue.at[at].next && index < vm->run.queue.at[at].end)
            return true;
    }
    return false;
}

void run_report(struct vm *vm)
{
    report_build(vm, REPORT_COMPLETE);
    vm->run.is_halted = false;
}
