#include "common/encoding.h"

#include <iconv.h>
#include <locale.h>
#include <string.h>

enum { MOST_BYTES_PER_BYTE = 4 };

const char *decode_text(struct memory *memory, const char *encoding, const uint8_t **bytes,
                        size_t *size)
{
    char *text = memory_resize(memory, NULL, *size + 1, MOST_BYTES_PER_BYTE);
    char *in = (char *)*bytes;
    char *out = text;
    size_t left = *size;
    size_t room = *size * MOST_BYTES_PER_BYTE;
    iconv_t converter = iconv_open("UTF-8", encoding);

    if ((intptr_t)converter == -1) {
        memory_free(memory, text);
        return memory_format(memory, "there is no encoding '%s'; `iconv -l` lists them", encoding);
    }
    iconv(converter, &in, &left, &out, &room);
    iconv(converter, NULL, NULL, &out, &room); /* it may hold back a letter, awaiting an accent */
    iconv_close(converter);
    if (left) {
        memory_free(memory, text);
        return memory_format(memory, "this is not %s text: byte %zu does not fit", encoding,
                             *size - left + 1);
    }
    *out = '\0';
    *size = (size_t)(out - text);
    *bytes = memory_resize(memory, text, *size + 1, 1);
    return NULL;
}

bool has_utf16_mark(const uint8_t *bytes, size_t size)
{
    static const char utf32_mark[] = { '\xFF', '\xFE', 0, 0 };

    if (size >= sizeof utf32_mark && memcmp(bytes, utf32_mark, sizeof utf32_mark) == 0)
        return false;
    return size >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0);
}

const char *decode_marked_text(struct memory *memory, const uint8_t **bytes, size_t *size)
{
    return has_utf16_mark(*bytes, *size) ? decode_text(memory, "UTF-16", bytes, size) : NULL;
}

void *plain_locale_enter(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);

    return plain ? uselocale(plain) : NULL;
}

void plain_locale_leave(void *outer)
{
    if (outer)
        freelocale(uselocale(outer));
}
