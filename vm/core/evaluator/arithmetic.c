#include "vm/core/evaluator/arithmetic.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "vm/core/evaluator/strings.h"

static _Noreturn void fault_unspecified(struct vm *vm)
{
    fault(vm, "an unspecified value is used");
}

static struct value read_number(struct vm *vm, struct value not_a_number, bool is_asked_for)
{
    if (not_a_number.type == VALUE_UNSPECIFIED)
        fault_unspecified(vm);

    struct string string = string_of(vm, not_a_number);
    const char *text = string.bytes;
    char *end;
    errno = 0;
    struct value number = integer_value(strtoll(text, &end, 10));
    /* strtod only after digits or a point, as it also reads "inf" and "0x1A". */
    const char *rest = end == text ? text + strspn(text, " \t+-") : end;

    if (*rest == '.' || (end != text && (*rest == 'e' || *rest == 'E')) || errno)
        number = checked_real(vm, strtod(text, &end));
    if (string.origin.input && (end == text || end[strspn(end, " \t")]))
        string_doubt_number(vm, string, end, is_asked_for);
    return number;
}

struct value parse_number(struct vm *vm, struct value not_a_number)
{
    return read_number(vm, not_a_number, false);
}

struct value leading_number(struct vm *vm, struct value value)
{
    return value_is_number(value) ? value : read_number(vm, value, true);
}

_Noreturn void fault_too_large(struct vm *vm, double real)
{
    fault(vm, "arithmetic overflow: %g is too large for an integer", real);
}

/* snprintf would be half the cost of building a label. */
static struct string integer_text(int64_t integer, char digits[NUMBER_TEXT_SIZE])
{
    char *end = digits + NUMBER_TEXT_SIZE - 1, *at = end;
    uint64_t rest = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;

    *end = '\0';
    do
        *--at = (char)('0' + rest % 10);
    while (rest /= 10);
    if (integer < 0)
        *--at = '-';
    return (struct string){ .bytes = at, .length = (size_t)(end - at) };
}

/* Sixteen significant digits, less any final zeros, and never an exponent. */
static struct string real_text(double real, char digits[NUMBER_TEXT_SIZE])
{
    int length = snprintf(digits, NUMBER_TEXT_SIZE, "%.16g", real);
    char *exponent = strchr(digits, 'e');

    if (exponent) {
        int decimals = (int)(exponent - digits) - (real < 0) - 1 - (strchr(digits, '.') != NULL) -
                       (int)strtol(exponent + 1, NULL, 10);

        length = snprintf(digits, NUMBER_TEXT_SIZE, "%.*f", decimals > 0 ? decimals : 0, real);
    }
    return (struct string){ .bytes = digits, .length = (size_t)length };
}

struct string to_text(struct vm *vm, struct value value, char digits[NUMBER_TEXT_SIZE])
{
    if (value.type == VALUE_STRING)
        return string_of(vm, value);
    if (value.type == VALUE_UNSPECIFIED)
        fault_unspecified(vm);

    if (value.type == VALUE_INTEGER)
        return integer_text(value.integer, digits);
    return real_text(value.real, digits);
}

struct value quotient_of(struct vm *vm, struct value a, struct value b)
{
    if ((a.type | b.type) == VALUE_INTEGER && b.integer != 0 &&
        (b.integer != -1 || a.integer != INT64_MIN))
        return integer_value(a.integer / b.integer);
    return truncated_value(divide_values(vm, a, b).real);
}

struct value remainder_of(struct vm *vm, struct value a, struct value b)
{
    int64_t dividend = to_integer(vm, a), modulus = to_integer(vm, b);

    if (modulus <= 0)
        fault(vm, "the modulus must be positive, not %" PRId64, modulus);
    return integer_value(dividend % modulus);
}

struct value power_of(struct vm *vm, struct value a, struct value b)
{
    double base = to_real(vm, a), exponent = to_real(vm, b);

    if ((base < 0 && exponent != trunc(exponent)) || (base == 0 && exponent < 0))
        fault(vm, "cannot raise %.15g to the power %.15g", base, exponent);
    return checked_real(vm, pow(base, exponent));
}

struct value apply_unary(struct vm *vm, enum opcode opcode, struct value a)
{
    if (opcode == OP_NEGATE)
        return subtract_values(vm, integer_value(0), a);
    if (opcode == OP_NOT)
        return integer_value(!to_truth(vm, a));
    a = to_number(vm, a);
    return a.type == VALUE_REAL ? truncated_value(a.real) : a;
}
