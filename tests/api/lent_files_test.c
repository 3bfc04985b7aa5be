/* Files that the host lends. Each test runs in a folder whose files the VM must leave alone. */
#include <criterion/criterion.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "tests/support/process.h"
#include "tests/support/simulation.h"

static struct memory memory;
static VECTOR(struct gpssvm_file) files;
static int write_failure;
static bool is_locked;
static struct simulation *simulation;

static struct gpssvm_file *find(const char *path)
{
    FOR_EACH (file, &files) {
        if (strcmp(file->path, path) == 0)
            return file;
    }
    return NULL;
}

static void lend(const char *path, const char *text)
{
    if (!find(path))
        vector_push(&memory, &files,
                    (struct gpssvm_file){ .path = memory_format(&memory, "%s", path) });
    find(path)->bytes = (const uint8_t *)text;
    find(path)->size = strlen(text);
}

static const char *text_of(const char *path)
{
    cr_assert(find(path), "there is no %s", path);
    return (const char *)find(path)->bytes;
}

static int read_file(void *context, const char *path, const uint8_t **bytes, size_t *size)
{
    cr_assert_eq(context, &files);
    if (!find(path))
        return ENOENT;
    *bytes = find(path)->bytes;
    *size = find(path)->size;
    return 0;
}

static int write_file(void *context, const char *path, const uint8_t *bytes, size_t size)
{
    cr_assert(context == &files && is_locked);
    if (!write_failure)
        lend(path, memory_copy(&memory, bytes, size));
    return write_failure;
}

static void remove_file(void *context, const char *path)
{
    (void)context;
    *find(path) = *vector_last(&files);
    files.count--;
}

static const char *path_at(void *context, size_t index)
{
    (void)context;
    return index < files.count ? files.at[index].path : NULL;
}

static void lock(void *context, bool is_held)
{
    (void)context;
    cr_assert_neq(is_locked, is_held);
    is_locked = is_held;
}

static struct gpssvm_host host = {
    .lent_files = { &files, read_file, write_file, remove_file, path_at, lock },
    .files = ".",
};

static void begin(void)
{
    scratch_enter();
    scratch_write("log.txt", "on the disk\n");
}

static void finish(void)
{
    cr_expect_str_eq(process_run("ls -A; cat log.txt").out, "log.txt\non the disk\n");
    cr_expect_not(is_locked);
    if (simulation)
        simulation_free(simulation);
    memory_release(&memory);
    scratch_leave();
}

TestSuite(lent_files, .init = begin, .fini = finish);

static void load(const char *source)
{
    if (simulation)
        simulation_free(simulation);
    simulation = simulation_load("m.gps", source, &host);
}

/* Each of three transactions adds its number to the file. */
static void load_logger(const char *name)
{
    load(memory_format(&memory,
                       " GENERATE 1\n OPEN \"%s\"\n SEEK 999\n WRITE XN1\n ADVANCE 0.5\n CLOSE\n"
                       " TERMINATE 1\n START 3\n",
                       name));
}

Test(lent_files, data_streams_read_and_write_them)
{
    lend("Data/Rates.txt", "7\n");
    load(" GENERATE ,,,1\n OPEN \".\\data//RATES.TXT\"\n READ Rate\n OPEN \"DATA/out.txt\",2\n"
         " WRITE (Value(P$Rate)#2),2\n TERMINATE 1\n START 1\n");
    simulation_finish(simulation);
    cr_expect_eq(simulation->status, GPSSVM_OK, "%s", simulation->message);
    cr_expect_eq(strtod(text_of("Data/out.txt"), NULL), 14);
}

Test(lent_files, so_does_gpssh)
{
    lend("in.txt", "4\n");
    load("  SIMULATE\n  INTEGER &N\nIN FILEDEF 'in.txt'\nOUT FILEDEF 'log.txt'\n  GETLIST "
         "FILE=IN,(&N)\n"
         "  PUTPIC FILE=OUT,(&N+1)\ngot *\n  END\n");
    simulation_finish(simulation);
    cr_expect_str_eq(text_of("log.txt"), "got 5\r\n");
}

Test(lent_files, so_does_the_host_for_an_include)
{
    uint8_t *bytes;
    size_t size;

    lend("More.txt", " SHOW 1\n");
    load_logger("log.txt");
    cr_assert_null(gpssvm_read_file(simulation->vm, "more.txt", &bytes, &size));
    cr_expect(size == 8 && memcmp(bytes, " SHOW 1\n", size) == 0);
    free(bytes);
    cr_expect_str_eq(gpssvm_read_file(simulation->vm, "log.txt", &bytes, &size), strerror(ENOENT));
}

Test(lent_files, names_are_under_the_same_rules)
{
    static const char *const reserved[] = { "results.txt", NULL };
    static const char *const cases[][2] = {
        { "/log.txt", "the path is absolute" },
        { "C:log.txt", "the path is absolute" },
        { "a\\..\\log.txt", "the path has .. in it" },
        { ".secret", "may write nothing hidden" },
        { "other.gps", "the name of a model" },
        { "RESULTS.txt", "this run's model, snapshot or results" },
        { "twin", "several files have this name" },
        { "data", "not a regular file" },
        { ".", "not a regular file" },
        { "Twin/below", "Not a directory" },
    };

    host.reserved_files = reserved;
    lend("Twin", "");
    lend("TWIN", "");
    lend("data/rates.txt", "");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        load_logger(cases[i][0]);
        simulation_finish(simulation);
        assert_contains(simulation->message, cases[i][1]);
        cr_expect_eq(files.count, 3);
    }
}

Test(lent_files, without_a_way_to_write_a_model_may_only_read)
{
    host.lent_files.write = NULL;
    load_logger("log.txt");
    simulation_finish(simulation);
    cr_expect_eq(gpssvm_error_stop(simulation->vm).kind, GPSSVM_FAILURE_FILE_REFUSED);

    load(" GENERATE 1\n OPEN \"log.txt\"\n TERMINATE 1\n START 1\n");
    simulation_finish(simulation);
    assert_contains(simulation->message, "\"log.txt\": there is no such file (");
}

Test(lent_files, a_failed_write_is_an_error_stop_of_its_kind)
{
    static const int cases[][2] = { { ENOSPC, GPSSVM_FAILURE_FILE },
                                    { -5, GPSSVM_FAILURE_FILE },
                                    { ENOMEM, GPSSVM_FAILURE_MEMORY } };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_failure = cases[i][0];
        load_logger("log.txt");
        simulation_finish(simulation);
        cr_expect_eq((int)gpssvm_error_stop(simulation->vm).kind, cases[i][1], "%s",
                     simulation->message);
    }
}

Test(lent_files, lines_that_another_has_added_since_open_are_kept)
{
    load_logger("log.txt");
    gpssvm_run(simulation->vm, UINT64_MAX, 2.2);
    lend("log.txt", "1\r\nanother's\r\n");
    simulation_finish(simulation);
    cr_expect_str_eq(text_of("log.txt"), "1\r\nanother's\r\n2\r\n3\r\n");
}

Test(lent_files, an_own_folder_takes_what_is_written)
{
    host.own_folder = "run/1";
    host.lent_files.lock = NULL;
    is_locked = true;
    lend("log.txt", "0\r\n");
    load_logger("log.txt");
    simulation_finish(simulation);
    is_locked = false;
    cr_expect_str_eq(text_of("log.txt"), "0\r\n");
    cr_expect_str_eq(text_of("run/1/log.txt"), "0\r\n1\r\n2\r\n3\r\n");
}

Test(lent_files, resuming_neither_loses_nor_doubles_a_line)
{
    for (uint64_t entries = 0; entries < 21; entries++) {
        char *snapshot;
        size_t size;
        FILE *out = open_memstream(&snapshot, &size);
        struct gpssvm *resumed = gpssvm_create(&host);

        lend("log.txt", "0\r\n");
        load_logger("log.txt");
        gpssvm_run(simulation->vm, entries, INFINITY);
        cr_assert_eq(gpssvm_save(simulation->vm, out), GPSSVM_OK);
        fclose(out);
        simulation_finish(simulation);

        cr_assert_eq(gpssvm_restore(resumed, (uint8_t *)snapshot, size), GPSSVM_OK);
        cr_assert_eq(gpssvm_run(resumed, UINT64_MAX, INFINITY), GPSSVM_OK);
        cr_expect_str_eq(text_of("log.txt"), "0\r\n1\r\n2\r\n3\r\n");
        cr_expect_eq(files.count, 1, "a spare copy is left");
        gpssvm_destroy(resumed);
        free(snapshot);
    }
}
