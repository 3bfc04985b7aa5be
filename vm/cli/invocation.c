#include "vm/cli/invocation.h"

#include "common/system/process.h"

void invocation_vsay(struct invocation *invocation, const char *prefix, const char *format,
                     va_list arguments)
{
    meter_clear(&invocation->meter);
    fflush(stdout); /* what came before it, in a trace or from the debugger */
    tool_vsay(prefix, format, arguments);
}

void invocation_say(struct invocation *invocation, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    invocation_vsay(invocation, "", format, arguments);
    va_end(arguments);
}

/* In a replay they have been seen already. The debugger holds back only the VM's own. */
static bool shows_notes(const struct invocation *invocation)
{
    return !invocation->options->shared.quiet &&
           !(invocation->debugger &&
             gpssvm_debugger_state(invocation->debugger).task == GPSSVM_TASK_BACK);
}

void invocation_note(void *context, const char *text)
{
    if (shows_notes(context))
        invocation_say(context, "%s", text);
}

void invocation_remark(struct invocation *invocation, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (shows_notes(invocation))
        invocation_vsay(invocation, "gpssvm: note: ", format, arguments);
    va_end(arguments);
}

const char *invocation_check_input(struct invocation *invocation, const char *path,
                                   bool is_snapshot)
{
    struct outputs threats = invocation->options->shared.outputs;

    if (is_snapshot)
        threats.checkpoint = NULL;

    const char *why = outputs_objection(threats, path);
    invocation->spares_files |= why != NULL;
    return why;
}

static struct meter_reading reading_of(const struct gpssvm *vm)
{
    struct gpssvm_progress progress = gpssvm_progress(vm);
    struct meter_reading reading = { .share = progress.share_done,
                                     .count = progress.block_entries,
                                     .unit = "blocks" };

    snprintf(reading.place, sizeof reading.place, "clock %.10g", progress.clock);
    return reading;
}

void invocation_start_progress(struct invocation *invocation)
{
    const struct trace *trace = &invocation->trace;
    bool traces_to_screen = trace->output.stream && is_terminal(trace->output.stream);

    if (!invocation->options->shared.quiet && !traces_to_screen)
        meter_start(&invocation->meter, reading_of(invocation_vm(invocation)), stopwatch_now());
}

void invocation_show_progress(struct invocation *invocation, double now)
{
    if (meter_is_due(&invocation->meter, now))
        meter_draw(&invocation->meter, reading_of(invocation_vm(invocation)), now);
}
