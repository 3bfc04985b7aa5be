/* Threads, locks and conditions, for the programs: the libraries start no thread. It relies on
 * ISO C alone, and on the clock of machine.h. Nothing here may move while it is in use. */
#ifndef COMMON_SYSTEM_THREADS_H
#define COMMON_SYSTEM_THREADS_H

#include <stdbool.h>
#include <stdint.h>

/* Each has room for the system's own object. */

struct lock {
    uint64_t room[8];
};

struct condition {
    uint64_t room[8];
};

struct thread {
    uint64_t room[2];
    void (*work)(void *);
    void *context;
};

void lock_create(struct lock *lock);
void lock_destroy(struct lock *lock);
/* A thread must not take one that it holds. */
void lock_take(struct lock *lock);
void lock_release(struct lock *lock);

void condition_create(struct condition *condition);
void condition_destroy(struct condition *condition);
/* These give up the lock while they wait, and may return for no reason. The second is false once
 * stopwatch_now has reached the deadline. */
void condition_wait(struct condition *condition, struct lock *lock);
bool condition_wait_until(struct condition *condition, struct lock *lock, double deadline);
void condition_wake_all(struct condition *condition);

/* The evaluator and the assembler recurse, within what a main thread's stack allows. */
enum { THREAD_STACK_SIZE = 8 << 20 };

/* Runs work(context). Returns 0, or the errno value of the cause. */
int thread_start(struct thread *thread, void (*work)(void *), void *context);
void thread_join(struct thread *thread);

#endif
