#include "tools/gpssexp/options.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/version.h"
#include "tools/gpssexp/lookup.h"
#include "tools/gpssexp/sweep.h"

struct parser {
    struct arguments arguments;
    struct options *options;
    struct memory *memory;
    enum option of_experiment; /* one that does not go with --merge */
};

#define FAIL(parser, ...) arguments_fail(&(parser)->arguments, __VA_ARGS__)

static bool has_factor(const struct factors *factors, const char *name)
{
    FOR_EACH (factor, &factors->items) {
        if (strcmp(factor->name, name) == 0)
            return true;
    }
    return false;
}

static void take_setting(struct parser *parser, struct setting setting)
{
    struct plan *plan = &parser->options->plan;
    struct factor factor = { .name = upper_case(setting.name, false, parser->memory) };

    if (has_factor(&plan->sweeps, factor.name))
        FAIL(parser, "%s is both swept and set", factor.name);
    vector_push(parser->memory, &factor.values.items, setting.value);
    vector_push(parser->memory, &plan->settings.items, factor);
}

static void take_sweep(struct parser *parser, struct setting sweep)
{
    struct plan *plan = &parser->options->plan;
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

static void take_shard(struct parser *parser, const char *text)
{
    char *end;
    unsigned long long number = strtoull(text, &end, 10);
    bool is_fraction =
        isdigit((unsigned char)*text) && *end == '/' && isdigit((unsigned char)end[1]);
    unsigned long long count = is_fraction ? strtoull(end + 1, &end, 10) : 0;

    if (*end || !number || number > count || count > MOST_SHARDS)
        FAIL(parser, "--shard takes I/N, with I from 1 to N and N up to %d, not '%s'", MOST_SHARDS,
             text);
    parser->options->shard = (struct shard){ (uint32_t)number, (uint32_t)count };
}

/* Those that may be repeated, and those that are checked as they come. */
static void take_option(struct parser *parser, enum option option)
{
    const struct option_value *value = &parser->arguments.of[option];
    struct plan *plan = &parser->options->plan;

    switch (option) {
    case OPTION_REPLICATIONS:
        arguments_read_number(&parser->arguments, option, 1, MOST_REPLICATIONS);
        break;
    case OPTION_JOBS:
        arguments_read_number(&parser->arguments, option, 1, MOST_JOBS);
        break;
    case OPTION_SWEEP:
        take_sweep(parser, value->setting);
        break;
    case OPTION_SET:
        take_setting(parser, value->setting);
        break;
    case OPTION_SHARD:
        take_shard(parser, value->text);
        break;
    case OPTION_METRIC:
        /* Matching folds the case of ASCII letters by itself. */
        vector_push(parser->memory, &plan->metrics.items,
                    upper_case(value->text, true, parser->memory));
        break;
    case OPTION_DO:
        vector_push(parser->memory, &plan->commands.items, value->text);
        break;
    case OPTION_RNG:
        if (value->number == GPSSVM_RNG_CLASSIC)
            FAIL(parser, "--rng classic has no independent streams to give to replications");
        break;
    default:
        break;
    }
}

static void take_values(struct options *options, const struct option_value *of)
{
    struct plan *plan = &options->plan;
    uint64_t jobs = of[OPTION_JOBS].is_given ? of[OPTION_JOBS].number : tool_default_jobs();

    plan->replications = of[OPTION_REPLICATIONS].number;
    plan->run = (struct gpssvm_options){
        .seeded = of[OPTION_SEED].is_given,
        .seed = of[OPTION_SEED].number,
        .warmup = of[OPTION_WARMUP].real,
        .ties = (enum gpssvm_ties)of[OPTION_TIES].number,
    };
    plan->start = of[OPTION_START].number;
    plan->confidence =
        of[OPTION_CONFIDENCE].is_given ? of[OPTION_CONFIDENCE].real : DEFAULT_CONFIDENCE;
    plan->precision = of[OPTION_PRECISION].real;
    plan->wants_rows = of[OPTION_ROWS].is_given;
    options->jobs = jobs < MOST_JOBS ? (unsigned)jobs : MOST_JOBS;
}

static bool goes_with_merge(enum option option)
{
    return option == OPTION_MERGE || option == OPTION_OUTPUT || option == OPTION_FORMAT ||
           option == OPTION_ROWS || option == OPTION_QUIET || option == OPTION_MAX_MEMORY;
}

static void take_shard_names(struct parser *parser)
{
    const struct arguments *arguments = &parser->arguments;

    if (parser->of_experiment)
        FAIL(parser, "--%s does not go with --merge: the shards say what the experiment was",
             option_table[parser->of_experiment].name);
    else if (!arguments->operand_count)
        FAIL(parser, "no shards given");
    for (size_t i = 0; i < arguments->operand_count; i++)
        vector_push(parser->memory, &parser->options->shards.items, arguments->operands[i]);
}

static void take_image_name(struct parser *parser)
{
    const struct option_value *of = parser->arguments.of;
    bool has_precision = of[OPTION_PRECISION].is_given;

    parser->options->image = arguments_sole_operand(&parser->arguments, "image");
    if (!parser->options->image)
        return;
    if (!of[OPTION_REPLICATIONS].is_given)
        FAIL(parser, "--replications N is needed, to say how many to run%s",
             has_precision ? " at most" : "");
    else if (has_precision && of[OPTION_SHARD].is_given)
        FAIL(parser, "--precision does not go with --shard, as no shard sees all the results");
    else if (has_precision && !of[OPTION_METRIC].is_given)
        FAIL(parser, "--precision needs --metric, to say what must be that precise");
}

enum exit_status options_parse(struct options *options, int argc, char **argv,
                               struct memory *memory)
{
    struct parser parser = { arguments_start(TOOL_GPSSEXP, argc, argv), options, memory,
                             OPTION_NONE };
    struct arguments *arguments = &parser.arguments;

    *options = (struct options){ .plan = { .rules = PRESENT_RULES, .version = GPSS_VERSION } };
    for (enum option option; (option = arguments_next(arguments));) {
        if (!goes_with_merge(option))
            parser.of_experiment = option;
        take_option(&parser, option);
    }
    if (arguments_are_sound(arguments))
        (arguments->of[OPTION_MERGE].is_given ? take_shard_names : take_image_name)(&parser);
    if (arguments_are_sound(arguments)) {
        take_values(options, arguments->of);
        options->shared = shared_options_from(arguments);
    }
    options->reply = arguments->reply;
    return arguments->has_failed ? tool_hint() : EXIT_DONE;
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
