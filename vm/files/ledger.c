#include "vm/files/ledger.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "vm/core/fault.h"
#include "vm/files/sandbox.h"
#include "vm/files/survey.h"

/* The key that the path has in the map, or would get. */
static int64_t key_of(const struct files *files, const char *path)
{
    for (uint64_t key = XXH3_64bits(path, strlen(path));; key++) {
        uint32_t place = map_get(&files->entry_by_hash, (int64_t)key);

        if (!place || strcmp(files->ledger.at[place - 1].path, path) == 0)
            return (int64_t)key;
    }
}

struct ledger_entry *ledger_find(const struct vm *vm, const char *path)
{
    uint32_t place = map_get(&vm->files.entry_by_hash, key_of(&vm->files, path));

    return place ? &vm->files.ledger.at[place - 1] : NULL;
}

/* Of a file that is not listed. */
static bool was_absent(const struct vm *vm, const char *path)
{
    FOR_EACH (pattern, &vm->files.patterns.texts) {
        if (sandbox_fits(*pattern, path))
            return true;
    }
    return false;
}

struct ledger_entry *ledger_enter(struct vm *vm, const char *path)
{
    struct files *files = &vm->files;
    int64_t key = key_of(files, path);
    uint32_t place = map_get(&files->entry_by_hash, key);

    if (place)
        return &files->ledger.at[place - 1];

    struct ledger_entry entry = { .path = memory_copy(&vm->memory, path, strlen(path)) };
    if (was_absent(vm, path))
        entry.restored.bytes = (uint8_t *)memory_copy(&vm->memory, "", 0);
    /* Room first, so that running out of memory leaves the list and the map in step. */
    vector_reserve(&vm->memory, &files->ledger, 1);
    map_put(&vm->memory, &files->entry_by_hash, key, files->ledger.count + 1);
    vector_push(&vm->memory, &files->ledger, entry);
    return vector_last(&files->ledger);
}

struct copying {
    struct memory *memory;
    struct contents from, *to;
};

static void copy(void *context)
{
    struct copying *copying = context;

    copying->to->bytes =
        (uint8_t *)memory_copy(copying->memory, copying->from.bytes, copying->from.size);
    copying->to->size = copying->from.size;
}

int ledger_read(const struct vm *vm, const char *path, struct memory *memory,
                struct contents *contents)
{
    const struct ledger_entry *entry = ledger_find(vm, path);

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

    struct copying copying = { memory, entry->restored, contents };
    return memory_guard(memory, copy, &copying) == GUARD_DONE ? 0 : ENOMEM;
}

static bool has_moved_on(const struct vm *vm, const struct ledger_entry *entry)
{
    struct memory scratch = { .limit = vm->host.max_memory };
    struct contents now, then = entry->restored;
    bool differs = sandbox_read(&vm->host, entry->path, &scratch, &now) == 0 &&
                   (now.size != then.size || memcmp(now.bytes, then.bytes, now.size) != 0);

    memory_release(&scratch);
    return differs;
}

int ledger_write(struct vm *vm, const char *path, const struct lines *lines)
{
    struct ledger_entry *entry = ledger_find(vm, path);
    bool undoes_changes = entry && entry->restored.bytes && has_moved_on(vm, entry);
    int cause = sandbox_write(&vm->host, path, lines);

    if (cause || !entry)
        return cause;
    if (undoes_changes)
        vm_note(vm,
                "%s: note: this file had changed since the snapshot; it now goes on from what "
                "it held then",
                path);
    memory_free(&vm->memory, entry->restored.bytes);
    entry->restored = (struct contents){ 0 };
    entry->is_written = true;
    return 0;
}

int ledger_export(struct vm *vm, const char *name, uint8_t **bytes, size_t *size)
{
    char path[PATH_MAX];
    struct contents contents;
    int cause = sandbox_locate(&vm->host, name, path);

    if (!cause)
        cause = sandbox_check_read(&vm->host, path);
    if (!cause)
        cause = ledger_read(vm, path, &vm->memory, &contents);
    if (cause)
        return cause;
    *size = contents.size;
    *bytes = malloc(contents.size + 1);
    if (*bytes)
        memcpy(*bytes, contents.bytes, contents.size);
    memory_free(&vm->memory, contents.bytes);
    return *bytes ? 0 : ENOMEM;
}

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

/* Adds the paths and the patterns that the model's text shows. */
static void foresee(const struct vm *vm, struct memory *scratch, struct name_list *paths,
                    struct name_list *patterns)
{
    struct name_list names = survey_writable_names(&vm->program, scratch);
    char path[PATH_MAX];

    sort_without_repeats(&names);
    FOR_EACH (name, &names.texts) {
        if (sandbox_locate(&vm->host, *name, path) != 0 || sandbox_check_write(&vm->host, path))
            continue;

        struct name_list *list = sandbox_is_pattern(path) ? patterns : paths;
        vector_push(scratch, &list->texts, memory_copy(scratch, path, strlen(path)));
    }
}

/* False if there is no telling which files fit. */
static bool expand(const struct vm *vm, const char *pattern, struct memory *scratch,
                   struct name_list *paths)
{
    struct name_list found = { 0 };
    int cause = sandbox_list(&vm->host, pattern, scratch, &found);

    FOR_EACH (path, &found.texts) {
        if (!was_absent(vm, *path) && !sandbox_check_write(&vm->host, *path))
            vector_push(scratch, &paths->texts, *path);
    }
    return !cause || cause == ENOENT;
}

struct cargo ledger_collect(const struct vm *vm, struct memory *scratch)
{
    struct cargo cargo = { 0 };
    struct name_list paths = { 0 }, patterns = { 0 };

    if (vm->host.files)
        foresee(vm, scratch, &paths, &patterns);
    FOR_EACH (pattern, &patterns.texts) {
        if (expand(vm, *pattern, scratch, &paths))
            vector_push(scratch, &cargo.patterns.texts, *pattern);
    }
    FOR_EACH (pattern, &vm->files.patterns.texts)
        vector_push(scratch, &cargo.patterns.texts, *pattern);
    FOR_EACH (entry, &vm->files.ledger)
        vector_push(scratch, &paths.texts, entry->path);
    sort_without_repeats(&cargo.patterns);
    sort_without_repeats(&paths);

    FOR_EACH (path, &paths.texts) {
        struct carried_file file = { .path = *path };
        int cause = ledger_read(vm, *path, scratch, &file.contents);

        if (cause == ENOMEM)
            memory_exhausted(scratch);
        /* What cannot be read cannot be opened, and so will not be written. */
        if (!cause || cause == ENOENT)
            vector_push(scratch, &cargo.files, file);
    }
    return cargo;
}
