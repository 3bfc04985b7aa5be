/* PUTPIC and BPUTPIC: values put into the fields of a picture. */
#include <float.h>
#include <inttypes.h>
#include <string.h>

#include "common/printable.h"
#include "vm/blocks/handlers.h"
#include "vm/core/evaluator/strings.h"
#include "vm/core/journal.h"
#include "vm/gpssh/files.h"
#include "vm/gpssh/list.h"

enum { MOST_DECIMALS = 100, NUMBER_SIZE = DBL_MAX_10_EXP + MOST_DECIMALS + 8 };

struct printer {
    struct vm *vm;
    const char *picture, *rest;
    VECTOR(char) text;
};

static void put_bytes(struct printer *printer, const char *bytes, size_t length)
{
    vector_reserve(&printer->vm->memory, &printer->text, length + 1);
    memcpy(printer->text.at + printer->text.count, bytes, length);
    printer->text.count += (uint32_t)length;
}

static void put_padding(struct printer *printer, size_t width, size_t used)
{
    for (; used < width; used++)
        put_bytes(printer, " ", 1);
}

/* Copies the picture up to its next field. False if there is none. */
static bool reach_field(struct printer *printer)
{
    size_t length = strcspn(printer->rest, "*");

    put_bytes(printer, printer->rest, length);
    printer->rest += length;
    return *printer->rest;
}

/* A half rounds away from zero, which printf would round to even. */
static void format_real(char digits[NUMBER_SIZE], double real, size_t decimals)
{
    int places = decimals < MOST_DECIMALS ? (int)decimals : MOST_DECIMALS;
    double halves = ldexp(real, places + 1);

    if (fabs(halves) < 0x1p40 && fabs(fmod(halves, 2)) == 1)
        real = nextafter(real, 2 * real);
    snprintf(digits, NUMBER_SIZE, "%.*f", places, real);
    if (digits[0] == '-' && !digits[strspn(digits, "-0.")])
        memmove(digits, digits + 1, strlen(digits));
}

/* Numbers stand at the right of a field and text at the left. Either may widen it. */
static void fill_field(struct printer *printer, struct value value)
{
    const char *field = printer->rest;
    size_t whole = strspn(field, "*");
    size_t decimals = field[whole] == '.' ? strspn(field + whole + 1, "*") : 0;
    size_t width = decimals ? whole + 1 + decimals : whole;
    char digits[NUMBER_SIZE];

    printer->rest += width;
    if (value.type == VALUE_STRING) {
        struct string text = string_of(printer->vm, value);
        ptrdiff_t characters = printable_count(text.bytes);

        put_bytes(printer, text.bytes, text.length);
        put_padding(printer, width, characters < 0 ? text.length : (size_t)characters);
        return;
    }
    if (value.type == VALUE_INTEGER && !decimals)
        snprintf(digits, sizeof digits, "%" PRId64, value.integer);
    else
        format_real(digits, to_real(printer->vm, value), decimals);
    put_padding(printer, width, strlen(digits));
    put_bytes(printer, digits, strlen(digits));
}

/* When the fields run out, the picture starts again. */
static bool print_item(struct list *list)
{
    struct printer *printer = list->context;
    struct value value = list_take_value(list);

    if (!reach_field(printer)) {
        put_bytes(printer, "\n", 1);
        printer->rest = printer->picture;
        reach_field(printer);
    }
    fill_field(printer, value);
    return true;
}

static void write_lines(struct vm *vm, uint32_t file, char *text)
{
    for (char *line; (line = strsep(&text, "\n"));) {
        if (file == NO_NAME)
            journal_add(vm, "%s", line);
        else
            data_stream_write(vm, file_for_writing(vm, file), string_make(vm, line, strlen(line)),
                              WRITE_INSERTS);
    }
}

/* On a terminal, a 0 in the picture's first column feeds a line. */
static char *copy_picture(struct vm *vm, struct value value, bool is_for_terminal)
{
    char digits[NUMBER_TEXT_SIZE];
    struct string text = to_text(vm, value, digits);
    char *picture = memory_copy(&vm->memory, text.bytes, text.length);

    for (size_t at = 0; is_for_terminal && at < text.length; at++) {
        if (text.bytes[at] == '0' && (!at || text.bytes[at - 1] == '\n'))
            picture[at] = '\n';
    }
    return picture;
}

void put_picture(struct vm *vm, const struct statement *statement, struct term *terms)
{
    char *picture = copy_picture(vm, term_value(vm, &terms[B]), terms[A].name == NO_NAME);
    struct printer printer = { .vm = vm, .picture = picture, .rest = picture };
    struct list list = { vm, statement, verb_list_start(statement->verb), print_item, &printer };

    list_walk(&list);
    put_bytes(&printer, printer.rest, strlen(printer.rest) + 1);
    write_lines(vm, terms[A].name, printer.text.at);
    vector_free(&vm->memory, &printer.text);
    memory_free(&vm->memory, picture);
}

/* BPUTPIC [file],picture,list
 * Waits: never.  Errors: the file cannot be written. */
struct block *block_bputpic(struct vm *vm, struct xact *xact, struct block *block)
{
    put_picture(vm, &vm->program.blocks.at[block->number - 1], block->terms);
    return pass(vm, xact, block);
}
