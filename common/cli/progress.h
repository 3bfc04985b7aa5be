/* What a program does by the stopwatch while a model runs: how long it lets the model run between
 * two looks outside, the progress line, and when it saves. It relies on common/system. */
#ifndef COMMON_CLI_PROGRESS_H
#define COMMON_CLI_PROGRESS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/system/machine.h"

/* A slice is the block entries between two looks at the world outside. */

/* Just long enough to hide the cost of looking, since blocks may turn slow in the middle of it. */
enum { LONGEST_SLICE = 1 << 14 };
static const double SLICE_SECONDS = 0.002;

/* After one that took `seconds`. */
static inline uint64_t next_slice(uint64_t slice, double seconds)
{
    if (seconds > SLICE_SECONDS)
        return (uint64_t)ceil((double)slice * SLICE_SECONDS / seconds);
    return 2 * slice < LONGEST_SLICE ? 2 * slice : LONGEST_SLICE;
}

/* The progress line, on standard error. */

/* All zeros is a meter that never shows. Times are the stopwatch's. */
struct meter {
    bool is_on;
    int width; /* of the line that stands on the terminal */
    double first_time, first_share;
    double last_time, next_time;
    uint64_t last_count;
};

struct meter_reading {
    char place[64]; /* how far the work has come, in words */
    double share;   /* of all the work; negative if there is no telling */
    uint64_t count; /* whose rate is shown */
    const char *unit;
};

/* Turns it on, if standard error is a terminal. */
void meter_start(struct meter *meter, struct meter_reading reading, double now);
/* Whether it is time to draw the line. */
bool meter_is_due(const struct meter *meter, double now);
void meter_draw(struct meter *meter, struct meter_reading reading, double now);
/* Goes before any other output. */
void meter_clear(struct meter *meter);

/* When a checkpoint is next saved, and whether the user must hear how that went. */

/* Times are the stopwatch's. */
struct autosave {
    double interval, next_time;
    char failure[256]; /* of the last attempt; empty if it succeeded */
};

struct autosave autosave_start(double interval, double now);

static inline bool autosave_is_due(const struct autosave *autosave, double now)
{
    return now >= autosave->next_time;
}

/* After an attempt, which failed unless `why` is null. Sets the time of the next, and returns
 * whether this one ended otherwise than the one before, so that a failure is reported once. */
bool autosave_record(struct autosave *autosave, double began, const char *why);

#endif
