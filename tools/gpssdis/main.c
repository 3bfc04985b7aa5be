/* gpssdis: lists an image or a snapshot. */
#include <stdlib.h>

#include "common/base/envelope.h"
#include "common/base/file.h"
#include "common/cli/arguments.h"
#include "common/program/image.h"
#include "common/system/process.h"
#include "tools/gpssdis/dot.h"
#include "tools/gpssdis/listing.h"
#include "tools/gpssdis/snapshot.h"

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
    struct arguments arguments = arguments_start(TOOL_GPSSDIS, argc, argv);
    const char *path =
        arguments_read_all(&arguments) ? arguments_sole_operand(&arguments, "image") : NULL;

    if (!path)
        return arguments.reply ? tool_print(arguments.reply) : tool_hint();
    return disassemble(path, arguments.of[OPTION_DOT].is_given);
}

int main(int argc, char **argv)
{
    process_prepare();
    return (int)run(argc, argv);
}
