/* Brings a loaded experiment to its end: goes on from the checkpoint, if there is one, and watches
 * over the pool, seeing to signals, the progress line and further checkpoints. */
#ifndef TOOLS_GPSSEXP_REPLICATE_H
#define TOOLS_GPSSEXP_REPLICATE_H

#include "tools/gpssexp/host.h"

/* It says why, if it does not succeed. The experiment may be complete even then, if only the
 * checkpoint has failed. */
enum exit_status replicate(struct gpssvm_experiment *experiment, const struct host *host,
                           const struct options *options);

#endif
