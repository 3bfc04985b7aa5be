#include "vm/snapshot/snapshot.h"

#include "common/envelope.h"
#include "common/image.h"
#include "vm/core/evaluator/strings.h"
#include "vm/core/load.h"
#include "vm/files/ledger.h"
#include "vm/snapshot/texts.h"

enum { IMAGE_SECTION, OPTIONS_SECTION, REPEATS_SECTION = 21 };

/* By section number. Numbers are never reused, and an absent section reads as an empty one. */
static void (*const sections[])(struct archive *) = {
    [OPTIONS_SECTION] = archive_options,
    archive_run,
    archive_names,
    archive_blocks,
    archive_entities,
    archive_transactions,
    archive_claims,
    archive_results,
    archive_halting,
    archive_experiment,
    archive_continuous,
    archive_data_streams,
    archive_series,
    archive_opened_files,
    archive_warmup,
    archive_capacities,
    archive_removed_owners,
    archive_settings,
    archive_lost_delays,
    archive_small_variables,
    [REPEATS_SECTION] = archive_repeats,
};

/* The scratch of any pass before has gone. */
static void begin_saving(struct archive *archive)
{
    struct memory *scratch = archive->out->memory;
    struct writer image = { .memory = scratch };

    image_write(&archive->vm->program, &image);
    write_bytes(archive->out, image.bytes, image.size);
    memory_free(scratch, image.bytes);
    archive->ordinals =
        memory_zeroed(scratch, archive->vm->xacts.slots.count, sizeof *archive->ordinals);
    *archive->sharing = (struct sharing){ .scratch = scratch, .out.memory = scratch };
}

static void save_section(void *context, unsigned number, struct writer *out)
{
    struct archive *archive = context;

    archive->out = out;
    if (number == IMAGE_SECTION)
        begin_saving(archive);
    else
        sections[number](archive);
}

bool snapshot_write(struct vm *vm, struct memory *scratch, struct outlet outlet)
{
    struct sharing sharing;
    struct archive archive = { .vm = vm, .sharing = &sharing };

    return envelope_write(
        (struct file_sections){ FILE_SNAPSHOT, COUNT_OF(sections), save_section, &archive },
        scratch, outlet);
}

struct restoring {
    struct vm *vm;
    struct reader readers[COUNT_OF(sections)];
    struct memory scratch; /* outside the limit, which the state alone may reach */
};

static void restore_sections(void *context)
{
    struct restoring *restoring = context;
    struct reader *repeats = &restoring->readers[REPEATS_SECTION];
    struct sharing sharing = { .scratch = &restoring->scratch,
                               .in = reader_left(repeats) ? repeats : NULL };

    restoring->scratch.guard = restoring->vm->memory.guard;
    for (size_t number = OPTIONS_SECTION; number < COUNT_OF(sections); number++) {
        sections[number](&(struct archive){
            .vm = restoring->vm, .in = &restoring->readers[number], .sharing = &sharing });
    }
}

void snapshot_read(struct vm *vm, const uint8_t *bytes, size_t size, struct problem *problem)
{
    struct restoring restoring = { .vm = vm };
    struct reader *image = &restoring.readers[IMAGE_SECTION];

    envelope_open(reader_over(&vm->memory, problem, bytes, size), FILE_SNAPSHOT, restoring.readers,
                  COUNT_OF(sections));
    if (envelope_kind(image->at, reader_left(image)) != FILE_IMAGE)
        read_fail(image, "the snapshot holds no image");
    image_read(&vm->program, image->at, reader_left(image), problem);
    image->at = image->end;
    load_program(vm);

    enum guard_result result = memory_guard(&vm->memory, restore_sections, &restoring);
    memory_release(&restoring.scratch);
    if (result == GUARD_OUT_OF_MEMORY)
        memory_exhausted(&vm->memory);
    if (result == GUARD_ABANDONED)
        memory_abandon(&vm->memory);
    envelope_close(restoring.readers, COUNT_OF(sections));
    strings_unpin(vm);
    load_standard_entities(vm);
}

void snapshot_amend(struct vm *blank, struct reader snapshot, const struct gpssvm_file *file,
                    struct writer *out)
{
    struct reader readers[COUNT_OF(sections)];

    envelope_open(snapshot, FILE_SNAPSHOT, readers, COUNT_OF(readers));

    size_t whole = envelope_begin(out, FILE_SNAPSHOT);
    for (size_t number = 0; number < COUNT_OF(sections); number++) {
        struct reader *in = &readers[number];
        size_t mark = section_begin(out, (uint8_t)number);

        /* That section relies on no other. */
        if (sections[number] == archive_data_streams) {
            archive_data_streams(&(struct archive){ .vm = blank, .in = in });
            ledger_restore(blank, file);
            archive_data_streams(&(struct archive){ .vm = blank, .out = out });
        } else if (reader_left(in)) {
            write_bytes(out, in->at, reader_left(in));
        }
        section_end(out, mark);
    }
    envelope_end(out, whole);
}
