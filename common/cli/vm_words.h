/* What the programs call the things that the VM's messages advise changing: their options.
 * It initialises a struct gpssvm_words. Snapshots hold some of these, so they must not change. */
#ifndef COMMON_CLI_VM_WORDS_H
#define COMMON_CLI_VM_WORDS_H

#define VM_OPTION_WORDS                                                                     \
    {                                                                                       \
        .files = "--files", .files_folder = "--files FOLDER", .max_memory = "--max-memory", \
        .max_stall = "--max-stall", .warmup = "--warmup", .seed = "--seed",                 \
        .modern_rng = "--rng modern", .classic_rng = "--rng classic",                       \
        .world_dialect = "--dialect world", .pc_dialect = "--dialect pc",                   \
        .full_chains = "--full-chains", .another_start = "--do 'START N'", .set = "--set",  \
        .start = "--start", .commands = "--do", .plot = "--plot",                           \
    }

#endif
