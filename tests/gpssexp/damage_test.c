/* Shards and checkpoints whose checksums have been made to fit their damage. */
#include <stdlib.h>

#include "common/base/envelope.h"
#include "common/base/file.h"
#include "tests/gpssexp/experiments.h"
#include "tests/support/time_limit.h"

TestSuite(damage, .init = scratch_enter, .fini = experiments_leave, .timeout = TIME_LIMIT);

enum { HEADER_SIZE = 25, PLACES = 120 };

static void damage_and_try(const char *path, const char *command)
{
    uint8_t *bytes;
    size_t size;

    cr_assert_eq(file_read(path, 1 << 20, &bytes, &size), 0);
    for (size_t place = 0; place < PLACES; place++) {
        size_t at = HEADER_SIZE + place * (size - HEADER_SIZE) / PLACES;
        uint8_t change = (uint8_t)(1 << place % 8);

        bytes[at] ^= change;
        envelope_seal(bytes, size);
        cr_assert_eq(file_write("damaged", bytes, size), 0);
        bytes[at] ^= change;

        struct process process = process_run(command);
        cr_assert(process.status == 0 || process.status == 2, "byte %zu: status %d\n%s", at,
                  process.status, process.err);
    }
    free(bytes);
}

#define SMALL "gpssexp m.gbc --replications 2 --sweep Aa=1,2 --metric '*' "

Test(damage, a_damaged_shard_never_crashes_the_merge)
{
    assemble("Aa EQU 1\n" ONCE(" SAVEVALUE Aa,0.5\n"));
    expect(0, SMALL "--shard 1/1 -o shard");
    damage_and_try("shard", "gpssexp --merge damaged --format html");
}

Test(damage, a_damaged_checkpoint_never_crashes_the_experiment)
{
    assemble("Aa EQU 1\n" ONCE(" SAVEVALUE Aa,0.5\n"));
    expect(0, SMALL "--checkpoint c");
    damage_and_try("c", SMALL "--replications 3 --checkpoint damaged");
}

Test(damage, nor_do_damaged_files_of_the_first_release)
{
    expect(0, "cp \"$GPSS_ROOT\"/tests/gpssexp/fixtures/* .");
    damage_and_try("ward-2.gsh", "gpssexp --merge ward-1.gsh damaged ward-3.gsh");
    damage_and_try("door.gxp", "gpssexp ward.gbc --sweep Gap=20,25 --metric '*/DOOR/*' "
                               "--replications 5 --checkpoint damaged");
}
