/* A view as text, for a debugger. Entities are listed as the text report shows them. */
#include <inttypes.h>
#include <string.h>

#include "common/base/text.h"
#include "vm/report/view.h"
#include "vm/report/write.h"
#include "vm/state/entity.h"
#include "vm/state/fault.h"

struct lister {
    const struct vm *vm;
    const struct view *view;
    FILE *out;
};

/* As fprintf, but safe for the model's own text. */
static void print(const struct lister *lister, const char *format, ...) PRINTF_LIKE(2, 3);

static void print(const struct lister *lister, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = memory_vformat(lister->view->memory, format, arguments);
    va_end(arguments);
    printable_write_lines(text, lister->out);
    memory_free(lister->view->memory, text);
}

static struct row row_at(const struct lister *lister, struct cell rows, uint32_t index)
{
    return report_inner_row(&lister->view->tables, rows, index);
}

static int64_t integer_of(struct row row, const char *key)
{
    return row_cell(row, key).integer;
}

/* Empty if there is none. */
static const char *text_of(struct row row, const char *key)
{
    struct cell cell = row_cell(row, key);

    return cell.kind == CELL_TEXT ? report_text(row.report, cell) : "";
}

static bool says(struct row row, const char *key, const char *text)
{
    return strcmp(text_of(row, key), text) == 0;
}

static const char *in_words(struct row row, const char *key, const struct wording *wording)
{
    while (wording->key && !says(row, key, wording->key))
        wording++;
    return wording->key ? wording->text : text_of(row, key);
}

static void print_entity(const struct lister *lister, const char *class, int64_t number,
                         const char *name)
{
    if (*name)
        print(lister, "%s %s", class, name);
    else
        print(lister, "%s %" PRId64, class, number);
}

/* The entity that the row refers to, if any. */
static void print_reference(const struct lister *lister, const char *before, struct row row)
{
    if (says(row, "entity_class", ""))
        return;
    fputs(before, lister->out);
    if (says(row, "entity_class", "clock"))
        fputs("the clock", lister->out);
    else
        print_entity(lister, text_of(row, "entity_class"), integer_of(row, "entity_number"),
                     text_of(row, "entity_name"));
}

/* Transactions */

static void print_place(const struct lister *lister, struct row xact)
{
    fputs(in_words(xact, "place", place_wordings), lister->out);
    if (says(xact, "place", "future"))
        print(lister, " %.10g", row_number(xact, "time"));
    if (row_cell(xact, "time_left").kind != CELL_NONE)
        print(lister, " %.10g", row_number(xact, "time_left"));
    print_reference(lister, " ", xact);
}

/* By its name in full, where a report leaves out what it can. */
static void print_parameter(const struct lister *lister, struct row parameter)
{
    int64_t number = integer_of(parameter, "number");
    uint32_t name = entity_lookup(lister->vm, ROLE_PARAMETER, number)->name;
    struct cell value = row_cell(parameter, "value");

    if (name != NO_NAME)
        print(lister, "P$%s=", program_name(&lister->vm->program, name));
    else
        print(lister, "P%" PRId64 "=", number);
    if (value.kind == CELL_TEXT)
        print(lister, "\"%s\"", text_of(parameter, "value"));
    else if (value.kind == CELL_INTEGER)
        print(lister, "%" PRId64, value.integer);
    else
        print(lister, "%.10g", value.real);
}

static void print_parameters(const struct lister *lister, struct row xact, const char *before,
                             const char *after)
{
    struct cell parameters = row_cell(xact, "parameters");

    for (uint32_t i = 0; i < parameters.rows.count; i++) {
        fputs(before, lister->out);
        print_parameter(lister, row_at(lister, parameters, i));
        fputs(after, lister->out);
    }
}

static void list_transaction(const struct lister *lister, struct row xact)
{
    uint32_t block = (uint32_t)integer_of(xact, "current");
    struct cell relations = row_cell(xact, "relations");

    print(lister, "Transaction %" PRId64 "\n  place         ", integer_of(xact, "number"));
    print_place(lister, xact);
    print(lister, "\n  in            %s\n", block_phrase(lister->vm, block).text);
    print(lister, "  next          %s\n",
          block_phrase(lister->vm, (uint32_t)integer_of(xact, "next")).text);
    print(lister, "  priority      %" PRId64 "\n", integer_of(xact, "priority"));
    if (block)
        print(lister, "  mark time     %.10g\n", row_number(xact, "mark"));
    print(lister, "  assembly set  %" PRId64 "\n", integer_of(xact, "assembly_set"));
    print_parameters(lister, xact, "  parameter     ", "\n");
    for (uint32_t i = 0; i < relations.rows.count; i++) {
        struct row relation = row_at(lister, relations, i);

        print(lister, "  %-14s", in_words(relation, "relation", relation_wordings));
        print_reference(lister, "", relation);
        fputc('\n', lister->out);
    }
}

static void print_omitted(const struct lister *lister, uint64_t count)
{
    if (count)
        print(lister, "  ... and %" PRIu64 " more\n", count);
}

/* This follows a title. */
static void list_transactions(const struct lister *lister, struct cell xacts, uint64_t total)
{
    print(lister, ": %" PRIu64 " transaction%s\n", total, total == 1 ? "" : "s");
    if (total)
        print(lister, "%10s %4s %8s %5s  %s\n", "XN", "PRI", "CURRENT", "NEXT", "PLACE");
    for (uint32_t i = 0; i < xacts.rows.count; i++) {
        struct row xact = row_at(lister, xacts, i);

        print(lister, "%10" PRId64 " %4" PRId64 " %8" PRId64 " %5" PRId64 "  ",
              integer_of(xact, "number"), integer_of(xact, "priority"), integer_of(xact, "current"),
              integer_of(xact, "next"));
        print_place(lister, xact);
        print_parameters(lister, xact, "  ", "");
        fputc('\n', lister->out);
    }
    print_omitted(lister, total - xacts.rows.count);
}

/* Chains */

static void list_numbers(const struct lister *lister, struct row group, uint64_t size)
{
    struct cell numbers = row_cell(group, "numbers");

    print_reference(lister, "Members of ", group);
    fputc(':', lister->out);
    for (uint32_t i = 0; i < numbers.rows.count; i++)
        print(lister, " %.15g", row_number(row_at(lister, numbers, i), "value"));
    fputc('\n', lister->out);
    print_omitted(lister, size - numbers.rows.count);
}

static void list_chain(const struct lister *lister, struct row chain)
{
    uint64_t size = (uint64_t)integer_of(chain, "size");

    if (says(chain, "kind", "more_sets")) {
        print_omitted(lister, size);
    } else if (says(chain, "kind", "numbers")) {
        list_numbers(lister, chain, size);
    } else {
        fputs(in_words(chain, "kind", chain_wordings), lister->out);
        if (says(chain, "kind", "match"))
            print(lister, " for assembly set %" PRId64, integer_of(chain, "assembly_set"));
        print_reference(lister, " of ", chain);
        list_transactions(lister, row_cell(chain, "transactions"), size);
    }
}

static void list_chains(const struct lister *lister, struct cell chains)
{
    for (uint32_t i = 0; i < chains.rows.count; i++)
        list_chain(lister, row_at(lister, chains, i));
}

/* Each is followed by its chains. */
static void list_definitions(const struct lister *lister)
{
    const struct view *view = lister->view;

    for (uint32_t i = 0, chain = 0; i < view->rows.rows.count; i++) {
        struct row row = row_at(lister, view->rows, i);
        int64_t number = integer_of(row, "number");

        print_entity(lister, role_names[view->class], number, text_of(row, "name"));
        print(lister, " is defined at %s:%" PRId64 ".\n", text_of(row, "file"),
              integer_of(row, "line"));
        while (chain < view->chains.rows.count &&
               integer_of(row_at(lister, view->chains, chain), "entity_number") == number)
            list_chain(lister, row_at(lister, view->chains, chain++));
    }
}

void view_write_text(struct vm *vm, const struct view *view, struct gpssvm_subject subject,
                     FILE *out)
{
    struct lister lister = { vm, view, out };
    enum report_section section = view->rows.section;

    if (view->class != ROLE_NONE && !view->rows.rows.count) {
        print(&lister, "There is no %s now.\n", role_names[view->class]);
    } else if (section == SECTION_DEFINITIONS) {
        list_definitions(&lister);
    } else if (section == SECTION_CHAINS) {
        list_chains(&lister, view->rows);
    } else if (section == SECTION_TRANSACTIONS && subject.name) {
        list_transaction(&lister, row_at(&lister, view->rows, 0));
    } else if (section == SECTION_TRANSACTIONS) {
        fputs(subject.list == GPSSVM_LIST_CURRENT_CHAIN  ? "Current events chain"
              : subject.list == GPSSVM_LIST_FUTURE_CHAIN ? "Future events chain"
                                                         : "In the model",
              out);
        list_transactions(&lister, view->rows, view->rows.rows.count + view->omitted);
    } else if (view->class != ROLE_NONE || section_table[section].is_chain) {
        report_write_text_rows(&view->tables, section, view->rows.rows, out);
        print_omitted(&lister, view->omitted);
        list_chains(&lister, view->chains);
    } else {
        refuse_request(vm, "this list has no form as text");
    }
}
