#include "vm/report/listing.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "common/base/text.h"
#include "vm/model/movement.h"
#include "vm/report/build.h"
#include "vm/report/inspect.h"
#include "vm/report/write.h"
#include "vm/state/entity.h"
#include "vm/state/fault.h"
#include "vm/state/xact.h"

void lister_print(const struct lister *lister, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = memory_vformat(&lister->vm->memory, format, arguments);
    va_end(arguments);
    printable_write_lines(text, lister->out);
    memory_free(&lister->vm->memory, text);
}

void lister_omit(const struct lister *lister, size_t total)
{
    if (total > lister->most)
        lister_print(lister, "  ... and %zu more\n", total - lister->most);
}

/* Entities are listed as the text report shows them. */

#define NO_SECTION SECTION_COUNT

static const struct entity_list {
    enum role class;
    enum report_section section;
} entity_lists[] = {
    [GPSSVM_LIST_NAMES] = { ROLE_NAME, SECTION_NAMES },
    [GPSSVM_LIST_BLOCKS] = { ROLE_BLOCK, SECTION_BLOCKS },
    [GPSSVM_LIST_FACILITIES] = { ROLE_FACILITY, SECTION_FACILITIES },
    [GPSSVM_LIST_QUEUES] = { ROLE_QUEUE, SECTION_QUEUES },
    [GPSSVM_LIST_STORAGES] = { ROLE_STORAGE, SECTION_STORAGES },
    [GPSSVM_LIST_TABLES] = { ROLE_TABLE, SECTION_TABLES },
    [GPSSVM_LIST_USER_CHAINS] = { ROLE_USER_CHAIN, SECTION_USER_CHAINS },
    [GPSSVM_LIST_GROUPS] = { ROLE_GROUP, SECTION_TRANSACTION_GROUPS },
    [GPSSVM_LIST_NUMERIC_GROUPS] = { ROLE_NUMERIC_GROUP, SECTION_NUMERIC_GROUPS },
    [GPSSVM_LIST_SWITCHES] = { ROLE_SWITCH, SECTION_LOGIC_SWITCHES },
    [GPSSVM_LIST_SAVEVALUES] = { ROLE_SAVEVALUE, SECTION_SAVEVALUES },
    [GPSSVM_LIST_MATRICES] = { ROLE_MATRIX, SECTION_MATRICES },
    [GPSSVM_LIST_FUNCTIONS] = { ROLE_FUNCTION, NO_SECTION },
    [GPSSVM_LIST_VARIABLES] = { ROLE_VARIABLE, NO_SECTION },
    [GPSSVM_LIST_BVARIABLES] = { ROLE_BVARIABLE, NO_SECTION },
};

static bool is_spelling_of(const char *typed, const char *name)
{
    for (utf8proc_int32_t a, b; *typed && *name;) {
        utf8proc_ssize_t typed_size = utf8proc_iterate((const utf8proc_uint8_t *)typed, -1, &a);
        utf8proc_ssize_t name_size = utf8proc_iterate((const utf8proc_uint8_t *)name, -1, &b);

        if (typed_size <= 0 || name_size <= 0 || utf8proc_toupper(a) != b)
            return false;
        typed += typed_size;
        name += name_size;
    }
    return !*typed && !*name;
}

/* The number that is written, or that a name has now; else 0. This numbers no name. */
static int64_t number_meant(const struct vm *vm, const char *typed)
{
    char *end;
    int64_t number = strtoll(typed, &end, 10);

    if (isdigit((unsigned char)*typed) && !*end)
        return number;
    for (uint32_t name = 0; name < vm->names.count; name++) {
        struct value value = vm->names.at[name].value;

        if (!is_spelling_of(typed, program_name(&vm->program, name)))
            continue;
        if (value.type == VALUE_REAL)
            value = truncated_value(value.real);
        return value.type == VALUE_INTEGER ? value.integer : 0;
    }
    return 0;
}

/* The row of that name, or else of the number meant; or none. */
static struct rows find_row(const struct vm *vm, const struct report *report,
                            enum report_section section, const char *typed)
{
    int64_t number = number_meant(vm, typed);
    struct rows found = { 0 };

    for (uint32_t index = 0; index < report_row_count(report, section); index++) {
        struct row row = report_row(report, section, index);
        struct cell name = row_cell(row, "name");

        if (name.kind == CELL_TEXT && is_spelling_of(typed, report_text(report, name)))
            return (struct rows){ index, 1 };
        if (number && row_cell(row, "number").integer == number)
            found = (struct rows){ index, 1 };
    }
    return found;
}

static void list_waiters(const struct lister *lister, enum role class, int64_t number)
{
    const struct entity *entity = entity_lookup(lister->vm, class, number);

    if (class == ROLE_BLOCK)
        list_transactions(lister, (uint32_t)number);
    if (entity)
        list_chains_of(lister, entity);
}

/* These list all, if nothing is typed; and return false if there is none. */
static bool list_rows(const struct lister *lister, struct entity_list kind, const char *typed)
{
    struct vm *vm = lister->vm;
    struct report report = report_glance(vm, kind.section);
    struct rows rows = typed ? find_row(vm, &report, kind.section, typed)
                             : (struct rows){ 0, report_row_count(&report, kind.section) };

    if (rows.count)
        report_write_text_rows(&report, kind.section, rows, lister->out);
    if (rows.count && typed && kind.class != ROLE_NAME)
        list_waiters(lister, kind.class,
                     row_cell(report_row(&report, kind.section, rows.first), "number").integer);
    report_free(&vm->memory, &report);
    return rows.count > 0;
}

/* Their values are not shown, as evaluating can draw random numbers. */
static bool list_definitions(const struct lister *lister, enum role class, const char *typed)
{
    struct vm *vm = lister->vm;
    int64_t number = typed ? number_meant(vm, typed) : 0;
    size_t count, listed = 0;
    struct entity **entities = inspect_entities(vm, class, &count);

    for (size_t i = 0; i < count; i++) {
        const struct definition *definition = (const struct definition *)entities[i];
        struct position position = vm->program.commands.at[definition->command].position;

        if (typed && entities[i]->number != number)
            continue;
        lister_print(
            lister, "%s is defined at %s:%" PRIu32 ".\n", entity_phrase(vm, entities[i]).text,
            program_text(&vm->program, vm->program.files.at[position.file]), position.line);
        list_chains_of(lister, entities[i]);
        listed++;
    }
    memory_free(&vm->memory, entities);
    return listed > 0;
}

static void list_entities(const struct lister *lister, struct entity_list kind, const char *typed)
{
    const char *class = role_names[kind.class];

    if (kind.section == NO_SECTION ? list_definitions(lister, kind.class, typed)
                                   : list_rows(lister, kind, typed))
        return;
    if (typed)
        refuse_request(lister->vm, "there is no %s %s now", class, typed);
    lister_print(lister, "There is no %s now.\n", class);
}

static void list_one_transaction(const struct lister *lister, const char *typed)
{
    int64_t number = number_meant(lister->vm, typed);

    if (number < 1)
        refuse_request(lister->vm, "'%s' is not the number of a transaction", typed);
    list_transaction(lister, number);
}

static void list_chains(const struct lister *lister, struct gpssvm_subject subject)
{
    if (subject.name)
        refuse_request(lister->vm, "this list takes no name or number, so leave out '%s'",
                       subject.name);
    if (subject.list == GPSSVM_LIST_CURRENT_CHAIN)
        list_current_chain(lister);
    else if (subject.list == GPSSVM_LIST_FUTURE_CHAIN)
        list_future_chain(lister);
    else
        list_all_chains(lister);
}

void listing_write(struct vm *vm, struct gpssvm_subject subject, FILE *out)
{
    struct lister lister = { vm, out, subject.most };

    if (subject.list < COUNT_OF(entity_lists))
        list_entities(&lister, entity_lists[subject.list], subject.name);
    else if (subject.list != GPSSVM_LIST_TRANSACTIONS)
        list_chains(&lister, subject);
    else if (subject.name)
        list_one_transaction(&lister, subject.name);
    else
        list_transactions(&lister, 0);
}

static void list_events(const struct lister *lister, const char *title, struct xact_list list)
{
    list_heading(lister, title, list.total);
    for (size_t i = 0; i < list.count; i++)
        list_transaction_line(lister, list.xacts[i]);
    lister_omit(lister, list.total);
    memory_free(&lister->vm->memory, list.xacts);
}

void list_current_chain(const struct lister *lister)
{
    list_events(lister, "Current events chain", inspect_current_chain(lister->vm, lister->most));
}

void list_future_chain(const struct lister *lister)
{
    list_events(lister, "Future events chain", inspect_future_chain(lister->vm, lister->most));
}

static void list_owned_heading(const struct lister *lister, const char *kind,
                               const struct entity *owner, size_t total)
{
    struct vm *vm = lister->vm;
    char *title =
        memory_format(&vm->memory, "%s of %s", kind,
                      owner == vm->clock_entity ? "the clock" : entity_phrase(vm, owner).text);

    list_heading(lister, title, total);
    memory_free(&vm->memory, title);
}

static void list_chain(const struct lister *lister, const char *kind, const struct entity *owner,
                       struct chain chain)
{
    size_t listed = 0;

    if (chain.count)
        list_owned_heading(lister, kind, owner, chain.count);
    for (uint32_t at = chain.first; at && listed++ < lister->most;
         at = xact_at(lister->vm, at)->behind)
        list_transaction_line(lister, xact_at(lister->vm, at));
    lister_omit(lister, chain.count);
}

static void list_roster(const struct lister *lister, const char *kind, const struct entity *owner,
                        struct roster roster)
{
    size_t listed = 0;

    if (roster.count)
        list_owned_heading(lister, kind, owner, roster.count);
    for (uint32_t at = roster.first; at && listed++ < lister->most;
         at = membership_at(lister->vm, at)->behind)
        list_transaction_line(lister, membership_xact(lister->vm, at));
    lister_omit(lister, roster.count);
}

static void list_match_chains(const struct lister *lister, const struct block_entity *block)
{
    struct vm *vm = lister->vm;
    struct map_entry *sets = map_sorted_entries(&vm->memory, &block->meetings);

    for (size_t i = 0; i < block->meetings.count && i < lister->most; i++) {
        char kind[64];

        snprintf(kind, sizeof kind, "Match chain for assembly set %" PRId64, sets[i].key);
        list_chain(lister, kind, &block->entity, meeting_at(vm, sets[i].value)->members);
    }
    lister_omit(lister, block->meetings.count);
    memory_free(&vm->memory, sets);
}

static double number_of_key(int64_t key)
{
    double number;

    memcpy(&number, &key, sizeof number);
    return number;
}

static int compare_members(const void *left, const void *right)
{
    double a = number_of_key(((const struct map_entry *)left)->key);
    double b = number_of_key(((const struct map_entry *)right)->key);

    return (a > b) - (a < b);
}

static void list_numbers(const struct lister *lister, const struct numeric_group *group)
{
    struct vm *vm = lister->vm;
    size_t count = group->members.count;

    if (!count)
        return;

    struct map_entry *members = map_sorted_entries(&vm->memory, &group->members);
    qsort(members, count, sizeof *members, compare_members);
    lister_print(lister, "Members of %s:", entity_phrase(vm, &group->entity).text);
    for (size_t i = 0; i < count && i < lister->most; i++)
        lister_print(lister, " %.15g", number_of_key(members[i].key));
    fputc('\n', lister->out);
    lister_omit(lister, count);
    memory_free(&vm->memory, members);
}

void list_chains_of(const struct lister *lister, const struct entity *entity)
{
    const struct facility *facility = (const void *)entity;

    switch (entity->class) {
    case ROLE_FACILITY:
        list_chain(lister, "Pending chain", entity, facility->pending);
        list_roster(lister, "Interrupt chain", entity, facility->interrupt);
        list_chain(lister, "Delay chain", entity, facility->delay);
        break;
    case ROLE_STORAGE:
        list_chain(lister, "Delay chain", entity, ((const struct storage *)entity)->delay);
        break;
    case ROLE_USER_CHAIN:
        list_chain(lister, "Members", entity, ((const struct user_chain *)entity)->members);
        break;
    case ROLE_GROUP:
        list_roster(lister, "Members", entity, ((const struct group *)entity)->members);
        break;
    case ROLE_NUMERIC_GROUP:
        list_numbers(lister, (const struct numeric_group *)entity);
        break;
    case ROLE_BLOCK:
        list_match_chains(lister, (const struct block_entity *)entity);
        break;
    default:
        break;
    }
    list_roster(lister, "Retry chain", entity, entity->retry);
}

void list_all_chains(const struct lister *lister)
{
    list_current_chain(lister);
    list_future_chain(lister);
    for (uint32_t id = 1; id < lister->vm->entities.count; id++)
        list_chains_of(lister, lister->vm->entities.at[id]);
}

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
