/* JSON results, streamed a row to a line, so that their size costs no memory. */
#include <inttypes.h>

#include "common/render/json.h"
#include "vm/report/write.h"

static void write_scalar(const struct report *report, struct cell cell, FILE *out)
{
    if (cell.kind == CELL_INTEGER)
        fprintf(out, "%" PRId64, cell.integer);
    else if (cell.kind == CELL_REAL)
        json_write_real(cell.real, out);
    else if (cell.kind == CELL_TEXT)
        json_write_text(report_text(report, cell), out);
    else
        fputs("null", out);
}

/* Writes a bracket for each array that has a boundary before this offset. */
static void write_brackets(const struct matrix_shape *shape, int64_t offset, char bracket,
                           FILE *out)
{
    for (uint32_t level = 0; level < shape->dimensions; level++) {
        if (offset % shape->spans[level] == 0)
            fputc(bracket, out);
    }
}

static void write_matrix(struct row matrix, struct cell elements, FILE *out)
{
    struct matrix_shape shape = row_matrix_shape(matrix);
    int64_t offset = 0;

    for (uint32_t index = 0; offset < shape.spans[0]; index++) {
        int64_t stored = shape.spans[0];
        struct cell value = { 0 };

        if (index < elements.rows.count) {
            struct row element = report_inner_row(matrix.report, elements, index);
            stored = row_cell(element, "offset").integer;
            value = row_cell(element, "value");
        }
        for (; offset <= stored && offset < shape.spans[0]; offset++) {
            fputs(offset ? ", " : "", out);
            write_brackets(&shape, offset, '[', out);
            if (offset == stored)
                write_scalar(matrix.report, value, out);
            else
                fputc('0', out);
            write_brackets(&shape, offset + 1, ']', out);
        }
    }
}

static void write_row(struct row row, FILE *out);

static void write_inner_rows(const struct report *report, struct cell rows, FILE *out)
{
    fputc('[', out);
    for (uint32_t index = 0; index < rows.rows.count; index++) {
        struct row row = report_inner_row(report, rows, index);

        fputs(index ? ", " : "", out);
        if (section_width(row.section) == 1)
            write_scalar(report, row.cells[0], out);
        else
            write_row(row, out);
    }
    fputc(']', out);
}

static void write_row(struct row row, FILE *out)
{
    const char *const *keys = section_table[row.section].columns;

    for (unsigned column = 0; keys[column]; column++) {
        struct cell cell = row.cells[column];

        fprintf(out, "%s\"%s\": ", column ? ", " : "{", keys[column]);
        if (cell.kind != CELL_ROWS)
            write_scalar(row.report, cell, out);
        else if (cell.section == SECTION_ELEMENTS)
            write_matrix(row, cell, out);
        else
            write_inner_rows(row.report, cell, out);
    }
    fputc('}', out);
}

/* For arrays with an item to a line. `indent` is that of the line where the array opens. */
static void begin_item(uint32_t index, int indent, FILE *out)
{
    fprintf(out, "%s\n%*s", index ? "," : "", indent + 2, "");
}

static void end_array(uint32_t count, int indent, FILE *out)
{
    if (count)
        fprintf(out, "\n%*s", indent, "");
    fputc(']', out);
}

static void write_section(const struct report *report, enum report_section section, FILE *out)
{
    uint32_t count = report_row_count(report, section);

    fprintf(out, "      \"%s\": [", section_table[section].key);
    for (uint32_t index = 0; index < count; index++) {
        begin_item(index, 6, out);
        write_row(report_row(report, section, index), out);
    }
    end_array(count, 6, out);
    fputs(",\n", out);
}

static void write_report(const struct report *report, FILE *out)
{
    fprintf(out, "{\n      \"status\": \"%s\",\n      \"clock\": ", report_statuses[report->cause]);
    write_row(report_row(report, SECTION_CLOCK, 0), out);
    fputs(",\n", out);
    for (enum report_section section = SECTION_NAMES; section < TOP_SECTION_COUNT; section++)
        write_section(report, section, out);
    fputs("      \"omitted\": {", out);
    for (enum report_section section = SECTION_NAMES; section < TOP_SECTION_COUNT; section++) {
        if (section >= SECTION_CURRENT_CHAIN || report_lacks_section(report, section))
            fprintf(out, "\"%s\": %" PRIu64 "%s", section_table[section].key,
                    report->sections[section].omitted,
                    section + 1 < TOP_SECTION_COUNT ? ", " : "}\n    }");
    }
}

static void write_setting(const struct setting *setting, FILE *out)
{
    if (setting->number.kind == CELL_INTEGER)
        fprintf(out, "%" PRId64, setting->number.integer);
    else if (setting->number.kind == CELL_REAL)
        json_write_real(setting->number.real, out);
    else
        json_write_text(setting->text, out);
}

static void write_setting_history(const struct results *results, FILE *out)
{
    fputs("  \"setting_history\": [", out);
    for (uint32_t index = 0; index < results->settings.count; index++) {
        const struct setting *setting = &results->settings.at[index];

        begin_item(index, 2, out);
        fputs("{\"name\": ", out);
        json_write_text(setting->name, out);
        fputs(", \"value\": ", out);
        write_setting(setting, out);
        fputs(", \"from\": ", out);
        json_write_real(setting->clock, out);
        fprintf(out, ", \"reports_before\": %" PRIu32 "}", setting->reports_before);
    }
    end_array(results->settings.count, 2, out);
    fputs(",\n", out);
}

static void write_settings(const struct results *results, FILE *out)
{
    const char *separator = "";

    fputs("  \"settings\": {", out);
    FOR_EACH (setting, &results->settings) {
        if (setting != results_latest_setting(results, setting->name))
            continue;
        fputs(separator, out);
        json_write_text(setting->name, out);
        fputs(": ", out);
        write_setting(setting, out);
        separator = ", ";
    }
    fputs("},\n", out);
    if (results->settings.count && vector_last(&results->settings)->is_late)
        write_setting_history(results, out);
}

static void write_description(const struct run_description *run, FILE *out)
{
    fputs("  \"model\": ", out);
    json_write_text(run->model, out);
    fprintf(out, ",\n  \"dialect\": \"%s\",\n  \"rng\": \"%s\",\n  \"ties\": \"%s\",\n",
            dialect_table[run->dialect].name, run_generator(run), run_ties(run));
    fputs("  \"seed\": ", out);
    if (run->options.seeded)
        json_write_seed(run->options.seed, out);
    else
        fputs("null", out);
    fputs(",\n", out);
    if (run->options.replication) {
        fputs("  \"replication\": ", out);
        json_write_seed(run->options.replication, out);
        fputs(",\n", out);
    }
    if (run->options.warmup > 0) {
        fputs("  \"warmup\": ", out);
        json_write_real(run->options.warmup, out);
        fputs(",\n", out);
    }
}

void results_write_json(const struct results *results, const struct run_description *run, FILE *out)
{
    fputs("{\n", out);
    write_description(run, out);
    write_settings(results, out);

    fputs("  \"journal\": [", out);
    for (uint32_t index = 0; index < results->journal.count; index++) {
        begin_item(index, 2, out);
        json_write_text(results->journal.at[index], out);
    }
    end_array(results->journal.count, 2, out);

    fputs(",\n  \"reports\": [", out);
    for (uint32_t index = 0; index < results->reports.count; index++) {
        begin_item(index, 2, out);
        write_report(&results->reports.at[index], out);
    }
    end_array(results->reports.count, 2, out);
    fputs("\n}\n", out);
}
