#include <inttypes.h>

#include "vm/core/chains/membership.h"
#include "vm/core/fault.h"
#include "vm/core/inspect.h"
#include "vm/listing/lister.h"

static const char *const place_words[PLACE_COUNT] = {
    [PLACE_ACTIVE] = "active",
    [PLACE_CURRENT] = "on the current events chain",
    [PLACE_FUTURE] = "due at",
    [PLACE_DELAY] = "on the delay chain of",
    [PLACE_PENDING] = "on the pending chain of",
    [PLACE_USER_CHAIN] = "on",
    [PLACE_MEETING] = "on a match chain",
    [PLACE_RETRY] = "waiting to retry",
    [PLACE_FROZEN] = "preempted; its time left is",
    [PLACE_HELD] = "held while it is preempted",
    [PLACE_WOKEN] = "due another attempt",
    [PLACE_PASSED] = "due another attempt",
};

static void print_place(const struct lister *lister, const struct xact *xact)
{
    const struct vm *vm = lister->vm;

    lister_print(lister, "%s", place_words[xact->place]);
    if (xact->place == PLACE_FUTURE || xact->place == PLACE_FROZEN)
        lister_print(lister, " %.10g", xact->place == PLACE_FUTURE ? xact->due : xact->remaining);
    if (xact->place == PLACE_DELAY || xact->place == PLACE_PENDING ||
        xact->place == PLACE_USER_CHAIN)
        lister_print(lister, " %s", entity_phrase(vm, vm->entities.at[xact->waits_on]).text);
}

static void print_parameter(const struct lister *lister, struct parameter_value held)
{
    const char *name = inspect_entity_name(lister->vm, held.parameter);

    if (name)
        lister_print(lister, "P$%s=", name);
    else
        lister_print(lister, "P%" PRId64 "=", held.parameter->number);
    if (held.value.type == VALUE_STRING)
        lister_print(lister, "\"%s\"", string_of(lister->vm, held.value).bytes);
    else if (held.value.type == VALUE_INTEGER)
        lister_print(lister, "%" PRId64, held.value.integer);
    else
        lister_print(lister, "%.10g", held.value.real);
}

static void print_parameters(const struct lister *lister, const struct xact *xact,
                             const char *before, const char *after)
{
    size_t count;
    struct parameter_value *parameters = inspect_parameters(lister->vm, xact, &count);

    for (size_t i = 0; i < count; i++) {
        fputs(before, lister->out);
        print_parameter(lister, parameters[i]);
        fputs(after, lister->out);
    }
    memory_free(&lister->vm->memory, parameters);
}

void list_heading(const struct lister *lister, const char *title, size_t total)
{
    lister_print(lister, "%s: %zu transaction%s\n", title, total, total == 1 ? "" : "s");
    if (total)
        lister_print(lister, "%10s %4s %8s %5s  %s\n", "XN", "PRI", "CURRENT", "NEXT", "PLACE");
}

void list_transaction_line(const struct lister *lister, const struct xact *xact)
{
    lister_print(lister, "%10" PRId64 " %4" PRId32 " %8" PRIu32 " %5" PRIu32 "  ", xact->number,
                 xact->priority, xact->block, xact->next_block);
    print_place(lister, xact);
    print_parameters(lister, xact, "  ", "");
    fputc('\n', lister->out);
}

void list_transactions(const struct lister *lister, uint32_t block)
{
    struct vm *vm = lister->vm;
    VECTOR(struct map_entry) found = { 0 };

    FOR_EACH (xact, &vm->xacts.slots) {
        if (xact->place != PLACE_FREE && (!block || xact->block == block))
            vector_push(&vm->memory, &found,
                        (struct map_entry){ xact->number, xact_index(vm, xact) });
    }
    map_entries_sort(found.at, found.count);
    list_heading(lister, block ? "In the block" : "In the model", found.count);
    for (size_t i = 0; i < found.count && i < lister->most; i++)
        list_transaction_line(lister, xact_at(vm, found.at[i].value));
    lister_omit(lister, found.count);
    vector_free(&vm->memory, &found);
}

static void print_relation(const struct lister *lister, const char *relation,
                           const struct entity *entity)
{
    lister_print(lister, "  %-14s%s\n", relation,
                 entity == lister->vm->clock_entity ? "the clock"
                                                    : entity_phrase(lister->vm, entity).text);
}

static void print_memberships(const struct lister *lister, const struct xact *xact)
{
    static const char *const relations[] = {
        [MEMBER_OF_QUEUE] = "counted in",       [MEMBER_OF_RETRY] = "retries on",
        [MEMBER_OF_INTERRUPT] = "preempted at", [MEMBER_OF_GROUP] = "member of",
        [MEMBER_OF_REMOVED] = "removed from",
    };
    const struct vm *vm = lister->vm;

    for (uint32_t id = 1; xact->owned && id < vm->entities.count; id++) {
        const struct entity *entity = vm->entities.at[id];

        if (entity->class == ROLE_FACILITY &&
            ((const struct facility *)entity)->owner == xact_index(vm, xact))
            print_relation(lister, "owns", entity);
    }
    if (xact->queue)
        print_relation(lister, relations[MEMBER_OF_QUEUE], vm->entities.at[xact->queue]);
    for (uint32_t at = xact->memberships; at; at = membership_at(vm, at)->sibling)
        print_relation(lister, relations[membership_at(vm, at)->kind],
                       vm->entities.at[membership_at(vm, at)->entity]);
}

/* Not xact_find, whose index would slow the rest of the run down. */
static const struct xact *numbered(struct vm *vm, int64_t number)
{
    FOR_EACH (xact, &vm->xacts.slots) {
        if (xact->place != PLACE_FREE && xact->number == number)
            return xact;
    }
    refuse_request(vm, "there is no transaction %" PRId64 " now", number);
}

void list_transaction(const struct lister *lister, int64_t number)
{
    struct vm *vm = lister->vm;
    const struct xact *xact = numbered(vm, number);

    lister_print(lister, "Transaction %" PRId64 "\n  place         ", number);
    print_place(lister, xact);
    lister_print(lister, "\n  in            %s\n", block_phrase(vm, xact->block).text);
    lister_print(lister, "  next          %s\n", block_phrase(vm, xact->next_block).text);
    lister_print(lister, "  priority      %" PRId32 "\n", xact->priority);
    if (xact->block)
        lister_print(lister, "  mark time     %.10g\n", xact->mark);
    lister_print(lister, "  assembly set  %" PRId64 "\n", xact_assembly_set(vm, xact));
    print_parameters(lister, xact, "  parameter     ", "\n");
    print_memberships(lister, xact);
}
