#include "vm/cli/options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/file.h"
#include "common/base/version.h"
#include "vm/cli/trace.h"

static const char help[] =
    "Usage: gpssvm IMAGE [OPTION]...\n"
    "   or: gpssvm --resume SNAPSHOT [OPTION]...\n"
    "Run a GPSS model, and write its reports. IMAGE is what gpssasm has assembled, or\n"
    "the model's source, which is then assembled in memory.\n"
    "An IMAGE, SNAPSHOT or FILE of - is standard input or output.\n"
    "\n"
    "The run:\n"
    "      --start N          replace the count of the model's only START, or add a START\n"
    "      --do COMMAND       carry out COMMAND after the model's own; may be repeated\n"
    "      --set NAME=VALUE   replace the value in the EQU, STORAGE or INITIAL of NAME;\n"
    "                         may be repeated\n"
    "      --seed N           give every random stream another, unrelated start\n"
    "      --rng modern|classic\n"
    "                         classic is the original system's generator, and gives its\n"
    "                         digits; modern, the default, has independent streams\n"
    "      --ties shuffle|fifo\n"
    "                         the order of events at equal times (default: shuffle)\n"
    "      --replication K    use the random streams of gpssexp's replication K\n"
    "      --warmup TIME      restart the statistics as the clock passes TIME\n"
    "      --files FOLDER     where the model may read and write files\n"
    "      --dialect NAME, --encoding NAME\n"
    "                         of source text, as for gpssasm\n"
    "\n"
    "Stopping and going on:\n"
    "      --checkpoint SNAPSHOT\n"
    "                         save the whole state now and then, on SIGUSR1, and when\n"
    "                         the run ends or is stopped, as by SIGINT or SIGTERM\n"
    "      --checkpoint-every SECONDS\n"
    "                         how often (default: 60)\n"
    "      --stop-after N     stop after N more block entries\n"
    "      --stop-at TIME     stop before the clock passes TIME\n"
    "      --resume SNAPSHOT  go on from there; --do, --set and --seed make it a branch\n"
    "\n"
    "Looking inside:\n"
    "      --debug            take commands at a prompt, or from standard input; the\n"
    "                         results are written only with -o or --format\n"
    "      --trace FILE       write a line for each block entry\n"
    "      --trace-from TIME, --trace-until TIME\n"
    "                         only while the clock is in this range\n"
    "      --trace-xn LIST    only for these transactions, as in 3,10-20\n"
    "\n"
    "Limits:\n"
    "      --max-memory SIZE  such as 64M or 1.5G (default: half of what there is)\n"
    "      --max-stall N      block entries while the clock stands still (default: a\n"
    "                         billion); 0 for no limit\n"
    "\n"
    "The results:\n"
    "  -o, --output FILE      write them to FILE instead of standard output\n"
    "      --format text|json|csv|html\n"
    "                         the default is what FILE's extension says, or else text\n"
    "      --plot EXPRESSION  add its curve over time to the HTML page; may be repeated\n"
    "      --no-chains        leave out the current and future events chains\n"
    "      --full-chains      list all their transactions, not just the first 1000\n"
    "      --quiet            print no notes, warnings or progress line\n"
    "\n"
    "  -h, --help             print this help\n"
    "      --version          print the version\n"
    "\n"
    "Exit status: 0 done, or stopped as asked; 1 an error stop in the model; 2 bad usage,\n"
    "or a file that cannot be read, trusted or written; 128 + n after signal n.\n";

#define OWN_OPTIONS(OPTION)                      \
    OPTION(START, "start", required)             \
    OPTION(DO, "do", required)                   \
    OPTION(SET, "set", required)                 \
    OPTION(SEED, "seed", required)               \
    OPTION(REPLICATION, "replication", required) \
    OPTION(WARMUP, "warmup", required)           \
    OPTION(RNG, "rng", required)                 \
    OPTION(TIES, "ties", required)               \
    OPTION(STOP_AFTER, "stop-after", required)   \
    OPTION(STOP_AT, "stop-at", required)         \
    OPTION(RESUME, "resume", required)           \
    OPTION(DEBUG, "debug", no)                   \
    OPTION(TRACE, "trace", required)             \
    OPTION(TRACE_FROM, "trace-from", required)   \
    OPTION(TRACE_UNTIL, "trace-until", required) \
    OPTION(TRACE_XN, "trace-xn", required)       \
    OPTION(PLOT, "plot", required)               \
    OPTION(NO_CHAINS, "no-chains", no)           \
    OPTION(FULL_CHAINS, "full-chains", no)

enum { OWN_OPTIONS_START = SHARED_OPTIONS_END, OWN_OPTIONS(OPTION_CODE) };

static const struct option long_options[] = { OWN_OPTIONS(OPTION_ROW) SHARED_OPTION_ROWS{ 0 } };

struct parser {
    struct options *options;
    bool has_trace_filter;
    bool failed;
};

#define FAIL(parser, ...) ARGUMENT_FAIL(&(parser)->failed, __VA_ARGS__)

static void set_chains(struct parser *parser, enum gpssvm_chains chains)
{
    enum gpssvm_chains before = parser->options->run.chains;

    if (before != GPSSVM_CHAINS_FIRST_1000 && before != chains)
        FAIL(parser, "--no-chains and --full-chains contradict each other");
    parser->options->run.chains = chains;
}

static void parse_debugging_option(struct parser *parser, int option)
{
    struct options *options = parser->options;

    switch (option) {
    case OPTION_DEBUG:
        options->debug = true;
        break;
    case OPTION_TRACE:
        options->shared.outputs.trace = optarg;
        break;
    case OPTION_TRACE_FROM:
        parser->has_trace_filter = true;
        options->trace_from = argument_time(&parser->failed, "--trace-from");
        break;
    case OPTION_TRACE_UNTIL:
        parser->has_trace_filter = true;
        options->trace_until = argument_time(&parser->failed, "--trace-until");
        break;
    case OPTION_TRACE_XN:
        parser->has_trace_filter = true;
        options->trace_transactions = optarg;
        if (!trace_is_selection(optarg))
            FAIL(parser, "--trace-xn takes numbers and ranges, as in 3,10-20, not '%s'", optarg);
        break;
    default:
        shared_options_take(&options->shared, option, &parser->failed);
    }
}

static void check_debugging(struct parser *parser)
{
    struct options *options = parser->options;
    const char *input = options->input ? options->input : "";

    options->writes_results =
        !options->debug || options->shared.has_output || options->shared.has_format;
    if (options->debug && (strcmp(input, "-") == 0 || strcmp(input, "/dev/stdin") == 0))
        FAIL(parser, "--debug reads its commands from standard input, so the %s must be a file",
             options->resumes ? "snapshot" : "image");
    if (options->debug && options->shared.outputs.checkpoint &&
        file_outputs_collide(options->shared.outputs.checkpoint, "-"))
        FAIL(parser, "--debug answers on standard output, so the checkpoint must be a file");
    if (parser->has_trace_filter && !options->shared.outputs.trace)
        FAIL(parser, "a trace's filters need --trace, to name the file");
    if (options->trace_from > options->trace_until)
        FAIL(parser, "--trace-from is later than --trace-until");
}

static void parse_stopping_option(struct parser *parser, int option)
{
    struct options *options = parser->options;

    switch (option) {
    case OPTION_STOP_AFTER:
        options->stop_after = argument_number(&parser->failed, "--stop-after", 0, UINT64_MAX);
        break;
    case OPTION_STOP_AT:
        options->stop_at = argument_time(&parser->failed, "--stop-at");
        break;
    case OPTION_RESUME:
        if (options->resumes)
            FAIL(parser, "one snapshot at a time: '%s' follows '%s'", optarg, options->input);
        options->resumes = true;
        options->input = optarg;
        break;
    default:
        parse_debugging_option(parser, option);
    }
}

static void parse_option(struct parser *parser, int option)
{
    struct options *options = parser->options;

    switch (option) {
    case OPTION_START:
        options->start = argument_start(&parser->failed);
        break;
    case OPTION_DO:
        options->commands[options->command_count++] = optarg;
        break;
    case OPTION_SET:
        options->settings[options->setting_count++] =
            argument_setting(&parser->failed, "--set", "VALUE");
        break;
    case OPTION_SEED:
        options->run.seeded = true;
        options->run.seed = argument_seed(&parser->failed);
        break;
    case OPTION_REPLICATION:
        options->run.replication = argument_number(&parser->failed, "--replication", 1, UINT64_MAX);
        break;
    case OPTION_WARMUP:
        options->has_warmup = true;
        options->run.warmup = argument_time(&parser->failed, "--warmup");
        break;
    case OPTION_RNG:
        options->has_rng = true;
        options->run.rng = argument_rng(&parser->failed);
        break;
    case OPTION_TIES:
        options->has_ties = true;
        options->run.ties = argument_ties(&parser->failed);
        break;
    case OPTION_PLOT:
        options->plots[options->plot_count++] = optarg;
        break;
    case OPTION_NO_CHAINS:
        set_chains(parser, GPSSVM_CHAINS_NONE);
        break;
    case OPTION_FULL_CHAINS:
        set_chains(parser, GPSSVM_CHAINS_FULL);
        break;
    case OPTION_HELP:
        options->reply = help;
        break;
    case OPTION_VERSION:
        options->reply = "gpssvm " GPSS_VERSION "\n";
        break;
    default:
        parse_stopping_option(parser, option);
    }
}

static void parse_rest(struct parser *parser, int argc, char **argv)
{
    struct options *options = parser->options;

    if (!options->resumes)
        options->input = tool_sole_argument(argc, argv, "image");
    else if (optind < argc)
        FAIL(parser, "a snapshot holds its own image, so leave out '%s'", argv[optind]);
    if (!options->input)
        parser->failed = true;
    check_debugging(parser);
    shared_options_finish(&options->shared, &parser->failed);
    if (options->run.seeded && options->run.rng == GPSSVM_RNG_CLASSIC)
        FAIL(parser, "--seed does not go with --rng classic, whose streams RMULT seeds");
    if (options->run.replication && options->run.rng == GPSSVM_RNG_CLASSIC)
        FAIL(parser, "--replication does not go with --rng classic, whose streams RMULT seeds");
}

enum exit_status options_parse(struct options *options, int argc, char **argv)
{
    struct parser parser = { .options = options };

    *options = (struct options){
        .shared = shared_options_default(),
        .stop_after = UINT64_MAX,
        .stop_at = INFINITY,
        .trace_until = INFINITY,
        .commands = calloc((size_t)argc + 1, sizeof *options->commands),
        .plots = calloc((size_t)argc + 1, sizeof *options->plots),
        .settings = calloc((size_t)argc + 1, sizeof *options->settings),
    };
    if (!options->commands || !options->plots || !options->settings)
        return tool_refuse("out of memory");

    while (!parser.failed && !options->reply) {
        int option = getopt_long(argc, argv, SHARED_SHORT_OPTIONS, long_options, NULL);
        if (option < 0) {
            parse_rest(&parser, argc, argv);
            break;
        }
        parse_option(&parser, option);
    }
    return parser.failed ? tool_hint() : EXIT_DONE;
}

void options_free(struct options *options)
{
    free(options->commands);
    free(options->plots);
    free(options->settings);
}
