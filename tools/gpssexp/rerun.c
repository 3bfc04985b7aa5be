#include "tools/gpssexp/rerun.h"

#include <inttypes.h>
#include <string.h>

#include "common/base/text.h"

static void add_raw(struct writer *line, const char *text)
{
    write_bytes(line, text, strlen(text));
}

static void add_word(struct writer *line, const char *word)
{
    static const char plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=.,/:@%";
    const char *quote = *word && !word[strspn(word, plain)] ? "" : "'";

    add_raw(line, " ");
    add_raw(line, quote);
    for (; *word; word++)
        add_raw(line, *word == '\'' ? "'\\''" : (char[]){ *word, '\0' });
    add_raw(line, quote);
}

static PRINTF_LIKE(3, 4) void add_option(struct writer *line, const char *option,
                                         const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *value = memory_vformat(line->memory, format, arguments);
    va_end(arguments);
    add_word(line, option);
    add_word(line, value);
}

static void add_plan(struct writer *line, const struct plan *plan, uint32_t cell)
{
    if (plan->run.seeded)
        add_option(line, "--seed", "%" PRIu64, plan->run.seed);
    if (plan->run.ties == GPSSVM_TIES_FIFO)
        add_option(line, "--ties", "fifo");
    if (plan->run.warmup > 0)
        add_option(line, "--warmup", "%s", printable_real(plan->run.warmup).text);
    FOR_EACH (setting, &plan->settings.items)
        add_option(line, "--set", "%s=%s", setting->name, setting->values.items.at[0]);
    for (uint32_t i = 0; i < plan->sweeps.items.count; i++)
        add_option(line, "--set", "%s=%s", plan->sweeps.items.at[i].name,
                   plan_value(plan, cell, i));
    if (plan->start)
        add_option(line, "--start", "%" PRIu64, plan->start);
    FOR_EACH (command, &plan->commands.items)
        add_option(line, "--do", "%s", *command);
}

char *rerun_command(const struct options *options, uint64_t run, struct memory *memory)
{
    struct writer line = { .memory = memory };
    uint32_t cells = plan_cell_count(&options->plan);
    bool looks_like_option = options->image[0] == '-' && options->image[1];

    add_raw(&line, "gpssvm");
    add_word(&line, memory_format(memory, "%s%s", looks_like_option ? "./" : "", options->image));
    add_option(&line, "--replication", "%" PRIu64, run / cells + 1);
    add_plan(&line, &options->plan, (uint32_t)(run % cells));
    if (options->shared.files)
        add_option(&line, "--files", "%s", options->shared.files);
    if (options->shared.dialect)
        add_option(&line, "--dialect", "%s", options->shared.dialect);
    if (options->shared.encoding)
        add_option(&line, "--encoding", "%s", options->shared.encoding);
    if (options->shared.max_stall)
        add_option(&line, "--max-stall", "%" PRIu64,
                   options->shared.max_stall == UINT64_MAX ? 0 : options->shared.max_stall);
    if (options->shared.max_memory != tool_default_memory())
        add_option(&line, "--max-memory", "%zu", options->shared.max_memory);
    write_byte(&line, '\0');
    return (char *)line.bytes;
}
