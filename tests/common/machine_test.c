#include "common/system/machine.h"

#include <criterion/criterion.h>

#include "tests/support/process.h"

TestSuite(machine, .init = scratch_enter, .fini = scratch_leave);

Test(machine, a_group_of_version_2_is_bound_by_its_ancestors)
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
Test(machine, a_container_of_version_1_is_bound)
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
