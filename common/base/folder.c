#include "common/base/folder.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8proc.h>

#include "common/base/file.h"

const char *folder_explain(int cause)
{
    if (cause == FOLDER_AMBIGUOUS)
        return "several files have this name, in other letter cases";
    return cause == FOLDER_NOT_REGULAR ? "it is not a regular file"
           : cause == FOLDER_OUTSIDE   ? "it is outside the folder"
                                       : strerror(cause);
}

int contents_export(struct contents contents, uint8_t **bytes, size_t *size)
{
    *size = contents.size;
    *bytes = malloc(contents.size + 1);
    if (*bytes)
        memcpy(*bytes, contents.bytes, contents.size);
    return *bytes ? 0 : ENOMEM;
}

static bool has_step(const char *path, bool (*fits)(const char *step, size_t length))
{
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        if (fits(path, length))
            return true;
    }
    return false;
}

static bool is_parent(const char *step, size_t length)
{
    return length == 2 && strncmp(step, "..", 2) == 0;
}

static bool is_hidden(const char *step, size_t length)
{
    return length > 1 && *step == '.' && !is_parent(step, length);
}

bool path_is_hidden(const char *path)
{
    return has_step(path, is_hidden);
}

bool path_has_parent(const char *path)
{
    return has_step(path, is_parent);
}

/* From a name to a path. This follows links, and only looks. */

enum { MOST_LINKS = 40 };

/* The two absolute paths have no slash at their ends, so the top folder is "". */
struct search {
    char root[PATH_MAX], reached[PATH_MAX];
    char ahead[PATH_MAX], *next;
    unsigned links;
};

static bool is_inside(const struct search *search)
{
    size_t length = strlen(search->root);

    return strncmp(search->reached, search->root, length) == 0 &&
           (search->reached[length] == '/' || !search->reached[length]);
}

/* A byte that is not UTF-8 equals only itself. */
static int32_t take_capital(const char **text)
{
    int32_t character;
    utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)*text, -1, &character);

    if (length < 0)
        return -(int32_t)(uint8_t) * (*text)++;
    *text += length;
    return utf8proc_toupper(character);
}

static bool is_same_but_for_case(const char *a, const char *b)
{
    while (*a && *b) {
        if (take_capital(&a) != take_capital(&b))
            return false;
    }
    return *a == *b;
}

/* False if there are several. */
static bool find_spelling(const char *folder, const char *step, char found[NAME_MAX + 1])
{
    DIR *listing = opendir(*folder ? folder : "/");
    unsigned count = 0;

    if (!listing)
        return true;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (is_same_but_for_case(entry->d_name, step) && !count++)
            snprintf(found, NAME_MAX + 1, "%s", entry->d_name);
    }
    closedir(listing);
    return count <= 1;
}

static void step_up(struct search *search)
{
    char *slash = strrchr(search->reached, '/');

    if (slash)
        *slash = '\0';
}

static bool step_down(struct search *search, const char *step)
{
    size_t used = strlen(search->reached);

    return (size_t)snprintf(search->reached + used, PATH_MAX - used, "/%s", step) < PATH_MAX - used;
}

/* If a link has been reached, puts its target in front of the steps ahead. */
static int follow_link(struct search *search)
{
    char target[PATH_MAX];
    ssize_t length = readlink(search->reached, target, sizeof target - 1);

    if (length <= 0)
        return 0;
    if (++search->links > MOST_LINKS)
        return ELOOP;

    size_t room = sizeof target - (size_t)length;
    if ((size_t)snprintf(target + length, room, "/%s", search->next ? search->next : "") >= room)
        return ENAMETOOLONG;
    search->next = memcpy(search->ahead, target, strlen(target) + 1);
    if (*target == '/')
        *search->reached = '\0';
    step_up(search);
    return 0;
}

static int take_step(struct search *search, const char *step)
{
    struct stat status;

    if (strcmp(step, "..") == 0)
        step_up(search);
    if (!*step || strcmp(step, ".") == 0 || strcmp(step, "..") == 0)
        return 0;

    bool may_respell = is_inside(search);
    if (!step_down(search, step))
        return ENAMETOOLONG;
    if (may_respell && lstat(search->reached, &status) != 0 && errno == ENOENT) {
        char spelling[NAME_MAX + 1] = "";

        step_up(search);
        if (!find_spelling(search->reached, step, spelling))
            return FOLDER_AMBIGUOUS;
        if (!step_down(search, *spelling ? spelling : step))
            return ENAMETOOLONG;
    }
    return follow_link(search);
}

static int resolve(const char *folder, char absolute[PATH_MAX])
{
    if (!realpath(folder, absolute))
        return file_last_cause();
    if (strcmp(absolute, "/") == 0)
        *absolute = '\0';
    return 0;
}

int folder_locate(const char *folder, const char *start, const char *name, char path[PATH_MAX])
{
    struct search search = { .next = search.ahead };

    if (isalpha((unsigned char)name[0]) && name[1] == ':')
        return FOLDER_OUTSIDE;
    if (snprintf(search.ahead, PATH_MAX, "%s", name) >= PATH_MAX)
        return ENAMETOOLONG;
    for (char *at = search.ahead; (at = strchr(at, '\\'));)
        *at = '/';

    int cause = resolve(folder, search.root);
    if (!cause && *search.ahead != '/')
        cause = resolve(start, search.reached);
    if (cause)
        return cause;
    while (!cause && search.next)
        cause = take_step(&search, strsep(&search.next, "/"));
    if (!is_inside(&search))
        return FOLDER_OUTSIDE;

    const char *below = search.reached + strlen(search.root);
    snprintf(path, PATH_MAX, "%s", *below ? below + 1 : ".");
    return cause;
}

/* Reading and writing. Each walks down from the folder. */

/* A name in an open folder. */
struct place {
    int folder;
    const char *name;
    bool exists;
};

static int enter_folder(struct place *place, size_t length, bool may_make)
{
    char step[NAME_MAX + 1];

    if (length > NAME_MAX)
        return ENAMETOOLONG;
    snprintf(step, sizeof step, "%.*s", (int)length, place->name);
    if (may_make && mkdirat(place->folder, step, ACCESSPERMS) != 0 && errno != EEXIST)
        return file_last_cause();

    int inner = openat(place->folder, step, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (inner < 0)
        return file_last_cause();
    close(place->folder);
    place->folder = inner;
    place->name += length + 1;
    return 0;
}

static int inspect(struct place *place)
{
    struct stat status;

    if (fstatat(place->folder, place->name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT ? 0 : file_last_cause();
    place->exists = true;
    return S_ISREG(status.st_mode) ? 0 : FOLDER_NOT_REGULAR;
}

/* On success the caller closes the place's folder. */
static int walk(const char *folder, const char *path, bool makes_folders, struct place *place)
{
    int cause = 0;

    if (*path == '/' || path_has_parent(path))
        return FOLDER_OUTSIDE;
    *place = (struct place){ open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC), path, false };
    if (place->folder < 0)
        return file_last_cause();
    for (const char *slash; !cause && (slash = strchr(place->name, '/'));)
        cause = enter_folder(place, (size_t)(slash - place->name), makes_folders);
    if (!cause)
        cause = inspect(place);
    if (cause)
        close(place->folder);
    return cause;
}

int folder_inspect(const char *folder, const char *path, bool *exists)
{
    struct place place;
    int cause = walk(folder, path, false, &place);

    *exists = !cause && place.exists;
    if (!cause)
        close(place.folder);
    return cause;
}

struct reading {
    struct memory *memory;
    size_t size;
    uint8_t *bytes;
};

static void allocate(void *context)
{
    struct reading *reading = context;

    reading->bytes = memory_resize(reading->memory, NULL, reading->size, 1);
}

static int read_file(int file, struct memory *memory, struct contents *contents)
{
    struct stat status;

    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
        return FOLDER_NOT_REGULAR;

    struct reading reading = { .memory = memory, .size = (size_t)status.st_size };
    if (memory_guard(memory, allocate, &reading) != GUARD_DONE)
        return ENOMEM;

    size_t size = 0;
    for (ssize_t got = -1; got && size < reading.size;) {
        got = read(file, reading.bytes + size, reading.size - size);
        if (got < 0 && errno != EINTR) {
            int cause = file_last_cause();
            memory_free(memory, reading.bytes);
            return cause;
        }
        size += got > 0 ? (size_t)got : 0;
    }
    *contents = (struct contents){ reading.bytes, size };
    return 0;
}

int folder_read(const char *folder, const char *path, struct memory *memory,
                struct contents *contents)
{
    struct place place;
    int cause = walk(folder, path, false, &place);

    *contents = (struct contents){ 0 };
    if (cause)
        return cause;

    /* Even if a pipe has just taken the file's place, this does not wait. */
    int file = openat(place.folder, place.name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    cause = file < 0 ? file_last_cause() : read_file(file, memory, contents);
    if (file >= 0)
        close(file);
    close(place.folder);
    return cause;
}

int folder_write(const char *folder, const char *path, struct contents contents, bool makes_folders)
{
    struct place place;
    struct output output;
    int cause = walk(folder, path, makes_folders, &place);

    if (cause)
        return cause;
    cause = output_open_in(&output, place.folder, place.name);
    if (!cause) {
        fwrite(contents.bytes, 1, contents.size, output.stream);
        cause = output_commit(&output);
    }
    close(place.folder);
    return cause;
}

int folder_remove(const char *folder, const char *path)
{
    struct place place;
    int cause = walk(folder, path, false, &place);

    if (cause)
        return cause;
    cause = unlinkat(place.folder, place.name, 0) == 0 ? 0 : file_last_cause();
    close(place.folder);
    return cause;
}

/* The lock is on the file's folder, as replacing the file would leave a lock on it behind. */
int folder_lock(const char *folder, const char *path)
{
    struct place place;

    if (walk(folder, path, false, &place) != 0)
        return -1;

    int lock = openat(place.folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    close(place.folder);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    return lock;
}

void folder_unlock(int lock)
{
    if (lock >= 0)
        close(lock);
}
