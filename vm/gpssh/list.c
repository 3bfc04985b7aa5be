#include "vm/gpssh/list.h"

#include "vm/core/chains/retry.h"
#include "vm/core/evaluator/evaluate.h"
#include "vm/core/scheduler/stall.h"
#include "vm/gpssh/data.h"

struct term list_take(struct list *list)
{
    struct term term;

    term_decode(list->vm, program_operand(&list->vm->program, list->statement, list->at++), &term);
    return term;
}

struct value list_take_value(struct list *list)
{
    struct term term = list_take(list);

    return term_value(list->vm, &term);
}

static bool at_keyword(const struct list *list, enum keyword keyword)
{
    struct operand operand = program_operand(&list->vm->program, list->statement, list->at);

    return operand.kind == OPERAND_KEYWORD && operand.word == keyword;
}

static void skip_loop(struct list *list)
{
    for (uint32_t depth = 1; depth && list->at < list->statement->operand_count; list->at++) {
        depth += at_keyword(list, KEYWORD_ALL);
        depth -= at_keyword(list, KEYWORD_BACK);
    }
}

static void set_counter(struct vm *vm, struct savevalue *counter, struct value value)
{
    counter->value = typed_value(vm, &counter->entity, value);
    entity_changed(vm, &counter->entity);
}

/* counter, first, last, step, items, BACK */
static bool walk_loop(struct list *list)
{
    struct vm *vm = list->vm;
    struct term name = list_take(list);
    struct savevalue *counter = term_entity(vm, &name, ROLE_SAVEVALUE);
    struct value first = to_number(vm, list_take_value(list));
    struct value last = to_number(vm, list_take_value(list));
    struct value step = to_number(vm, list_take_value(list));
    int beyond = number_as_real(step) < 0 ? -1 : 1;
    uint32_t body = list->at;

    if (number_as_real(typed_value(vm, &counter->entity, step)) == 0)
        fault(vm, "with a step of 0 the loop in this list would never end");
    set_counter(vm, counter, first);
    while (compare_values(vm, counter->value, last) != beyond) {
        stall_step(vm);
        if (!list_walk(list))
            return false;
        list->at = body;
        set_counter(vm, counter, add_values(vm, counter->value, step));
    }
    skip_loop(list);
    return true;
}

bool list_walk(struct list *list)
{
    bool goes_on = true;

    evaluator_nest(list->vm);
    while (goes_on && list->at < list->statement->operand_count &&
           !at_keyword(list, KEYWORD_BACK)) {
        bool is_loop = at_keyword(list, KEYWORD_ALL);

        list->at += is_loop;
        goes_on = is_loop ? walk_loop(list) : list->visit(list);
    }
    evaluator_unnest(list->vm);
    return goes_on;
}
