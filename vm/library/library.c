#include "vm/library/library.h"

#include "vm/core/evaluator/arithmetic.h"
#include "vm/entities/entity.h"
#include "vm/files/procedures.h"
#include "vm/gpssh/data.h"
#include "vm/library/anova.h"
#include "vm/library/queries.h"
#include "vm/library/text.h"
#include "vm/random/distribution.h"

static double mathematics(struct vm *vm, enum library_code code, double x)
{
    if ((code == LIBRARY_SQR && x < 0) || (code == LIBRARY_LOG && x <= 0) ||
        ((code == LIBRARY_ARCSINE || code == LIBRARY_ARCCOSINE) && fabs(x) > 1))
        fault(vm, "the argument of %s, %.15g, is out of range", library_table[code].spelling, x);
    switch (code) {
    case LIBRARY_ABS:
        return fabs(x);
    case LIBRARY_INT:
        return number_as_real(truncated_value(x));
    case LIBRARY_SQR:
        return sqrt(x);
    case LIBRARY_EXP:
        return exp(x);
    case LIBRARY_LOG:
        return log(x);
    case LIBRARY_SIN:
        return sin(x);
    case LIBRARY_COS:
        return cos(x);
    case LIBRARY_TAN:
        return tan(x);
    case LIBRARY_ARCSINE:
        return asin(x);
    case LIBRARY_ARCCOSINE:
        return acos(x);
    default:
        return atan(x);
    }
}

struct stream *library_draw_arguments(struct vm *vm, enum library_code distribution,
                                      const struct value *arguments, unsigned count,
                                      double reals[MOST_DRAW_ARGUMENTS])
{
    struct entity *stream = entity_numbered(vm, ROLE_STREAM, to_integer(vm, arguments[0]));

    for (unsigned i = 1; i < count; i++)
        reals[i - 1] = to_real(vm, arguments[i]);

    const char *wrong = distribution_check(distribution, reals);
    if (wrong)
        fault(vm, "an argument of %s is out of range: %s", library_table[distribution].spelling,
              wrong);
    return &((struct random_stream *)stream)->stream;
}

struct value library_draw(struct vm *vm, struct stream *stream, enum library_code distribution,
                          const double *reals)
{
    struct value drawn =
        checked_real(vm, distribution_draw(&vm->generator, stream, distribution, reals));

    return distribution_is_integer(distribution) ? truncated_value(drawn.real) : drawn;
}

struct value library_call(struct vm *vm, enum library_code code, const struct value *arguments,
                          unsigned count)
{
    if (library_is_mathematical(code))
        return checked_real(vm, mathematics(vm, code, to_real(vm, arguments[0])));
    if (library_is_textual(code))
        return text_call(vm, code, arguments, count);
    if (library_is_query(code))
        return query_call(vm, code, arguments);
    if (library_is_for_data_streams(code))
        return data_stream_call(vm, code, arguments);
    if (code == LIBRARY_DIVIDE)
        return typed_quotient(vm, arguments[0], arguments[1]);
    if (code == LIBRARY_ANOVA)
        return anova_call(vm, arguments);
    if (code == LIBRARY_EXIT)
        fault_exit(vm);

    double reals[MOST_DRAW_ARGUMENTS];
    return library_draw(vm, library_draw_arguments(vm, code, arguments, count, reals), code, reals);
}
