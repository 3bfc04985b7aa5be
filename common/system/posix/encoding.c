/* A decoder is an iconv_t, and the plain locale is one of this thread's own. */
#include "common/system/encoding.h"

#include <iconv.h>
#include <locale.h>
#include <stdint.h>

struct decoder *decoder_open(const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);

    return (intptr_t)converter == -1 ? NULL : (struct decoder *)converter;
}

void decoder_run(struct decoder *decoder, const char **in, size_t *left, char **out, size_t room)
{
    iconv((iconv_t)decoder, (char **)in, left, out, &room);
    iconv((iconv_t)decoder, NULL, NULL, out, &room); /* a letter may be awaiting an accent */
}

void decoder_close(struct decoder *decoder)
{
    iconv_close((iconv_t)decoder);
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
