#include "vm/model/files/data_stream.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "vm/model/files/sandbox.h"
#include "vm/model/files/written.h"
#include "vm/model/term.h"
#include "vm/state/arithmetic.h"
#include "vm/state/fault.h"

enum { LONGEST_NAME = 200, DELETE_CHARACTER = 0x7F };

static struct data_stream *find(struct vm *vm, int64_t number)
{
    if (number < 1)
        fault_below(vm, "the number of a data stream", number, 1);

    uint32_t place = map_get(&vm->files.stream_by_number, number);
    return place ? &vm->files.streams.at[place - 1] : NULL;
}

static struct data_stream *find_open(struct vm *vm, int64_t number)
{
    struct data_stream *stream = find(vm, number);

    return stream && stream->is_open ? stream : NULL;
}

struct data_stream *data_stream_numbered(struct vm *vm, int64_t number)
{
    struct files *files = &vm->files;
    struct data_stream *stream = find(vm, number);

    if (stream)
        return stream;
    vector_reserve(&vm->memory, &files->streams, 1);
    map_put(&vm->memory, &files->stream_by_number, number, files->streams.count + 1);
    stream = &files->streams.at[files->streams.count++];
    *stream = (struct data_stream){ .number = number, .position = 1 };
    return stream;
}

static void discard(struct vm *vm, struct data_stream *stream)
{
    struct files *files = &vm->files;
    struct data_stream *last = vector_last(&files->streams);

    lines_free(&vm->memory, &stream->lines);
    memory_free(&vm->memory, stream->path);
    map_entry(&files->stream_by_number, last->number)->value =
        (uint32_t)(stream - files->streams.at) + 1;
    map_remove(&files->stream_by_number, stream->number);
    *stream = *last;
    files->streams.count--;
}

/* Errors */

static _Noreturn void stop(struct vm *vm, int64_t number, enum data_error error, const char *why)
{
    static const char *const operations[] = { "", "open", "read", "write to", "close", "seek in" };
    bool lacks_memory = error == DATA_OPEN_NO_MEMORY || error == DATA_READ_NO_MEMORY ||
                        error == DATA_WRITE_NO_MEMORY;

    fault_of_kind(vm, lacks_memory ? GPSSVM_FAILURE_MEMORY : GPSSVM_FAILURE_FILE,
                  "cannot %s data stream %" PRId64 ": %s (error code %d)", operations[error / 10],
                  number, why, error);
}

static enum data_error fail(struct vm *vm, struct data_request request, enum data_error error,
                            const char *why)
{
    struct data_stream *stream = find(vm, request.number);
    bool is_left_for_close = !request.handles_errors;

    /* A CLOSE leaves nothing for a later one. */
    if (is_left_for_close &&
        (error / 10 == DATA_CLOSE_NOT_OPEN / 10 ||
         !((stream && stream->is_error_unseen) || stream_uses_may_keep_code(vm, request.number))))
        stop(vm, request.number, error, why);
    stream = data_stream_numbered(vm, request.number);
    if (!stream->error)
        stream->error = error;
    stream->is_error_unseen |= is_left_for_close;
    return error;
}

static enum data_error fail_on_file(struct vm *vm, struct data_request request,
                                    enum data_error error, const char *name, const char *cause)
{
    char why[MESSAGE_SIZE / 2];

    snprintf(why, sizeof why, "\"%.400s\": %s", name, cause);
    return fail(vm, request, error, why);
}

static void stop_if_refused(struct vm *vm, const char *operation, const char *name, int cause)
{
    if (sandbox_is_refusal(cause))
        fault_of_kind(vm, GPSSVM_FAILURE_FILE_REFUSED, "cannot %s \"%s\": %s", operation, name,
                      sandbox_explain(&vm->host, cause).text);
}

static const char not_open[] = "it is not open";

/* The part of an operation that needs memory, whose lack is an error that a model may handle. */
struct job {
    struct vm *vm;
    struct data_stream *stream;
    const char *path;
    struct contents contents;
    struct line line;
    enum write_mode mode;
    struct value string;
    const char *refusal;
};

static bool has_memory_for(void (*work)(void *), struct job *job)
{
    return memory_guard(&job->vm->memory, work, job) == GUARD_DONE;
}

/* Opening */

static bool is_too_long(const char *name)
{
    size_t characters = 0;

    for (; *name; name++)
        characters += ((uint8_t)*name & 0xC0) != 0x80;
    return characters > LONGEST_NAME;
}

static void take_contents(void *context)
{
    struct job *job = context;
    struct memory *memory = &job->vm->memory;
    struct data_stream *stream = job->stream;

    stream->opened = (struct opened_file){ .is_known = true,
                                           .is_missing = !job->contents.bytes,
                                           .hash = contents_hash(job->contents),
                                           .is_whole = job->mode == WRITE_INSERTS };
    if (job->mode == WRITE_REPLACES)
        memory_free(memory, job->contents.bytes);
    else
        job->refusal = lines_parse(memory, &stream->lines, job->contents);
    stream->opened.count = stream->lines.count;
    if (!job->refusal)
        stream->path = memory_copy(memory, job->path, strlen(job->path));
}

static struct phrase missing_phrase(const struct vm *vm)
{
    char folder[PATH_SIZE];
    struct phrase phrase;

    if (!store_name_folder(&vm->host, folder))
        return (struct phrase){ "there is no such file" };

    int used = snprintf(phrase.text, sizeof phrase.text,
                        "there is no such file in the folder %.800s", folder);
    if (!store_is_writable(&vm->host))
        snprintf(phrase.text + used, sizeof phrase.text - (size_t)used, "; %s names another",
                 vm->host.words.files);
    return phrase;
}

/* An exit that says nothing would leave results that were made from no data. */
static void warn_of_missing(struct vm *vm, const char *path, const char *what)
{
    if (is_first_warning_of(vm, path))
        vm_note(vm, "%s: warning: the model %s, but %s", path, what, missing_phrase(vm).text);
}

/* Where it may only read, it cannot be, but a model that handles errors should get as far as
 * the WRITE, which says so. */
static bool may_be_creating(struct vm *vm, struct data_request request, enum open_purpose purpose)
{
    if (purpose != OPEN_FOR_EITHER)
        return purpose == OPEN_FOR_REPLACING;
    return (store_is_writable(&vm->host) || request.handles_errors) &&
           stream_uses_may_write(vm, request.number);
}

static enum data_error fail_to_open(struct vm *vm, struct data_request request, const char *name,
                                    int cause)
{
    enum data_error error = cause == ENAMETOOLONG ? DATA_OPEN_NAME_TOO_LONG
                            : cause == ENOMEM     ? DATA_OPEN_NO_MEMORY
                                                  : DATA_OPEN_UNREADABLE;

    stop_if_refused(vm, "open", name, cause);
    return fail_on_file(vm, request, error, name, sandbox_explain(&vm->host, cause).text);
}

static enum data_error load_file(struct vm *vm, struct data_request request,
                                 struct data_stream *stream, const char *name,
                                 enum open_purpose purpose)
{
    char path[PATH_SIZE];
    struct job job = { .vm = vm,
                       .stream = stream,
                       .path = path,
                       .mode = purpose == OPEN_FOR_REPLACING ? WRITE_REPLACES : WRITE_INSERTS };
    int cause = is_too_long(name) ? ENAMETOOLONG : sandbox_locate(&vm->host, name, path);

    if (!cause)
        cause = sandbox_check_read(&vm->host, path);
    if (cause)
        return fail_to_open(vm, request, name, cause);
    cause = written_files_read(vm, path, &vm->memory, &job.contents);
    if (cause == ENOENT && !may_be_creating(vm, request, purpose)) {
        fail_on_file(vm, request, DATA_OPEN_UNREADABLE, name, missing_phrase(vm).text);
        warn_of_missing(vm, path, "opens this file");
        return DATA_OPEN_UNREADABLE;
    }
    if (cause && cause != ENOENT)
        return fail_to_open(vm, request, name, cause);
    if (!has_memory_for(take_contents, &job)) {
        lines_free(&vm->memory, &stream->lines);
        return fail_to_open(vm, request, name, ENOMEM);
    }
    return job.refusal ? fail_on_file(vm, request, DATA_OPEN_UNREADABLE, name, job.refusal)
                       : DATA_OK;
}

enum data_error data_stream_open(struct vm *vm, struct data_request request, const char *name,
                                 enum open_purpose purpose)
{
    struct data_stream *stream = data_stream_numbered(vm, request.number);

    if (stream->is_open)
        return DATA_OK;

    enum data_error error = *name ? load_file(vm, request, stream, name, purpose) : DATA_OK;
    stream->is_open = !error;
    if (error)
        stream->opened = (struct opened_file){ 0 };
    else if (!stream->is_error_unseen)
        stream->error = DATA_OK;
    return error;
}

/* Reading and writing */

/* Up to the first control character other than a tab. */
static struct line printing_part(struct line line)
{
    for (size_t at = 0; at < line.length; at++) {
        uint8_t byte = (uint8_t)line.bytes[at];

        if ((byte < ' ' && byte != '\t') || byte == DELETE_CHARACTER)
            return (struct line){ line.bytes, at };
    }
    return line;
}

static void make_string(void *context)
{
    struct job *job = context;
    struct vm *vm = job->vm;
    struct data_stream *stream = job->stream;

    if (stream->path && !stream->input)
        stream->input = path_set_add(&vm->memory, &vm->files.inputs, stream->path);
    job->string = string_make(vm, job->line.bytes, job->line.length);
    string_set_origin(vm, job->string,
                      (struct string_origin){ stream->input, (uint32_t)stream->position });
}

struct value data_stream_read(struct vm *vm, struct data_request request)
{
    struct data_stream *stream = find_open(vm, request.number);
    struct job job = { .vm = vm, .stream = stream, .string = unspecified_value() };

    if (!stream) {
        fail(vm, request, DATA_READ_NOT_OPEN, not_open);
    } else if (stream->opened.is_missing) {
        warn_of_missing(vm, stream->path, "reads this file as an empty one");
        stream->opened.is_missing = false;
    } else if ((uint64_t)stream->position <= stream->lines.count) {
        job.line = printing_part(lines_get(&stream->lines, (size_t)stream->position - 1));
        if (has_memory_for(make_string, &job))
            stream->position++;
        else
            fail(vm, request, DATA_READ_NO_MEMORY, sandbox_explain(&vm->host, ENOMEM).text);
    }
    return job.string;
}

static void note_insertion(struct opened_file *opened, size_t at)
{
    if (opened->count && at <= opened->first)
        opened->first++;
    else if (at < opened->first + opened->count)
        opened->is_whole = false;
}

static void put_line(void *context)
{
    struct job *job = context;
    struct data_stream *stream = job->stream;
    uint64_t at = (uint64_t)stream->position - 1;

    if (stream->path && !stream->is_unsaved)
        written_files_enter(job->vm, stream->path);
    if (job->mode == WRITE_REPLACES) {
        lines_replace(&job->vm->memory, &stream->lines, at, job->line);
        stream->opened.is_whole = false;
    } else {
        at = at < stream->lines.count ? at : stream->lines.count;
        lines_insert(&job->vm->memory, &stream->lines, (size_t)at, job->line);
        note_insertion(&stream->opened, (size_t)at);
    }
    stream->opened.is_missing = false;
    stream->position = (int64_t)at + 2;
    stream->is_unsaved = stream->path != NULL;
}

enum data_error data_stream_write(struct vm *vm, struct data_request request, struct value text,
                                  enum write_mode mode)
{
    char digits[NUMBER_TEXT_SIZE];
    struct string string = to_text(vm, text, digits);
    struct job job = {
        .vm = vm,
        .stream = find_open(vm, request.number),
        .line = printing_part((struct line){ string.bytes, string.length }),
        .mode = mode,
    };

    if (!job.stream)
        return fail(vm, request, DATA_WRITE_NOT_OPEN, not_open);
    /* The sandbox is asked at the first line, so that a long run is not made in vain. */
    if (job.stream->path && !job.stream->is_unsaved)
        stop_if_refused(vm, "write", job.stream->path,
                        sandbox_check_write(&vm->host, job.stream->path));
    return has_memory_for(put_line, &job)
               ? DATA_OK
               : fail(vm, request, DATA_WRITE_NO_MEMORY, sandbox_explain(&vm->host, ENOMEM).text);
}

bool data_stream_is_open(struct vm *vm, int64_t number)
{
    return find_open(vm, number);
}

int64_t data_stream_seek(struct vm *vm, int64_t number, int64_t position)
{
    struct data_stream *stream = find_open(vm, number);

    if (!stream) {
        fail(vm, (struct data_request){ .number = number }, DATA_SEEK_NOT_OPEN, not_open);
        return 0;
    }

    int64_t before = stream->position;
    stream->position = position < 1 ? 1 : position;
    return before;
}

/* Closing */

/* There is one attempt, so that a failure is reported once. */
static void save_at_close(struct vm *vm, struct data_request request, struct data_stream *stream)
{
    struct stored stored = stream_store(vm, stream);

    stream->is_unsaved = false;
    if (!stored.cause)
        return;
    stop_if_refused(vm, "write", stream->path, stored.cause);
    vm->files.true_failure = sandbox_failure_kind(stored.cause); /* which the code does not tell */
    fail_on_file(vm, request, DATA_CLOSE_UNWRITABLE, stream->path, stored.why);
    vm->files.true_failure = GPSSVM_FAILURE_NONE;
    /* Many a model's error exit says nothing, and lines are lost here. */
    vm_note(vm, "%s: warning: the model could not write this file: %s", stream->path, stored.why);
}

/* The CLOSE that was to collect the error has not done so. */
static void warn_if_unseen(struct vm *vm, struct data_stream *stream)
{
    if (stream->is_error_unseen)
        vm_note(vm,
                "warning: data stream %" PRId64 " has had an error (code %d), which no CLOSE has "
                "collected",
                stream->number, stream->error);
    stream->is_error_unseen = false;
}

enum data_error data_stream_close(struct vm *vm, struct data_request request)
{
    struct data_stream *stream = data_stream_numbered(vm, request.number);

    if (!request.handles_errors && stream->is_error_unseen) {
        stream->is_error_unseen = false;
        stop(vm, request.number, stream->error,
             "that happened earlier, and this CLOSE does not keep the code");
    }
    /* The exit of an OPEN that has failed often leads to the CLOSE. */
    if (!stream->is_open && !stream->error)
        fail(vm, request, DATA_CLOSE_NOT_OPEN, not_open);
    else if (stream->is_unsaved)
        save_at_close(vm, request, stream);

    enum data_error error = stream->error;
    discard(vm, stream);
    return error;
}

static bool save_at_end(struct vm *vm, struct data_stream *stream,
                        struct stored (*store)(struct vm *, struct data_stream *))
{
    struct stored stored = store(vm, stream);
    size_t used = strlen(vm->message);
    char why[MESSAGE_SIZE];

    if (!stored.cause)
        return true;
    snprintf(why, sizeof why, "cannot write \"%s\", still open as data stream %" PRId64 ": %s",
             stream->path, stream->number, stored.why);
    if (used)
        snprintf(vm->message + used, sizeof vm->message - used, "\n%.*s", MESSAGE_SIZE - 2, why);
    else
        fault_refusal(vm, sandbox_failure_kind(stored.cause), why);
    return false;
}

static bool save_all(struct vm *vm, struct stored (*store)(struct vm *, struct data_stream *))
{
    struct files *files = &vm->files;
    size_t limit = vm->memory.limit;
    bool all_saved = true;

    if (!files->streams.count)
        return true;
    if (!vm->run.failed)
        *vm->message = '\0';

    /* By number, as two streams may share a file. No line is dropped for the sake of the limit. */
    vm->memory.limit = 0;
    struct map_entry *order = map_sorted_entries(&vm->memory, &files->stream_by_number);
    for (uint32_t i = 0; i < files->streams.count; i++) {
        struct data_stream *stream = &files->streams.at[order[i].value - 1];

        warn_if_unseen(vm, stream);
        if (stream->is_unsaved && !save_at_end(vm, stream, store))
            all_saved = false;
    }
    memory_free(&vm->memory, order);
    vm->memory.limit = limit;
    return all_saved;
}

bool data_streams_save(struct vm *vm)
{
    return save_all(vm, stream_store);
}

bool data_streams_set_aside(struct vm *vm)
{
    return save_all(vm, stream_set_aside);
}
