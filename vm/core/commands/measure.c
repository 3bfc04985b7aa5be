#include "vm/core/commands/measure.h"

#include "vm/core/fault.h"
#include "vm/core/scheduler/warmup.h"
#include "vm/report/build.h"
#include "vm/report/statistics.h"

static void notice(struct vm *vm, enum since_report news)
{
    if (news > vm->run.since_report)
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

/* Passes on either the stored values, or all the rest. */
struct filter {
    gpssvm_visitor *visit;
    void *context;
    bool wants_values;
};

static void visit_some(void *context, const struct gpssvm_statistic *statistic)
{
    const struct filter *filter = context;

    if ((statistic->section_place >= SECTION_LOGIC_SWITCHES) == filter->wants_values)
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
    if (news == SINCE_REPORT_NOTHING || news >= SINCE_REPORT_CLEAR) {
        report_visit_statistics(last, visit, context);
        return;
    }

    struct report now = report_make(vm, REPORT_COMPLETE);
    report_visit_statistics(news == SINCE_REPORT_RESET ? last : &now, visit_some,
                            &(struct filter){ visit, context, false });
    report_visit_statistics(&now, visit_some, &(struct filter){ visit, context, true });
    report_free(&vm->memory, &now);
}
