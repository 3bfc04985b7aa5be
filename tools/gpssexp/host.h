/* What gpssexp lends the library: the assembler, the model's files, the console, and its options as
 * the words of messages. It relies on asm/cli/model_file.h to find included files. */
#ifndef TOOLS_GPSSEXP_HOST_H
#define TOOLS_GPSSEXP_HOST_H

#include <stdatomic.h>

#include "asm/cli/model_file.h"
#include "tools/gpssexp/console.h"
#include "tools/gpssexp/options.h"

/* For where the program itself finds that there is no room. */
#define RESULTS_ARE_TOO_LARGE \
    "out of memory for the results; raise --max-memory, or keep less with --metric"

/* One for the experiment, and one for each worker. It must not move once it is filled. */
struct host {
    struct gpssvm_experiment_host lent;
    struct console *console;
    const struct model_file *file;
    struct included included; /* the latest */

    /* Only a worker's. */
    struct gpssvm_worker *worker;
    const _Atomic uint64_t *limit; /* runs from there on are no longer wanted */
};

/* With only its words, until the options are known. */
void host_init(struct host *host, struct console *console);
/* The rest, for a model that is open. */
void host_equip(struct host *host, const struct model_file *file, size_t max_memory);

/* Reads a shard or a checkpoint into memory from malloc, if the experiment has room for it. Returns
 * null, or why it cannot. */
const char *host_read(const struct gpssvm_experiment *experiment, const char *path,
                      struct gpssvm_bytes *bytes);
/* Complains of what the experiment has refused, with the remedy that the command line has. */
enum exit_status host_complain(const struct gpssvm_experiment *experiment);

#endif
