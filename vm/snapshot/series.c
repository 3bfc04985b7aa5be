/* The plots, and the samples of the present period and of the reports. The section is empty while
 * the series are off. */
#include "vm/series/series.h"

#include <float.h>

#include "common/image.h"
#include "vm/series/plot.h"
#include "vm/snapshot/archive.h"

static void save_plot(struct writer *out, const struct plot *plot)
{
    struct writer image = { .memory = out->memory };

    image_write(&plot->program, &image);
    write_string(out, plot->text, strlen(plot->text));
    write_unsigned(out, image.size);
    write_bytes(out, image.bytes, image.size);
}

static void restore_plot(struct vm *vm, struct reader *in)
{
    uint32_t length;
    const char *text = read_string(in, &length);
    uint32_t size = read_count(in, 1, "bytes of a plot");
    struct plot plot = { memory_copy(&vm->memory, text, length), { .memory = &vm->memory } };

    image_read(&plot.program, read_bytes(in, size), size, in->problem);
    if (plot_objection(&plot.program))
        read_fail(in, "a plot %s", plot_objection(&plot.program));
    vector_push(&vm->memory, &vm->series.plots, plot);
    series_follow_plot(vm);
}

/* What a history has besides its curves. */
static void archive_period(struct archive *archive, struct history *history, double latest_start,
                           uint32_t most_samples)
{
    history->start = archive_time(archive, history->start, 0, latest_start);
    history->step = archive_time(archive, history->step, DBL_MIN, DBL_MAX);
    history->count =
        (uint32_t)archive_unsigned(archive, history->count, 0, most_samples, "a number of samples");
    history->conserves_flow = archive_bool(archive, history->conserves_flow);

    uint32_t count = archive_count(archive, history->carries.count, "blocks");
    for (uint32_t i = 0; i < count; i++) {
        if (archive->in)
            vector_push(&archive->vm->memory, &history->carries, (struct carry){ 0 });

        struct carry *carry = &history->carries.at[i];
        carry->block =
            (uint32_t)archive_unsigned(archive, carry->block, i ? carry[-1].block + 1 : 1,
                                       vm_block_count(archive->vm), "a block");
        carry->count = archive_counter(archive, carry->count);
    }
}

/* NaNs differ from machine to machine, so all are saved as one. */
static void archive_values(struct archive *archive, struct curve *curve, uint32_t count)
{
    for (uint32_t sample = 0; sample < count; sample++) {
        union real_bits value = { curve->values[sample] };

        value.bits = archive_fixed(archive, isnan(value.real) ? UINT64_MAX : value.bits);
        if (archive->in)
            curve->values[sample] = value.real;
    }
}

/* Which curves there are follows from the plots and the entities. */
static void archive_present(struct archive *archive)
{
    struct vm *vm = archive->vm;
    struct history *history = &vm->series.history;
    uint32_t plots = (uint32_t)archive_unsigned(archive, vm->series.plots.count, 0, MOST_PLOTS,
                                                "the number of plots");

    for (uint32_t i = 0; i < plots; i++) {
        if (archive->in)
            restore_plot(vm, archive->in);
        else
            save_plot(archive->out, &vm->series.plots.at[i]);
    }
    archive_period(archive, history, vm->clock, MOST_SAMPLES);

    uint32_t curves = (uint32_t)archive_unsigned(archive, history->curves.count, plots,
                                                 plots + MOST_FOLLOWED, "the number of curves");
    if (archive->in)
        series_follow(vm, curves - plots);
    series_fill_in(vm);
    archive_require(archive, history->curves.count == curves, "a curve has no entity");
    FOR_EACH (curve, &history->curves)
        archive_values(archive, curve, history->count);
}

static void archive_past(struct archive *archive, struct history *history)
{
    if (!archive_bool(archive, history->count))
        return;
    history->end = archive_time(archive, history->end, 0, DBL_MAX);
    archive_period(archive, history, history->end, MOST_SAMPLES + 1);
    archive_require(archive, history->count, "a report's history has no samples");

    uint32_t count = archive_count(archive, history->curves.count, "curves");
    for (uint32_t i = 0; i < count; i++) {
        if (archive->in)
            vector_push(&archive->vm->memory, &history->curves, (struct curve){ 0 });

        struct curve *curve = &history->curves.at[i];
        curve->kind = archive_index(archive, curve->kind, CURVE_KIND_COUNT, "kind of curve");
        curve->number = archive_amount(archive, curve->number, 0, INT64_MAX, "a curve's number");
        archive_require(archive,
                        curve->kind != CURVE_OF_PLOT ||
                            curve->number < archive->vm->series.plots.count,
                        "a curve has no plot");
        archive_values(archive, curve, history->count);
    }
}

void archive_series(struct archive *archive)
{
    if (!archive_has_section(archive, series_is_on(archive->vm)))
        return;
    archive_present(archive);
    FOR_EACH (report, &archive->vm->results.reports)
        archive_past(archive, &report->history);
}
