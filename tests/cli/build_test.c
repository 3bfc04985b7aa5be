#include "vm/report/build.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/file.h"
#include "tests/cli/commands.h"
#include "vm/state/vm.h"

TestSuite(build, .init = scratch_enter, .fini = scratch_leave);

static void build_report(void *vm)
{
    report_build(vm, REPORT_COMPLETE);
}

Test(build, a_report_that_runs_out_of_memory_leaves_no_trace)
{
    struct gpssvm *handle = gpssvm_create(NULL);
    struct vm *vm = (struct vm *)handle; /* its first member */
    uint8_t *image;
    size_t size;
    unsigned failures = 0;

    assemble(" GENERATE 1\n ASSIGN Load,2\n QUEUE Line\n ADVANCE 50\n TERMINATE 1\n START 1,NP\n");
    cr_assert_eq(file_read("m.gbc", 1000, &image, &size), 0);
    cr_assert_eq(gpssvm_load(handle, image, size, NULL), GPSSVM_OK);
    cr_assert_eq(gpssvm_run(handle, UINT64_MAX, INFINITY), GPSSVM_OK);

    vm->memory.limit = vm->memory.used;
    for (; memory_guard(&vm->memory, build_report, vm) != GUARD_DONE; failures++) {
        cr_assert_eq(vm->results.reports.count, 0);
        vm->memory.limit = vm->memory.used + 64 * failures;
    }
    cr_assert_gt(failures, 10);
    cr_assert_eq(vm->results.reports.count, 1);
    cr_assert_eq(report_row_count(vm->results.reports.at, SECTION_BLOCKS), 5);
    free(image);
    gpssvm_destroy(handle);
}
