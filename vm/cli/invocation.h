/* One invocation of gpssvm: what its parts share, its two stages, and its messages and progress
 * line on standard error. It relies on common/cli, and on asm/cli for reading the model. */
#ifndef VM_CLI_INVOCATION_H
#define VM_CLI_INVOCATION_H

#include "asm/cli/model_file.h"
#include "common/cli/progress.h"
#include "vm/cli/trace.h"

/* The context of the host's callbacks. */
struct invocation {
    const struct options *options;
    struct model_file model;
    struct gpssvm *vm; /* until a debugger takes it over */
    struct gpssvm_debugger *debugger;
    struct checkpoint *checkpoint; /* once the run has begun */
    struct meter meter;
    struct trace trace;
    enum includer includer; /* whose text is being translated */
    bool spares_files;      /* an output has turned out to be an input too, so none is replaced */
};

/* A debugger may replace it at any time. */
static inline struct gpssvm *invocation_vm(const struct invocation *invocation)
{
    return invocation->debugger ? gpssvm_debugger_vm(invocation->debugger) : invocation->vm;
}

/* The stages, in prepare.c and run.c. */

/* Gives the invocation a VM that is ready to run. Even after a failure it may have one. */
enum exit_status prepare_model(struct invocation *invocation, struct gpssvm_host host);
/* Applies only the options that say what the results hold. */
enum gpssvm_status prepare_results(struct invocation *invocation);

/* Runs it, saves its state and writes its results. After signal n, the status is 128 + n. */
enum exit_status run_model(struct invocation *invocation);

/* Messages. */

/* Prints a message, which may quote the model's own strings. */
void invocation_say(struct invocation *invocation, const char *format, ...) PRINTF_LIKE(2, 3);
void invocation_vsay(struct invocation *invocation, const char *prefix, const char *format,
                     va_list arguments) PRINTF_LIKE(3, 0);
/* A note of the VM's or the assembler's, unless --quiet. */
void invocation_note(void *context, const char *text);
/* The same for one of the program's own. */
void invocation_remark(struct invocation *invocation, const char *format, ...) PRINTF_LIKE(2, 3);

/* Null if the user's file may be read; or why not, and then the invocation spares files. A
 * snapshot may be the checkpoint. */
const char *invocation_check_input(struct invocation *invocation, const char *path,
                                   bool is_snapshot);

/* The progress line, unless --quiet. It is drawn only when it is due. */
void invocation_start_progress(struct invocation *invocation);
void invocation_show_progress(struct invocation *invocation, double now);

#endif
