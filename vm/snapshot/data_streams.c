/* The data streams, and the files that the model writes (vm/model/files/written.h). */
#include <string.h>

#include "vm/model/files/data_stream.h"
#include "vm/model/files/written.h"
#include "vm/snapshot/archive.h"

/* Unlike a text, these may hold any byte. */
static struct line archive_bytes(struct archive *archive, const void *bytes, size_t size)
{
    uint64_t length = archive_unsigned(archive, size, 0, UINT64_MAX, "a length");

    if (archive->in)
        bytes = read_bytes(archive->in, length);
    else
        write_bytes(archive->out, bytes, size);
    return (struct line){ bytes, (size_t)length };
}

static void archive_lines(struct archive *archive, struct lines *lines)
{
    uint64_t count = archive_unsigned(archive, lines->count, 0, UINT64_MAX, "a count");

    lines->has_byte_order_mark = archive_bool(archive, lines->has_byte_order_mark);
    for (size_t at = 0; at < count; at++) {
        struct line line = archive->in ? (struct line){ 0 } : lines_get(lines, at);

        line = archive_bytes(archive, line.bytes, line.length);
        if (archive->in)
            lines_insert(&archive->vm->memory, lines, at, line);
    }
}

static void archive_stream(struct archive *archive, struct data_stream *stream)
{
    char path[PATH_SIZE];

    stream->error = archive_index(archive, stream->error, DATA_SEEK_NOT_OPEN + 1, "error code");
    stream->is_open = archive_bool(archive, stream->is_open);
    if (!stream->is_open)
        return;
    archive_path(archive, stream->path, path);
    if (archive->in && *path)
        stream->path = memory_copy(&archive->vm->memory, path, strlen(path));
    if (stream->path)
        stream->is_unsaved = archive_bool(archive, stream->is_unsaved);
    stream->position = archive_amount(archive, stream->position, 1, INT64_MAX, "a position");
    archive_lines(archive, &stream->lines);
}

/* Null when restoring. */
static const struct map_entry *stream_order(struct archive *archive)
{
    return archive->in
               ? NULL
               : map_sorted_entries(archive->out->memory, &archive->vm->files.stream_by_number);
}

static void archive_streams(struct archive *archive)
{
    const struct files *files = &archive->vm->files;
    uint32_t count = archive_count(archive, files->streams.count, "data streams");
    const struct map_entry *order = stream_order(archive);
    int64_t previous = 0;

    for (uint32_t i = 0; i < count; i++) {
        int64_t number =
            archive_amount(archive, order ? order[i].key : 0, 1, INT64_MAX, "a stream's number");

        archive_require(archive, number > previous, "data streams are out of order");
        archive_stream(archive, data_stream_numbered(archive->vm, number));
        previous = number;
    }
}

static void archive_files(struct archive *archive, const struct carried_files *carried)
{
    struct vm *vm = archive->vm;
    const struct name_list *listed = &vm->files.written_paths.list;
    uint32_t count = archive_count(archive, carried->files.count, "files");

    for (uint32_t i = 0; i < count; i++) {
        struct gpssvm_file file =
            carried->files.at ? carried->files.at[i] : (struct gpssvm_file){ 0 };
        char path[PATH_SIZE];

        archive_path(archive, file.path, path);

        struct line held = archive_bytes(archive, file.bytes, file.size);
        if (!archive->in)
            continue;
        archive_require(archive, strcmp(i ? *vector_last(&listed->texts) : "", path) < 0,
                        "files are out of order");
        written_files_restore(
            vm, &(struct gpssvm_file){ path, (const uint8_t *)held.bytes, held.length });
    }
}

static void archive_patterns(struct archive *archive)
{
    struct memory *memory = &archive->vm->memory;
    struct name_list *patterns = &archive->vm->files.patterns;
    uint32_t count = archive_count(archive, patterns->texts.count, "patterns");

    for (uint32_t i = 0; i < count; i++) {
        char pattern[PATH_SIZE];

        archive_path(archive, archive->in ? NULL : patterns->texts.at[i], pattern);
        if (!archive->in)
            continue;
        archive_require(archive, strcmp(i ? patterns->texts.at[i - 1] : "", pattern) < 0,
                        "patterns are out of order");
        vector_push(memory, &patterns->texts, memory_copy(memory, pattern, strlen(pattern)));
    }
}

/* The section is empty if all its lists are. */
void archive_data_streams(struct archive *archive)
{
    struct files *files = &archive->vm->files;
    struct carried_files carried = { 0 };

    if (!archive->in)
        carried = written_files_collect(archive->vm, archive->out->memory);
    if (!archive_has_section(archive, files->streams.count || carried.files.count ||
                                          files->patterns.texts.count))
        return;
    archive_streams(archive);
    archive_files(archive, &carried);
    archive_patterns(archive);
    archive_require(archive,
                    files->streams.count || files->written_paths.list.texts.count ||
                        files->patterns.texts.count,
                    "the section of data streams should be empty");
}

static void archive_opened_file(struct archive *archive, struct data_stream *stream)
{
    struct opened_file *opened = &stream->opened;

    stream->is_error_unseen = archive_bool(archive, stream->is_error_unseen);
    opened->is_known = stream->path && archive_bool(archive, opened->is_known);
    if (!opened->is_known)
        return;
    opened->is_missing = archive_bool(archive, opened->is_missing);
    opened->hash = archive_fixed(archive, opened->hash);
    opened->is_whole = archive_bool(archive, opened->is_whole);
    if (!opened->is_whole)
        return;
    opened->first =
        (size_t)archive_unsigned(archive, opened->first, 0, stream->lines.count, "a line");
    opened->count = (size_t)archive_unsigned(
        archive, opened->count, 0, stream->lines.count - opened->first, "a count of lines");
}

static bool has_opened_files(const struct files *files)
{
    FOR_EACH (stream, &files->streams) {
        if (stream->is_error_unseen || stream->opened.is_known)
            return true;
    }
    return false;
}

void archive_opened_files(struct archive *archive)
{
    struct files *files = &archive->vm->files;

    if (!archive_has_section(archive, has_opened_files(files)))
        return;

    /* Restored streams stand in the order of their numbers. */
    const struct map_entry *order = stream_order(archive);
    for (uint32_t i = 0; i < files->streams.count; i++)
        archive_opened_file(archive, &files->streams.at[order ? order[i].value - 1 : i]);
    archive_require(archive, has_opened_files(files), "the section of open files should be empty");
}
