#include "common/cli/signals.h"

#include <stdatomic.h>

#include "common/system/machine.h"
#include "common/system/process.h"

/* timeout(1) and its like signal a process and then its whole group. That is one request. */
static const double ECHO_SECONDS = 0.25;
static const double PATIENCE_SECONDS = 0.5;

static atomic_bool save_requested;
static atomic_int stop_signal;
static _Atomic double stop_time;

static void request_save(void)
{
    save_requested = true;
}

static bool request_stop(int stop)
{
    if (stop_signal)
        return stopwatch_now() - stop_time <= ECHO_SECONDS;
    stop_time = stopwatch_now();
    stop_signal = stop;
    return true;
}

void signals_prepare(void)
{
    process_prepare();
    process_catch_saves(request_save);
}

void signals_catch_stops(void)
{
    process_catch_stops(request_stop);
}

bool signals_take_save_request(void)
{
    return save_requested && atomic_exchange(&save_requested, false);
}

int signals_stop_request(void)
{
    return stop_signal;
}

bool signals_stop_is_overdue(void)
{
    return stop_signal && stopwatch_now() - stop_time > PATIENCE_SECONDS;
}

bool signals_take_interrupt(void)
{
    int expected = STOP_INTERRUPT;

    return atomic_compare_exchange_strong(&stop_signal, &expected, 0);
}
