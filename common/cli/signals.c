#include "common/cli/signals.h"

#include <signal.h>
#include <stdatomic.h>

#include "common/base/compiler.h"
#include "common/cli/progress.h"

/* timeout(1) and its like signal a process and then its whole group. That is one request. */
static const double ECHO_SECONDS = 0.25;
static const double PATIENCE_SECONDS = 0.5;

static atomic_bool save_requested;
static atomic_int stop_signal;
static _Atomic double stop_time;

static void request_save(int number)
{
    (void)number;
    save_requested = true;
}

static void request_stop(int number)
{
    if (!stop_signal) {
        stop_time = stopwatch_now();
        stop_signal = number;
    } else if (stopwatch_now() - stop_time > ECHO_SECONDS) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

static void handle(int number, void (*handler)(int))
{
    struct sigaction action = { .sa_handler = handler, .sa_flags = SA_RESTART };

    sigfillset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

void signals_prepare(void)
{
    handle(SIGXFSZ, SIG_IGN);
    handle(SIGUSR1, request_save);
}

void signals_catch_stops(void)
{
    struct sigaction hangup;

    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* as by nohup */
        handle(SIGHUP, request_stop);
    handle(SIGINT, request_stop);
    handle(SIGTERM, request_stop);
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
    int expected = SIGINT;

    return atomic_compare_exchange_strong(&stop_signal, &expected, 0);
}

void signals_break_waits(bool is_on)
{
    static const int stops[] = { SIGHUP, SIGINT, SIGTERM };

    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        struct sigaction action;

        sigaction(stops[i], NULL, &action);
        action.sa_flags = is_on ? 0 : SA_RESTART;
        sigaction(stops[i], &action, NULL);
    }
}
