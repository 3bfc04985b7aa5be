#include "vm/report/write.h"

#include "vm/state/fault.h"

static struct run_description describe(const struct vm *vm)
{
    return (struct run_description){
        .model = program_text(&vm->program, vm->program.files.at[0]),
        .dialect = vm->program.dialect,
        .options = vm->options,
        .program = &vm->program,
        .plots = vm->series.plots.at,
        .words = vm->host.words,
        .error_stop = fault_as_data(vm, &vm->results.error_stop),
    };
}

void results_write_news(const struct vm *vm, struct gpssvm_news since, FILE *out)
{
    struct run_description run = describe(vm);
    struct results results = vm->results;

    if (results.reports.count && vector_last(&results.reports)->cause == REPORT_ERROR_STOP)
        results.reports.count--;
    results_write_text_since(&results, &run, since, out);
}

void results_write_as(struct vm *vm, enum gpssvm_format format, FILE *out)
{
    struct run_description run = describe(vm);

    if (format == GPSSVM_FORMAT_TEXT)
        results_write_text(&vm->results, &run, out);
    else if (format == GPSSVM_FORMAT_CSV)
        results_write_csv(&vm->results, &run, out);
    else if (format == GPSSVM_FORMAT_JSON)
        results_write_json(&vm->results, &run, out);
    else if (!results_write_html(&vm->results, &run, out))
        memory_exhausted(&vm->memory);
}
