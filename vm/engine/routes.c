#include "vm/engine/routes.h"

#include "vm/engine/blocks/blocks.h"
#include "vm/state/scan.h"

/* No sum of a clock and such an interval can overflow. */
#define LARGEST_QUICK_TIME 1e100

/* What a block's operands have settled to */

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

static enum operand_form settle_interval(struct vm *vm, struct block *block)
{
    static const enum operand_form forms[] = {
        [INTERVAL_FIXED] = OPERANDS_FIXED,
        [INTERVAL_UNIFORM] = OPERANDS_UNIFORM,
        [INTERVAL_WHOLE] = OPERANDS_WHOLE,
        [INTERVAL_EXPONENTIAL] = OPERANDS_EXPONENTIAL,
    };
    struct term *terms = block->terms;
    struct interval *interval = &block->interval;
    enum interval_kind kind = INTERVAL_FIXED;

    if (terms[A].form == TERM_DRAW && !term_is_given(&terms[B]) && !vm->traits->integer_clock) {
        if (!interval_of_draw(&terms[A], interval, &kind))
            return OPERANDS_OTHER;
    } else if (is_number(&terms[A]) && is_number_or_empty(&terms[B]) && !terms[B].names_subject) {
        double half_range = term_is_given(&terms[B]) ? term_real(vm, &terms[B]) : 0;

        kind = interval_spread(vm, term_real(vm, &terms[A]), half_range, interval);
        if (!term_is_given(&terms[B]))
            kind = INTERVAL_FIXED;
    } else {
        return OPERANDS_OTHER;
    }

    bool is_in_range = interval->base >= 0 && interval->scale >= 0 &&
                       interval->base + interval->scale < LARGEST_QUICK_TIME;
    return is_in_range && is_long_enough(vm, interval) ? forms[kind] : OPERANDS_OTHER;
}

static enum operand_form settle_generate(struct vm *vm, struct block *block)
{
    struct term *terms = block->terms;

    if ((term_is_given(&terms[D]) && !is_integer(&terms[D])) || !is_number_or_empty(&terms[E]))
        return OPERANDS_OTHER;

    block->is_limited = term_is_given(&terms[D]);
    block->priority = xact_checked_priority(vm, term_integer_or(vm, &terms[E], 0));
    return settle_interval(vm, block);
}

static bool take_slot(struct block *block, const struct entity *parameter)
{
    block->slot = parameter ? ((const struct parameter *)parameter)->slot : MOST_DIRECT_PARAMETERS;
    return block->slot < MOST_DIRECT_PARAMETERS;
}

static enum operand_form settle_entity(const struct vm *vm, struct block *block)
{
    const struct term *terms = block->terms;

    if (verb_operand_count(block->verb) > B && term_is_given(&terms[B]) &&
        !(is_number(&terms[B]) && number_as_real(terms[B].constant) == 1))
        return OPERANDS_OTHER;
    block->entity = terms[A].entity;
    if (form_scans(vm, FORM_GENERAL) && verb_table[block->verb].changes_status)
        return block->entity ? OPERANDS_SCANNED : OPERANDS_OTHER;
    if (block->entity)
        return OPERANDS_KNOWN;
    if (terms[A].form != TERM_PARAMETER || !take_slot(block, terms[A].subject))
        return OPERANDS_OTHER;
    return OPERANDS_POINTED;
}

static enum operand_form settle_select(struct vm *vm, struct block *block)
{
    struct term *terms = block->terms;
    bool wants_idle = block->mode == KEYWORD_NU;

    if ((!wants_idle && (block->mode != KEYWORD_MIN || terms[E].sna_class != SNA_Q)) ||
        !take_slot(block, terms[A].entity) || !is_integer(&terms[B]) || !is_integer(&terms[C]) ||
        terms[C].constant.integer >= DIRECT_NUMBERS)
        return OPERANDS_OTHER;
    block->low = (uint32_t)terms[B].constant.integer;
    block->high = (uint32_t)terms[C].constant.integer;
    block->exit = terms[F].block;
    for (uint32_t number = block->low; number <= block->high; number++) {
        if (!entity_lookup(vm, wants_idle ? ROLE_FACILITY : ROLE_QUEUE, number))
            return OPERANDS_UNSETTLED;
    }
    if (wants_idle && !block->exit && term_is_given(&terms[F]))
        return terms[F].form == TERM_UNSETTLED ? OPERANDS_UNSETTLED : OPERANDS_OTHER;
    return wants_idle ? OPERANDS_IDLE : OPERANDS_SHORTEST;
}

static enum operand_form settle_transfer(struct block *block)
{
    const struct term *terms = block->terms;
    bool is_chance = is_number(&terms[A]);

    if (!is_chance && term_is_given(&terms[A]))
        return OPERANDS_OTHER;
    for (int way = 0; way <= (int)is_chance; way++) {
        const struct term *exit = &terms[B + way];

        block->targets[way] = term_is_given(exit) ? exit->block : block + 1;
        if (!block->targets[way]) /* it may not have been taken yet */
            return exit->form == TERM_UNSETTLED ? OPERANDS_UNSETTLED : OPERANDS_OTHER;
    }
    if (!is_chance)
        return OPERANDS_FIXED;
    block->probability = transfer_probability(terms[A].constant);
    return OPERANDS_CHANCE;
}

/* Fills in what the block's route needs. */
static enum operand_form settle(struct vm *vm, struct block *block, enum verb verb)
{
    struct term *terms = block->terms;

    /* A GENERATE that can be held back needs the handlers on both sides. */
    if (scan_may_hold_back(vm, block) || scan_may_hold_back(vm, block - 1))
        return OPERANDS_OTHER;
    switch (verb) {
    case BLOCK_GENERATE:
        return settle_generate(vm, block);
    case BLOCK_ADVANCE:
        return settle_interval(vm, block);
    case BLOCK_TERMINATE:
        if (!is_number_or_empty(&terms[A]))
            return OPERANDS_OTHER;
        block->amount = term_integer_or(vm, &terms[A], 0);
        return OPERANDS_FIXED;
    case BLOCK_TRANSFER:
        return settle_transfer(block);
    case BLOCK_SELECT:
        return settle_select(vm, block);
    default:
        return settle_entity(vm, block);
    }
}

/* Choosing a route */

static const struct {
    uint8_t verb, operands;
} routes[] = {
#define ROUTE(verb, kind, ...) [ROUTE_##verb##_##kind] = { BLOCK_##verb, OPERANDS_##kind },
#include "vm/engine/routes.def"
#undef ROUTE
};

/* With OPERANDS_UNSETTLED, any route of the block. */
static enum route find_route(enum verb verb, enum operand_form operands)
{
    for (enum route route = ROUTE_GENERAL + 1; route < COUNT_OF(routes); route++) {
        if (routes[route].verb == verb &&
            (operands == OPERANDS_UNSETTLED || routes[route].operands == operands))
            return route;
    }
    return ROUTE_GENERAL;
}

void route_choose(struct vm *vm, struct block *block)
{
    enum verb verb = block->verb == BLOCK_RETURN ? BLOCK_RELEASE : block->verb;
    enum operand_form operands = find_route(verb, OPERANDS_UNSETTLED) == ROUTE_GENERAL
                                     ? OPERANDS_OTHER
                                     : settle(vm, block, verb);

    block->route =
        (uint8_t)(operands == OPERANDS_UNSETTLED ? ROUTE_UNDECIDED : find_route(verb, operands));
}

/* Blocks that go by a parameter must agree on which. */
static bool is_run_of(const struct block *block, const uint8_t wanted[MOST_FUSED])
{
    for (int i = 0; i < MOST_FUSED && wanted[i]; i++) {
        if (block[i].route != wanted[i] ||
            (routes[wanted[i]].operands == OPERANDS_POINTED && block[i].slot != block->slot))
            return false;
    }
    return true;
}

enum route route_with_followers(const struct block *block)
{
    static const struct {
        uint8_t fused, routes[MOST_FUSED];
    } fusions[] = {
#define FUSION(name, step, ...) { ROUTE_##name, { __VA_ARGS__ } },
#include "vm/engine/fusions.def"
#undef FUSION
    };

    for (size_t i = 0; i < COUNT_OF(fusions); i++) {
        if (is_run_of(block, fusions[i].routes))
            return fusions[i].fused;
    }
    return block->route;
}
