/* The binary files that GPSS World saves: a header, then the model's text as RTF. */
#include <string.h>

#include "asm/source/source.h"
#include "common/base/compiler.h"

enum {
    SETTINGS_SIZE = 3210,
    FIRST_SETTING = 58, /* the random streams, then the check boxes */
    LAST_SETTING = 182,
    FIELD_SIZE = 4,
    STORED_ERROR_HEAD = 7, /* line, column, and in the last byte the length of the message */
};

#define MAGIC(bytes) bytes, sizeof(bytes) - 1
#define SAVE_AS_TEXT "; save the model as plain text"

static const struct form {
    const char *magic;
    size_t magic_size;
    size_t settings_at;
    bool stores_errors;
    const char *refusal;
} forms[] = {
    { MAGIC("\xD3\x07\0\0"), .settings_at = 6410, .stores_errors = true },
    { MAGIC("\xD2\x07\0\0"), .settings_at = 48 },
    { MAGIC("\x43\x1F\0\0"), .refusal = "this is a report saved by GPSS World, not a model" },
    { MAGIC("\x66\x1B\0\0"), .refusal = "this is a simulation saved by GPSS World, not a model" },
    { MAGIC("PK\3\4"),
      .refusal = "this is a Word document (.docx) or another ZIP archive" SAVE_AS_TEXT },
    { MAGIC("\xD0\xCF\x11\xE0"),
      .refusal = "this is a Word document (.doc) or another Office file" SAVE_AS_TEXT },
    { MAGIC("%PDF-"), .refusal = "this is a PDF document" SAVE_AS_TEXT },
};

static uint32_t field_at(const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static bool settings_are_usual(const uint8_t *settings)
{
    static const uint8_t usually_one[] = { 58, 62, 66, 70, 82, 86, 90, 118, 150, 154 };
    enum { SIX_PLACES = 74 }; /* only lengthens the report's numbers */

    for (int at = FIRST_SETTING; at <= LAST_SETTING; at += FIELD_SIZE) {
        if (at != SIX_PLACES &&
            field_at(settings + at) != (memchr(usually_one, at, sizeof usually_one) != NULL))
            return false;
    }
    return true;
}

/* Where the header says that the text is, or null. */
static const uint8_t *locate_rtf(const struct form *form, const uint8_t *bytes, size_t size)
{
    size_t at = form->settings_at + SETTINGS_SIZE;

    if (at >= size)
        return NULL;
    for (uint32_t errors = form->stores_errors ? field_at(bytes + at - FIELD_SIZE) : 0;
         errors && at + STORED_ERROR_HEAD < size; errors--)
        at += (size_t)STORED_ERROR_HEAD + bytes[at + STORED_ERROR_HEAD - 1];
    return at < size && rtf_begins(bytes + at, size - at) ? bytes + at : NULL;
}

/* For a header that a text conversion has damaged. It may hold scraps of older RTF, so the
 * search goes from the end. */
static const uint8_t *search_rtf(const uint8_t *bytes, size_t size)
{
    for (size_t at = size; at-- > 0;) {
        if (bytes[at] == '{' && rtf_begins(bytes + at, size - at))
            return bytes + at;
    }
    return NULL;
}

static const struct form *find_form(const uint8_t *bytes, size_t size)
{
    for (const struct form *form = forms; form < forms + COUNT_OF(forms); form++) {
        if (size >= form->magic_size && memcmp(bytes, form->magic, form->magic_size) == 0)
            return form;
    }
    return NULL;
}

/* NULs at the end are only padding. */
static const uint8_t *inner_nul(const uint8_t *bytes, size_t size)
{
    while (size && !bytes[size - 1])
        size--;
    return size ? memchr(bytes, 0, size) : NULL;
}

/* A text editor that saves the file makes blanks of its NULs and may recode its first byte, but it
 * keeps the second, a bell. */
static bool has_remains_of_magic(const uint8_t *bytes, size_t size)
{
    enum { LAST_PLACE = 6 }; /* after a byte-order mark and a character of three bytes */
    const uint8_t *bell = size > LAST_PLACE ? memchr(bytes, '\a', LAST_PLACE + 1) : NULL;

    return bell && bell > bytes && (bell[-1] == '?' || bell[-1] > '~');
}

struct container container_open(const uint8_t *bytes, size_t size)
{
    const struct form *form = find_form(bytes, size);
    struct container container = { .refusal = form ? form->refusal : NULL };
    bool is_saved = form || has_remains_of_magic(bytes, size);

    if (container.refusal || (!is_saved && !inner_nul(bytes, size)))
        return container;

    container.rtf = form ? locate_rtf(form, bytes, size) : NULL;
    if (container.rtf) {
        if (!settings_are_usual(bytes + form->settings_at))
            container.caution =
                "the model was saved with changed settings (random streams or options)";
        return container;
    }

    container.rtf = search_rtf(bytes, size);
    if (container.rtf)
        container.caution = "this saved model is damaged, as by a text editor: its text is read, "
                            "but its settings are lost";
    else if (is_saved)
        container.refusal = "this saved model is damaged: its text is missing";
    else
        container.stray_nul = inner_nul(bytes, size);
    return container;
}
