/* Queues and tables, which only keep statistics. A transaction remembers when it joined each queue,
 * and its wait goes to the Q-tables. Relies on the memberships of transactions. */
#ifndef VM_MODEL_QUEUE_H
#define VM_MODEL_QUEUE_H

#include "vm/model/statistics.h"
#include "vm/state/retry.h"
#include "vm/state/vm.h"

/* Queues */

void queue_stamp(struct vm *vm, struct queue *queue, struct xact *xact, int64_t units);
void queue_leave_other(struct vm *vm, struct queue *queue, struct xact *xact, int64_t units);
void queue_tabulate(struct vm *vm, struct queue *queue, double wait, int64_t units);

/* One unit of one queue fits in the transaction itself. */
static ALWAYS_INLINE bool queue_stamp_is_free(const struct xact *xact)
{
    return !(xact->queue | xact->memberships);
}

static ALWAYS_INLINE void queue_stamp_directly(const struct vm *vm, const struct queue *queue,
                                               struct xact *xact)
{
    xact->queue = queue->entity.id;
    xact->queued_at = vm->clock;
}

static ALWAYS_INLINE void queue_count_zero_wait(const struct vm *vm, struct queue *queue,
                                                double queued_at, int64_t units)
{
    queue->zero_entries += (queued_at >= vm->clock) * units;
}

/* Tables */

/* Gives the table its classes, and empties it. `queue` is null unless it is a Q-table. */
void table_shape(struct vm *vm, struct table *table, struct queue *queue, double first_limit,
                 double width, int64_t class_count);
void table_empty(struct table *table);
void table_record(struct vm *vm, struct table *table, double value, int64_t weight);

#endif
