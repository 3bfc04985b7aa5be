/* Reading system numerical attributes. */
#ifndef VM_MODEL_SNA_H
#define VM_MODEL_SNA_H

#include "vm/state/retry.h"

/* Any SNA but MX. `entity` is of the class that the SNA selects, or null if it selects none. */
struct value sna_read(struct vm *vm, enum sna sna, struct entity *entity);

static ALWAYS_INLINE struct value savevalue_read(struct vm *vm, struct savevalue *savevalue)
{
    entity_consulted(vm, &savevalue->entity);
    return savevalue->value;
}

static ALWAYS_INLINE bool facility_is_preempted(const struct vm *vm,
                                                const struct facility *facility)
{
    if (vm->traits->preempted_means_by_preempt)
        return facility->owner && facility->owner_came_by_preempt;
    return facility->interrupt.count;
}

/* Whether a facility, storage or logic switch is in the state that a GATE operator names. */
static ALWAYS_INLINE bool entity_is_in_state(const struct vm *vm, const struct entity *entity,
                                             enum keyword state)
{
    const struct facility *facility = (const struct facility *)entity;
    const struct storage *storage = (const struct storage *)entity;
    bool holds;

    /* Each state has an odd code, and its opposite the next. */
    switch ((state - 1) | 1) {
    case KEYWORD_U:
        holds = facility->owner;
        break;
    case KEYWORD_I:
        holds = facility_is_preempted(vm, facility);
        break;
    case KEYWORD_FV:
        holds = !facility->unavailable;
        break;
    case KEYWORD_SE:
        holds = !storage->level.content;
        break;
    case KEYWORD_SF:
        holds = storage->level.content >= storage->capacity;
        break;
    case KEYWORD_SV:
        holds = !storage->unavailable;
        break;
    default:
        holds = ((const struct logic_switch *)entity)->is_set;
    }
    return holds == (state & 1);
}

#endif
