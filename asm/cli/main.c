/* gpssasm: turns a model into an image. */
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "asm/cli/model_file.h"
#include "common/base/file.h"
#include "common/base/version.h"
#include "common/cli/arguments.h"
#include "common/cli/signals.h"

static const char help[] =
    "Usage: gpssasm MODEL [OPTION]...\n"
    "Assemble a GPSS model into an image for gpssvm. MODEL is plain text, or a file\n"
    "saved by GPSS World; - is standard input.\n"
    "\n"
    "  -o, --output IMAGE   where the image goes; - is standard output\n"
    "                       (default: beside the model, as .gbc)\n"
    "      --dialect NAME   world, pc or h (default: recognised from the model)\n"
    "      --encoding NAME  of the text and the files it includes, such as CP1251 or\n"
    "                       UTF-16 (default: UTF-8, with anything in comments)\n"
    "      --files FOLDER   another folder whose files INCLUDE may read\n"
    "      --check          report mistakes, but write no image\n"
    "  -h, --help           print this help\n"
    "      --version        print the version\n"
    "\n"
    "Exit status: 0 if done, 1 if the model is wrong, 2 for bad usage or a file that\n"
    "cannot be read or written.\n";

static bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

static enum exit_status write_image(const struct model_file *model)
{
    struct outputs outputs = model->options->outputs;

    if (is_standard_stream(outputs.results) && isatty(STDOUT_FILENO))
        return tool_refuse("an image cannot be shown on a terminal; use -o, or a pipe");
    if (outputs_check(outputs, false) != EXIT_DONE)
        return EXIT_REFUSED;
    return tool_check_write(outputs.results,
                            file_write(outputs.results, model->bytes, model->size));
}

static enum exit_status assemble(const char *path, const struct shared_options *options)
{
    struct model_file model = { .path = path, .options = options };
    enum exit_status status = check_files_folder(options->files);

    if (status == EXIT_DONE)
        status = model_file_assemble(&model);
    if (status == EXIT_DONE && options->outputs.results)
        status = write_image(&model);
    model_file_close(&model);
    return status;
}

/* The model's path with .gbc in place of any extension. */
static enum exit_status assemble_beside(const char *path, struct shared_options options)
{
    const char *base = path_base(path);
    const char *dot = strrchr(base, '.');
    const char *end = dot && dot != base ? dot : base + strlen(base);
    char *output;

    if (asprintf(&output, "%.*s.gbc", (int)(end - path), path) < 0)
        return tool_refuse("%s", strerror(ENOMEM));
    options.outputs.results = output;

    enum exit_status status = assemble(path, &options);
    free(output);
    return status;
}

static enum exit_status run(int argc, char **argv)
{
    static const struct option options[] = {
        { "output", required_argument, NULL, 'o' }, { "dialect", required_argument, NULL, 'd' },
        { "check", no_argument, NULL, 'c' },        { "help", no_argument, NULL, 'h' },
        { "version", no_argument, NULL, 'V' },      { "encoding", required_argument, NULL, 'e' },
        { "files", required_argument, NULL, 'f' },  { 0 },
    };
    struct shared_options request = { .outputs.stored_as = "gbc" };
    bool only_checks = false;

    for (int option; (option = getopt_long(argc, argv, "o:h", options, NULL)) >= 0;) {
        switch (option) {
        case 'o':
            request.outputs.results = optarg;
            break;
        case 'd':
            request.dialect = optarg;
            break;
        case 'e':
            request.encoding = optarg;
            break;
        case 'f':
            request.files = optarg;
            break;
        case 'c':
            only_checks = true;
            break;
        case 'h':
            return tool_print(help);
        case 'V':
            return tool_print("gpssasm " GPSS_VERSION "\n");
        default:
            return tool_hint();
        }
    }

    const char *model = tool_sole_argument(argc, argv, "model");
    if (!model)
        return tool_hint();
    if (only_checks)
        request.outputs.results = NULL;
    else if (!request.outputs.results && is_standard_stream(model))
        request.outputs.results = "-";
    else if (!request.outputs.results)
        return assemble_beside(model, request);
    return assemble(model, &request);
}

int main(int argc, char **argv)
{
    setvbuf(stderr, NULL, _IOLBF, 0);
    signals_prepare();
    return (int)run(argc, argv);
}
