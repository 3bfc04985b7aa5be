#include "vm/cli/debug/where.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/program/language.h"

/* A line of a plain text file, from malloc; or null. */
static char *read_line(const char *path, uint32_t number)
{
    struct stat status;
    uint8_t *bytes;
    size_t size;

    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        file_read(path, MAX_SOURCE_BYTES, &bytes, &size) != 0)
        return NULL;

    const uint8_t *at = memchr(bytes, '\0', size) ? NULL : bytes;
    for (; at && number > 1; number--) {
        at = memchr(at, '\n', size - (size_t)(at - bytes));
        at = at ? at + 1 : NULL;
    }

    char *line = at ? strndup((const char *)at, size - (size_t)(at - bytes)) : NULL;
    free(bytes);
    if (line)
        line[strcspn(line, "\r\n")] = '\0';
    return line;
}

/* False if the file is not there, or has plainly changed since it was assembled. */
static bool print_source_from(const char *folder, int folder_length, struct gpssvm_block block)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%.*s/%s", folder_length, folder, block.file);

    char *line = read_line(path, block.line);
    bool fits = line && strcasestr(line, block.type);
    if (fits) {
        fputs(" | ", stdout);
        printable_write(line, stdout);
    }
    free(line);
    return fits;
}

/* An image knows only the file's name, so it is sought beside the image, and then here. */
static void print_source(const char *image, struct gpssvm_block block)
{
    const char *slash = strrchr(image, '/');

    fputs("  ", stdout);
    printable_write(block.file, stdout);
    printf(":%" PRIu32, block.line);
    if (!strchr(block.file, '/') &&
        !(slash && print_source_from(image, (int)(slash - image), block)))
        print_source_from(".", 1, block);
    putchar('\n');
}

void where_print_block(struct gpssvm_block block)
{
    printf("block %" PRIu32 " (", block.number);
    if (block.label) {
        printable_write(block.label, stdout);
        fputs(": ", stdout);
    }
    printf("%s)", block.type);
}

static void print_next(const struct debugger *debugger, struct gpssvm_place place, double clock)
{
    struct gpssvm_block block = gpssvm_block(debugger_vm(debugger), place.block);

    if (!block.number)
        return;
    printf("  Transaction %" PRId64 " ", place.transaction);
    if (debugger->has_error_stop)
        fputs("failed at ", stdout);
    else if (place.time > clock)
        printf("is due at %.10g, to enter ", place.time);
    else
        fputs("is about to enter ", stdout);
    where_print_block(block);
    puts(".");
    print_source(debugger->invocation->options->input, block);
}

void where_print(const struct debugger *debugger, const char *event)
{
    struct gpssvm_progress progress = gpssvm_progress(debugger_vm(debugger));
    struct gpssvm_place place = gpssvm_place(debugger_vm(debugger));
    bool has_ended = progress.is_finished && !progress.is_halted;

    if (debugger->has_error_stop)
        event = "Error stop";
    else if (progress.is_finished)
        event = has_ended ? "Finished" : "Halted";
    printf("%s at clock %.10g, after %" PRIu64 " block entr%s", event ? event : "Paused",
           progress.clock, progress.block_entries, progress.block_entries == 1 ? "y" : "ies");
    if (place.is_in_experiment)
        fputs(", in an experiment", stdout);
    if (gpssvm_is_running(debugger_vm(debugger)))
        printf("; termination count %" PRId64, progress.termination_count);
    else if (!progress.is_finished)
        fputs("; more commands follow", stdout);
    puts(".");
    if (debugger->has_error_stop ? place.is_active : !has_ended)
        print_next(debugger, place, progress.clock);
}
