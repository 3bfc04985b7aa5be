#include "tests/support/process.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/memory.h"

/* Criterion gives each test a process of its own. */
static struct memory memory;
static char *top; /* holds the scratch folder and the captured output */

void scratch_enter(void)
{
    const char *programs = getenv("GPSS_BIN");
    const char *temporary = getenv("TMPDIR");
    char root[PATH_MAX];

    cr_assert(programs, "GPSS_BIN must name the folder of the built programs; `make test` sets it");
    cr_assert(getcwd(root, sizeof root));
    setenv("GPSS_ROOT", root, 1);
    setenv("PATH", memory_format(&memory, "%s:%s", programs, getenv("PATH")), 1);

    top = memory_format(&memory, "%s/gpss-test-XXXXXX", temporary ? temporary : "/tmp");
    cr_assert(mkdtemp(top) && chdir(top) == 0 && mkdir("scratch", 0700) == 0 &&
              chdir("scratch") == 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void scratch_leave(void)
{
    if (top)
        nftw(top, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    memory_release(&memory);
}

void scratch_write(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");

    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

const char *scratch_read(const char *path)
{
    uint8_t *bytes;
    size_t size;

    cr_assert_eq(file_read(path, SIZE_MAX / 2, &bytes, &size), 0, "cannot read %s", path);

    const char *text = memory_copy(&memory, bytes, size);
    free(bytes);
    return text;
}

struct process process_run(const char *command)
{
    char *arguments[] = { "sh", "-c", (char *)command, NULL };
    const char *out = memory_format(&memory, "%s/out", top);
    const char *err = memory_format(&memory, "%s/err", top);
    posix_spawn_file_actions_t streams;
    pid_t child;
    int status;

    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, out, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, err, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    cr_assert_eq(posix_spawnp(&child, "sh", &streams, NULL, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&streams);
    cr_assert_eq(waitpid(child, &status, 0), child);

    return (struct process){
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .out = scratch_read(out),
        .err = scratch_read(err),
    };
}

void assert_contains_at(const char *text, const char *part, const char *file, int line)
{
    cr_assert(strstr(text, part), "%s:%d: expected\n%s\nin\n%.4000s", file, line, part, text);
}

unsigned occurrences(const char *text, const char *part)
{
    unsigned count = 0;

    for (size_t length = strlen(part); *text; text++)
        count += *text == *part && strncmp(text, part, length) == 0;
    return count;
}
