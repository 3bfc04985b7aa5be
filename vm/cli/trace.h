/* --trace: a line for each block entry. It relies on the watching of gpssvm_debug.h. */
#ifndef VM_CLI_TRACE_H
#define VM_CLI_TRACE_H

#include "common/base/file.h"
#include "common/base/text.h"
#include "vm/cli/options.h"

struct range {
    int64_t first, last;
};

/* All zeros traces nothing. */
struct trace {
    const struct options *options;
    struct output output;
    struct range *ranges; /* of --trace-xn, in order and apart; or null */
    size_t range_count;
    int error; /* the first */
    uint64_t lines;
    uint64_t lines_sent; /* more than `lines` after a rewind, if they could not be taken back */
    double clock;        /* of the last line */
    struct real_digits clock_digits;
};

/* Whether the text is a list of numbers and ranges, as in "3,10-20". */
bool trace_is_selection(const char *text);

/* Without --trace, these do nothing. */
enum exit_status trace_open(struct trace *trace, const struct options *options);
enum exit_status trace_close(struct trace *trace);
void trace_discard(struct trace *trace);

/* What a VM must watch for the trace. */
struct gpssvm_watch trace_watch(struct trace *trace);

/* For a debugger's host. When the run goes back, a file loses the later lines; a pipe will not get
 * them a second time, unless the run is changed. */
struct gpssvm_trace_mark trace_mark(struct trace *trace, bool is_changed);
void trace_rewind(struct trace *trace, struct gpssvm_trace_mark mark);

#endif
