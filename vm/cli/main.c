/* gpssvm. This file joins the VM to the assembler, for text that arrives at run time. */
#include "asm/gpssasm.h"
#include "common/cli/signals.h"
#include "common/cli/vm_words.h"
#include "vm/cli/invocation.h"
#include "vm/cli/run.h"

static const char *include(void *context, const char *name, uint8_t **bytes, size_t *size)
{
    struct invocation *invocation = context;
    struct included found;
    const char *why = include_locate(&invocation->model, invocation->includer, name, &found);

    /* The model may have written it, and sees it as it sees its data. */
    if (!why && invocation->includer == INCLUDED_BY_RUN && found.is_in_run_folder)
        return gpssvm_read_file(invocation->vm, found.path, bytes, size);
    if (!why)
        why = invocation_check_input(invocation, found.whole, false);
    return why ? why : include_read(&found, bytes, size);
}

static bool translate(void *context, const char *dialect, const char *origin, const char *text,
                      uint8_t **image, size_t *image_size, char *why, size_t why_size)
{
    struct gpssasm_translator translator = { context, invocation_note, include };

    return gpssasm_translate(&translator, dialect, origin, text, image, image_size, why, why_size);
}

static enum exit_status run(const struct options *options)
{
    struct invocation invocation = {
        .options = options,
        .model = { .path = options->input, .options = &options->shared },
        .includer = INCLUDED_BY_USER,
    };
    struct gpssvm_host host = {
        .context = &invocation,
        .translate = translate,
        .note = invocation_note,
        .files = options->shared.files,
        .wanted_output_file = &invocation.spares_files,
        .words = VM_OPTION_WORDS,
        .max_memory = options->shared.max_memory,
        .max_stall = options->shared.max_stall,
    };
    enum exit_status status = run_model(&host);

    model_file_close(&invocation.model);
    return status;
}

int main(int argc, char **argv)
{
    struct options options;

    signals_prepare();

    enum exit_status status = options_parse(&options, argc, argv);
    if (status == EXIT_DONE)
        status = options.reply ? tool_print(options.reply) : run(&options);
    options_free(&options);
    return (int)status;
}
