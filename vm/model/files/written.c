#include "vm/model/files/written.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "common/base/file.h"
#include "common/base/portable.h"
#include "vm/model/files/data_stream.h"
#include "vm/model/files/sandbox.h"
#include "vm/state/fault.h"

uint64_t contents_hash(struct contents contents)
{
    return XXH3_64bits(contents.bytes, contents.size);
}

static struct written_file *find(const struct vm *vm, const char *path)
{
    uint32_t number = path_set_find(&vm->files.written_paths, path);

    return number ? &vm->files.written.at[number - 1] : NULL;
}

/* Of a file that is not listed. In a pattern's last step, * stands for any text. */
static bool was_absent(const struct vm *vm, const char *path)
{
    FOR_EACH (pattern, &vm->files.patterns.texts) {
        size_t folder = (size_t)(path_base(*pattern) - *pattern);

        if (strncmp(*pattern, path, folder) == 0 && step_matches(*pattern + folder, path + folder))
            return true;
    }
    return false;
}

static void list(struct vm *vm, const char *path, struct contents restored)
{
    struct files *files = &vm->files;

    /* The path comes last, so that running out of memory leaves none without its entry. */
    files->written.count = files->written_paths.list.texts.count;
    vector_push(&vm->memory, &files->written, (struct written_file){ .restored = restored });
    path_set_add(&vm->memory, &files->written_paths, path);
}

void written_files_restore(struct vm *vm, const struct gpssvm_file *file)
{
    const void *bytes = file->size ? (const void *)file->bytes : "";

    if (!path_set_find(&vm->files.written_paths, file->path))
        list(vm, file->path,
             (struct contents){ (uint8_t *)memory_copy(&vm->memory, bytes, file->size),
                                file->size });
}

void written_files_enter(struct vm *vm, const char *path)
{
    if (path_set_find(&vm->files.written_paths, path))
        return;
    if (was_absent(vm, path)) {
        written_files_restore(vm, &(struct gpssvm_file){ .path = path });
        return;
    }
    list(vm, path, (struct contents){ 0 });
    if (!vm->host.before_first_write)
        return;

    struct memory scratch = { .limit = vm->host.max_memory };
    struct contents now;
    int cause = sandbox_read(&vm->host, path, &scratch, &now);
    if (!cause || cause == ENOENT)
        vm->host.before_first_write(vm->host.context,
                                    &(struct gpssvm_file){ path, now.bytes, now.size });
    memory_release(&scratch);
}

/* Reading */

int written_files_read(const struct vm *vm, const char *path, struct memory *memory,
                       struct contents *contents)
{
    const struct written_file *entry = find(vm, path);

    *contents = (struct contents){ 0 };
    if (!entry && was_absent(vm, path))
        return ENOENT;
    if (entry && entry->is_written)
        return sandbox_read_written(&vm->host, path, memory, contents);
    if (!entry || !entry->restored.bytes) {
        int cause = sandbox_read(&vm->host, path, memory, contents);

        if (vm->host.input_read && (!cause || cause == ENOENT))
            vm->host.input_read(vm->host.context, path, contents->bytes, contents->size);
        return cause;
    }
    return contents_copy(memory, entry->restored.bytes, entry->restored.size, contents);
}

int written_files_export(struct vm *vm, const char *name, uint8_t **bytes, size_t *size)
{
    char path[PATH_SIZE];
    struct contents contents;
    int cause = sandbox_locate(&vm->host, name, path);

    if (!cause)
        cause = sandbox_check_read(&vm->host, path);
    if (!cause)
        cause = written_files_read(vm, path, &vm->memory, &contents);
    if (cause)
        return cause;
    cause = contents_export(contents, bytes, size);
    memory_free(&vm->memory, contents.bytes);
    return cause;
}

/* Writing */

static bool are_equal(struct contents a, struct contents b)
{
    return a.size == b.size && (!a.size || memcmp(a.bytes, b.bytes, a.size) == 0);
}

/* What has come into the file since the snapshot may be this run's own doing, or anyone's. */
static int keep_later_version(struct vm *vm, const char *path, struct written_file *entry,
                              struct contents wanted)
{
    struct memory scratch = { .limit = vm->host.max_memory };
    struct contents now;
    char aside[PATH_SIZE];
    int cause = sandbox_read(&vm->host, path, &scratch, &now);
    bool is_at_stake = now.size && !are_equal(now, entry->restored) && !are_equal(now, wanted);

    if (is_at_stake) {
        cause = sandbox_set_aside(&vm->host, path, now, aside);
        entry->aside_hash = contents_hash(now);
    }
    memory_release(&scratch);
    if (cause || !is_at_stake)
        return cause == ENOENT ? 0 : cause;
    entry->aside = memory_copy(&vm->memory, aside, strlen(aside));
    vm_note(vm,
            "%s: note: this file had changed since the snapshot, and goes on from what it held "
            "then; %s keeps the later version, unless the run writes that again",
            path, aside);
    return 0;
}

static int write_file(struct vm *vm, const char *path, struct contents contents)
{
    struct written_file *entry = find(vm, path);
    int cause = entry && entry->restored.bytes && !entry->aside && !vm->host.undoes_own_lines
                    ? keep_later_version(vm, path, entry, contents)
                    : 0;

    if (!cause)
        cause = sandbox_write(&vm->host, path, contents);
    if (cause || !entry)
        return cause;
    if (entry->aside && entry->aside_hash == contents_hash(contents)) {
        sandbox_remove(&vm->host, entry->aside);
        memory_free(&vm->memory, entry->aside);
        entry->aside = NULL;
    }
    memory_free(&vm->memory, entry->restored.bytes);
    entry->restored = (struct contents){ 0 };
    entry->is_written = true;
    return 0;
}

/* From a data stream to its file */

struct storing {
    struct vm *vm;
    struct data_stream *stream;
    struct memory scratch;
    struct contents wanted;
    bool is_joined; /* with someone else's lines */
    bool goes_aside;
    char aside[PATH_SIZE];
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
        job->cause = written_files_read(job->vm, stream->path, &job->scratch, &now);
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

    job->cause = write_file(job->vm, stream->path, job->wanted);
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

static void store(void *context)
{
    struct storing *job = context;
    struct vm *vm = job->vm;

    job->cause = sandbox_check_write(&vm->host, job->stream->path);
    if (!job->cause && memory_guard(&job->scratch, compose, job) != GUARD_DONE)
        job->cause = ENOMEM;
    if (!job->cause && job->goes_aside)
        job->cause = sandbox_set_aside(&vm->host, job->stream->path, job->wanted, job->aside);
    else if (!job->cause && memory_guard(&vm->memory, replace_file, job) != GUARD_DONE)
        job->cause = ENOMEM;
}

static struct stored store_lines(struct vm *vm, struct data_stream *stream, bool is_given_up)
{
    struct storing job = { .vm = vm, .stream = stream, .goes_aside = is_given_up };
    struct stored stored;

    sandbox_alone(&vm->host, stream->path, store, &job);
    memory_release(&job.scratch);

    stored.cause = job.cause;
    snprintf(stored.why, sizeof stored.why, "%s",
             job.cause ? sandbox_explain(&vm->host, job.cause).text : "");
    if (job.cause || !job.goes_aside)
        return stored;
    if (is_given_up) {
        vm_note(vm, "%s: note: the run stopped with this file open; its lines so far are in %s",
                stream->path, job.aside);
        return stored;
    }
    stored.cause = EBUSY;
    snprintf(stored.why, sizeof stored.why,
             "another run or stream has changed it since OPEN, so it is left as it is, and this "
             "stream's lines are in %.800s",
             job.aside);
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

/* What a snapshot carries */

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void sort_without_repeats(struct name_list *list)
{
    uint32_t kept = 0;

    if (list->texts.count)
        qsort(list->texts.at, list->texts.count, sizeof *list->texts.at, compare_paths);
    FOR_EACH (text, &list->texts) {
        if (!kept || strcmp(list->texts.at[kept - 1], *text) != 0)
            list->texts.at[kept++] = *text;
    }
    list->texts.count = kept;
}

static void add_named_outputs(const struct vm *vm, struct memory *scratch, struct name_list *paths)
{
    struct name_list names = stream_uses_named_outputs(&vm->program, scratch);
    char path[PATH_SIZE];

    FOR_EACH (name, &names.texts) {
        if (!sandbox_locate(&vm->host, *name, path) && !sandbox_check_write(&vm->host, path))
            vector_push(scratch, &paths->texts, memory_copy(scratch, path, strlen(path)));
    }
}

struct carried_files written_files_collect(const struct vm *vm, struct memory *scratch)
{
    struct carried_files carried = { 0 };
    struct name_list paths = { 0 };

    if (store_is_writable(&vm->host))
        add_named_outputs(vm, scratch, &paths);
    FOR_EACH (path, &vm->files.written_paths.list.texts)
        vector_push(scratch, &paths.texts, *path);
    sort_without_repeats(&paths);

    FOR_EACH (path, &paths.texts) {
        const struct written_file *entry = find(vm, *path);
        struct contents contents = entry ? entry->restored : (struct contents){ 0 };
        int cause = contents.bytes ? 0 : written_files_read(vm, *path, scratch, &contents);

        if (cause == ENOMEM)
            memory_exhausted(scratch);
        /* What cannot be read cannot be opened, and so will not be written. */
        if (!cause || cause == ENOENT)
            vector_push(scratch, &carried.files,
                        (struct gpssvm_file){ *path, contents.bytes, contents.size });
    }
    return carried;
}
