/* What the programs' own tests cannot reach of common/system. */
#include <criterion/criterion.h>
#include <errno.h>
#include <stdlib.h>

#include "common/base/file.h"
#include "common/system/machine.h"
#include "common/system/threads.h"
#include "tests/support/process.h"

TestSuite(system, .init = scratch_enter, .fini = scratch_leave);

Test(system, a_group_of_version_2_is_bound_by_its_ancestors)
{
    process_run("mkdir -p proc/self sys/fs/cgroup/jobs/7");
    scratch_write("proc/self/cgroup", "0::/jobs/7\n");
    scratch_write("sys/fs/cgroup/jobs/7/memory.max", "max\n");
    scratch_write("sys/fs/cgroup/jobs/7/cpu.max", "max 100000\n");
    cr_assert_eq(machine_memory("."), machine_memory("nowhere"));
    cr_assert_eq(machine_cores("."), machine_cores("nowhere"));

    scratch_write("sys/fs/cgroup/jobs/memory.max", "67108864\n");
    scratch_write("sys/fs/cgroup/jobs/cpu.max", "50000 100000\n");
    cr_assert_eq(machine_memory("."), 64 << 20);
    cr_assert_eq(machine_cores("."), 1);
}

/* A container sees its own group at the top of the tree, whatever its path is called. */
Test(system, a_container_of_version_1_is_bound)
{
    process_run("mkdir -p proc/self sys/fs/cgroup/memory sys/fs/cgroup/cpu,cpuacct");
    scratch_write("proc/self/cgroup", "5:memory:/box/1\n3:cpu,cpuacct:/box/1\n");
    scratch_write("sys/fs/cgroup/memory/memory.limit_in_bytes", "33554432\n");
    scratch_write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    scratch_write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    cr_assert_eq(machine_memory("."), 32 << 20);
    cr_assert_eq(machine_cores("."), machine_cores("nowhere"));

    scratch_write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000\n");
    cr_assert_eq(machine_cores("."), 1);
}

Test(system, a_claim_holds_until_its_stream_is_closed)
{
    FILE *first, *second;

    cr_assert_eq(system_claim(CURRENT_FOLDER, "claimed", &first), 0);
    fputs("left behind", first);
    cr_assert_eq(system_claim(CURRENT_FOLDER, "claimed", &second), EEXIST);
    fclose(first);
    cr_assert_eq(system_claim(CURRENT_FOLDER, "claimed", &second), 0);
    fclose(second);
    cr_assert_str_empty(scratch_read("claimed"));
}

Test(system, an_open_folder_stays_the_same_and_follows_no_link)
{
    struct file_status status;
    FILE *stream;
    int folder, inner;

    process_run("mkdir -p a/b && echo x >a/file && ln -s b a/to-b && ln -s file a/to-file");
    cr_assert_eq(system_open_folder("a", &folder), 0);
    process_run("mv a moved");
    cr_assert_eq(system_status_in(folder, "file", &status), 0);
    cr_assert(status.type == TYPE_REGULAR && status.size == 2);
    cr_assert_eq(system_status_in(folder, "to-file", &status), 0);
    cr_assert_eq(status.type, TYPE_OTHER);
    cr_assert_neq(system_open_in(folder, "to-file", &stream), 0);
    cr_assert_neq(system_open_folder_in(folder, "to-b", &inner), 0);
    system_close_folder(folder);

    cr_assert(file_is_regular("moved/to-file") && !file_is_regular("moved"));
    cr_assert(file_exists("moved") && file_is_absent("a"));
    cr_assert(!file_exists("moved/file/x") && !file_is_absent("moved/file/x"));
}

Test(system, an_output_goes_back_unless_it_is_written_directly)
{
    struct output output;

    cr_assert_eq(output_open(&output, "out"), 0);
    fputs("kept, ", output.stream);

    int64_t position = output_tell(&output);
    fputs("and a long tail", output.stream);
    cr_assert_eq(output_rewind(&output, position), 0);
    fputs("new", output.stream);
    cr_assert_eq(output_commit(&output), 0);
    cr_assert_str_eq(scratch_read("out"), "kept, new");

    cr_assert_eq(output_open(&output, "/dev/null"), 0);
    cr_assert_eq(output_rewind(&output, 0), ESPIPE);
    output_discard(&output);
}

Test(system, a_capture_holds_what_was_written)
{
    struct capture capture;

    cr_assert(capture_open(&capture));
    fwrite("a\0b", 1, 3, capture.stream);
    cr_assert(capture_close(&capture));
    cr_assert_eq(capture.size, 3);
    cr_assert_arr_eq(capture.bytes, "a\0b", 4);
    free(capture.bytes);
}

Test(system, a_decoder_stops_at_a_byte_that_does_not_fit)
{
    struct decoder *decoder = decoder_open("CP1251");
    const char *in = "\xC6\x98z";
    char text[16] = "", *out = text;
    size_t left = 3;

    decoder_run(decoder, &in, &left, &out, sizeof text);
    decoder_close(decoder);
    cr_assert_str_eq(text, "\u0416");
    cr_assert(out == text + 2 && left == 2 && *in == '\x98');
    cr_assert_null(decoder_open("no such encoding"));
}

enum { THREADS = 4, TURNS = 500 };

struct relay {
    struct lock lock;
    struct condition has_moved;
    unsigned joined, turn;
};

/* The threads take turns in a fixed order, so each must be woken by another. */
static void take_turns(void *context)
{
    struct relay *relay = context;

    lock_take(&relay->lock);
    for (unsigned own = relay->joined++; own < TURNS; own += THREADS) {
        while (relay->turn != own)
            condition_wait(&relay->has_moved, &relay->lock);
        relay->turn++;
        condition_wake_all(&relay->has_moved);
    }
    lock_release(&relay->lock);
}

Test(system, threads_wake_each_other_and_a_wait_ends_by_the_stopwatch, .timeout = 60)
{
    struct relay relay = { .turn = 0 };
    struct thread threads[THREADS];

    lock_create(&relay.lock);
    condition_create(&relay.has_moved);
    for (unsigned i = 0; i < THREADS; i++)
        cr_assert_eq(thread_start(&threads[i], take_turns, &relay), 0);
    for (unsigned i = 0; i < THREADS; i++)
        thread_join(&threads[i]);
    cr_assert_eq(relay.turn, TURNS);

    double deadline = stopwatch_now() + 0.05;
    lock_take(&relay.lock);
    while (condition_wait_until(&relay.has_moved, &relay.lock, deadline))
        continue;
    lock_release(&relay.lock);
    cr_assert_geq(stopwatch_now(), deadline);
    condition_destroy(&relay.has_moved);
    lock_destroy(&relay.lock);
}
