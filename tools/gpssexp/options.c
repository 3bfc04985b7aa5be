#include "tools/gpssexp/options.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/version.h"
#include "tools/gpssexp/lookup.h"
#include "tools/gpssexp/sweep.h"

static const char help[] =
    "Usage: gpssexp IMAGE --replications N [OPTION]...\n"
    "   or: gpssexp --merge SHARD... [--format FORMAT] [--rows] [-o FILE]\n"
    "Run independent replications of a GPSS model, and give the mean of each statistic\n"
    "in its last report, with a confidence interval. IMAGE may also be the model's source.\n"
    "A file of - is standard input or output.\n"
    "\n"
    "The experiment:\n"
    "      --replications N   how many to run of each cell\n"
    "      --warmup TIME      restart the statistics as the clock passes TIME\n"
    "      --sweep NAME=A,B,C or NAME=FROM..TO[:STEP]\n"
    "                         a cell for each value, as by --set; repeat it for a grid\n"
    "      --metric KEY       give only this statistic, such as queues/LINE/average_time,\n"
    "                         and its paired differences from the first cell; * stands\n"
    "                         for any text; may be repeated\n"
    "      --confidence LEVEL of the intervals (default: 95%)\n"
    "      --precision SHARE  stop before N, once the half-width of every metric is within\n"
    "                         SHARE of its mean, such as 2%\n"
    "      --start N, --set NAME=VALUE, --do COMMAND, --seed N, --ties shuffle|fifo\n"
    "                         as for gpssvm\n"
    "      --dialect NAME, --encoding NAME\n"
    "                         of source text, as for gpssasm\n"
    "\n"
    "The work:\n"
    "      --jobs N           replications at a time (default: one for each core)\n"
    "      --checkpoint FILE  keep finished replications there, and go on from it\n"
    "      --checkpoint-every SECONDS\n"
    "                         how often to save it (default: 60)\n"
    "      --shard I/N        do the I-th of N shares, and write it as a shard\n"
    "      --merge            give the results of the experiment that made the shards\n"
    "      --files FOLDER     where the model may read; each replication writes in a\n"
    "                         folder of its own below it\n"
    "      --max-memory SIZE  for all jobs together (default: half of what there is)\n"
    "      --max-stall N      as for gpssvm\n"
    "\n"
    "The results:\n"
    "  -o, --output FILE      write them to FILE instead of standard output\n"
    "      --format text|json|csv|html\n"
    "                         the default is text, or FILE's extension\n"
    "      --rows             give each replication's values, in CSV or JSON\n"
    "      --quiet            print no notes, warnings or progress line\n"
    "\n"
    "  -h, --help             print this help\n"
    "      --version          print the version\n"
    "\n"
    "Exit status: 0 done; 1 an error stop in a replication; 2 bad usage, or a file that\n"
    "cannot be read, trusted or written; 128 + n after signal n.\n";

#define OWN_OPTIONS(OPTION)                        \
    OPTION(REPLICATIONS, "replications", required) \
    OPTION(WARMUP, "warmup", required)             \
    OPTION(SWEEP, "sweep", required)               \
    OPTION(METRIC, "metric", required)             \
    OPTION(CONFIDENCE, "confidence", required)     \
    OPTION(PRECISION, "precision", required)       \
    OPTION(START, "start", required)               \
    OPTION(SET, "set", required)                   \
    OPTION(DO, "do", required)                     \
    OPTION(SEED, "seed", required)                 \
    OPTION(TIES, "ties", required)                 \
    OPTION(RNG, "rng", required)                   \
    OPTION(JOBS, "jobs", required)                 \
    OPTION(SHARD, "shard", required)               \
    OPTION(MERGE, "merge", no)                     \
    OPTION(ROWS, "rows", no)

enum { OWN_OPTIONS_START = SHARED_OPTIONS_END, OWN_OPTIONS(OPTION_CODE) };

static const struct option long_options[] = { OWN_OPTIONS(OPTION_ROW) SHARED_OPTION_ROWS{ 0 } };

struct parser {
    struct options *options;
    struct memory *memory;
    const char *experiment_option; /* one that does not go with --merge */
    bool merges;
    bool failed;
};

#define FAIL(parser, ...) ARGUMENT_FAIL(&(parser)->failed, __VA_ARGS__)

static bool has_factor(const struct factors *factors, const char *name)
{
    FOR_EACH (factor, &factors->items) {
        if (strcmp(factor->name, name) == 0)
            return true;
    }
    return false;
}

static void parse_setting(struct parser *parser)
{
    struct plan *plan = &parser->options->plan;
    struct setting setting = argument_setting(&parser->failed, "--set", "VALUE");
    struct factor factor = { .name = upper_case(setting.name, false, parser->memory) };

    if (has_factor(&plan->sweeps, factor.name))
        FAIL(parser, "%s is both swept and set", factor.name);
    vector_push(parser->memory, &factor.values.items, setting.value);
    vector_push(parser->memory, &plan->settings.items, factor);
}

static void parse_sweep(struct parser *parser)
{
    struct plan *plan = &parser->options->plan;
    struct setting sweep =
        argument_setting(&parser->failed, "--sweep", "A,B,C or NAME=FROM..TO[:STEP]");

    if (parser->failed)
        return;

    struct factor factor = { .name = upper_case(sweep.name, false, parser->memory) };
    const char *mistake = sweep_expand(sweep.value, &factor.values, parser->memory);
    if (mistake)
        FAIL(parser, "--sweep %s=%s: %s", sweep.name, sweep.value, mistake);
    else if (has_factor(&plan->sweeps, factor.name))
        FAIL(parser, "%s is swept twice; list all its values in one --sweep", factor.name);
    else if (has_factor(&plan->settings, factor.name))
        FAIL(parser, "%s is both swept and set", factor.name);
    else if (plan_cell_count(plan) * factor.values.items.count > MOST_CELLS)
        FAIL(parser, "the sweeps make a grid of more than %d cells", MOST_CELLS);
    else
        vector_push(parser->memory, &plan->sweeps.items, factor);
}

static void parse_shard(struct parser *parser)
{
    char *end;
    unsigned long long number = strtoull(optarg, &end, 10);
    bool is_fraction =
        isdigit((unsigned char)*optarg) && *end == '/' && isdigit((unsigned char)end[1]);
    unsigned long long count = is_fraction ? strtoull(end + 1, &end, 10) : 0;

    if (*end || !number || number > count || count > MOST_SHARDS)
        FAIL(parser, "--shard takes I/N, with I from 1 to N and N up to %d, not '%s'", MOST_SHARDS,
             optarg);
    parser->options->shard = (struct shard){ (uint32_t)number, (uint32_t)count };
}

static void parse_plan_option(struct parser *parser, int option)
{
    struct plan *plan = &parser->options->plan;
    bool *failed = &parser->failed;

    switch (option) {
    case OPTION_REPLICATIONS:
        plan->replications = argument_number(failed, "--replications", 1, MOST_REPLICATIONS);
        break;
    case OPTION_WARMUP:
        plan->run.warmup = argument_time(failed, "--warmup");
        break;
    case OPTION_SWEEP:
        parse_sweep(parser);
        break;
    case OPTION_METRIC:
        /* Matching folds the case of ASCII letters by itself. */
        vector_push(parser->memory, &plan->metrics.items, upper_case(optarg, true, parser->memory));
        break;
    case OPTION_CONFIDENCE:
        plan->confidence = argument_share(failed, "--confidence");
        break;
    case OPTION_PRECISION:
        plan->precision = argument_share(failed, "--precision");
        break;
    case OPTION_START:
        plan->start = (uint64_t)argument_start(failed);
        break;
    case OPTION_SET:
        parse_setting(parser);
        break;
    case OPTION_DO:
        vector_push(parser->memory, &plan->commands.items, optarg);
        break;
    case OPTION_SEED:
        plan->run.seeded = true;
        plan->run.seed = argument_seed(failed);
        break;
    case OPTION_TIES:
        plan->run.ties = argument_ties(failed);
        break;
    case OPTION_RNG:
        if (argument_rng(failed) == GPSSVM_RNG_CLASSIC)
            FAIL(parser, "--rng classic has no independent streams to give to replications");
        break;
    default:
        shared_options_take(&parser->options->shared, option, failed);
    }
}

static void parse_option(struct parser *parser, int option)
{
    struct options *options = parser->options;

    switch (option) {
    case OPTION_ROWS:
        options->plan.wants_rows = true;
        break;
    case OPTION_JOBS:
        options->jobs = (unsigned)argument_number(&parser->failed, "--jobs", 1, MOST_JOBS);
        break;
    case OPTION_SHARD:
        parse_shard(parser);
        break;
    case OPTION_MERGE:
        parser->merges = true;
        break;
    case OPTION_HELP:
        options->reply = help;
        break;
    case OPTION_VERSION:
        options->reply = "gpssexp " GPSS_VERSION "\n";
        break;
    default:
        parse_plan_option(parser, option);
    }
}

static bool goes_with_merge(int option)
{
    return option == OPTION_MERGE || option == OPTION_OUTPUT || option == OPTION_FORMAT ||
           option == OPTION_ROWS || option == OPTION_QUIET || option == OPTION_MAX_MEMORY;
}

static void parse_shard_names(struct parser *parser, int argc, char **argv)
{
    if (parser->experiment_option)
        FAIL(parser, "--%s does not go with --merge: the shards say what the experiment was",
             parser->experiment_option);
    else if (optind >= argc)
        FAIL(parser, "no shards given");
    else
        shared_options_finish(&parser->options->shared, &parser->failed);
    for (int at = optind; at < argc; at++)
        vector_push(parser->memory, &parser->options->shards.items, argv[at]);
}

static void parse_image_name(struct parser *parser, int argc, char **argv)
{
    struct options *options = parser->options;
    bool has_precision = options->plan.precision > 0;

    options->image = tool_sole_argument(argc, argv, "image");
    if (!options->image)
        parser->failed = true;
    else if (!options->plan.replications)
        FAIL(parser, "--replications N is needed, to say how many to run%s",
             has_precision ? " at most" : "");
    else if (has_precision && options->shard.count)
        FAIL(parser, "--precision does not go with --shard, as no shard sees all the results");
    else if (has_precision && !options->plan.metrics.items.count)
        FAIL(parser, "--precision needs --metric, to say what must be that precise");
    else
        shared_options_finish(&options->shared, &parser->failed);
}

enum exit_status options_parse(struct options *options, int argc, char **argv,
                               struct memory *memory)
{
    struct parser parser = { .options = options, .memory = memory };
    unsigned cores = tool_default_jobs();

    *options = (struct options){
        .plan = { .rules = PRESENT_RULES,
                  .version = GPSS_VERSION,
                  .confidence = DEFAULT_CONFIDENCE },
        .shared = shared_options_default(),
        .jobs = cores < MOST_JOBS ? cores : MOST_JOBS,
    };
    while (!parser.failed && !options->reply) {
        int index = 0, option = getopt_long(argc, argv, SHARED_SHORT_OPTIONS, long_options, &index);

        if (option < 0) {
            (parser.merges ? parse_shard_names : parse_image_name)(&parser, argc, argv);
            break;
        }
        if (!goes_with_merge(option))
            parser.experiment_option = long_options[index].name;
        parse_option(&parser, option);
    }
    return parser.failed ? tool_hint() : EXIT_DONE;
}

enum exit_status options_settle_format(struct options *options)
{
    if (!options->plan.wants_rows || options->shard.count)
        return EXIT_DONE;
    if (!options->shared.has_format && options->shared.format == GPSSVM_FORMAT_TEXT)
        options->shared.format = GPSSVM_FORMAT_CSV;
    if (options->shared.format == GPSSVM_FORMAT_CSV || options->shared.format == GPSSVM_FORMAT_JSON)
        return EXIT_DONE;
    return tool_refuse("--rows needs the format csv or json");
}
