#include "tools/gpssdis/snapshot.h"

#include <inttypes.h>

#include "common/base/envelope.h"
#include "common/base/text.h"
#include "common/cli/tool.h"
#include "common/cli/vm_words.h"
#include "vm/gpssvm.h"

enum { IMAGE_SECTION = 0 };

static void print_options(struct gpssvm_options options, FILE *out)
{
    static const char *const chains[] = {
        [GPSSVM_CHAINS_FIRST_1000] = "",
        [GPSSVM_CHAINS_NONE] = " --no-chains",
        [GPSSVM_CHAINS_FULL] = " --full-chains",
    };

    fprintf(out, "; options:           --rng %s --ties %s%s",
            options.rng == GPSSVM_RNG_CLASSIC ? "classic" : "modern",
            options.ties == GPSSVM_TIES_FIFO ? "fifo" : "shuffle", chains[options.chains]);
    if (options.seeded)
        fprintf(out, " --seed %" PRIu64, options.seed);
    if (options.replication)
        fprintf(out, " --replication %" PRIu64, options.replication);
    if (options.warmup > 0)
        fprintf(out, " --warmup %.15g", options.warmup);
    fputc('\n', out);
}

static void print_state(const struct gpssvm *vm, unsigned version, FILE *out)
{
    struct gpssvm_progress progress = gpssvm_progress(vm);

    fputs("; snapshot of ", out);
    printable_write(progress.model, out);
    fprintf(out, ", dialect %s, format version %u\n", progress.dialect, version);
    print_options(gpssvm_options(vm), out);
    fprintf(out, "; clock:             %.15g\n", progress.clock);
    fprintf(out, "; block entries:     %" PRIu64 "\n", progress.block_entries);
    fprintf(out, "; transactions:      %" PRIu64 "\n", gpssvm_transaction_count(vm));
    fprintf(out, "; termination count: %" PRId64 "\n", progress.termination_count);
    if (progress.share_done >= 0)
        fprintf(out, "; share done:        %.1f%%\n", 100 * progress.share_done);
    else
        fputs("; share done:        unknown\n", out);
    fprintf(out, "; reports so far:    %" PRIu64 "\n", progress.reports);
    fprintf(out, "; finished:          %s\n\n", progress.is_finished ? "yes" : "no");
}

struct reader describe_snapshot(struct reader file, FILE *out)
{
    struct reader sections[SECTION_NUMBERS];

    envelope_open(file, FILE_SNAPSHOT, sections, SECTION_NUMBERS);

    struct gpssvm *vm = gpssvm_create(
        &(struct gpssvm_host){ .words = VM_OPTION_WORDS, .max_memory = tool_default_memory() });
    if (!vm)
        memory_exhausted(file.memory);

    bool is_restored = gpssvm_restore(vm, file.at, reader_left(&file)) == GPSSVM_OK;
    if (!is_restored)
        snprintf(file.problem->text, sizeof file.problem->text, "%s", gpssvm_message(vm));
    else if (out)
        print_state(vm, envelope_version(file.at), out);
    gpssvm_destroy(vm);
    if (!is_restored)
        memory_abandon(file.memory);
    return sections[IMAGE_SECTION];
}
