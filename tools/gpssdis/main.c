/* gpssdis: lists an image or a snapshot. */
#include <getopt.h>
#include <stdlib.h>

#include "common/base/envelope.h"
#include "common/base/file.h"
#include "common/base/version.h"
#include "common/cli/tool.h"
#include "common/program/image.h"
#include "tools/gpssdis/dot.h"
#include "tools/gpssdis/listing.h"
#include "tools/gpssdis/snapshot.h"

static const char help[] =
    "Usage: gpssdis IMAGE|SNAPSHOT [--dot]\n"
    "List an image that gpssasm has made: its names, blocks, commands and procedures,\n"
    "with their source lines and their bytecode. For a snapshot that gpssvm has saved,\n"
    "say how far its run has come, and list its image. A file of - is standard input.\n"
    "\n"
    "      --dot       write the block diagram instead, for Graphviz: | dot -Tsvg\n"
    "  -h, --help      print this help\n"
    "      --version   print the version\n";

struct job {
    uint8_t *bytes;
    size_t size;
    bool draws;
    struct memory memory;
    struct problem problem;
    struct output output;
};

static void list(void *context)
{
    struct job *job = context;
    struct program program = { .memory = &job->memory };
    struct reader file = reader_over(&job->memory, &job->problem, job->bytes, job->size);

    if (envelope_kind(job->bytes, job->size) == FILE_SNAPSHOT)
        file = describe_snapshot(file, job->draws ? NULL : job->output.stream);
    image_read(&program, file.at, reader_left(&file), &job->problem);
    (job->draws ? print_dot : print_listing)(&program, job->output.stream);
}

static enum exit_status disassemble(const char *path, bool draws)
{
    struct job job = { .draws = draws,
                       .problem = { "out of memory" },
                       .output = { .stream = stdout } };
    enum exit_status status = tool_read(path, tool_default_memory(), &job.bytes, &job.size);

    if (status != EXIT_DONE)
        return status;
    if (memory_guard(&job.memory, list, &job) == GUARD_DONE)
        status = tool_check_write("-", output_commit(&job.output));
    else
        status = tool_refuse("%s: %s", tool_input_name(path), job.problem.text);
    memory_release(&job.memory);
    free(job.bytes);
    return status;
}

static enum exit_status run(int argc, char **argv)
{
    static const struct option options[] = {
        { "dot", no_argument, NULL, 'd' },
        { "help", no_argument, NULL, 'h' },
        { "version", no_argument, NULL, 'V' },
        { 0 },
    };
    bool draws = false;
    int option;

    while ((option = getopt_long(argc, argv, "h", options, NULL)) == 'd')
        draws = true;
    if (option == 'h')
        return tool_print(help);
    if (option == 'V')
        return tool_print("gpssdis " GPSS_VERSION "\n");

    const char *path = option < 0 ? tool_sole_argument(argc, argv, "image") : NULL;
    return path ? disassemble(path, draws) : tool_hint();
}

int main(int argc, char **argv)
{
    return (int)run(argc, argv);
}
