/* Turns an image and a plan into a VM that is ready for one run, and keeps track of the files that
 * the run reads. It relies on the calls of gpssvm.h, as any host does. */
#ifndef VM_EXPERIMENT_MODEL_H
#define VM_EXPERIMENT_MODEL_H

#include "vm/experiment/inputs.h"

struct model {
    const struct gpssvm_experiment_host *host;
    const struct plan *plan;
    struct gpssvm_bytes image;
    /* Each set or swept value and each command, as an image. They are assembled only once: one that
     * is still empty is filled, from malloc, when it is first needed. */
    struct gpssvm_bytes *fragments;
    size_t fragment_count;
};

/* With empty fragments. */
struct model model_of(const struct gpssvm_experiment_host *host, const struct plan *plan,
                      struct gpssvm_bytes image, struct memory *memory);
/* Those of the commands come last. */
size_t model_first_command(const struct model *model);

/* A setup: the plan, the fragments, and last the image. What is read points into the bytes. */
void model_write(const struct model *model, struct writer *out);
struct model model_read(const struct gpssvm_experiment_host *host, struct plan *plan,
                        struct reader *in);

/* Must not move. Whatever these calls return, instance_close ends it. */
struct instance {
    const struct model *model;
    struct gpssvm *vm;             /* null if there was no memory */
    struct gpssvm_bytes *fragment; /* of the text that is being given to the VM, or null */
    bool lacks_start;
    char own_folder[64];

    struct inputs *inputs; /* where to enter the files that it reads, or null */
    struct change change;  /* of one that it has read twice */
    bool is_full;          /* there was no memory to enter one */
};

/* Gives it the image, and then its cell's settings. */
enum gpssvm_status instance_load(struct instance *instance, const struct model *model,
                                 uint64_t run);
enum gpssvm_status instance_adjust(struct instance *instance, uint32_t cell);
void instance_close(struct instance *instance);

const char *instance_message(const struct instance *instance);
struct gpssvm_failure instance_failure(const struct instance *instance);

/* As gpssvm_worker_include. */
const char *instance_include(struct instance *instance, const char *name, uint8_t **bytes,
                             size_t *size);
/* Whether the files are still as they were. The change's texts belong to `inputs`. */
struct change instance_review(struct instance *instance, const struct inputs *inputs);

#endif
