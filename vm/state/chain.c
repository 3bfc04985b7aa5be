/* The tree is a treap in chain order. Each node knows the least weights at or below it. */
#include "vm/state/chain.h"

#include "vm/state/arithmetic.h"

enum { LONG_SEARCH = 48, SHORT_CHAIN = 16 };
enum side { LEFT, RIGHT };

/* By transaction index. Node 0 weighs infinity, and stands for an absent child. */
struct rank {
    uint32_t parent, child[2];
    double weight[WEIGHT_COUNT], least[WEIGHT_COUNT];
};

double chain_weight(struct vm *vm, const struct chain *chain, const struct xact *xact,
                    enum weight weight)
{
    if (weight == WEIGHT_DEMAND)
        return (double)xact_demand(vm, xact);
    if (!chain->key)
        return xact->priority;

    struct value key = parameter_peek(vm, xact, (struct parameter *)vm->entities.at[chain->key]);
    if (key.type == VALUE_UNSPECIFIED)
        return vm->traits->parameters_start_at_0 ? 0 : -INFINITY;
    return -to_real(vm, key);
}

/* The treap's heap order, as good as random but with no state. */
static uint32_t height(uint32_t node)
{
    node = (node ^ node >> 16) * 0x7FEB352DU;
    node = (node ^ node >> 15) * 0x846CA68BU;
    return node ^ node >> 16;
}

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

/* False if that changed nothing. */
static bool summarise(struct rank *ranks, uint32_t node)
{
    struct rank *rank = &ranks[node];
    bool changed = false;

    for (int w = 0; w < WEIGHT_COUNT; w++) {
        double least = lesser(rank->weight[w], lesser(ranks[rank->child[LEFT]].least[w],
                                                      ranks[rank->child[RIGHT]].least[w]));
        changed |= least != rank->least[w];
        rank->least[w] = least;
    }
    return changed;
}

static void summarise_upwards(struct rank *ranks, uint32_t node)
{
    while (node && summarise(ranks, node))
        node = ranks[node].parent;
}

static enum side side_of(const struct rank *ranks, uint32_t node)
{
    return ranks[ranks[node].parent].child[RIGHT] == node ? RIGHT : LEFT;
}

static uint32_t *link_to(struct rank *ranks, struct chain *chain, uint32_t node)
{
    uint32_t parent = ranks[node].parent;

    return parent ? &ranks[parent].child[side_of(ranks, node)] : &chain->index;
}

static void rotate_up(struct rank *ranks, struct chain *chain, uint32_t node)
{
    uint32_t parent = ranks[node].parent;
    enum side side = side_of(ranks, node);
    uint32_t moved = ranks[node].child[!side];

    *link_to(ranks, chain, parent) = node;
    ranks[node].parent = ranks[parent].parent;
    ranks[node].child[!side] = parent;
    ranks[parent].parent = node;
    ranks[parent].child[side] = moved;
    ranks[moved].parent = parent;
    summarise(ranks, parent);
    summarise(ranks, node);
}

static struct rank *reserve_ranks(struct vm *vm)
{
    struct xact_pool *pool = &vm->xacts;

    vm->has.search_trees = true;
    if (pool->rank_capacity < pool->slots.count) {
        pool->ranks = vector_grow(&vm->memory, pool->ranks, &pool->rank_capacity, pool->slots.count,
                                  sizeof *pool->ranks);
        pool->ranks[0] = (struct rank){ .least = { INFINITY, INFINITY } };
    }
    return pool->ranks;
}

void chain_index_reweigh(struct vm *vm, struct chain *chain, uint32_t member)
{
    for (enum weight w = 0; w < WEIGHT_COUNT; w++)
        vm->xacts.ranks[member].weight[w] = chain_weight(vm, chain, xact_at(vm, member), w);
    summarise_upwards(vm->xacts.ranks, member);
}

void chain_index_insert(struct vm *vm, struct chain *chain, uint32_t member)
{
    /* Of two neighbours in the chain, one always has room for a leaf between them. */
    struct rank *ranks = reserve_ranks(vm);
    const struct xact *xact = xact_at(vm, member);
    enum side side = xact->ahead && !ranks[xact->ahead].child[RIGHT] ? RIGHT : LEFT;
    uint32_t parent = !chain->index ? 0 : side == RIGHT ? xact->ahead : xact->behind;

    ranks[member] = (struct rank){ .parent = parent, .least = { INFINITY, INFINITY } };
    *(parent ? &ranks[parent].child[side] : &chain->index) = member;
    chain_index_reweigh(vm, chain, member);
    while (ranks[member].parent && height(member) > height(ranks[member].parent))
        rotate_up(ranks, chain, member);
}

void chain_index_remove(struct vm *vm, struct chain *chain, uint32_t member)
{
    struct rank *ranks = vm->xacts.ranks;
    const uint32_t *child = ranks[member].child;

    if (chain->count < SHORT_CHAIN) {
        chain->index = 0;
        return;
    }
    while (child[LEFT] && child[RIGHT])
        rotate_up(ranks, chain, child[height(child[LEFT]) < height(child[RIGHT])]);

    uint32_t heir = child[LEFT] | child[RIGHT];
    *link_to(ranks, chain, member) = heir;
    ranks[heir].parent = ranks[member].parent;
    summarise_upwards(ranks, ranks[member].parent);
}

static uint32_t search_tree(const struct rank *ranks, uint32_t node, enum weight w, double limit)
{
    if (ranks[node].least[w] >= limit)
        return 0;
    for (;;) {
        const struct rank *rank = &ranks[node];

        if (ranks[rank->child[LEFT]].least[w] < limit)
            node = rank->child[LEFT];
        else if (rank->weight[w] < limit)
            return node;
        else
            node = rank->child[RIGHT];
    }
}

static void plant_tree(struct vm *vm, struct chain *chain)
{
    for (uint32_t member = chain->first; member; member = xact_at(vm, member)->behind)
        chain_index_insert(vm, chain, member);
}

uint32_t chain_first_behind(struct vm *vm, struct chain *chain, struct standing standing)
{
    uint32_t found = chain->first;

    for (int looked = 0; looked < (chain->index ? 1 : LONG_SEARCH); looked++) {
        if (!found || standing_precedes(standing, chain_standing(vm, xact_at(vm, found))))
            return found;
        found = xact_at(vm, found)->behind;
    }
    if (!chain->index)
        plant_tree(vm, chain);
    found = 0;
    for (uint32_t node = chain->index; node;) {
        bool is_behind = standing_precedes(standing, chain_standing(vm, xact_at(vm, node)));

        found = is_behind ? node : found;
        node = vm->xacts.ranks[node].child[is_behind ? LEFT : RIGHT];
    }
    return found;
}

uint32_t chain_first_below(struct vm *vm, struct chain *chain, enum weight weight, double limit)
{
    if (!chain->index) {
        uint32_t member = chain->first;

        for (int looked = 0; looked < LONG_SEARCH; looked++) {
            if (!member || chain_weight(vm, chain, xact_at(vm, member), weight) < limit)
                return member;
            member = xact_at(vm, member)->behind;
        }
        plant_tree(vm, chain);
    }
    return search_tree(vm->xacts.ranks, chain->index, weight, limit);
}
