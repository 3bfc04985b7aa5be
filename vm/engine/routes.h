/* How the scheduler runs a block. Once a block's operands have settled, a common one takes a
 * route of its own (quick.h). */
#ifndef VM_ENGINE_ROUTES_H
#define VM_ENGINE_ROUTES_H

#include "vm/state/vm.h"

/* The most blocks in a fusion, and the most entries that one makes. */
enum { MOST_FUSED = 3 };

enum route {
    ROUTE_UNDECIDED,
    ROUTE_GENERAL,
#define ROUTE(name, ...) ROUTE_##name,
#include "vm/engine/routes.def"
#undef ROUTE
#define FUSION(name, ...) ROUTE_##name,
#include "vm/engine/fusions.def"
#undef FUSION
};

/* Gives a block whose general handler has just run a route, if its operands have settled. */
void route_choose(struct vm *vm, struct block *block);

/* The fusion that starts at this block, or else its own route. */
enum route route_with_followers(const struct vm *vm, const struct block *block);

#endif
