#include "tests/snapshot/resumption.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tools/fuzz/seal.h"
#include "vm/state/vm.h"

const char *const busy_models[BUSY_MODELS] = { "tests/snapshot/entities.gps",
                                               "tests/snapshot/experiment.gps" };

struct simulation *busy_simulation(const char *path)
{
    struct simulation *simulation = simulation_load(path, NULL, NULL);

    cr_assert_eq(gpssvm_run(simulation->vm, BUSY_ENTRIES, INFINITY), GPSSVM_PAUSED, "%s",
                 gpssvm_message(simulation->vm));
    return simulation;
}

struct snapshot take_snapshot(struct simulation *simulation)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);

    if (!out || gpssvm_save(simulation->vm, out) != GPSSVM_OK || fclose(out) != 0)
        cr_assert_fail("%s: %s", simulation->path, gpssvm_message(simulation->vm));

    struct snapshot snapshot = { (uint8_t *)memory_copy(&simulation->memory, bytes, size), size };
    free(bytes);
    return snapshot;
}

struct gpssvm *fresh_vm(const struct simulation *simulation)
{
    struct gpssvm *vm = gpssvm_create(&((const struct vm *)simulation->vm)->host);

    if (!vm)
        abort();
    return vm;
}

void restore_snapshot(struct simulation *simulation, struct snapshot snapshot)
{
    struct gpssvm *vm = fresh_vm(simulation);

    if (gpssvm_restore(vm, snapshot.bytes, snapshot.size) != GPSSVM_OK)
        cr_assert_fail("%s: %s", simulation->path, gpssvm_message(vm));
    gpssvm_destroy(simulation->vm);
    simulation->vm = vm;
}

struct snapshot resume(struct simulation *simulation)
{
    struct snapshot snapshot = take_snapshot(simulation);

    restore_snapshot(simulation, snapshot);
    assert_state(simulation, snapshot, "once restored");
    return snapshot;
}

/* For whoever has to find out why. */
static const char *first_difference(struct memory *memory, struct snapshot a, struct snapshot b)
{
    struct sections left, right;

    cr_assert(sections_split(&left, FILE_SNAPSHOT, a.bytes, a.size) &&
              sections_split(&right, FILE_SNAPSHOT, b.bytes, b.size));
    for (unsigned number = 0; number < SECTION_NUMBERS; number++) {
        struct reader *one = &left.at[number], *other = &right.at[number];
        size_t at = 0;

        while (at < reader_left(one) && at < reader_left(other) && one->at[at] == other->at[at])
            at++;
        if (at < reader_left(one) || at < reader_left(other))
            return memory_format(memory, "byte %zu of section %u", at, number);
    }
    return "the frame";
}

void assert_state(struct simulation *simulation, struct snapshot wanted, const char *occasion)
{
    struct snapshot found = take_snapshot(simulation);

    if (found.size != wanted.size || memcmp(found.bytes, wanted.bytes, found.size) != 0)
        cr_assert_fail("%s: %s, the state after %" PRIu64 " entries differs in %s",
                       simulation->path, occasion, gpssvm_progress(simulation->vm).block_entries,
                       first_difference(&simulation->memory, found, wanted));
    memory_free(&simulation->memory, found.bytes);
}
