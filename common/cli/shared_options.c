#include "common/cli/shared_options.h"

#include <float.h>

#include "common/base/file.h"
#include "common/cli/arguments.h"

static const char format_choices[] = "text|json|csv|html";

struct shared_options shared_options_default(void)
{
    return (struct shared_options){
        .outputs.results = "-",
        .checkpoint_every = 60,
        .max_memory = tool_default_memory(),
    };
}

void shared_options_take(struct shared_options *options, int option, bool *failed)
{
    switch (option) {
    case OPTION_CHECKPOINT:
        options->outputs.checkpoint = optarg;
        break;
    case OPTION_CHECKPOINT_EVERY:
        options->has_interval = true;
        options->checkpoint_every =
            argument_real(failed, "--checkpoint-every", "a number of seconds above 0", DBL_MIN);
        break;
    case OPTION_FILES:
        options->files = optarg;
        break;
    case OPTION_DIALECT:
        options->dialect = optarg;
        break;
    case OPTION_ENCODING:
        options->encoding = optarg;
        break;
    case OPTION_MAX_MEMORY:
        options->max_memory = argument_size(failed, "--max-memory");
        break;
    case OPTION_MAX_STALL:
        options->max_stall = argument_number(failed, "--max-stall", 0, UINT64_MAX);
        if (!options->max_stall) /* no limit; to the VM, 0 would mean the default */
            options->max_stall = UINT64_MAX;
        break;
    case OPTION_OUTPUT:
        options->has_output = true;
        options->outputs.results = optarg;
        break;
    case OPTION_FORMAT:
        options->has_format = true;
        options->format = argument_choice(failed, "--format", format_choices);
        break;
    case OPTION_QUIET:
        options->quiet = true;
        break;
    default: /* getopt_long has said what is wrong */
        *failed = true;
    }
}

void shared_options_finish(struct shared_options *options, bool *failed)
{
    if (options->has_interval && !options->outputs.checkpoint)
        ARGUMENT_FAIL(failed, "--checkpoint-every needs --checkpoint, to name the file");
    if (!options->has_format)
        options->format = path_has_extension(options->outputs.results, "htm")
                              ? choice_by_extension(".html", format_choices)
                              : choice_by_extension(options->outputs.results, format_choices);
}
