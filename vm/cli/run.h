/* Running a prepared model, plainly or in the debugger; then saving its state and writing its
 * results. It relies on the session, the checkpoint and the trace. */
#ifndef VM_CLI_RUN_H
#define VM_CLI_RUN_H

#include "vm/cli/invocation.h"

/* After signal n, the status is 128 + n. */
enum exit_status run_model(struct invocation *invocation);

#endif
