/* gpssexp: runs replications of a model, and gives means with confidence intervals.
 *
 *     options -> plan -> model -> pool of threads -> samples -> backlog -> tally -> summary
 *                                                                   store: shards, checkpoints */
#include "common/cli/signals.h"
#include "tools/gpssexp/experiment.h"
#include "tools/gpssexp/guard.h"
#include "tools/gpssexp/results.h"
#include "tools/gpssexp/store.h"

struct job {
    int argc;
    char **argv;
    enum exit_status status;
    struct memory memory;
    struct options options;
    struct console console;
    struct model model;
    struct tally tally;
};

static enum exit_status replicate(struct job *job)
{
    struct options *options = &job->options;
    enum exit_status status = options_settle_format(options);

    if (status == EXIT_DONE)
        status = model_open(&job->model, options, &job->console, &job->memory);
    if (status != EXIT_DONE)
        return status;
    tally_init(&job->tally, &options->plan, options->shard, &job->memory);
    if (store_check_output(options->shared.outputs.results, &job->tally) != EXIT_DONE)
        return EXIT_REFUSED;

    bool has_results = false;
    status = experiment_run(&job->model, &job->tally, &has_results);
    if (!has_results)
        return status;

    enum exit_status written = results_write(options, &job->tally, &job->console);
    return status == EXIT_DONE ? written : status;
}

static enum exit_status merge(struct job *job)
{
    struct options *options = &job->options;
    enum exit_status status =
        store_merge(&options->shards, &options->plan, &job->tally, &job->memory);

    if (status == EXIT_DONE)
        status = options_settle_format(options);
    return status == EXIT_DONE ? results_write(options, &job->tally, &job->console) : status;
}

static enum exit_status run(struct job *job)
{
    enum exit_status status = results_check_paths(&job->options);

    job->memory.limit = memory_share(job->options.shared.max_memory, SHARE_WHEN_IDLE);
    job->console.quiet = job->options.shared.quiet;
    if (status != EXIT_DONE)
        return status;
    return job->options.image ? replicate(job) : merge(job);
}

static void do_job(void *context)
{
    struct job *job = context;

    job->status = options_parse(&job->options, job->argc, job->argv, &job->memory);
    if (job->status == EXIT_DONE)
        job->status = job->options.reply ? tool_print(job->options.reply) : run(job);
}

int main(int argc, char **argv)
{
    struct job job = { .argc = argc, .argv = argv, .console.lock = PTHREAD_MUTEX_INITIALIZER };

    signals_prepare();
    guard_or_exit(&job.memory, do_job, &job);
    model_close(&job.model);
    memory_release(&job.memory);
    return (int)job.status;
}
