/* Turns the image into a VM that is ready for one run. */
#ifndef TOOLS_GPSSEXP_MODEL_H
#define TOOLS_GPSSEXP_MODEL_H

#include "asm/cli/model_file.h"
#include "tools/gpssexp/console.h"
#include "tools/gpssexp/inputs.h"
#include "tools/gpssexp/options.h"

struct image {
    uint8_t *bytes; /* from malloc */
    size_t size;
};

/* Once it is open, any number of threads may use it. */
struct model {
    const struct options *options;
    struct console *console;
    struct model_file file;
    struct image image; /* the file's */
    size_t max_memory;  /* of one run */

    /* Each --set, swept value and --do is assembled only once, while opening. */
    struct image *fragments;
    size_t fragment_count;
    bool is_open;
};

/* Reads the image, tries the settings of every cell, and completes the plan. Complains if it fails.
 * Call model_close either way. */
enum exit_status model_open(struct model *model, struct options *options, struct console *console,
                            struct memory *memory);
void model_close(struct model *model);

/* Whether the files are still as they were. The path belongs to `inputs`. */
struct change model_review_inputs(const struct model *model, const struct inputs *inputs);

/* Must not move. */
struct instance {
    const struct model *model;
    struct gpssvm *vm;      /* null if there was no memory */
    struct image *fragment; /* of the text that is being given to the VM; null once it runs */
    uint64_t run;
    const _Atomic uint64_t *limit; /* runs from there on are no longer wanted; or null */
    char own_folder[64];
    struct inputs *inputs; /* where to enter the files that it reads, or null */
    struct change change;  /* of one that it has read twice */
};

/* Call gpssvm_destroy either way. */
enum gpssvm_status model_instantiate(const struct model *model, uint64_t run,
                                     struct instance *instance);
const char *instance_message(const struct instance *instance);

#endif
