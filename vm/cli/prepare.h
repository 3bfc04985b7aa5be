/* From the command line to a VM that is ready to run. It relies on asm/cli for reading the model.
 */
#ifndef VM_CLI_PREPARE_H
#define VM_CLI_PREPARE_H

#include "vm/cli/invocation.h"

/* Refuses paths that would fail later, so that no run is made in vain. Then it gives the invocation
 * a VM with the image or the snapshot, and applies the options. The VM may be there even if this
 * fails. */
enum exit_status prepare_model(struct invocation *invocation, struct gpssvm_host host);

/* Applies only the options that say what the results hold. */
enum gpssvm_status prepare_results(struct invocation *invocation);

#endif
