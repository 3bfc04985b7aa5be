/* One invocation of gpssvm: prepare, run, save, write. */
#ifndef VM_CLI_RUN_H
#define VM_CLI_RUN_H

#include "vm/cli/options.h"

/* The host's context is a struct invocation. After signal n, the status is 128 + n. */
enum exit_status run_model(struct gpssvm_host *host);

#endif
