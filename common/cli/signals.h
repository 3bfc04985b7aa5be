/* Requests from outside to save or to stop. They only leave word here, and the run acts on them
 * between two slices. It relies on common/system/process.h, which says what stands for each signal
 * on a system that has none. */
#ifndef COMMON_CLI_SIGNALS_H
#define COMMON_CLI_SIGNALS_H

#include <stdbool.h>

/* Goes first in main, in place of process_prepare. From now on SIGUSR1 asks for a save. */
void signals_prepare(void);
/* From now on SIGINT, SIGTERM and SIGHUP ask for a stop. A second one ends the process at once. */
void signals_catch_stops(void);

/* Whether a save has been asked for since the last call. */
bool signals_take_save_request(void);
/* The signal that has asked for a stop, or 0. */
int signals_stop_request(void);
/* Whether that came so long ago that the run should be given up, rather than paused. */
bool signals_stop_is_overdue(void);
/* Whether SIGINT has asked for a stop. That request is then withdrawn. */
bool signals_take_interrupt(void);

#endif
