#include "vm/engine/routes.h"

#include "vm/engine/blocks/blocks.h"
#include "vm/state/scan.h"

/* No sum of a clock and such an interval can overflow. */
#define LARGEST_QUICK_TIME 1e100

static bool is_number(const struct term *term)
{
    return term->form == TERM_CONSTANT && value_is_number(term->constant);
}

static bool is_integer(const struct term *term)
{
    return term->form == TERM_CONSTANT && term->constant.type == VALUE_INTEGER;
}

static bool is_number_or_empty(const struct term *term)
{
    return is_number(term) || !term_is_given(term);
}

static bool interval_of_draw(const struct term *term, struct interval *interval,
                             enum interval_kind *kind)
{
    const double *arguments = term->arguments;

    *interval = (struct interval){ arguments[0], arguments[1], term->stream };
    *kind = INTERVAL_EXPONENTIAL;
    if (term->distribution != LIBRARY_UNIFORM)
        return term->distribution == LIBRARY_EXPONENTIAL;
    interval->scale -= interval->base;
    *kind = INTERVAL_UNIFORM;
    return true;
}

/* A route does not look whether its delay moves the clock. So it serves only while the clock is
 * far from losing one of the usual length. */
static bool is_long_enough(struct vm *vm, const struct interval *interval)
{
    double until = (interval->base + interval->scale) * 0x1p48;

    if (until > 0 && until < vm->clock)
        return false;
    if (until > 0 && until < vm->routes_until) {
        vm->routes_until = until;
        scheduler_distrust_clock(vm);
    }
    return true;
}

static enum route timing_route(struct vm *vm, struct block *block, enum route fixed)
{
    struct term *terms = block->terms;
    struct interval *interval = &block->interval;
    enum interval_kind kind = INTERVAL_FIXED;

    if (terms[A].form == TERM_DRAW && !term_is_given(&terms[B]) && !vm->traits->integer_clock) {
        if (!interval_of_draw(&terms[A], interval, &kind))
            return ROUTE_GENERAL;
    } else if (is_number(&terms[A]) && is_number_or_empty(&terms[B]) && !terms[B].names_subject) {
        double half_range = term_is_given(&terms[B]) ? term_real(vm, &terms[B]) : 0;

        kind = interval_spread(vm, term_real(vm, &terms[A]), half_range, interval);
        if (!term_is_given(&terms[B]))
            kind = INTERVAL_FIXED;
    } else {
        return ROUTE_GENERAL;
    }

    bool is_in_range = interval->base >= 0 && interval->scale >= 0 &&
                       interval->base + interval->scale < LARGEST_QUICK_TIME;
    return is_in_range && is_long_enough(vm, interval) ? (enum route)((int)fixed + (int)kind)
                                                       : ROUTE_GENERAL;
}

static enum route generate_route(struct vm *vm, struct block *block)
{
    struct term *terms = block->terms;

    if ((term_is_given(&terms[D]) && !is_integer(&terms[D])) || !is_number_or_empty(&terms[E]))
        return ROUTE_GENERAL;

    block->is_limited = term_is_given(&terms[D]);
    block->priority = xact_checked_priority(vm, term_integer_or(vm, &terms[E], 0));
    return timing_route(vm, block, ROUTE_GENERATE_FIXED);
}

static bool take_slot(struct block *block, const struct entity *parameter)
{
    block->slot = parameter ? ((const struct parameter *)parameter)->slot : MOST_DIRECT_PARAMETERS;
    return block->slot < MOST_DIRECT_PARAMETERS;
}

static enum route entity_route(struct block *block, enum route route, bool has_amount)
{
    const struct term *terms = block->terms;

    if (has_amount && term_is_given(&terms[B]) &&
        !(is_number(&terms[B]) && number_as_real(terms[B].constant) == 1))
        return ROUTE_GENERAL;
    block->entity = terms[A].entity;
    if (block->entity)
        return route;
    if (terms[A].form != TERM_PARAMETER || !take_slot(block, terms[A].subject))
        return ROUTE_GENERAL;
    return (enum route)(route + ROUTE_QUEUE_POINTED - ROUTE_QUEUE);
}

static enum route select_route(struct vm *vm, struct block *block)
{
    struct term *terms = block->terms;
    bool wants_idle = block->mode == KEYWORD_NU;

    if ((!wants_idle && (block->mode != KEYWORD_MIN || terms[E].sna_class != SNA_Q)) ||
        !take_slot(block, terms[A].entity) || !is_integer(&terms[B]) || !is_integer(&terms[C]) ||
        terms[C].constant.integer >= DIRECT_NUMBERS)
        return ROUTE_GENERAL;
    block->low = (uint32_t)terms[B].constant.integer;
    block->high = (uint32_t)terms[C].constant.integer;
    block->exit = terms[F].block;
    for (uint32_t number = block->low; number <= block->high; number++) {
        if (!entity_lookup(vm, wants_idle ? ROLE_FACILITY : ROLE_QUEUE, number))
            return ROUTE_UNDECIDED;
    }
    if (wants_idle && !block->exit && term_is_given(&terms[F]))
        return terms[F].form == TERM_UNSETTLED ? ROUTE_UNDECIDED : ROUTE_GENERAL;
    return wants_idle ? ROUTE_SELECT_IDLE : ROUTE_SELECT_SHORTEST;
}

static enum route transfer_route(struct block *block)
{
    const struct term *terms = block->terms;
    bool is_chance = is_number(&terms[A]);

    if (!is_chance && term_is_given(&terms[A]))
        return ROUTE_GENERAL;
    for (int way = 0; way <= (int)is_chance; way++) {
        const struct term *exit = &terms[B + way];

        block->targets[way] = term_is_given(exit) ? exit->block : block + 1;
        if (!block->targets[way]) /* it may not have been taken yet */
            return exit->form == TERM_UNSETTLED ? ROUTE_UNDECIDED : ROUTE_GENERAL;
    }
    if (!is_chance)
        return ROUTE_JUMP;
    block->probability = transfer_probability(terms[A].constant);
    return ROUTE_CHANCE;
}

static enum route choose_route(struct vm *vm, struct block *block)
{
    struct term *terms = block->terms;

    switch (block->verb) {
    case BLOCK_GENERATE:
        return generate_route(vm, block);
    case BLOCK_ADVANCE:
        return timing_route(vm, block, ROUTE_ADVANCE_FIXED);
    case BLOCK_TERMINATE:
        if (!is_number_or_empty(&terms[A]))
            return ROUTE_GENERAL;
        block->amount = term_integer_or(vm, &terms[A], 0);
        return ROUTE_TERMINATE;
    case BLOCK_TRANSFER:
        return transfer_route(block);
    case BLOCK_SELECT:
        return select_route(vm, block);
    case BLOCK_QUEUE:
        return entity_route(block, ROUTE_QUEUE, true);
    case BLOCK_DEPART:
        return entity_route(block, ROUTE_DEPART, true);
    case BLOCK_SEIZE:
        return entity_route(block, ROUTE_SEIZE, false);
    case BLOCK_RELEASE:
    case BLOCK_RETURN:
        return entity_route(block, ROUTE_RELEASE, false);
    case BLOCK_ENTER:
        return entity_route(block, ROUTE_ENTER, true);
    case BLOCK_LEAVE:
        return entity_route(block, ROUTE_LEAVE, true);
    default:
        return ROUTE_GENERAL;
    }
}

/* Under GPSS/H the blocks that take and give up resources have routes of their own, and a GENERATE
 * that can be held back needs the handlers on both sides. */
static enum route scanning_route(const struct vm *vm, const struct block *block, enum route route)
{
    if (scan_may_hold_back(vm, block) || scan_may_hold_back(vm, block - 1))
        return ROUTE_GENERAL;
    if (route >= ROUTE_SEIZE && route <= ROUTE_LEAVE)
        return (enum route)(route + ROUTE_SEIZE_SCANNING - ROUTE_SEIZE);
    return route >= ROUTE_SEIZE_POINTED ? ROUTE_GENERAL : route;
}

void route_choose(struct vm *vm, struct block *block)
{
    enum route route = choose_route(vm, block);

    block->route = (uint8_t)(vm->traits->scans ? scanning_route(vm, block, route) : route);
}

/* Blocks that go by a parameter must agree on which. */
static bool is_run_of(const struct block *block, const uint8_t routes[MOST_FUSED])
{
    for (int i = 0; i < MOST_FUSED && routes[i]; i++) {
        bool is_pointed = routes[i] >= ROUTE_QUEUE_POINTED && routes[i] <= ROUTE_LEAVE_POINTED;

        if (block[i].route != routes[i] || (is_pointed && block[i].slot != block->slot))
            return false;
    }
    return true;
}

enum route route_with_followers(const struct vm *vm, const struct block *block)
{
    static const struct {
        uint8_t fused, routes[MOST_FUSED];
    } fusions[] = {
#define FUSION(name, step, ...) { ROUTE_##name, { __VA_ARGS__ } },
#include "vm/engine/fusions.def"
#undef FUSION
    };

    for (size_t i = 0; !vm->is_elaborate && i < COUNT_OF(fusions); i++) {
        if (is_run_of(block, fusions[i].routes))
            return fusions[i].fused;
    }
    return block->route;
}
