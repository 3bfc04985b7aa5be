/* Assembles text, and shows the outcome in a form that a test can state.
 *
 * A statement is "VERB[:MODE] A,B,..." and a procedure "NAME/arguments/locals code". Code is
 * postfix, in parentheses unless the operand is bare. A name is NAME, or NAME! (must be assigned),
 * NAME@ (an index) or NAME? (peeked at). A keyword is <WORD>, and an SNA class [CLASS]. */
#ifndef TESTS_ASM_ASSEMBLY_H
#define TESTS_ASM_ASSEMBLY_H

#include <criterion/criterion.h>

#include "asm/gpssasm.h"
#include "common/program/program.h"

/* It lasts until the next assembly, or the end of the test. */
struct assembly {
    enum gpssasm_status status;
    struct program program;
    const uint8_t *image;
    size_t image_size;
    const char *listing;  /* blocks, commands and procedures, joined by "; " */
    const char *names;    /* joined by blanks; a block label is NAME=number */
    const char *messages; /* lines of "file:line:column: severity: text" */
    struct gpssasm_message last_message;
};

struct memory *test_memory(void);

/* A suite's .fini. */
void assembly_release(void);

/* A suite's .init. Most tests assemble scraps of models, so the checks are off without it. */
void assembly_with_checks(void);

/* Offers a file to INCLUDE. */
void offer_file(const char *path, const char *text);

/* The path defaults to "m.gps". */
const struct assembly *assemble_bytes(const void *bytes, size_t size,
                                      struct gpssasm_options options);
const struct assembly *assemble(const char *text);
const struct assembly *assemble_as(const char *dialect, const char *text);

/* A source, and what is expected of it. */
struct example {
    const char *source, *expected;
};

/* Each source assembles to that listing, without a message. */
void expect_listings(const char *dialect, const struct example *examples, size_t count);
/* Each source gives exactly one message, which holds that text, and an image unless it is an error.
 */
void expect_messages(const char *dialect, const struct example *examples, size_t count);

/* No source gives a message. */
void expect_silence(const char *dialect, const char *const *sources, size_t count);

#define SOURCES(...) \
    (const char *const[]){ __VA_ARGS__ }, COUNT_OF(((const char *const[]){ __VA_ARGS__ }))
#define EXAMPLES(...) \
    (const struct example[]){ __VA_ARGS__ }, COUNT_OF(((const struct example[]){ __VA_ARGS__ }))

#define expect_text(text, part) cr_expect(strstr(text, part), "no \"%s\" in:\n%s", part, text)

/* `head`, then `count` times `piece`, then `tail`. */
char *repeat(const char *head, const char *piece, size_t count, const char *tail);

#endif
