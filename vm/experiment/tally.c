#include "vm/experiment/tally.h"

#include <string.h>

void tally_init(struct tally *tally, const struct plan *plan, struct gpssvm_shard shard,
                struct memory *memory)
{
    *tally = (struct tally){
        .plan = plan,
        .shard = shard,
        .memory = memory,
        .left = plan_stretch(plan, shard),
        .samples = samples_create(memory),
        .cells = memory_zeroed(memory, plan_cell_count(plan), sizeof *tally->cells),
        .cell_count = plan_cell_count(plan),
        .inputs.memory = memory,
        .estimator = memory_zeroed(memory, 1, sizeof *tally->estimator),
    };
    estimator_init(tally->estimator, plan->confidence, plan->precision);
    catalog_init(&tally->catalog, &plan->metrics, memory);
}

/* Estimates */

static double when_absent(const struct tally *tally, uint32_t column)
{
    return tally->catalog.selected.at[column].when_absent;
}

/* Where both cells lack it. */
static double difference_when_absent(const struct tally *tally, uint32_t column)
{
    return isnan(when_absent(tally, column)) ? NAN : 0;
}

struct moments tally_values(const struct tally *tally, uint32_t cell, uint32_t column)
{
    return moments_padded(columns_at(&tally->cells[cell].values, column),
                          tally_replications_of(tally, cell), when_absent(tally, column));
}

struct moments tally_differences(const struct tally *tally, uint32_t cell, uint32_t column)
{
    return moments_padded(columns_at(&tally->cells[cell].differences, column),
                          tally_replications_of(tally, cell),
                          difference_when_absent(tally, column));
}

static struct shortfall find_shortfall(const struct tally *tally, bool is_quick)
{
    for (uint32_t cell = 0; cell < tally->cell_count; cell++) {
        FOR_EACH (metric, &tally->catalog.selected) {
            if (!metric->is_shown)
                continue;

            enum verdict verdict = estimate_judge(
                tally->estimator, tally_values(tally, cell, metric->column), is_quick);
            if (verdict != VERDICT_PRECISE)
                return (struct shortfall){ verdict, cell, metric->column };
        }
    }
    return (struct shortfall){ .verdict = VERDICT_PRECISE };
}

struct shortfall tally_shortfall(const struct tally *tally)
{
    struct shortfall shortfall = find_shortfall(tally, true);

    return shortfall.verdict == VERDICT_PRECISE ? find_shortfall(tally, false) : shortfall;
}

bool tally_is_precise(const struct tally *tally)
{
    return tally->plan->precision > 0 && !catalog_unmatched(&tally->catalog) &&
           tally_shortfall(tally).verdict == VERDICT_PRECISE;
}

/* Adding */

static struct moments *moments_of(struct tally *tally, struct columns *columns, uint32_t column)
{
    while (columns->moments.count <= column)
        vector_push(tally->memory, &columns->moments, (struct moments){ 0 });
    return &columns->moments.at[column];
}

static double *first_value(struct tally *tally, uint32_t column)
{
    for (uint32_t next = tally->first_values.count; next <= column; next++)
        vector_push(tally->memory, &tally->first_values, when_absent(tally, next));
    return &tally->first_values.at[column];
}

void tally_keep_first(struct tally *tally, struct reading reading)
{
    vector_push(tally->memory, &tally->first_cell, reading);
    *first_value(tally, reading.column) = reading.value;
}

static void forget_first(struct tally *tally)
{
    FOR_EACH (reading, &tally->first_cell)
        *first_value(tally, reading->column) = when_absent(tally, reading->column);
    tally->first_cell.count = 0;
}

static void add_difference(struct tally *tally, struct cell *cell, struct reading reading)
{
    struct moments *moments = moments_of(tally, &cell->differences, reading.column);

    if (moments->replications <= tally->replications)
        moments_add(moments, tally->replications + 1,
                    reading.value - *first_value(tally, reading.column),
                    difference_when_absent(tally, reading.column));
}

/* Where the first cell has a statistic that this one lacks. */
static void add_missing_differences(struct tally *tally, struct cell *cell)
{
    FOR_EACH (reading, &tally->first_cell)
        add_difference(tally, cell,
                       (struct reading){ reading->column, when_absent(tally, reading->column) });
}

static void add_values(struct tally *tally, struct sample sample)
{
    uint64_t replication = tally->replications + 1;
    struct cell *cell = &tally->cells[tally->next_cell];
    bool is_paired = tally_has_differences(tally), is_first = cell == tally->cells;

    if (is_first)
        forget_first(tally);
    catalog_take_layout(&tally->catalog, sample.layout);
    FOR_EACH (column, &tally->catalog.columns) {
        double value = sample_read_value(&sample.values);

        if (*column == UNSELECTED)
            continue;
        if (!tally->catalog.selected.at[*column].is_shown && !isnan(value))
            catalog_show(&tally->catalog, *column);
        moments_add(moments_of(tally, &cell->values, *column), replication, value,
                    when_absent(tally, *column));
        if (is_paired && is_first)
            tally_keep_first(tally, (struct reading){ *column, value });
        else if (is_paired)
            add_difference(tally, cell, (struct reading){ *column, value });
    }
    if (!is_first)
        add_missing_differences(tally, cell);
    if (++tally->next_cell == tally->cell_count) {
        tally->next_cell = 0;
        tally->replications++;
    }
}

static void stop_if_precise(struct tally *tally)
{
    if (tally->plan->precision > 0 && !tally->next_cell && tally_is_precise(tally))
        tally->left.end = tally->left.first;
}

void tally_add(struct tally *tally, struct reader samples)
{
    struct sample sample = { 0 };

    while (reader_left(&samples) && !tally_is_complete(tally)) {
        sample_read(&samples, &sample);
        if (tally_keeps_samples(tally))
            samples_add(&tally->samples, sample.layout, sample.values);
        if (!tally->shard.count)
            add_values(tally, sample);
        tally->left.first++;
        stop_if_precise(tally);
    }
}

/* Checkpoints. Sums may have overflowed, so reals go as their bits. */

static void write_columns(const struct columns *columns, struct writer *out)
{
    write_unsigned(out, columns->moments.count);
    FOR_EACH (moments, &columns->moments) {
        write_unsigned(out, moments->replications);
        write_real(out, moments->mean);
        write_real(out, moments->squares);
        write_unsigned(out, moments->count);
        write_real(out, moments->cubes);
    }
}

static void read_columns(struct tally *tally, struct columns *columns, struct reader *in,
                         uint32_t rules)
{
    for (uint32_t left = read_count(in, 1 + 2 * FIXED_SIZE, "sums"); left; left--) {
        struct moments moments = { .replications = read_unsigned(in) };

        moments.mean = read_any_real(in);
        moments.squares = read_any_real(in);
        if (rules > FIRST_RULES) {
            moments.count = read_unsigned(in);
            moments.cubes = read_any_real(in);
        } else {
            moments.count = moments.replications;
            moments.cubes = moments.squares == 0 ? 0 : NAN;
        }
        vector_push(tally->memory, &columns->moments, moments);
    }
}

static void write_sums(const struct tally *tally, struct writer *out)
{
    write_unsigned(out, tally->left.first);
    catalog_write(&tally->catalog, out);
    for (uint32_t cell = 0; cell < tally->cell_count; cell++) {
        write_columns(&tally->cells[cell].values, out);
        write_columns(&tally->cells[cell].differences, out);
    }
    write_unsigned(out, tally->first_cell.count);
    FOR_EACH (reading, &tally->first_cell) {
        write_unsigned(out, reading->column);
        write_real(out, reading->value);
    }
}

void tally_read_sums(struct tally *tally, struct reader *in, uint32_t rules)
{
    tally->left.first = read_unsigned(in);
    if (tally->left.first > tally->left.end)
        read_fail(in, "more runs are done than were planned");
    tally->replications = tally->left.first / tally->cell_count;
    tally->next_cell = (uint32_t)(tally->left.first % tally->cell_count);
    catalog_read(&tally->catalog, in, rules);
    for (uint32_t cell = 0; cell < tally->cell_count; cell++) {
        read_columns(tally, &tally->cells[cell].values, in, rules);
        read_columns(tally, &tally->cells[cell].differences, in, rules);
    }
    for (uint32_t left = read_count(in, 1 + FIXED_SIZE, "values"); left; left--) {
        struct reading reading = { .column =
                                       read_below(in, tally->catalog.selected.count, "column") };

        reading.value = read_any_real(in);
        tally_keep_first(tally, reading);
    }
    stop_if_precise(tally);
}

/* Samples that are kept say all there is to say. */
void tally_write(const struct tally *tally, struct writer *out)
{
    if (tally_keeps_samples(tally))
        write_bytes(out, tally->samples.bytes.bytes, tally->samples.bytes.size);
    else
        write_sums(tally, out);
}

/* The backlog */

static void insert(struct backlog *backlog, struct stretch runs, struct reader samples)
{
    size_t size = reader_left(&samples);
    struct batch *batch = memory_resize(backlog->tally->memory, NULL, sizeof *batch + size, 1);
    struct batch **link = &backlog->first;

    while (*link && (*link)->runs.first < runs.first)
        link = &(*link)->next;
    *batch = (struct batch){ *link, runs, size };
    memcpy(batch->samples, samples.at, size);
    *link = batch;
    backlog->batches++;
    backlog->runs += runs.end - runs.first;
    backlog->size += size;
}

static void pass_first_on(struct backlog *backlog)
{
    struct batch *batch = backlog->first;
    struct memory *memory = backlog->tally->memory;

    tally_add(backlog->tally, reader_over(memory, &backlog->problem, batch->samples, batch->size));
    backlog->first = batch->next;
    backlog->batches--;
    backlog->runs -= batch->runs.end - batch->runs.first;
    backlog->size -= batch->size;
    memory_free(memory, batch);
}

void backlog_add(struct backlog *backlog, struct stretch runs, struct reader samples)
{
    if (runs.first == backlog->tally->left.first)
        tally_add(backlog->tally, samples);
    else
        insert(backlog, runs, samples);
    while (backlog->first && backlog->first->runs.first == backlog->tally->left.first)
        pass_first_on(backlog);
}

struct stretch backlog_gap(const struct backlog *backlog, uint64_t from, uint64_t most)
{
    struct stretch gap = backlog->tally->left;

    gap.first = from > gap.first ? from : gap.first;
    for (const struct batch *batch = backlog->first; batch; batch = batch->next) {
        if (batch->runs.first > gap.first) {
            gap.end = batch->runs.first < gap.end ? batch->runs.first : gap.end;
            break;
        }
        gap.first = batch->runs.end > gap.first ? batch->runs.end : gap.first;
    }
    if (gap.end > gap.first && gap.end - gap.first > most)
        gap.end = gap.first + most;
    return gap;
}

void backlog_write(const struct backlog *backlog, struct writer *out)
{
    for (const struct batch *batch = backlog->first; batch; batch = batch->next) {
        write_unsigned(out, batch->runs.first);
        write_unsigned(out, batch->runs.end - batch->runs.first);
        write_bytes(out, batch->samples, batch->size);
    }
}

struct stretch backlog_read_batch(struct reader *in, uint64_t least_run, struct reader *samples)
{
    uint64_t first = read_unsigned(in);
    uint32_t count = read_count(in, 2, "runs");

    if (first < least_run || first > GPSSVM_MOST_REPLICATIONS * MOST_CELLS || !count)
        read_fail(in, "finished runs are out of order");
    *samples = *in;
    samples_check(in, count);
    samples->end = in->at;
    return (struct stretch){ first, first + count };
}
