#include "common/base/portable.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

char *string_format(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = string_vformat(format, arguments);
    va_end(arguments);
    return text;
}

char *string_vformat(const char *format, va_list arguments)
{
    va_list again;

    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);

    char *text = length < 0 ? NULL : malloc((size_t)length + 1);
    if (text)
        vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *string_copy(const char *text, size_t most)
{
    size_t length = strnlen(text, most);
    char *copy = malloc(length + 1);

    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

bool string_read_line(char **line, size_t *capacity, FILE *in)
{
    size_t length = 0;

    for (int byte = 0; byte != '\n' && (byte = getc(in)) != EOF;) {
        if (length + 2 > *capacity) {
            size_t wanted = 2 * length + 128;
            char *larger = realloc(*line, wanted);

            if (!larger)
                return false;
            *line = larger;
            *capacity = wanted;
        }
        (*line)[length++] = (char)byte;
        (*line)[length] = '\0';
    }
    return length > 0;
}

char *string_split(char **rest, char separator)
{
    char *first = *rest;

    *rest = first ? strchr(first, separator) : NULL;
    if (*rest)
        *(*rest)++ = '\0';
    return first;
}

/* Searching */

/* By a rolling hash, so that a text that nearly matches everywhere takes no longer than another. */
const char *bytes_find(const char *bytes, size_t size, const char *sought, size_t sought_size)
{
    const uint64_t base = 16777619;
    uint64_t wanted = 0, window = 0, weight_of_lost = 1;

    if (sought_size > size)
        return NULL;
    for (size_t i = 0; i < sought_size; i++) {
        wanted = wanted * base + (uint8_t)sought[i];
        window = window * base + (uint8_t)bytes[i];
        weight_of_lost *= base;
    }
    for (size_t at = 0;; at++) {
        if (window == wanted && (!sought_size || memcmp(bytes + at, sought, sought_size) == 0))
            return bytes + at;
        if (at + sought_size == size)
            return NULL;
        window =
            window * base + (uint8_t)bytes[at + sought_size] - weight_of_lost * (uint8_t)bytes[at];
    }
}

const char *string_find_any_case(const char *text, const char *sought)
{
    for (size_t length = strlen(sought); strncasecmp(text, sought, length) != 0; text++) {
        if (!*text)
            return NULL;
    }
    return text;
}

/* Patterns. Each `take` passes what it reads. */

static int take_literal(const char **pattern)
{
    *pattern += **pattern == '\\' && (*pattern)[1];
    return tolower((unsigned char)*(*pattern)++);
}

/* A class such as [:digit:], if the set goes on with one. */
static bool take_class(const char **set, unsigned char byte, bool *has)
{
    static const struct {
        const char *name;
        int (*has)(int);
    } classes[] = {
        { "[:alnum:]", isalnum }, { "[:alpha:]", isalpha }, { "[:blank:]", isblank },
        { "[:cntrl:]", iscntrl }, { "[:digit:]", isdigit }, { "[:graph:]", isgraph },
        { "[:lower:]", islower }, { "[:print:]", isprint }, { "[:punct:]", ispunct },
        { "[:space:]", isspace }, { "[:upper:]", isupper }, { "[:xdigit:]", isxdigit },
    };

    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (strncmp(*set, classes[i].name, strlen(classes[i].name)) == 0) {
            *set += strlen(classes[i].name);
            *has = *has || classes[i].has(byte);
            return true;
        }
    }
    return false;
}

/* A bracket that is never closed stands for itself. */
static bool take_set(const char **pattern, unsigned char byte)
{
    const char *set = ++*pattern;
    bool is_negated = *set == '!' || *set == '^', has = false;

    set += is_negated;
    for (const char *first = set; *set != ']' || set == first;) {
        if (!*set)
            return byte == '[';
        if (take_class(&set, byte, &has))
            continue;

        int least = take_literal(&set), most = least;
        if (*set == '-' && set[1] && set[1] != ']') {
            set++;
            most = take_literal(&set);
        }
        has = has || (least <= tolower(byte) && tolower(byte) <= most);
    }
    *pattern = set + 1;
    return has != is_negated;
}

/* Whether the next part, which is no star, matches the byte. */
static bool take_part(const char **pattern, unsigned char byte)
{
    if (**pattern == '[')
        return take_set(pattern, byte);
    if (**pattern == '?')
        return *(*pattern)++;
    return **pattern && strcmp(*pattern, "\\") != 0 && take_literal(pattern) == tolower(byte);
}

/* Only the latest star need ever take more. */
bool string_matches(const char *pattern, const char *text)
{
    const char *after_star = NULL, *taken = NULL;

    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            taken = text;
        } else if (take_part(&pattern, (unsigned char)*text)) {
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++taken;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

bool step_matches(const char *pattern, const char *step)
{
    return !strchr(step, '/') && (*step != '.' || pattern[*pattern == '\\'] == '.') &&
           string_matches(pattern, step);
}

/* A heap sort, as it needs no memory. */
void sort_numbers(uint32_t *numbers, size_t count,
                  int (*compare)(const void *context, uint32_t left, uint32_t right),
                  const void *context)
{
    for (size_t unheaped = count / 2; count > 1;) {
        size_t hole = unheaped ? --unheaped : --count;
        uint32_t sinking = numbers[hole];

        numbers[hole] = numbers[unheaped];
        hole = unheaped;
        for (size_t child; (child = 2 * hole + 1) < count; hole = child) {
            child += child + 1 < count && compare(context, numbers[child], numbers[child + 1]) < 0;
            if (compare(context, sinking, numbers[child]) >= 0)
                break;
            numbers[hole] = numbers[child];
        }
        numbers[hole] = sinking;
    }
}
