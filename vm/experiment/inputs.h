/* The files that runs have read, or looked for in vain. They are a part of the experiment: runs
 * that saw different data must not be averaged. Relies only on the plan's texts. */
#ifndef VM_EXPERIMENT_INPUTS_H
#define VM_EXPERIMENT_INPUTS_H

#include "common/base/map.h"
#include "vm/experiment/plan.h"

struct input {
    const char *path; /* below the model's folder */
    bool exists;
    uint64_t hash; /* of its bytes */
};

/* The bytes are null if there is no such file. */
struct input input_of(const char *path, const uint8_t *bytes, size_t size);

/* All zeros if nothing has changed. */
struct change {
    const char *path;
    const char *what; /* "has appeared" */
};

struct change input_change(struct input before, struct input after);

/* All zeros but the memory is empty. */
struct inputs {
    struct memory *memory;
    VECTOR(struct input) items;
    struct path_set paths; /* in the same order */
    /* In upper case, as a missing file has the model's spelling and one that exists its own. */
    struct path_set names;
    VECTOR(uint32_t) first_of_name;
};

/* Each of these adds nothing if it finds a change. The change's path belongs to `inputs`. */
struct change inputs_add(struct inputs *inputs, struct input input);
struct change inputs_add_all(struct inputs *inputs, const struct inputs *more);
/* The first change that adding them would find. */
struct change inputs_compare(const struct inputs *inputs, const struct inputs *more);

void inputs_clear(struct inputs *inputs);

/* In order of path, so that the bytes do not depend on which run came first. */
void inputs_write(const struct inputs *inputs, struct writer *out);
/* Up to the end, or `most` of them. */
void inputs_read(struct inputs *inputs, struct reader *in, uint64_t most);

#endif
