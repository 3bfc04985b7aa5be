/* How the scheduler runs a block. Once a block's operands have settled, a common one takes a route
 * of its own (routes.def), and in a simple run common sequences of routes go as one (fusions.def).
 * Nothing here is saved, or changes a result. Relies on the terms, and on the blocks' steps. */
#ifndef VM_ENGINE_ROUTES_H
#define VM_ENGINE_ROUTES_H

#include "vm/state/vm.h"

/* The most blocks in a fusion, and the most entries that one makes. */
enum { MOST_FUSED = 3 };

/* What a block's operands have settled to. */
enum operand_form {
    OPERANDS_FIXED,
    OPERANDS_UNIFORM,
    OPERANDS_WHOLE,
    OPERANDS_EXPONENTIAL,
    OPERANDS_CHANCE,
    OPERANDS_IDLE,
    OPERANDS_SHORTEST,
    OPERANDS_KNOWN,   /* a constant entity */
    OPERANDS_POINTED, /* one whose number a parameter holds */
    OPERANDS_SCANNED, /* a constant one, whose change GPSS/H's scan must hear of */
    OPERANDS_OTHER,
    OPERANDS_UNSETTLED,
};

enum route {
    ROUTE_UNDECIDED,
    ROUTE_GENERAL,
#define ROUTE(verb, kind, ...) ROUTE_##verb##_##kind,
#include "vm/engine/routes.def"
#undef ROUTE
#define FUSION(name, ...) ROUTE_##name,
#include "vm/engine/fusions.def"
#undef FUSION
};

/* All that FORM_SIMPLE relies on. No route can change it, so the scheduler asks only at the start
 * of a burst, and after a general handler. */
static ALWAYS_INLINE bool run_is_simple(const struct vm *vm)
{
    return !vm->has.any;
}

/* Gives a block whose general handler has just run a route, if its operands have settled. */
void route_choose(struct vm *vm, struct block *block);

/* The fusion that starts at this block, or else its own route. */
enum route route_with_followers(const struct block *block);

#endif
