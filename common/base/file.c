#include "common/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_READ_SIZE = 1 << 16, MAX_LINKS = 40 };

static bool is_standard(const char *path)
{
    return strcmp(path, "-") == 0;
}

int file_last_cause(void)
{
    int error = errno;

    return error ? error : EIO;
}

/* Leaves *bytes to be freed, even on failure. */
static int read_all(FILE *in, size_t limit, uint8_t **bytes, size_t *size)
{
    struct stat status;
    size_t capacity = FIRST_READ_SIZE;

    if (fstat(fileno(in), &status) == 0 && S_ISREG(status.st_mode)) {
        if ((uintmax_t)status.st_size > limit)
            return EFBIG;
        capacity = (size_t)status.st_size + 1;
    }
    for (;; capacity = capacity > limit / 2 ? limit + 1 : capacity * 2) {
        uint8_t *larger = realloc(*bytes, capacity);
        if (!larger)
            return ENOMEM;
        *bytes = larger;
        *size += fread(larger + *size, 1, capacity - *size, in);
        if (*size > limit)
            return EFBIG;
        if (*size < capacity)
            return ferror(in) ? file_last_cause() : 0;
    }
}

int file_read(const char *path, size_t limit, uint8_t **bytes, size_t *size)
{
    FILE *in = is_standard(path) ? stdin : fopen(path, "rbe");

    *bytes = NULL;
    *size = 0;
    if (!in)
        return file_last_cause();

    int error = read_all(in, limit, bytes, size);
    if (in != stdin)
        fclose(in);
    if (error) {
        free(*bytes);
        *bytes = NULL;
        *size = 0;
    }
    return error;
}

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

bool path_has_extension(const char *path, const char *extensions)
{
    const char *dot = strrchr(path_base(path), '.');

    while (dot && *extensions) {
        size_t length = strcspn(extensions, "|");

        if (strlen(dot + 1) == length && strncasecmp(dot + 1, extensions, length) == 0)
            return true;
        extensions += length + (extensions[length] == '|');
    }
    return false;
}

char *path_beside(const char *path, const char *name)
{
    int folder = name[0] == '/' ? 0 : (int)(path_base(path) - path);
    char *joined;

    return asprintf(&joined, "%.*s%s", folder, path, name) < 0 ? NULL : joined;
}

/* Unlike realpath, this also finds where a link points that has no file yet. */
static char *follow_links(const char *path)
{
    char *current = strdup(path);

    for (int links = 0; current && links < MAX_LINKS; links++) {
        char target[PATH_MAX];
        ssize_t length = readlink(current, target, sizeof target - 1);
        if (length < 0)
            break;
        target[length] = '\0';

        char *next = path_beside(current, target);
        free(current);
        current = next;
    }
    return current;
}

static bool is_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* What is at an output's path now. */
struct destination {
    struct stat status;
    bool exists;
    FILE *standard; /* the stream that it is, under "-" or a name such as /dev/stdout */
};

static int inspect(const char *path, struct destination *found)
{
    *found = (struct destination){ .standard = is_standard(path) ? stdout : NULL };
    if (found->standard)
        return 0;
    if (stat(path, &found->status) != 0)
        return errno == ENOENT && *path ? 0 : file_last_cause();
    found->exists = true;
    if (S_ISDIR(found->status.st_mode))
        return EISDIR;

    struct stat held;
    if (fstat(STDOUT_FILENO, &held) == 0 && is_same(&held, &found->status))
        found->standard = stdout;
    else if (fstat(STDERR_FILENO, &held) == 0 && is_same(&held, &found->status))
        found->standard = stderr;
    return found->standard || access(path, W_OK) == 0 ? 0 : file_last_cause();
}

static bool is_replaceable(const struct destination *destination)
{
    return !destination->standard && (!destination->exists || S_ISREG(destination->status.st_mode));
}

static bool is_at(int descriptor, int folder, const char *path)
{
    struct stat held, named;

    return fstat(descriptor, &held) == 0 &&
           fstatat(folder, path, &named, AT_SYMLINK_NOFOLLOW) == 0 && is_same(&held, &named);
}

/* A writer locks its temporary file, so one without a lock was left by a process that was killed.
 */
static void remove_if_abandoned(int folder, const char *path)
{
    int descriptor = openat(folder, path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

    if (descriptor < 0)
        return;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 && is_at(descriptor, folder, path))
        unlinkat(folder, path, 0);
    close(descriptor);
}

/* Unlike mkstemp, this lets the umask decide a new file's mode. */
static int create_locked(int folder, const char *path, FILE **stream)
{
    remove_if_abandoned(folder, path);

    int created = openat(folder, path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    if (created < 0)
        return file_last_cause();

    /* Until it is locked, another writer may take it for abandoned. */
    bool is_taken = (flock(created, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
                    !is_at(created, folder, path);
    *stream = is_taken ? NULL : fdopen(created, "wb");
    if (*stream)
        return 0;
    close(created);
    return is_taken ? EEXIST : ENOMEM;
}

static int create_temporary(struct output *output)
{
    for (unsigned attempt = 0;; attempt++) {
        char name[NAME_MAX];
        snprintf(name, sizeof name, ".gpss-%.100s-%u.tmp", path_base(output->path), attempt);

        char *path = path_beside(output->path, name);
        int error = path ? create_locked(output->folder, path, &output->stream) : ENOMEM;
        if (!error) {
            output->temporary = path;
            return 0;
        }
        free(path);
        if (error != EEXIST)
            return error;
    }
}

int output_open_in(struct output *output, int folder, const char *path)
{
    struct stat old;
    bool exists = fstatat(folder, path, &old, AT_SYMLINK_NOFOLLOW) == 0;

    *output = (struct output){ .folder = folder };
    if (exists && faccessat(folder, path, W_OK, 0) != 0)
        return file_last_cause();
    output->path = strdup(path);

    int error = output->path ? create_temporary(output) : ENOMEM;
    if (error)
        output_discard(output);
    else if (exists) /* Some file systems have no modes; that is no reason to lose output. */
        fchmod(fileno(output->stream), old.st_mode & ACCESSPERMS);
    return error;
}

int output_open(struct output *output, const char *path)
{
    struct destination old;
    int error = inspect(path, &old);

    *output = (struct output){ 0 };
    if (error)
        return error;
    if (!is_replaceable(&old)) {
        output->stream = old.standard ? old.standard : fopen(path, "wbe");
        return output->stream ? 0 : file_last_cause();
    }

    char *target = follow_links(path);
    error = target ? output_open_in(output, AT_FDCWD, target) : ENOMEM;
    free(target);
    return error;
}

static int close_stream(struct output *output)
{
    FILE *stream = output->stream;

    output->stream = NULL;
    return !stream || stream == stdout || stream == stderr || fclose(stream) == 0
               ? 0
               : file_last_cause();
}

void output_discard(struct output *output)
{
    if (output->temporary)
        unlinkat(output->folder, output->temporary, 0);
    close_stream(output);
    free(output->temporary);
    free(output->path);
    *output = (struct output){ 0 };
}

/* Makes a rename last. Not every folder can be synced, and the file is whole either way. */
static void sync_folder(const struct output *output)
{
    char *folder = path_beside(output->path, ".");
    int descriptor =
        folder ? openat(output->folder, folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;

    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
    free(folder);
}

static int put_in_place(struct output *output)
{
    if (fflush(output->stream) != 0 || ferror(output->stream))
        return file_last_cause();
    if (!output->temporary)
        return close_stream(output);
    /* The file stays open, and so locked, for as long as it has its temporary name. */
    if (fsync(fileno(output->stream)) != 0 ||
        renameat(output->folder, output->temporary, output->folder, output->path) != 0)
        return file_last_cause();
    free(output->temporary);
    output->temporary = NULL;
    sync_folder(output);
    return 0;
}

int output_commit(struct output *output)
{
    int error = put_in_place(output);

    output_discard(output);
    return error;
}

int file_write(const char *path, const void *bytes, size_t size)
{
    struct output output;
    int error = output_open(&output, path);

    if (error)
        return error;
    fwrite(bytes, 1, size, output.stream);
    return output_commit(&output);
}

bool file_is_replaceable(const char *path)
{
    struct destination old;

    return inspect(path, &old) == 0 && is_replaceable(&old);
}

int file_check_writable(const char *path)
{
    struct destination old;
    int error = inspect(path, &old);

    /* Opening a pipe would wait for its reader, and closing it would end that reader's input. */
    if (error || !is_replaceable(&old))
        return error;

    struct output output;
    error = output_open(&output, path);
    output_discard(&output);
    return error;
}

static bool look_up(const char *path, int standard, struct stat *status)
{
    return (is_standard(path) ? fstat(standard, status) : stat(path, status)) == 0;
}

static bool is_regular(const char *path, int standard, struct stat *status)
{
    return look_up(path, standard, status) && S_ISREG(status->st_mode);
}

bool file_is_same(const char *input, const char *output)
{
    struct stat read, written;

    return is_regular(input, STDIN_FILENO, &read) && is_regular(output, STDOUT_FILENO, &written) &&
           is_same(&read, &written);
}

size_t file_peek(const char *path, uint8_t *bytes, size_t most)
{
    struct stat status;
    FILE *file = !is_standard(path) && is_regular(path, 0, &status) ? fopen(path, "rbe") : NULL;
    size_t size = file ? fread(bytes, 1, most, file) : 0;

    if (file)
        fclose(file);
    return size;
}

struct file_facts file_facts(const char *path)
{
    struct stat status;

    if (is_standard(path) || !is_regular(path, 0, &status))
        return (struct file_facts){ 0 };
    return (struct file_facts){
        .size = (uint64_t)status.st_size,
        .time = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9,
    };
}

static bool look_up_folder(const char *path, struct stat *status)
{
    char *folder = path_beside(path, ".");
    bool found = folder && stat(folder, status) == 0;

    free(folder);
    return found;
}

bool file_outputs_collide(const char *first, const char *second)
{
    struct stat a, b;

    if (is_standard(first) && is_standard(second))
        return true;
    if (look_up(first, STDOUT_FILENO, &a))
        return look_up(second, STDOUT_FILENO, &b) && is_same(&a, &b) && !S_ISCHR(a.st_mode);

    char *one = follow_links(first), *other = follow_links(second);
    bool collide = one && other && strcmp(path_base(one), path_base(other)) == 0 &&
                   look_up_folder(one, &a) && look_up_folder(other, &b) && is_same(&a, &b);
    free(one);
    free(other);
    return collide;
}
