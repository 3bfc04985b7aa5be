#include "vm/cli/output.h"

#include "common/file.h"

enum exit_status output_check_paths(const struct options *options)
{
    struct outputs threats = options->shared.outputs;

    /* A run may save over the snapshot from which it goes on. */
    if (options->resumes)
        threats.checkpoint = NULL;
    if (check_files_folder(options->shared.files) != EXIT_DONE ||
        outputs_check_input(threats, options->input) != EXIT_DONE)
        return EXIT_REFUSED;
    if (options->debug && outputs_threat(options->shared.outputs, "-"))
        return tool_refuse("an output would overwrite the debugger's script");
    return outputs_check(options->shared.outputs, options->shared.format == GPSSVM_FORMAT_TEXT);
}

enum exit_status output_results(struct gpssvm *vm, const struct options *options)
{
    struct output output;
    int error = output_open(&output, options->shared.outputs.results);

    if (error)
        return tool_check_write(options->shared.outputs.results, error);
    if (gpssvm_write(vm, options->shared.format, output.stream) != GPSSVM_OK) {
        output_discard(&output);
        return tool_refuse("cannot write the results: %s", gpssvm_message(vm));
    }
    return tool_check_write(options->shared.outputs.results, output_commit(&output));
}
