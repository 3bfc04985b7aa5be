/* Putting the future events chain in order. */
#include <criterion/criterion.h>

#include "vm/random/xoshiro.h"
#include "vm/state/future.h"

enum { COUNT = 5000 };

Test(future, many_events_sort_as_few_do)
{
    /* Of the times: spread out, tied in a few places, all tied, and too close to tell apart. */
    static const struct {
        uint64_t choices;
        double unit;
    } spreads[] = { { 1000000, 0.1 }, { 7, 1e300 }, { 1, 1 }, { 100, 5e-324 } };
    static struct event quickly[COUNT], plainly[COUNT];
    struct xoshiro random = xoshiro_start((uint64_t[XOSHIRO_KEY_WORDS]){ 1 });
    struct memory memory = { 0 };

    for (size_t i = 0; i < COUNT_OF(spreads); i++) {
        for (uint32_t at = 0; at < COUNT; at++) {
            double time = (double)xoshiro_below(&random, spreads[i].choices) * spreads[i].unit;

            quickly[at] = plainly[at] = event_make(time, at * 7919 % COUNT, at);
        }
        events_sort_many(&memory, quickly, COUNT);
        events_sort(plainly, COUNT);
        cr_expect_arr_eq(quickly, plainly, sizeof plainly, "spread %zu", i);
    }
    memory_release(&memory);
}
