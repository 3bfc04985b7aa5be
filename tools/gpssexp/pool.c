#include "tools/gpssexp/pool.h"

#include "common/cli/progress.h"
#include "tools/gpssexp/guard.h"

/* A batch is long enough to hide the cost of the lock, and short enough to keep memory flat. */
enum { LONGEST_BATCH = 64, BACKLOG_BATCHES_PER_JOB = 4, BACKLOG_BYTES_PER_JOB = 128 << 10 };
static const double BATCH_SECONDS = 0.001;

/* A run that is over within this many block entries never looks at the time. */
enum { FIRST_SLICE = 256 };

struct worker {
    struct pool *pool;
    struct memory memory;
    struct instance instance;
    struct inputs inputs; /* of the present run */
    struct sampler sampler;
    struct samples samples;
    size_t whole_size; /* of the samples, without one that is half added */
    struct stretch batch;
    uint64_t batch_length;
    struct failure failure;
};

/* The caller holds the lock. */
static void lower_limit(struct pool *pool, uint64_t limit)
{
    if (limit < pool->limit)
        pool->limit = limit;
    pthread_cond_broadcast(&pool->has_room);
}

/* GPSSVM_PAUSED if the run is no longer wanted. */
static enum gpssvm_status simulate(const struct pool *pool, struct gpssvm *vm, uint64_t run)
{
    uint64_t slice = FIRST_SLICE;
    enum gpssvm_status status = gpssvm_run(vm, slice, INFINITY);

    for (double before = 0; status == GPSSVM_PAUSED && run < pool->limit;) {
        double now = stopwatch_now();

        slice = before > 0 ? next_slice(slice, now - before) : slice;
        before = now;
        status = gpssvm_run(vm, slice, INFINITY);
    }
    return status == GPSSVM_GIVEN_UP ? GPSSVM_PAUSED : status;
}

struct review {
    struct worker *worker;
    bool has_succeeded;
};

static void review_inputs(void *context)
{
    const struct review *review = context;
    struct worker *worker = review->worker;
    struct inputs *known = &worker->pool->backlog->tally->inputs;

    /* What a failed run has read binds nothing: the user may be about to mend that very file. */
    worker->instance.change = review->has_succeeded ? inputs_add_all(known, &worker->inputs)
                                                    : inputs_compare(known, &worker->inputs);
}

/* The first file that this run has not seen as the others did. */
static struct change find_change(struct worker *worker, bool has_succeeded)
{
    struct pool *pool = worker->pool;

    if (worker->inputs.items.count && !worker->instance.change.path) {
        pthread_mutex_lock(&pool->lock);
        guard_or_exit(pool->backlog->tally->memory, review_inputs,
                      &(struct review){ worker, has_succeeded });
        pthread_mutex_unlock(&pool->lock);
    }
    return worker->instance.change;
}

static PRINTF_LIKE(3, 4) void fail(struct worker *worker, enum failure_kind kind,
                                   const char *format, ...)
{
    va_list arguments;

    worker->failure.run = worker->batch.end;
    worker->failure.kind = kind;
    va_start(arguments, format);
    vsnprintf(worker->failure.message, sizeof worker->failure.message, format, arguments);
    va_end(arguments);
}

/* Does the run after the batch's end. Whether there is one sample more. */
static bool do_run(struct worker *worker)
{
    struct instance *instance = &worker->instance;
    enum gpssvm_status status = model_instantiate(worker->pool->model, worker->batch.end, instance);

    inputs_clear(&worker->inputs);
    instance->inputs = &worker->inputs;
    instance->limit = &worker->pool->limit;
    if (status == GPSSVM_OK)
        status = simulate(worker->pool, instance->vm, worker->batch.end);
    if (status == GPSSVM_OK &&
        sampler_take(&worker->sampler, instance->vm, &worker->samples) != GPSSVM_OK)
        status = GPSSVM_ERROR_STOP;

    struct change change = find_change(worker, status == GPSSVM_OK);
    if (change.path)
        fail(worker, FAILURE_CHANGED_DATA, "%s %s", change.path, change.what);
    else if (status != GPSSVM_OK && status != GPSSVM_PAUSED)
        fail(worker, status == GPSSVM_ERROR_STOP ? FAILURE_ERROR_STOP : FAILURE_REFUSED, "%s",
             instance_message(instance));
    gpssvm_destroy(instance->vm);
    instance->vm = NULL;
    return status == GPSSVM_OK && !change.path;
}

static void do_runs(void *context)
{
    struct worker *worker = context;
    uint64_t end = worker->batch.end;

    worker->batch.end = worker->batch.first;
    while (worker->batch.end < end && worker->batch.end < worker->pool->limit && do_run(worker)) {
        worker->batch.end++;
        worker->whole_size = worker->samples.bytes.size;
    }
}

/* Leaves the batch as long as it has come. */
static void do_batch(struct worker *worker)
{
    double began = stopwatch_now();

    worker->samples.bytes.size = worker->samples.count = worker->whole_size = 0;
    if (memory_guard(&worker->memory, do_runs, worker) != GUARD_DONE) {
        gpssvm_destroy(worker->instance.vm);
        fail(worker, FAILURE_REFUSED,
             "gpssexp: error: " GPSSVM_OUT_OF_MEMORY
             " for a replication's statistics; raise --max-memory");
    }
    worker->samples.bytes.size = worker->whole_size;

    if (stopwatch_now() - began > 2 * BATCH_SECONDS)
        worker->batch_length = (worker->batch_length + 1) / 2;
    else if (stopwatch_now() - began < BATCH_SECONDS && worker->batch_length < LONGEST_BATCH)
        worker->batch_length *= 2;
}

static void hand_in(void *context)
{
    struct worker *worker = context;
    struct pool *pool = worker->pool;

    if (worker->samples.bytes.size)
        backlog_add(pool->backlog, worker->batch, reader_of(&worker->samples.bytes, NULL));
    if (worker->failure.run < pool->failure.run)
        pool->failure = worker->failure;
    lower_limit(pool, pool->failure.run);
    lower_limit(pool, pool->backlog->tally->left.end);
}

/* One slow run must not let the others pile up. The run that the tally waits for is always free to
 * start, as a checkpoint may bring a full backlog with it. */
static bool must_wait(const struct pool *pool, struct stretch batch)
{
    const struct backlog *backlog = pool->backlog;
    bool is_long = backlog->batches >= BACKLOG_BATCHES_PER_JOB * pool->jobs &&
                   backlog->size >= BACKLOG_BYTES_PER_JOB * pool->jobs;

    return batch.first > backlog->tally->left.first &&
           (is_long || backlog->size > backlog->tally->memory->limit / 8);
}

/* False if no work is left. */
static bool claim(struct worker *worker)
{
    struct pool *pool = worker->pool;

    for (;;) {
        worker->batch = backlog_gap(pool->backlog, pool->next_run, worker->batch_length);
        if (worker->batch.first >= pool->limit)
            return false;
        if (!must_wait(pool, worker->batch))
            break;
        pthread_cond_wait(&pool->has_room, &pool->lock);
    }
    pool->next_run = worker->batch.end;
    return true;
}

static void *serve(void *context)
{
    struct pool *pool = context;
    struct worker worker = {
        .pool = pool,
        .memory.limit = memory_share(pool->model->max_memory, SHARE_OF_SAMPLES),
        .inputs.memory = &worker.memory,
        .sampler = sampler_create(&worker.memory),
        .samples = samples_create(&worker.memory),
        .batch_length = 1,
        .failure.run = NO_RUN,
    };

    pthread_mutex_lock(&pool->lock);
    while (claim(&worker)) {
        pthread_mutex_unlock(&pool->lock);
        do_batch(&worker);
        pthread_mutex_lock(&pool->lock);
        guard_or_exit(pool->backlog->tally->memory, hand_in, &worker);
    }
    if (!--pool->working)
        pthread_cond_signal(&pool->has_ended);
    pthread_mutex_unlock(&pool->lock);
    memory_release(&worker.memory);
    return NULL;
}

int pool_start(struct pool *pool, const struct model *model, struct backlog *backlog, unsigned jobs)
{
    /* The evaluator and the assembler recurse, within what a main thread's stack allows. */
    enum { STACK_SIZE = 8 << 20 };
    pthread_attr_t attributes;
    int error = 0;

    *pool = (struct pool){
        .model = model,
        .limit = backlog->tally->left.end,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .has_room = PTHREAD_COND_INITIALIZER,
        .has_ended = PTHREAD_COND_INITIALIZER,
        .backlog = backlog,
        .jobs = jobs,
        .failure.run = NO_RUN,
    };
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_mutex_lock(&pool->lock);
    while (pool->thread_count < jobs && !error) {
        error = pthread_create(&pool->threads[pool->thread_count], &attributes, serve, pool);
        pool->thread_count += !error;
    }
    pool->working = pool->thread_count;
    pthread_mutex_unlock(&pool->lock);
    pthread_attr_destroy(&attributes);
    return pool->thread_count ? 0 : error;
}

bool pool_wait(struct pool *pool, double seconds)
{
    double whole, fraction = modf(stopwatch_now() + seconds, &whole);
    struct timespec deadline = { (time_t)whole, (long)(1e9 * fraction) };

    pthread_mutex_lock(&pool->lock);
    while (pool->working &&
           pthread_cond_clockwait(&pool->has_ended, &pool->lock, CLOCK_MONOTONIC, &deadline) == 0)
        continue;

    bool has_ended = !pool->working;
    pthread_mutex_unlock(&pool->lock);
    return has_ended;
}

void pool_inspect(struct pool *pool, void (*work)(void *), void *context)
{
    pthread_mutex_lock(&pool->lock);
    work(context);
    pthread_mutex_unlock(&pool->lock);
}

void pool_interrupt(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    lower_limit(pool, 0);
    pthread_mutex_unlock(&pool->lock);
}

void pool_finish(struct pool *pool)
{
    for (unsigned i = 0; i < pool->thread_count; i++)
        pthread_join(pool->threads[i], NULL);
}
