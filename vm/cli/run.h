/* Where gpssvm writes, and its results. */
#ifndef VM_CLI_RUN_H
#define VM_CLI_RUN_H

#include "vm/cli/invocation.h"
#include "vm/cli/options.h"

/* Refuses paths that would fail later, so that no run is made in vain. */
enum exit_status output_check_paths(const struct options *options);

enum exit_status output_results(struct gpssvm *vm, const struct options *options);

/* From the command line to a VM that is ready to run. */

/* Loads the image or the snapshot, and applies the options that change the model. */
enum exit_status prepare_model(struct invocation *invocation);

/* Applies only those that say what the results hold. */
enum gpssvm_status prepare_results(struct invocation *invocation);

/* One invocation of gpssvm: prepare, run, save, write. */

/* The host's context is a struct invocation. After signal n, the status is 128 + n. */
enum exit_status run_model(struct gpssvm_host *host);

#endif
