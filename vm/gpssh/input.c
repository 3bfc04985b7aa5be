/* GETLIST and BGETLIST: numbers read from a new line of a file, and from further ones if need be.
 */
#include "vm/blocks/handlers.h"
#include "vm/entities/matrix.h"
#include "vm/gpssh/cells.h"
#include "vm/gpssh/data.h"
#include "vm/gpssh/files.h"
#include "vm/gpssh/list.h"

enum { LONGEST_QUOTATION = 40 };

struct input {
    struct vm *vm;
    struct term *terms;
    struct data_stream *stream; /* no other is opened or closed meanwhile */
    struct cells cells;
    struct term *exit; /* END= or ERR=, once it is to be taken */
};

static bool read_line(struct input *input)
{
    struct vm *vm = input->vm;
    struct data_stream *stream = input->stream;

    if ((uint64_t)stream->position <= stream->lines.count) {
        input->cells = cells_of_line(stream, (size_t)stream->position++ - 1);
        return true;
    }
    input->exit = &input->terms[B];
    if (!term_is_given(input->exit))
        fault(vm,
              "cannot read \"%s\": %s, and there is no END=", file_path(vm, input->terms[A].name),
              stream->lines.count ? "its data have run out" : "it is empty");
    return false;
}

static bool reject(struct input *input, struct line text, const char *why)
{
    input->exit = &input->terms[C];
    if (!term_is_given(input->exit))
        fault(input->vm, "line %zu of \"%s\" has \"%.*s\" where %s%s", input->cells.line + 1,
              file_path(input->vm, input->terms[A].name),
              text.length < LONGEST_QUOTATION ? (int)text.length : LONGEST_QUOTATION, text.bytes,
              why ? "numbers belong: " : "a number belongs", why ? why : "");
    return false;
}

static bool read_number(struct input *input, struct value *number)
{
    struct cell_reading cell;

    while ((cell = cells_next(&input->cells)).outcome == CELL_IS_PAST_END) {
        if (!read_line(input))
            return false;
    }
    *number = cell.number;
    return cell.outcome == CELL_IS_NUMBER || reject(input, cell.text, cell.fault);
}

/* (X | P) entity | MX entity row column */
static bool read_item(struct list *list)
{
    struct vm *vm = list->vm;
    enum keyword kind = list_take(list).keyword;
    enum role class = kind == KEYWORD_P    ? ROLE_PARAMETER
                      : kind == KEYWORD_MX ? ROLE_MATRIX
                                           : ROLE_SAVEVALUE;
    struct term address = list_take(list);
    struct entity *entity = term_entity(vm, &address, class);
    struct value value;

    if (class == ROLE_PARAMETER && !vm->subject)
        fault(vm, "a control statement has no transaction, so it cannot set a parameter");
    if (!read_number(list->context, &value))
        return false;
    value = typed_value(vm, entity, value);
    if (class == ROLE_PARAMETER) {
        parameter_write(vm, vm->subject, (struct parameter *)entity, value);
        return true;
    }
    if (class == ROLE_MATRIX) {
        struct value row = to_number(vm, list_take_value(list));
        struct value column = list_take_value(list);
        *matrix_cell(vm, (struct matrix *)entity, row, column) = value;
    } else {
        ((struct savevalue *)entity)->value = value;
    }
    entity_changed(vm, entity);
    return true;
}

struct term *get_list(struct vm *vm, const struct statement *statement, struct term *terms)
{
    struct input input = { vm, terms, .stream = file_for_reading(vm, terms[A].name) };
    struct list list = { vm, statement, verb_list_start(statement->verb), read_item, &input };

    if (read_line(&input))
        list_walk(&list);
    if (!input.exit && cells_rest_is_doubtful(&input.cells))
        reject(&input, input.cells.text,
               "its comma could mark decimals; write them after a point, or put a blank after a "
               "comma that separates");
    return input.exit;
}

/* BGETLIST file,[end],[error],list
 * Waits: never.  Errors: the data run out or are no numbers, and there is no exit for that. */
struct block *block_bgetlist(struct vm *vm, struct xact *xact, struct block *block)
{
    struct term *exit = get_list(vm, &vm->program.blocks.at[block->number - 1], block->terms);
    struct block *next =
        exit ? destination(vm, block, exit == &block->terms[B] ? B : C) : block + 1;

    enter_block(vm, xact, block);
    return next;
}
