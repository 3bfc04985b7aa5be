/* The files that a run writes, and the checks that they destroy nothing. It relies on
 * common/base/file.h, and on envelope.h to tell what a file holds. */
#ifndef COMMON_CLI_OUTPUTS_H
#define COMMON_CLI_OUTPUTS_H

#include <stdbool.h>

#include "common/base/envelope.h"
#include "common/cli/tool.h"

struct outputs {
    const char *results;
    const char *trace, *checkpoint; /* or null */
    const char *stored_as; /* the extension of results that are an image or a shard; else null */
};

/* Null; or which of them would replace the file, as "the trace". */
const char *outputs_threat(struct outputs outputs, const char *path);
/* The same as a reason not to read the file: "the trace would overwrite it". */
const char *outputs_objection(struct outputs outputs, const char *path);
/* Complains if one would replace the run's input. */
enum exit_status outputs_check_input(struct outputs outputs, const char *path);

/* What the regular file there holds, by its first bytes. */
enum file_kind outputs_kind_at(const char *path);

/* Complains unless each can be written and has a file to itself, and the results and the trace
 * would neither replace a model or a stored file nor pass for another format. On standard output,
 * results that are plain text may follow the trace. */
enum exit_status outputs_check(struct outputs outputs, bool results_are_text);

#endif
