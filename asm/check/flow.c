/* Follows transactions from their sources along every way that the text spells out. */
#include <math.h>

#include "asm/check/check.h"

struct flow {
    struct checker *checker;
    bool *is_reached;         /* for each block, from 0 */
    VECTOR(uint32_t) pending; /* reached, but not yet followed */
    bool has_hidden_ways;     /* so that any block may be reached after all */
};

static void reach(struct flow *flow, uint32_t block)
{
    if (flow->is_reached[block])
        return;
    flow->is_reached[block] = true;
    vector_push(flow->checker->assembler->memory, &flow->pending, block);
}

/* The number of the block that an operand names, or NaN if it is computed. */
static double named_block(const struct program *program, struct operand operand)
{
    const struct instruction *only = only_instruction(program, operand);

    if (only && only->opcode == OP_NAME && program->names.at[only->name].block)
        return program->names.at[only->name].block;
    return trunc(instruction_constant(only));
}

static void follow_destination(struct flow *flow, const struct statement *statement, uint32_t index)
{
    struct assembler *assembler = flow->checker->assembler;
    const struct program *program = flow->checker->program;
    struct span span = operand_span(assembler, statement, index);
    double number = named_block(program, program_operand(program, statement, index));

    if (isnan(number))
        flow->has_hidden_ways = true;
    else if (number < 1 || number > program->blocks.count)
        warning_at(assembler, span, "there is no block %.15g: the model has %u", number,
                   program->blocks.count);
    else if (program->blocks.at[(uint32_t)number - 1].verb == BLOCK_GENERATE)
        warning_at(assembler, span,
                   "this is a GENERATE, which no transaction may enter; label the block after it");
    else
        reach(flow, (uint32_t)number - 1);
}

/* MATCH and GATE M only look at the block that is their operand A. */
static void follow_destinations(struct flow *flow, const struct statement *statement)
{
    const struct program *program = flow->checker->program;

    for (uint32_t index = 1; index < statement->operand_count; index++) {
        if (has_operand(program, statement, index) &&
            operand_role(program, statement, index) == ROLE_BLOCK)
            follow_destination(flow, statement, index);
    }
}

static void follow_to_next(struct flow *flow, uint32_t block)
{
    struct assembler *assembler = flow->checker->assembler;
    const struct program *program = flow->checker->program;
    uint32_t next = block + 1;

    if (next < program->blocks.count && program->blocks.at[next].verb != BLOCK_GENERATE) {
        reach(flow, next);
        return;
    }
    warning_at(assembler, assembler->block_spans.at[block],
               "a transaction that goes on from here %s, which is an error stop; is a TERMINATE "
               "or a TRANSFER missing?",
               next < program->blocks.count ? "enters a GENERATE"
                                            : "runs off the end of the model");
}

/* An integer counts thousandths. */
static bool is_sure_to_take_c(const struct program *program, struct operand probability)
{
    const struct instruction *only = only_instruction(program, probability);

    return instruction_constant(only) >= 1000 ||
           (only && only->opcode == OP_REAL && only->real == 1);
}

/* Whether a TRANSFER can choose the next block by leaving a destination out. */
static bool transfer_goes_on(struct flow *flow, const struct statement *transfer)
{
    const struct program *program = flow->checker->program;
    struct operand mode = program_operand(program, transfer, 0);
    bool lacks_b = !has_operand(program, transfer, 1);
    bool lacks_c = !has_operand(program, transfer, 2);

    if (mode.kind == OPERAND_EMPTY)
        return lacks_b;
    if (mode.kind != OPERAND_KEYWORD)
        return (lacks_b && !is_sure_to_take_c(program, mode)) ||
               (lacks_c && constant_operand(program, transfer, 0) != 0);
    if (mode.word == KEYWORD_BOTH || mode.word == KEYWORD_SIM)
        return lacks_b || lacks_c;
    flow->has_hidden_ways = true;
    return false;
}

static bool lacks_destination(const struct program *program, const struct statement *block)
{
    return block->verb == BLOCK_TRANSFER && block->operand_count == 1 &&
           program_operand(program, block, 0).kind != OPERAND_KEYWORD;
}

static bool goes_on(struct flow *flow, const struct statement *block)
{
    /* What a TRANSFER without a destination was meant to do is unknown, too. */
    if (block->verb == BLOCK_EXECUTE || lacks_destination(flow->checker->program, block)) {
        flow->has_hidden_ways = true;
        return false;
    }
    if (block->verb == BLOCK_TRANSFER)
        return transfer_goes_on(flow, block);
    return block->verb != BLOCK_TERMINATE && block->verb != BLOCK_LINK;
}

static void follow_all(struct flow *flow)
{
    const struct program *program = flow->checker->program;

    for (uint32_t block = 0; block < program->blocks.count; block++) {
        if (program->blocks.at[block].verb == BLOCK_GENERATE)
            reach(flow, block);
    }
    FOR_EACH (command, &program->commands) {
        if (command->verb == COMMAND_INTEGRATE)
            follow_destinations(flow, command);
    }
    while (flow->pending.count) {
        uint32_t block = flow->pending.at[--flow->pending.count];

        follow_destinations(flow, &program->blocks.at[block]);
        if (goes_on(flow, &program->blocks.at[block]))
            follow_to_next(flow, block);
    }
}

static bool may_be_reached(const struct flow *flow, uint32_t block)
{
    return flow->has_hidden_ways || flow->is_reached[block];
}

/* The blocks from `first` to just before `end` are not reached. */
static void warn_of_unreached(const struct flow *flow, uint32_t first, uint32_t end)
{
    struct assembler *assembler = flow->checker->assembler;
    const struct program *program = flow->checker->program;
    const char *others = "";
    const char *reason = "";

    if (end - first == 2)
        others = " or the next";
    else if (end - first > 2)
        others = memory_format(assembler->memory, " or the next %u", end - first - 1);
    if (end - first == program->blocks.count)
        reason = ": the model has no GENERATE";
    else if (first == 0 && program->blocks.at[end].verb == BLOCK_GENERATE)
        reason = ": transactions start at the GENERATE below, and move down";
    warning_at(assembler, assembler->block_spans.at[first], "nothing can reach this block%s%s",
               others, reason);
}

static void check_reach(const struct flow *flow)
{
    uint32_t count = flow->checker->program->blocks.count;

    for (uint32_t first = 0, end = 0; first < count; first = ++end) {
        while (end < count && !may_be_reached(flow, end))
            end++;
        if (end > first)
            warn_of_unreached(flow, first, end);
    }
}

static bool can_count_down(const struct flow *flow)
{
    const struct program *program = flow->checker->program;

    for (uint32_t number = 0; number < program->blocks.count; number++) {
        const struct statement *block = &program->blocks.at[number];
        if (block->verb == BLOCK_TERMINATE && may_be_reached(flow, number) &&
            block->operand_count && constant_operand(program, block, 0) != 0)
            return true;
    }
    return false;
}

static void check_start(const struct flow *flow)
{
    struct checker *checker = flow->checker;

    if (checker->may_stop_early || can_count_down(flow))
        return;
    FOR_EACH (command, &checker->program->commands) {
        if (command->verb != COMMAND_START)
            continue;
        warning_at(checker->assembler, operand_span(checker->assembler, command, 0),
                   "nothing counts this down, so the run cannot finish; a transaction must reach "
                   "a TERMINATE with an operand, as in TERMINATE 1");
        return;
    }
}

static void check_transfer(struct checker *checker, const struct statement *block)
{
    enum { OPERAND_D = 3 };
    struct operand mode = program_operand(checker->program, block, 0);

    if (block->verb == BLOCK_TRANSFER && block->operand_count > OPERAND_D &&
        mode.kind != OPERAND_KEYWORD)
        warning_at(
            checker->assembler, operand_span(checker->assembler, block, OPERAND_D),
            "only TRANSFER ALL uses operand D; a fraction is written with a point, as in 0.5");
    if (!lacks_destination(checker->program, block))
        return;

    struct span span = operand_span(checker->assembler, block, 0);
    if (line_has_message(checker->assembler, span))
        return; /* which says why the destination was not read */

    bool is_name =
        program_bare_name(checker->program, program_operand(checker->program, block, 0)) != NO_NAME;
    const char *written = span_text(checker->assembler, span);
    warning_at(checker->assembler, span,
               "this is read as a probability, and the TRANSFER leads only to the next block; a "
               "destination follows a comma, as in TRANSFER ,%.*s",
               is_name ? (int)span.length : (int)sizeof "Label", is_name ? written : "Label");
}

static bool can_refuse_entry(const struct program *program, const struct statement *block)
{
    if (block->verb == BLOCK_TEST || block->verb == BLOCK_GATE)
        return !has_operand(program, block, block->verb == BLOCK_TEST ? 2 : 1);
    return block->verb == BLOCK_SEIZE || block->verb == BLOCK_PREEMPT || block->verb == BLOCK_ENTER;
}

/* A GENERATE without an interval is meant to be held back, if it is. */
static void check_held_arrivals(struct checker *checker)
{
    const struct program *program = checker->program;

    for (uint32_t next = 1; next < program->blocks.count; next++) {
        const struct statement *block = &program->blocks.at[next];

        if (block[-1].verb == BLOCK_GENERATE && has_operand(program, block - 1, 0) &&
            constant_operand(program, block - 1, 0) != 0 && can_refuse_entry(program, block))
            warning_at(checker->assembler, checker->assembler->block_spans.at[next - 1],
                       "while the %s below refuses entry, this GENERATE holds back its next "
                       "arrival; a QUEUE or an ADVANCE 0 between them keeps arrivals coming",
                       verb_table[block->verb].name);
    }
}

void check_flow(struct checker *checker)
{
    struct memory *memory = checker->assembler->memory;
    struct flow flow = {
        .checker = checker,
        .is_reached = memory_zeroed(memory, checker->program->blocks.count, sizeof(bool)),
        .has_hidden_ways = checker->makes_commands,
    };

    FOR_EACH (block, &checker->program->blocks)
        check_transfer(checker, block);
    follow_all(&flow);
    check_reach(&flow);
    check_start(&flow);
    if (checker->assembler->traits->generate_holds_back)
        check_held_arrivals(checker);
    vector_free(memory, &flow.pending);
    memory_free(memory, flow.is_reached);
}
