#include "vm/experiment/plan.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "vm/api/handle.h"

/* Cells and runs */

uint32_t plan_cell_count(const struct plan *plan)
{
    uint32_t count = 1;

    FOR_EACH (sweep, &plan->sweeps.items)
        count *= sweep->values.items.count;
    return count;
}

uint64_t plan_run_count(const struct plan *plan)
{
    return plan->replications * plan_cell_count(plan);
}

uint32_t plan_level(const struct plan *plan, uint32_t cell, uint32_t sweep)
{
    for (uint32_t later = sweep + 1; later < plan->sweeps.items.count; later++)
        cell /= plan->sweeps.items.at[later].values.items.count;
    return cell % plan->sweeps.items.at[sweep].values.items.count;
}

const char *plan_value(const struct plan *plan, uint32_t cell, uint32_t sweep)
{
    return plan->sweeps.items.at[sweep].values.items.at[plan_level(plan, cell, sweep)];
}

char *plan_cell_label(const struct plan *plan, uint32_t cell, struct memory *memory)
{
    char *label = memory_copy(memory, "", 0);

    for (uint32_t sweep = 0; sweep < plan->sweeps.items.count; sweep++) {
        char *longer =
            memory_format(memory, "%s%s%s=%s", label, sweep ? ", " : "",
                          plan->sweeps.items.at[sweep].name, plan_value(plan, cell, sweep));
        memory_free(memory, label);
        label = longer;
    }
    return label;
}

/* The first shards take one run more each, if the runs do not divide evenly. */
static uint64_t runs_before(uint64_t runs, uint32_t shards_before, uint32_t shard_count)
{
    uint64_t spare = runs % shard_count;

    return runs / shard_count * shards_before + (shards_before < spare ? shards_before : spare);
}

struct stretch plan_stretch(const struct plan *plan, struct gpssvm_shard shard)
{
    uint64_t runs = plan_run_count(plan);

    if (!shard.count)
        return (struct stretch){ 0, runs };
    return (struct stretch){ runs_before(runs, shard.number - 1, shard.count),
                             runs_before(runs, shard.number, shard.count) };
}

/* Names and values. Ranges are worked out in decimal, so that 0.1..0.3:0.1 ends at 0.3 and not
 * near it. */

static int32_t to_upper(int32_t character, void *keeps_ascii)
{
    return *(bool *)keeps_ascii && character < 0x80 ? character : utf8proc_toupper(character);
}

char *upper_case(const char *text, bool keeps_ascii, struct memory *memory)
{
    uint8_t *upper;
    utf8proc_ssize_t length = utf8proc_map_custom((const uint8_t *)text, 0, &upper,
                                                  UTF8PROC_NULLTERM, to_upper, &keeps_ascii);

    if (length < 0)
        return memory_copy(memory, text, strlen(text));

    char *copy = memory_copy(memory, upper, (size_t)length);
    free(upper);
    return copy;
}

/* Few enough that the difference of two numbers fits. */
static const int64_t TOO_MANY_DIGITS = INT64_C(1000000000000000000);
enum { MOST_PLACES = 17 };

static const char bad_range[] =
    "a range is FROM..TO or FROM..TO:STEP, in plain decimal numbers of up to 18 digits";
static const char too_many[] = "it has more than 10000 values";

struct decimal {
    int64_t digits;
    int places; /* after the point */
};

static bool append_digit(struct decimal *number, int digit)
{
    if (llabs(number->digits) >= TOO_MANY_DIGITS / 10)
        return false;
    number->digits = 10 * number->digits + digit;
    return true;
}

static bool take_decimal(const char **text, struct decimal *number)
{
    int sign = **text == '-' ? -1 : 1;
    const char *start = *text + (sign < 0), *at = start;

    *number = (struct decimal){ 0 };
    for (bool has_point = false;; at++) {
        if (*at == '.' && !has_point && isdigit((unsigned char)at[1])) {
            has_point = true;
            continue;
        }
        if (!isdigit((unsigned char)*at))
            break;
        number->places += has_point;
        if (!append_digit(number, sign * (*at - '0')) || number->places > MOST_PLACES)
            return false;
    }
    *text = at;
    return at > start;
}

static bool take(const char **text, const char *mark)
{
    bool is_there = strncmp(*text, mark, strlen(mark)) == 0;

    *text += is_there ? strlen(mark) : 0;
    return is_there;
}

/* Gives both the same number of places. */
static bool align(struct decimal *a, struct decimal *b)
{
    while (a->places != b->places) {
        struct decimal *shorter = a->places < b->places ? a : b;

        shorter->places++;
        if (!append_digit(shorter, 0))
            return false;
    }
    return true;
}

static char *decimal_text(struct decimal number, struct memory *memory)
{
    long long unit = 1, size;

    for (; number.places && number.digits % 10 == 0; number.places--)
        number.digits /= 10;
    if (!number.places)
        return memory_format(memory, "%" PRId64, number.digits);
    for (int place = 0; place < number.places; place++)
        unit *= 10;
    size = llabs(number.digits);
    return memory_format(memory, "%s%lld.%0*lld", number.digits < 0 ? "-" : "", size / unit,
                         number.places, size % unit);
}

static const char *add_range(const char *text, struct texts *values, struct memory *memory)
{
    struct decimal from, to, step = { 1, 0 };

    if (!take_decimal(&text, &from) || !take(&text, "..") || !take_decimal(&text, &to) ||
        (take(&text, ":") && !take_decimal(&text, &step)) || *text || !align(&from, &to) ||
        !align(&from, &step) || !align(&from, &to))
        return bad_range;
    if (!step.digits)
        return "the step is 0";

    int64_t distance = to.digits - from.digits;
    if (distance && (distance < 0) != (step.digits < 0))
        return "the step leads away from the end; to count down, give a negative one";
    if (distance / step.digits >= MOST_CELLS)
        return too_many;
    for (int64_t steps = 0; steps <= distance / step.digits; steps++) {
        struct decimal value = { from.digits + steps * step.digits, from.places };

        vector_push(memory, &values->items, decimal_text(value, memory));
    }
    return NULL;
}

/* A comma inside a string or brackets belongs to its value. */
static size_t item_length(const char *text)
{
    size_t length = 0;
    int depth = 0;

    for (bool is_quoted = false; text[length]; length++) {
        char c = text[length];

        is_quoted ^= c == '"';
        if (is_quoted)
            continue;
        if (c == ',' && depth <= 0)
            break;
        depth += (c == '(' || c == '[') - (c == ')' || c == ']');
    }
    return length;
}

static const char *add_item(const char *text, size_t length, struct texts *values,
                            struct memory *memory)
{
    for (; length && *text == ' '; text++)
        length--;
    while (length && text[length - 1] == ' ')
        length--;
    if (!length)
        return "a value is missing";

    char *item = memory_copy(memory, text, length);
    if (strstr(item, "..") && !strchr(item, '"'))
        return add_range(item, values, memory);
    vector_push(memory, &values->items, item);
    return NULL;
}

const char *sweep_expand(const char *list, struct texts *values, struct memory *memory)
{
    for (;; list++) {
        size_t length = item_length(list);
        const char *mistake = add_item(list, length, values, memory);

        list += length;
        if (!mistake && values->items.count > MOST_CELLS)
            return too_many;
        if (mistake || !*list)
            return mistake;
    }
}

/* Comparing */

static bool are_same_texts(const struct texts *a, const struct texts *b)
{
    bool same = a->items.count == b->items.count;

    for (uint32_t i = 0; same && i < a->items.count; i++)
        same = strcmp(a->items.at[i], b->items.at[i]) == 0;
    return same;
}

static bool are_same_factors(const struct factors *a, const struct factors *b)
{
    bool same = a->items.count == b->items.count;

    for (uint32_t i = 0; same && i < a->items.count; i++)
        same = strcmp(a->items.at[i].name, b->items.at[i].name) == 0 &&
               are_same_texts(&a->items.at[i].values, &b->items.at[i].values);
    return same;
}

struct words words_of(const struct gpssvm_experiment_host *host)
{
#define WORD(name, neutral) .name = host->words.name ? host->words.name : (neutral)
    return (struct words){
        complete_words(host->run.words),
        {
            WORD(replications, "the number of replications"),
            WORD(ties, "the order of ties"),
            WORD(sweep, "sweep"),
            WORD(metric, "metric"),
            WORD(confidence, "the confidence"),
            WORD(precision, "the precision"),
            WORD(rows, "the choice of rows"),
            WORD(shard, "the choice of a shard"),
        },
    };
#undef WORD
}

const char *plan_difference(const struct plan *a, const struct plan *b, const struct words *words,
                            struct memory *memory)
{
    const char *model =
        a->image_hash != b->image_hash && a->commands.items.count
            ? memory_format(memory, "the model, or a file that %s includes,", words->run.commands)
            : "the model";
    const struct {
        bool same;
        const char *what;
    } parts[] = {
        { a->replications == b->replications, words->own.replications },
        { a->run.seeded == b->run.seeded && a->run.seed == b->run.seed, words->run.seed },
        { a->run.ties == b->run.ties, words->own.ties },
        { a->run.warmup == b->run.warmup, words->run.warmup },
        { a->start == b->start, words->run.start },
        { are_same_factors(&a->settings, &b->settings), words->run.set },
        { are_same_factors(&a->sweeps, &b->sweeps), words->own.sweep },
        { are_same_texts(&a->commands, &b->commands), words->run.commands },
        { a->image_hash == b->image_hash, model },
        { are_same_texts(&a->metrics, &b->metrics), words->own.metric },
        { a->confidence == b->confidence, words->own.confidence },
        { a->precision == b->precision, words->own.precision },
        { a->wants_rows == b->wants_rows, words->own.rows },
    };

    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!parts[i].same)
            return parts[i].what;
    }
    return NULL;
}

/* Writing and reading */

void write_text(struct writer *out, const char *text)
{
    write_string(out, text, strlen(text));
}

char *read_text(struct reader *in)
{
    uint32_t length;
    const char *bytes = read_string(in, &length);

    return memory_copy(in->memory, bytes, length);
}

static void write_texts(struct writer *out, const struct texts *texts)
{
    write_unsigned(out, texts->items.count);
    FOR_EACH (text, &texts->items)
        write_text(out, *text);
}

static struct texts read_texts(struct reader *in)
{
    struct texts texts = { 0 };

    for (uint32_t left = read_count(in, 1, "texts"); left; left--)
        vector_push(in->memory, &texts.items, read_text(in));
    return texts;
}

static void write_factors(struct writer *out, const struct factors *factors)
{
    write_unsigned(out, factors->items.count);
    FOR_EACH (factor, &factors->items) {
        write_text(out, factor->name);
        write_texts(out, &factor->values);
    }
}

static struct factors read_factors(struct reader *in)
{
    struct factors factors = { 0 };
    uint64_t cells = 1;

    for (uint32_t left = read_count(in, 2, "names"); left; left--) {
        struct factor factor = { .name = read_text(in) };

        factor.values = read_texts(in);
        cells *= factor.values.items.count;
        if (!cells || cells > MOST_CELLS)
            read_fail(in, "the number of cells is out of range");
        vector_push(in->memory, &factors.items, factor);
    }
    return factors;
}

void plan_write(const struct plan *plan, struct writer *out)
{
    write_text(out, plan->version);
    write_text(out, plan->model);
    write_fixed(out, plan->image_hash);
    write_unsigned(out, plan->replications);
    write_byte(out, plan->run.seeded);
    write_fixed(out, plan->run.seed);
    write_unsigned(out, plan->run.ties);
    write_real(out, plan->run.warmup);
    write_unsigned(out, plan->start);
    write_factors(out, &plan->settings);
    write_factors(out, &plan->sweeps);
    write_texts(out, &plan->commands);
    write_texts(out, &plan->metrics);
    write_real(out, plan->confidence);
    write_real(out, plan->precision);
    write_byte(out, plan->wants_rows);
}

struct plan plan_read(struct reader *in)
{
    struct plan plan = { .version = read_text(in) };

    plan.model = read_text(in);
    plan.image_hash = read_fixed(in);
    plan.replications = read_unsigned(in);
    plan.run.seeded = read_bool(in);
    plan.run.seed = read_fixed(in);
    plan.run.ties = read_below(in, GPSSVM_TIES_FIFO + 1, "tie order");
    plan.run.warmup = read_real(in);
    plan.start = read_unsigned(in);
    plan.settings = read_factors(in);
    plan.sweeps = read_factors(in);
    plan.commands = read_texts(in);
    plan.metrics = read_texts(in);
    plan.confidence = read_real(in);
    plan.precision = read_real(in);
    plan.wants_rows = read_bool(in);
    if (!plan.replications || plan.replications > GPSSVM_MOST_REPLICATIONS)
        read_fail(in, "the number of replications is out of range");
    if (plan.confidence <= 0 || plan.confidence >= 1 || plan.precision < 0 || plan.precision >= 1)
        read_fail(in, "the confidence or the precision is out of range");
    return plan;
}
