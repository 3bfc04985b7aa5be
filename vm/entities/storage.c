#include "vm/entities/storage.h"

#include "vm/core/scheduler/scan.h"

static void grant(struct vm *vm, struct storage *storage, struct xact *waiter, int64_t units)
{
    level_raise(vm, &storage->level, units);
    chain_remove(vm, &storage->delay, waiter);
    storage_forget_demand(vm, waiter);
    admit(vm, waiter);
}

void storage_serve(struct vm *vm, struct storage *storage, int64_t least)
{
    if (vm->traits->rescans) {
        scan_offer(vm, &storage->entity);
        return;
    }
    while (!storage->unavailable && storage_free_units(storage) >= least) {
        double too_many = (double)storage_free_units(storage) + 1;
        uint32_t fitting = chain_first_below(vm, &storage->delay, WEIGHT_DEMAND, too_many);

        if (!fitting)
            return;
        grant(vm, storage, xact_at(vm, fitting), xact_demand(vm, xact_at(vm, fitting)));
    }
}

static void sum_capacity(const struct vm *vm, struct storage *storage)
{
    storage->offered = storage_capacity_area(vm, storage);
    storage->offered_until = vm->clock;
}

void storage_set_capacity(struct vm *vm, struct storage *storage, int64_t capacity)
{
    if (capacity != storage->capacity)
        sum_capacity(vm, storage);
    storage->capacity = capacity;
    storage_set_quick_floor(storage);
    storage_serve(vm, storage, 1);
    entity_changed(vm, &storage->entity);
}

void storage_take_back(struct vm *vm, struct storage *storage, int64_t units)
{
    if (UNLIKELY(storage->level.content > storage->capacity))
        sum_capacity(vm, storage);
    level_lower(vm, &storage->level, units);
    if (storage->level.content < storage->least)
        storage->least = storage->level.content;
    storage_set_quick_floor(storage);
    if (storage->delay.first)
        storage_serve(vm, storage, 1);
    entity_changed(vm, &storage->entity);
}
