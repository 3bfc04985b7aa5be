/* As much of RTF as it takes to get the body of a document, as a word processor shows it. */
#include <stdio.h>
#include <stdlib.h>

#include "asm/source/source.h"
#include "asm/state/character.h"
#include "common/system/machine.h"

enum {
    FONT_COUNT = 65536, /* Word numbers some from 31500 */
    DEEPEST_GROUP = 128,
    DEFAULT_CODE_PAGE = 1252,
    MAC_CODE_PAGE = 10000,
    UTF8_CODE_PAGE = 65001,
    MOST_GROWTH = 3, /* bytes of UTF-8 for one byte of RTF */
    LARGEST_ARGUMENT = 100000000,
};

/* What a closing brace restores. */
struct group {
    int font;
    int fallback_length; /* of what follows each \u, for readers without Unicode */
    bool is_aside;       /* a destination other than the body */
    bool awaits_unicode; /* aside only until its \ud, which has the same text in Unicode */
    bool is_hidden, is_deleted;
};

struct rtf {
    const uint8_t *at, *end;
    char *out;

    struct group groups[DEEPEST_GROUP];
    size_t depth;
    int code_page, default_font;
    int font_code_pages[FONT_COUNT]; /* 0 for the document's */
    int fallback_left;
    int32_t high_surrogate;

    /* Bytes are converted in runs, since a character may take several. */
    char *run;
    size_t run_length;
    int run_code_page;
    struct decoder *decoder; /* from run_code_page; null if there is none */
};

struct numbered_word {
    const char *word;
    int32_t number;
};

static const struct numbered_word named_characters[] = {
    { "par", '\n' },         { "line", '\n' },      { "page", '\n' },      { "column", '\n' },
    { "sect", '\n' },        { "row", '\n' },       { "tab", '\t' },       { "cell", '\t' },
    { "nestcell", '\t' },    { "pmartabql", '\t' }, { "pmartabqc", '\t' }, { "pmartabqr", '\t' },
    { "pindtabql", '\t' },   { "pindtabqc", '\t' }, { "pindtabqr", '\t' }, { "enspace", ' ' },
    { "emspace", ' ' },      { "qmspace", ' ' },    { "bullet", 0x2022 },  { "endash", 0x2013 },
    { "emdash", 0x2014 },    { "lquote", 0x2018 },  { "rquote", 0x2019 },  { "ldblquote", 0x201C },
    { "rdblquote", 0x201D },
};

static const struct numbered_word document_charsets[] = {
    { "mac", MAC_CODE_PAGE },
    { "pc", 437 },
    { "pca", 850 },
};

/* The destinations that may come without a \* before them. A list's automatic numbers are among
 * them, or they would pass for line numbers. */
static const char *const asides[] = {
    "fonttbl",    "colortbl",  "stylesheet", "filetbl",   "listtable",  "listoverridetable",
    "revtbl",     "info",      "template",   "header",    "headerl",    "headerr",
    "headerf",    "footer",    "footerl",    "footerr",   "footerf",    "footnote",
    "ftnsep",     "ftnsepc",   "ftncn",      "aftnsep",   "aftnsepc",   "aftncn",
    "annotation", "atnid",     "atnauthor",  "bkmkstart", "bkmkend",    "fldinst",
    "datafield",  "formfield", "xe",         "tc",        "tcn",        "listtext",
    "pntext",     "pntxta",    "pntxtb",     "pict",      "nonshppict", "objdata",
    "objclass",   "objname",   "shp",        "shpgrp",    "do",
};

static const struct {
    int charset, code_page;
} charsets[] = {
    { 0, 1252 },   { 77, MAC_CODE_PAGE }, { 89, 10007 }, { 128, 932 },  { 129, 949 },
    { 130, 1361 }, { 134, 936 },          { 136, 950 },  { 161, 1253 }, { 162, 1254 },
    { 163, 1258 }, { 177, 1255 },         { 178, 1256 }, { 186, 1257 }, { 204, 1251 },
    { 222, 874 },  { 238, 1250 },         { 254, 437 },  { 255, 850 },
};

static bool begins_with(const uint8_t *bytes, size_t size, const char *prefix)
{
    return size >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

bool rtf_begins(const uint8_t *bytes, size_t size)
{
    return begins_with(bytes, size, "{\\rtf") || begins_with(bytes, size, "{\\urtf");
}

static struct group *current_group(struct rtf *rtf)
{
    return &rtf->groups[rtf->depth < DEEPEST_GROUP ? rtf->depth : DEEPEST_GROUP - 1];
}

static void flush_run(struct rtf *rtf)
{
    const char *in = rtf->run;

    while (rtf->run_length) {
        if (rtf->decoder)
            decoder_run(rtf->decoder, &in, &rtf->run_length, &rtf->out,
                        rtf->run_length * MOST_GROWTH);
        if (rtf->run_length) {
            rtf->out += character_write(REPLACEMENT, rtf->out);
            in++;
            rtf->run_length--;
        }
    }
}

static void close_decoder(struct rtf *rtf)
{
    flush_run(rtf);
    if (rtf->decoder)
        decoder_close(rtf->decoder);
}

static void open_decoder(struct rtf *rtf, int code_page)
{
    char name[sizeof "CP-2147483648"] = "UTF-8";

    if (code_page == MAC_CODE_PAGE)
        strcpy(name, "MACINTOSH");
    else if (code_page != UTF8_CODE_PAGE)
        snprintf(name, sizeof name, "CP%d", code_page);

    rtf->decoder = decoder_open(name);
    rtf->run_code_page = code_page;
}

/* Whether the next character belongs to the text. */
static bool takes_character(struct rtf *rtf)
{
    const struct group *group = current_group(rtf);

    if (rtf->fallback_left > 0) {
        rtf->fallback_left--;
        return false;
    }
    return !group->is_aside && !group->is_hidden && !group->is_deleted;
}

static void put_character(struct rtf *rtf, int32_t code)
{
    if (!takes_character(rtf) || !code)
        return;
    flush_run(rtf);
    rtf->out += character_write(code, rtf->out);
}

static void put_byte(struct rtf *rtf, uint8_t byte, int code_page)
{
    if (!takes_character(rtf) || !byte)
        return;
    if (byte < FIRST_NON_ASCII && !rtf->run_length) {
        *rtf->out++ = (char)byte;
        return;
    }
    if (byte >= FIRST_NON_ASCII && code_page != rtf->run_code_page) {
        close_decoder(rtf);
        open_decoder(rtf, code_page);
    }
    rtf->run[rtf->run_length++] = (char)byte;
}

static int font_code_page(struct rtf *rtf)
{
    int font = current_group(rtf)->font;

    return font >= 0 && font < FONT_COUNT && rtf->font_code_pages[font] ? rtf->font_code_pages[font]
                                                                        : rtf->code_page;
}

static void set_font_code_page(struct rtf *rtf, int code_page)
{
    int font = current_group(rtf)->font;

    if (font >= 0 && font < FONT_COUNT)
        rtf->font_code_pages[font] = code_page;
}

static void set_font_charset(struct rtf *rtf, int charset)
{
    for (size_t i = 0; i < COUNT_OF(charsets); i++) {
        if (charsets[i].charset == charset)
            set_font_code_page(rtf, charsets[i].code_page);
    }
}

/* \uN gives a unit of UTF-16, perhaps as a negative number. */
static void put_utf16(struct rtf *rtf, uint16_t unit)
{
    enum { HIGH = 0xD800, LOW = 0xDC00, BITS = 10, FIRST_PAIRED = 0x10000 };
    int32_t high = rtf->high_surrogate;

    rtf->fallback_left = 0;
    rtf->high_surrogate = 0;
    if (unit >> BITS == HIGH >> BITS)
        rtf->high_surrogate = unit;
    else if (unit >> BITS != LOW >> BITS)
        put_character(rtf, unit);
    else
        put_character(rtf,
                      high ? FIRST_PAIRED + ((high - HIGH) << BITS) + unit - LOW : REPLACEMENT);
    rtf->fallback_left = current_group(rtf)->fallback_length;
}

/* 0 if the word is not among them. */
static int32_t number_of(const char *word, const struct numbered_word *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(word, words[i].word) == 0)
            return words[i].number;
    }
    return 0;
}

static void choose_encoding(struct rtf *rtf, const char *word, int argument)
{
    struct group *group = current_group(rtf);
    int code_page = number_of(word, document_charsets, COUNT_OF(document_charsets));

    if (code_page)
        rtf->code_page = code_page;
    else if (strcmp(word, "ansicpg") == 0)
        rtf->code_page = argument;
    else if (strcmp(word, "uc") == 0)
        group->fallback_length = argument;
    else if (strcmp(word, "f") == 0)
        group->font = argument;
    else if (strcmp(word, "deff") == 0)
        group->font = rtf->default_font = argument;
    else if (strcmp(word, "plain") == 0)
        group->font = rtf->default_font;
    else if (strcmp(word, "fcharset") == 0)
        set_font_charset(rtf, argument);
    else if (strcmp(word, "cpg") == 0)
        set_font_code_page(rtf, argument);
}

static void choose_visibility(struct group *group, const char *word, bool is_on)
{
    if (strcmp(word, "v") == 0)
        group->is_hidden = is_on;
    else if (strcmp(word, "deleted") == 0 || strcmp(word, "mvf") == 0)
        group->is_deleted = is_on;
    else if (strcmp(word, "plain") == 0)
        group->is_hidden = group->is_deleted = false;
    else if (strcmp(word, "upr") == 0 && !group->is_aside)
        group->is_aside = group->awaits_unicode = true;
    else if (strcmp(word, "ud") == 0 && group->awaits_unicode)
        group->is_aside = group->awaits_unicode = false;
    for (size_t i = 0; i < COUNT_OF(asides); i++)
        group->is_aside |= *word == *asides[i] && strcmp(word, asides[i]) == 0;
}

static void obey_word(struct rtf *rtf, const char *word, int argument, bool has_argument)
{
    if (strcmp(word, "u") == 0) {
        put_utf16(rtf, (uint16_t)argument);
        return;
    }
    if (strcmp(word, "bin") == 0 && argument > 0)
        rtf->at += argument < rtf->end - rtf->at ? argument : rtf->end - rtf->at;

    /* Any word counts as a character of a fallback. */
    put_character(rtf, number_of(word, named_characters, COUNT_OF(named_characters)));
    choose_encoding(rtf, word, argument);
    choose_visibility(current_group(rtf), word, argument || !has_argument);
}

static uint8_t peek(const struct rtf *rtf)
{
    return rtf->at < rtf->end ? *rtf->at : 0;
}

static uint8_t take(struct rtf *rtf)
{
    return rtf->at < rtf->end ? *rtf->at++ : 0;
}

static bool take_if(struct rtf *rtf, uint8_t byte)
{
    return peek(rtf) == byte && take(rtf);
}

/* letters [-] [digits] [blank] */
static void read_control_word(struct rtf *rtf)
{
    char word[33] = "";
    int argument = 0;

    for (size_t length = 0; is_ascii_letter(peek(rtf)); rtf->at++) {
        if (length < sizeof word - 1)
            word[length++] = (char)*rtf->at;
    }

    bool is_negative = take_if(rtf, '-');
    bool has_argument = is_digit(peek(rtf));
    for (; is_digit(peek(rtf)); rtf->at++) {
        if (argument < LARGEST_ARGUMENT)
            argument = argument * 10 + *rtf->at - '0';
    }
    take_if(rtf, ' ');
    obey_word(rtf, word, is_negative ? -argument : argument, has_argument);
}

static void read_control_symbol(struct rtf *rtf)
{
    uint8_t symbol = take(rtf);

    if (symbol == '\'') {
        char digits[3] = { (char)take(rtf) };
        digits[1] = (char)take(rtf);
        put_byte(rtf, (uint8_t)strtoul(digits, NULL, 16), font_code_page(rtf));
    } else if (symbol == '\\' || symbol == '{' || symbol == '}') {
        put_byte(rtf, symbol, rtf->code_page);
    } else if (symbol == '*') {
        current_group(rtf)->is_aside = true;
    } else if (symbol == '~') {
        put_character(rtf, ' ');
    } else if (symbol == '_') {
        put_character(rtf, '-');
    } else if (symbol == '\r' || symbol == '\n') {
        put_character(rtf, '\n');
    } else {
        put_character(rtf, 0);
    }
}

static void read_item(struct rtf *rtf)
{
    uint8_t byte = take(rtf);

    if (byte == '{') {
        struct group outer = *current_group(rtf);
        rtf->depth++;
        *current_group(rtf) = outer;
        rtf->fallback_left = 0;
    } else if (byte == '}') {
        rtf->depth--;
        rtf->fallback_left = 0;
    } else if (byte == '\\' && is_ascii_letter(peek(rtf))) {
        read_control_word(rtf);
    } else if (byte == '\\') {
        read_control_symbol(rtf);
    } else if (byte != '\r' && byte != '\n') {
        put_byte(rtf, byte,
                 rtf->code_page == UTF8_CODE_PAGE ? UTF8_CODE_PAGE : font_code_page(rtf));
    }
}

char *rtf_to_text(struct memory *memory, const uint8_t *bytes, size_t size)
{
    /* Everything is allocated first, so that a failure cannot leave a decoder open. */
    char *text = memory_resize(memory, NULL, size + 1, MOST_GROWTH);
    struct rtf *rtf = memory_zeroed(memory, 1, sizeof *rtf);

    rtf->run = memory_resize(memory, NULL, size, 1);
    rtf->at = bytes;
    rtf->end = bytes + size;
    rtf->out = text;
    rtf->code_page = DEFAULT_CODE_PAGE;
    rtf->groups[0].fallback_length = 1;
    do
        read_item(rtf);
    while (rtf->depth && rtf->at < rtf->end);
    close_decoder(rtf);
    *rtf->out = '\0';

    bool is_complete = rtf->depth == 0;
    memory_free(memory, rtf->run);
    memory_free(memory, rtf);
    return is_complete ? text : NULL;
}
