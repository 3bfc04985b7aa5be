/* Counts pass 2^32 after minutes of running, so these tests start just below it. */
#include <criterion/criterion.h>

#include "tests/support/expectation.h"
#include "vm/state/entity.h"

/* 2^32 - 5, added to every count after 10 of the 20 transactions. */
static const int64_t head_start = INT64_C(4294967291);

static const char model[] =
    "One EQU 1\n"
    "One STORAGE 1\n"
    "One TABLE 3,0,1,2\n"
    "     GENERATE 10\n"
    "     QUEUE 1\n"
    "Take SEIZE 1\n"
    "     ENTER 1\n"
    "     DEPART 1\n"
    "     ADVANCE 1\n"
    "     LEAVE 1\n"
    "     RELEASE 1\n"
    "     TABULATE 1\n"
    "     SAVEVALUE Number,XN1\n"
    "     SAVEVALUE Family,A1\n"
    "     SAVEVALUE Total,(N$Take+FC1+QC1+QZ1+SC1+TC1)\n"
    "     TERMINATE 1\n"
    "     START 20\n"
    "; expect savevalues: NUMBER = 4294967311, FAMILY = 4294967311, TOTAL = 25769803866\n"
    "; expect blocks/TAKE/entries = 4294967311, facilities/1/entries = 4294967311\n"
    "; expect queues/1: entries = 4294967311, zero_entries = 4294967311\n"
    "; expect storages/1/entries = 4294967311, tables/1/entries = 4294967311\n"
    "; expect future_chain/#1/number = 4294967312\n";

static void *first_of(struct vm *vm, enum role class)
{
    struct entity *entity = entity_lookup(vm, class, 1);

    cr_assert(entity);
    return entity;
}

Test(large_counts, entries_and_transaction_numbers_pass_32_bits)
{
    struct simulation *simulation = simulation_load("model.gps", model, NULL);
    struct vm *vm = (struct vm *)simulation->vm;

    cr_assert_eq(gpssvm_run(simulation->vm, UINT64_MAX, 105), GPSSVM_AT_TIME);

    struct facility *facility = first_of(vm, ROLE_FACILITY);
    struct queue *queue = first_of(vm, ROLE_QUEUE);
    struct storage *storage = first_of(vm, ROLE_STORAGE);
    struct table *table = first_of(vm, ROLE_TABLE);

    vm->xacts.last_number += head_start;
    for (uint32_t number = 1; number <= vm_block_count(vm); number++)
        vm->blocks[number].entries += head_start;
    facility->entries += head_start;
    queue->level.entries += head_start;
    queue->zero_entries += head_start;
    storage->level.entries += head_start;
    table->entries += head_start;
    table->frequencies[1] += head_start;

    simulation_finish(simulation);
    expect_as_stated(simulation);
}

Test(large_counts, amounts_and_the_termination_count_pass_32_bits)
{
    expect_as_stated(simulation_run("Pool STORAGE 20000000000\n"
                                    "Sizes TABLE 2,0,1,2\n"
                                    " GENERATE 1\n"
                                    " QUEUE Line,5000000000\n"
                                    " ENTER Pool,5000000000\n"
                                    " TABULATE Sizes,5000000000\n"
                                    " TERMINATE 5000000000\n"
                                    " START 15000000000\n"
                                    "; expect clock/end = 3, queues/LINE/max = 15000000000\n"
                                    "; expect storages/POOL/remaining = 5000000000\n"
                                    "; expect tables/SIZES: entries = 15000000000, mean = 2\n"));
}
