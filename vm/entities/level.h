/* Keeping the time-weighted statistics of a content. */
#ifndef VM_ENTITIES_LEVEL_H
#define VM_ENTITIES_LEVEL_H

#include "vm/core/fault.h"
#include "vm/entities/statistics.h"

/* Adding one unit at a time could never take a count from here to overflow. */
#define MOST_LEVEL_ENTRIES (INT64_MAX / 4 * 3)

static ALWAYS_INLINE void level_add(const struct vm *vm, struct level *level, int64_t units)
{
    level->entries += units;
    level->area = level_area(level, vm->clock);
    level->since = vm->clock;
    level->content += units;
    if (UNLIKELY(level->content > level->most))
        level->most = level->content;
}

static ALWAYS_INLINE void level_raise(struct vm *vm, struct level *level, int64_t units)
{
    if (UNLIKELY(units > 1 && level->entries > MOST_LEVEL_ENTRIES - units))
        fault(vm, "arithmetic overflow: too many units have entered");
    level_add(vm, level, units);
}

static ALWAYS_INLINE void level_lower(const struct vm *vm, struct level *level, int64_t units)
{
    level->area = level_area(level, vm->clock);
    level->since = vm->clock;
    level->content -= units;
}

#endif
