#include "vm/cli/debug/snapshots.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "vm/cli/debug/where.h"
#include "vm/cli/run.h"

/* Null after a complaint. */
static const char *path_in(struct debugger *debugger, char *operand)
{
    size_t length = strlen(operand);

    if (length >= 2 && operand[0] == '"' && operand[length - 1] == '"') {
        operand[length - 1] = '\0';
        operand++;
    }
    if (*operand && strcmp(operand, "-") != 0)
        return operand;
    debugger_complain(debugger, "a snapshot needs the name of a file, as in 'save warm.gsn'");
    return NULL;
}

/* Returns why it failed, or null. */
static const char *save(struct debugger *debugger, const char *path)
{
    const struct options *options = debugger->invocation->options;

    if (file_outputs_collide(path, options->shared.outputs.results))
        return "the results go there";
    if (options->shared.outputs.trace && file_outputs_collide(path, options->shared.outputs.trace))
        return "the trace goes there";

    const char *why = checkpoint_knows(debugger->checkpoint, path)
                          ? NULL
                          : checkpoint_objection(path, options->shared.max_memory);
    if (!why)
        why = checkpoint_write(debugger_vm(debugger), path);
    if (!why)
        checkpoint_know(debugger->checkpoint, path);
    return why;
}

void snapshots_save(struct debugger *debugger, char *operand)
{
    const char *path = path_in(debugger, operand);

    if (!path || !debugger_require_life(debugger))
        return;

    const char *why = save(debugger, path);
    if (why) {
        debugger_complain(debugger, "cannot write %s: %s", path, why);
        return;
    }
    fputs("Saved ", stdout);
    printable_write(path, stdout);
    puts(".");
}

void snapshots_load(struct debugger *debugger, char *operand)
{
    const char *path = path_in(debugger, operand);
    uint8_t *bytes = NULL;
    size_t size = 0;

    if (!path)
        return;

    const char *why = invocation_check_input(debugger->invocation, path, true);
    int error =
        why ? 0 : file_read(path, debugger->invocation->options->shared.max_memory, &bytes, &size);
    if (error)
        why = error == EFBIG ? "it is larger than --max-memory allows" : strerror(error);
    if (why) {
        debugger_complain(debugger, "cannot read %s: %s", path, why);
        return;
    }
    if (debugger_restore(debugger, path, bytes, size)) {
        if (prepare_results(debugger->invocation) != GPSSVM_OK)
            debugger_complain(debugger, "%s", gpssvm_message(debugger_vm(debugger)));
        checkpoint_know(debugger->checkpoint, path);
        timeline_cut(&debugger->timeline, 0);
        debugger_branch(debugger, 0);
        where_print(debugger, NULL);
    }
    free(bytes);
}
