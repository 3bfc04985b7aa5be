#include "tools/gpssexp/store.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/cli/outputs.h"
#include "tools/gpssexp/guard.h"
#include "tools/gpssexp/upgrade.h"

enum { PLAN_SECTION, TALLY_SECTION, BACKLOG_SECTION, RULES_SECTION, INPUTS_SECTION, SECTION_COUNT };

static void write_file(enum file_kind kind, const struct tally *tally,
                       const struct backlog *backlog, struct writer *out)
{
    size_t file = envelope_begin(out, kind), section = section_begin(out, PLAN_SECTION);

    plan_write(tally->plan, out);
    write_unsigned(out, tally->shard.number);
    write_unsigned(out, tally->shard.count);
    section_end(out, section);

    section = section_begin(out, TALLY_SECTION);
    tally_write(tally, out);
    section_end(out, section);

    section = section_begin(out, BACKLOG_SECTION);
    if (backlog)
        backlog_write(backlog, out);
    section_end(out, section);

    section = section_begin(out, RULES_SECTION);
    write_unsigned(out, tally->plan->rules);
    write_unsigned(out, tally->plan->earliest_rules);
    section_end(out, section);

    section = section_begin(out, INPUTS_SECTION);
    inputs_write(&tally->inputs, out);
    section_end(out, section);
    envelope_end(out, file);
}

void store_write_shard(const struct tally *tally, struct writer *out)
{
    write_file(FILE_SHARD, tally, NULL, out);
}

void store_write_checkpoint(const struct backlog *backlog, struct writer *out)
{
    write_file(FILE_EXPERIMENT, backlog->tally, backlog, out);
}

/* A file that is being read. */
struct stored {
    const char *path;
    enum file_kind kind;
    uint8_t *bytes; /* from malloc */
    size_t size;
    struct memory *memory;
    struct problem problem;
    struct reader sections[SECTION_COUNT];
    struct plan plan;
    struct shard shard;
    struct inputs inputs;
    struct backlog *backlog; /* that a checkpoint fills */
    const char *obstacle;    /* to going on from it, as in upgrade.h */
};

static void read_rules(struct stored *file)
{
    struct reader *in = &file->sections[RULES_SECTION];
    struct plan *plan = &file->plan;

    plan->rules = plan->earliest_rules = FIRST_RULES;
    if (!reader_left(in))
        return;
    plan->rules = read_below(in, UINT32_MAX, "edition of the rules");
    plan->earliest_rules = read_below(in, plan->rules + 1, "edition of the rules");
    if (plan->rules > PRESENT_RULES)
        refuse(file->memory, &file->problem, "newer file: it needs gpssexp %.20s", plan->version);
    if (plan->rules <= FIRST_RULES)
        read_fail(in, "there were no such rules");
}

static void read_head(void *context)
{
    struct stored *file = context;
    struct reader *head = &file->sections[PLAN_SECTION];

    envelope_open(reader_over(file->memory, &file->problem, file->bytes, file->size), file->kind,
                  file->sections, SECTION_COUNT);
    file->plan = plan_read(head);
    file->shard.number = read_below(head, MOST_SHARDS + 1, "shard");
    file->shard.count = read_below(head, MOST_SHARDS + 1, "count of shards");
    if (file->kind == FILE_SHARD &&
        (!file->shard.number || file->shard.number > file->shard.count || file->plan.precision > 0))
        read_fail(head, "there can be no such shard");
    read_rules(file);
}

/* The bytes count as the memory's until they are unloaded. */
static int load_bytes(struct stored *file)
{
    struct memory *memory = file->memory;
    int error = file_read(file->path, memory->limit - memory->used, &file->bytes, &file->size);

    memory->used += error ? 0 : file->size;
    return error;
}

static void unload(struct stored *file)
{
    file->memory->used -= file->bytes ? file->size : 0;
    free(file->bytes);
    file->bytes = NULL;
}

static enum exit_status load(struct stored *file, void (*read)(void *))
{
    int error = load_bytes(file);

    if (error)
        return tool_refuse("cannot read %s: %s", tool_input_name(file->path),
                           error == EFBIG ? TABLES_ARE_FULL : strerror(error));
    if (memory_guard(file->memory, read, file) == GUARD_DONE)
        return EXIT_DONE;
    return tool_refuse("%s: %s", tool_input_name(file->path),
                       *file->problem.text ? file->problem.text : TABLES_ARE_FULL);
}

/* Passes on samples as this version takes them. */
static void add_samples(const struct stored *file, struct backlog *backlog, struct stretch runs,
                        struct reader samples)
{
    struct writer upgraded = { 0 };

    if (file->plan.rules == FIRST_RULES) {
        upgraded = upgrade_samples(samples);
        samples = reader_of(&upgraded, samples.problem);
    }
    if (runs.first == backlog->tally->left.first)
        tally_add(backlog->tally, samples);
    else
        backlog_add(backlog, runs, samples);
    memory_free(file->memory, upgraded.bytes);
}

static const char *difference_from(const struct stored *file, const struct tally *tally)
{
    const char *difference = plan_difference(&file->plan, tally->plan);

    if (!difference && memcmp(&file->shard, &tally->shard, sizeof tally->shard) != 0)
        return "--shard";
    return difference;
}

static struct stamp stamp_of(const char *path)
{
    struct stamp stamp = { 0 };

    file_peek(path, stamp.bytes, sizeof stamp.bytes);
    return stamp;
}

/* Checkpoints */

static void read_runs(struct stored *file)
{
    struct tally *tally = file->backlog->tally;
    struct reader *done = &file->sections[TALLY_SECTION], *later = &file->sections[BACKLOG_SECTION];

    if (tally_keeps_samples(tally)) {
        add_samples(file, file->backlog, tally->left, *done);
        done->at = done->end;
    } else {
        tally_read_sums(tally, done, file->plan.rules);
        file->obstacle = file->plan.rules == FIRST_RULES ? upgrade_sums(tally) : NULL;
    }
    if (file->obstacle) {
        tally_init(tally, tally->plan, tally->shard, tally->memory);
        return;
    }
    for (struct stretch runs = { .end = tally->left.first }; reader_left(later);) {
        struct reader samples;

        runs = backlog_read_batch(later, runs.end, &samples);
        add_samples(file, file->backlog, runs, samples);
    }
    inputs_read(&tally->inputs, &file->sections[INPUTS_SECTION]);
    envelope_close(file->sections, SECTION_COUNT);
}

static void read_checkpoint(void *context)
{
    struct stored *file = context;
    struct tally *tally = file->backlog->tally;

    read_head(file);
    /* More replications only add runs at the end, unless the runs are being shared out. */
    if (!tally->shard.count && file->plan.replications < tally->plan->replications)
        file->plan.replications = tally->plan->replications;

    const char *difference = difference_from(file, tally);
    if (difference)
        refuse(file->memory, &file->problem,
               "it is the checkpoint of another experiment: %s differs; to start afresh, remove it "
               "or name another",
               difference);
    if (file->plan.rules < tally->plan->earliest_rules)
        file->obstacle = tally->plan->obstacle;
    else
        read_runs(file);
}

static bool holds_same_bytes(const char *path, const struct stored *file)
{
    return memcmp(stamp_of(path).bytes, file->bytes, sizeof(struct stamp)) == 0;
}

/* The next save would replace figures that the earlier version can still give. */
static enum exit_status set_aside(const struct stored *file, struct console *console)
{
    const char *copy = memory_format(file->memory, "%s.old", file->path);

    for (unsigned number = 2; access(copy, F_OK) == 0 && !holds_same_bytes(copy, file); number++)
        copy = memory_format(file->memory, "%s.old%u", file->path, number);
    if (tool_check_write(copy, file_write(copy, file->bytes, file->size)) != EXIT_DONE)
        return EXIT_REFUSED;
    console_remark(console,
                   "warning: %s is from gpssexp %s, which %s; its replications are run again, and "
                   "the file is kept as %s",
                   file->path, file->plan.version, file->obstacle, copy);
    return EXIT_DONE;
}

enum exit_status store_read_checkpoint(const char *path, struct backlog *backlog,
                                       struct console *console, struct stamp *stamp)
{
    struct stored file = {
        .path = path, .kind = FILE_EXPERIMENT, .memory = backlog->tally->memory, .backlog = backlog
    };

    if (access(path, F_OK) != 0 && errno == ENOENT)
        return EXIT_DONE;

    enum exit_status status = load(&file, read_checkpoint);
    if (status == EXIT_DONE)
        memcpy(stamp->bytes, file.bytes, sizeof stamp->bytes);
    if (status == EXIT_DONE && file.obstacle)
        status = set_aside(&file, console);
    unload(&file);
    return status;
}

const char *store_save_checkpoint(const char *path, const struct writer *checkpoint,
                                  struct stamp *stamp)
{
    struct stamp found = stamp_of(path), none = { 0 };

    if (memcmp(&found, stamp, sizeof found) != 0 && memcmp(&found, &none, sizeof found) != 0)
        return "something else has written that file meanwhile";

    int error = file_write(path, checkpoint->bytes, checkpoint->size);
    if (!error)
        memcpy(stamp->bytes, checkpoint->bytes, sizeof stamp->bytes);
    return error ? strerror(error) : NULL;
}

/* Outputs */

/* A shard may be made again, and a damaged one is of no use. */
static enum exit_status check_shard_output(const char *path, const struct tally *tally)
{
    struct stored file = { .path = path, .kind = FILE_SHARD, .memory = tally->memory };
    const char *difference = load_bytes(&file) ? "its size" : NULL;

    if (!difference && memory_guard(file.memory, read_head, &file) == GUARD_DONE)
        difference = difference_from(&file, tally);
    unload(&file);
    if (!difference)
        return EXIT_DONE;
    return tool_refuse("%s holds another shard, and would be overwritten: %s differs; remove it or "
                       "give -o another name",
                       path, difference);
}

enum exit_status store_check_output(const char *path, const struct tally *tally)
{
    return tally->shard.count && outputs_kind_at(path) == FILE_SHARD
               ? check_shard_output(path, tally)
               : EXIT_DONE;
}

/* Shards */

static void read_shard(void *context)
{
    struct stored *file = context;

    read_head(file);

    struct stretch runs = plan_stretch(&file->plan, file->shard);
    struct reader samples = file->sections[TALLY_SECTION];
    samples_check(&file->sections[TALLY_SECTION], runs.end - runs.first);
    file->inputs.memory = file->memory;
    inputs_read(&file->inputs, &file->sections[INPUTS_SECTION]);
    envelope_close(file->sections, SECTION_COUNT);
    file->sections[TALLY_SECTION] = samples;
}

static enum exit_status check_kinship(const struct stored *file, const struct stored *first)
{
    const char *difference = plan_difference(&file->plan, &first->plan);

    if (!difference && file->shard.count != first->shard.count)
        difference = "the number of shards";
    if (!difference)
        return EXIT_DONE;
    return tool_refuse("%s is from another experiment than %s: %s differs",
                       tool_input_name(file->path), tool_input_name(first->path), difference);
}

/* Runs of different versions go together only where the versions agree. */
static enum exit_status check_rules(const struct stored *files, uint32_t count)
{
    const struct stored *oldest = files, *strictest = files;

    for (const struct stored *file = files; file < files + count; file++) {
        oldest = file->plan.rules < oldest->plan.rules ? file : oldest;
        strictest = file->plan.earliest_rules > strictest->plan.earliest_rules ? file : strictest;
    }
    if (oldest->plan.rules >= strictest->plan.earliest_rules)
        return EXIT_DONE;
    return tool_refuse("%s is from gpssexp %s, whose runs of this experiment may not agree with "
                       "those in %s; run shard %" PRIu32 "/%" PRIu32 " again",
                       tool_input_name(oldest->path), oldest->plan.version,
                       tool_input_name(strictest->path), oldest->shard.number, oldest->shard.count);
}

static enum exit_status check_inputs(const struct stored *files, uint32_t count, struct inputs *all)
{
    for (const struct stored *file = files; file < files + count; file++) {
        struct change change = inputs_add_all(all, &file->inputs);
        const struct stored *other = files;

        if (!change.path)
            continue;
        while (lookup_find(&other->inputs.by_path, change.path) == NOT_FOUND)
            other++;
        return tool_refuse("the shards were made from different data: %s %s between %s and %s",
                           change.path, change.what, tool_input_name(other->path),
                           tool_input_name(file->path));
    }
    return EXIT_DONE;
}

/* Lists them by number. */
static enum exit_status arrange(const struct stored *files, uint32_t count,
                                const struct stored **by_number)
{
    uint32_t wanted = files->shard.count, missing = 1;

    for (const struct stored *file = files; file < files + count; file++) {
        const struct stored **place = &by_number[file->shard.number];

        if (*place)
            return tool_refuse("shard %" PRIu32 "/%" PRIu32 " is repeated: in %s and in %s",
                               file->shard.number, wanted, tool_input_name((*place)->path),
                               tool_input_name(file->path));
        *place = file;
    }
    if (count == wanted)
        return EXIT_DONE;
    while (by_number[missing])
        missing++;
    if (wanted - count == 1)
        return tool_refuse("shard %" PRIu32 "/%" PRIu32 " is missing", missing, wanted);
    return tool_refuse("shard %" PRIu32 "/%" PRIu32 " is missing, and %" PRIu32 " more", missing,
                       wanted, wanted - count - 1);
}

static enum exit_status combine(const struct stored *files, uint32_t count, struct plan *plan,
                                struct tally *tally)
{
    const struct stored **by_number =
        memory_zeroed(files->memory, files->shard.count + 1, sizeof(struct stored *));
    bool wants_rows = plan->wants_rows;

    if (arrange(files, count, by_number) != EXIT_DONE || check_rules(files, count) != EXIT_DONE)
        return EXIT_REFUSED;
    *plan = files->plan;
    plan->wants_rows |= wants_rows;
    tally_init(tally, plan, (struct shard){ 0 }, files->memory);
    if (check_inputs(files, count, &tally->inputs) != EXIT_DONE)
        return EXIT_REFUSED;
    for (uint32_t number = 1; number <= count; number++) {
        const struct stored *file = by_number[number];

        plan->rules = file->plan.rules > plan->rules ? file->plan.rules : plan->rules;
        add_samples(file, &(struct backlog){ .tally = tally }, tally->left,
                    file->sections[TALLY_SECTION]);
    }
    return EXIT_DONE;
}

enum exit_status store_merge(const struct texts *paths, struct plan *plan, struct tally *tally,
                             struct memory *memory)
{
    uint32_t count = paths->items.count;
    struct stored *files = memory_zeroed(memory, count, sizeof *files);
    enum exit_status status = EXIT_DONE;

    for (uint32_t i = 0; status == EXIT_DONE && i < count; i++) {
        files[i] =
            (struct stored){ .path = paths->items.at[i], .kind = FILE_SHARD, .memory = memory };
        status = load(&files[i], read_shard);
        if (status == EXIT_DONE)
            status = check_kinship(&files[i], files);
    }
    if (status == EXIT_DONE)
        status = combine(files, count, plan, tally);
    for (uint32_t i = 0; i < count && files[i].path; i++)
        unload(&files[i]);
    return status;
}
