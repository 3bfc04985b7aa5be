/* The equations, and the length of the next step. The section is empty if there are none. */
#include <float.h>

#include "vm/continuous/fehlberg.h"
#include "vm/continuous/integrals.h"
#include "vm/snapshot/archive.h"

static void archive_integral(struct archive *archive, uint32_t index)
{
    struct vm *vm = archive->vm;
    struct integral *integral = archive->in ? NULL : &vm->continuous.integrals.at[index];
    uint32_t command = archive_index(archive, integral ? integral->command : 0,
                                     vm->program.commands.count, "command");

    if (integral) {
        archive_bool(archive, integral->is_on);
        return;
    }
    archive_require(archive, vm->program.commands.at[command].verb == COMMAND_INTEGRATE,
                    "an equation's command is no INTEGRATE");
    integral_switch(vm, integral_define(vm, command), archive_bool(archive, false));
    archive_require(archive, vm->continuous.integrals.count == index + 1,
                    "a variable has two equations");
}

void archive_continuous(struct archive *archive)
{
    struct continuous *continuous = &archive->vm->continuous;

    if (!archive_has_section(archive, continuous->integrals.count))
        return;

    uint32_t count = archive_count(archive, continuous->integrals.count, "equations");
    archive_require(archive, count && !archive->vm->traits->integer_clock,
                    "the run cannot have this integration");
    for (uint32_t index = 0; index < count; index++)
        archive_integral(archive, index);
    continuous->step = archive_time(archive, continuous->step, 0, DBL_MAX);
    continuous->attempts = (uint64_t)archive_counter(archive, (int64_t)continuous->attempts);
}

void archive_small_variables(struct archive *archive)
{
    struct continuous *continuous = &archive->vm->continuous;
    bool has_any = false;

    FOR_EACH (integral, &continuous->integrals)
        has_any |= integral_is_small(integral);
    has_any = archive_has_section(archive, has_any);
    FOR_EACH (integral, &continuous->integrals)
        integral->peak = has_any ? archive_time(archive, integral->peak, 0, 1) : 1;
}
