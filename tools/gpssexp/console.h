/* Standard error, which the threads share with the progress line. It relies on common/cli. */
#ifndef TOOLS_GPSSEXP_CONSOLE_H
#define TOOLS_GPSSEXP_CONSOLE_H

#include "common/base/compiler.h"
#include "common/cli/progress.h"
#include "common/system/threads.h"

enum { MOST_NOTES = 10 };

/* Starts as all zeros, but for `quiet`, and a lock that has been created. */
struct console {
    struct lock lock;
    bool quiet;
    struct meter meter;
    uint64_t notes[MOST_NOTES + 1]; /* hashes of those that have been seen */
    unsigned note_count;
};

/* Prints a message, which may quote the model's own strings. */
void console_say(struct console *console, const char *format, ...) PRINTF_LIKE(2, 3);
/* "gpssexp: " and the text, unless --quiet. */
void console_remark(struct console *console, const char *format, ...) PRINTF_LIKE(2, 3);
/* A note that every run may repeat. Only the first few different ones are shown. */
void console_note_once(struct console *console, const char *text);

void console_start_meter(struct console *console, struct meter_reading reading, double now);
void console_update_meter(struct console *console, struct meter_reading reading, double now);
void console_clear_meter(struct console *console);

#endif
