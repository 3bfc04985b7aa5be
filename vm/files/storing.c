#include "vm/files/storing.h"

#include <errno.h>

#include "vm/core/fault.h"
#include "vm/files/ledger.h"
#include "vm/files/sandbox.h"

struct storing {
    struct vm *vm;
    struct data_stream *stream;
    struct memory scratch;
    struct contents wanted;
    bool is_joined; /* with someone else's lines */
    bool goes_aside;
    int cause;
};

/* The file as it is now, with the lines that the stream has gained before and after its own. */
static bool join_with(struct storing *job, struct contents now)
{
    const struct data_stream *stream = job->stream;
    struct opened_file opened = stream->opened;
    struct lines lines = { 0 };

    if (!opened.is_whole || lines_parse(&job->scratch, &lines, now))
        return false;
    for (size_t at = 0; at < opened.first; at++)
        lines_insert(&job->scratch, &lines, at, lines_get(&stream->lines, at));
    for (size_t at = opened.first + opened.count; at < stream->lines.count; at++)
        lines_insert(&job->scratch, &lines, lines.count, lines_get(&stream->lines, at));
    job->wanted = lines_join(&job->scratch, &lines);
    return true;
}

static void compose(void *context)
{
    struct storing *job = context;
    const struct data_stream *stream = job->stream;
    struct contents now = { 0 };

    if (stream->opened.is_known && !job->goes_aside)
        job->cause = ledger_read(job->vm, stream->path, &job->scratch, &now);
    if (job->cause == ENOENT)
        job->cause = 0;
    /* A file that has been emptied or removed has nothing to lose. */
    if (now.size && contents_hash(now) != stream->opened.hash) {
        job->is_joined = join_with(job, now);
        job->goes_aside = !job->is_joined;
    } else {
        memory_free(&job->scratch, now.bytes);
    }
    if (!job->is_joined)
        job->wanted = lines_join(&job->scratch, &stream->lines);
}

static void replace_file(void *context)
{
    struct storing *job = context;
    struct data_stream *stream = job->stream;

    job->cause = ledger_write(job->vm, stream->path, job->wanted);
    if (job->cause)
        return;
    /* A joined file still differs from the stream, so later lines must be joined too. */
    stream->opened = (struct opened_file){
        .is_known = true,
        .hash = job->is_joined ? stream->opened.hash : contents_hash(job->wanted),
        .is_whole = true,
        .count = stream->lines.count,
    };
    stream->is_unsaved = false;
}

static struct stored store_lines(struct vm *vm, struct data_stream *stream, bool is_given_up)
{
    struct storing job = { .vm = vm, .stream = stream, .goes_aside = is_given_up };
    struct stored stored;
    char aside[PATH_MAX];
    int lock = sandbox_lock(&vm->host, stream->path);

    job.cause = sandbox_check_write(&vm->host, stream->path);
    if (!job.cause && memory_guard(&job.scratch, compose, &job) != GUARD_DONE)
        job.cause = ENOMEM;
    if (!job.cause && job.goes_aside)
        job.cause = sandbox_set_aside(&vm->host, stream->path, job.wanted, aside);
    else if (!job.cause && memory_guard(&vm->memory, replace_file, &job) != GUARD_DONE)
        job.cause = ENOMEM;
    folder_unlock(lock);
    memory_release(&job.scratch);

    stored.cause = job.cause;
    snprintf(stored.why, sizeof stored.why, "%s", job.cause ? sandbox_explain(job.cause) : "");
    if (job.cause || !job.goes_aside)
        return stored;
    if (is_given_up) {
        vm_note(vm, "%s: note: the run stopped with this file open; its lines so far are in %s",
                stream->path, aside);
        return stored;
    }
    stored.cause = EBUSY;
    snprintf(stored.why, sizeof stored.why,
             "another run or stream has changed it since OPEN, so it is left as it is, and this "
             "stream's lines are in %.800s",
             aside);
    return stored;
}

struct stored stream_store(struct vm *vm, struct data_stream *stream)
{
    return store_lines(vm, stream, false);
}

struct stored stream_set_aside(struct vm *vm, struct data_stream *stream)
{
    return store_lines(vm, stream, true);
}
