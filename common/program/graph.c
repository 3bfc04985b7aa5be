#include "common/program/graph.h"

#include <math.h>

/* A longer range of TRANSFER ALL or PICK counts as computed, so that the graph stays small. */
enum { LONGEST_RANGE = 16 };

enum { OPERAND_A, OPERAND_B, OPERAND_C, OPERAND_D };

static struct ways ways_of_transfer(const struct program *program, const struct statement *transfer)
{
    struct operand mode = program_operand(program, transfer, OPERAND_A);
    struct way b = { .operand = OPERAND_B };
    struct way c = { .operand = OPERAND_C, .is_unused = mode.kind == OPERAND_EMPTY };

    switch (mode.kind == OPERAND_KEYWORD ? mode.word : KEYWORD_NONE) {
    case KEYWORD_ALL:
    case KEYWORD_PICK:
        return (struct ways){ CHOICE_RANGE, 2, { b, c } };
    case KEYWORD_FN:
    case KEYWORD_P:
        return (struct ways){ .choice = CHOICE_COMPUTED };
    case KEYWORD_SBR:
        return (struct ways){ CHOICE_DETOUR, 1, { b } };
    default:
        return (struct ways){ CHOICE_LISTED, 2, { b, c } };
    }
}

struct ways ways_out_of(const struct program *program, const struct statement *statement)
{
    const struct verb_info *verb = &verb_table[statement->verb];
    struct ways ways = { .choice = verb->flow == FLOW_EXECUTES ? CHOICE_DETOUR : CHOICE_LISTED };

    switch (verb->flow) {
    case FLOW_TRANSFERS:
        return ways_of_transfer(program, statement);
    case FLOW_GOES_ON:
    case FLOW_CREATES:
    case FLOW_EXECUTES:
    case FLOW_SPLITS:
    case FLOW_ASSEMBLES:
        if (verb_is_block(statement->verb))
            ways.at[ways.count++] = (struct way){ .operand = NO_OPERAND };
        break;
    case FLOW_DESTROYS:
    case FLOW_LINKS:
        break;
    }
    for (uint32_t index = 0; index < MAX_OPERANDS; index++) {
        unsigned uses = verb->operands[index].uses & (USE_EXIT | USE_SENT | USE_DISPLACED);

        if (uses && has_operand(program, statement, index))
            ways.at[ways.count++] = (struct way){ index, .is_for_others = uses != USE_EXIT };
    }
    return ways;
}

double named_block(const struct program *program, const struct instruction *instruction)
{
    if (instruction && instruction->opcode == OP_NAME && program->names.at[instruction->name].block)
        return program->names.at[instruction->name].block;
    return trunc(instruction_constant(instruction));
}

struct tracer {
    const struct program *program;
    struct memory *memory;
    struct graph graph;
    const struct statement *statement;
    uint32_t number; /* of that block; 0 for a command */
};

static const int64_t computed = INT64_MIN;

/* Of a label, or an integer that is small enough to add; or else `computed`. */
static int64_t constant_value(const struct program *program, const struct instruction *at)
{
    double number = named_block(program, at);

    return at->opcode != OP_REAL && number >= 0 && number <= UINT32_MAX ? (int64_t)number
                                                                        : computed;
}

/* Of such a constant, or the sum or difference of two, as in *+2. */
static int64_t operand_value(const struct tracer *tracer, uint32_t index, int64_t absent)
{
    const struct program *program = tracer->program;
    struct operand operand = program_operand(program, tracer->statement, index);

    if (!operand.code.length)
        return operand.kind == OPERAND_EMPTY ? absent : computed;

    const struct instruction *code = &program->code.at[operand.code.first];
    int64_t left = constant_value(program, &code[0]);
    if (operand.code.length != 4)
        return operand.code.length == 2 ? left : computed;

    int64_t right = constant_value(program, &code[1]);
    if (left == computed || right == computed)
        return computed;
    if (code[2].opcode == OP_ADD)
        return left + right;
    return code[2].opcode == OP_SUBTRACT ? left - right : computed;
}

static int64_t destination(const struct tracer *tracer, uint32_t index)
{
    return operand_value(tracer, index, (int64_t)tracer->number + 1);
}

/* A way to a block that does not exist is an error stop, and no edge. */
static void add_edge(struct tracer *tracer, int64_t to, bool is_for_others)
{
    struct graph *graph = &tracer->graph;
    struct edge edge = { tracer->number, to == computed ? COMPUTED_BLOCK : (uint32_t)to,
                         EDGE_SEND };

    if (to != computed && (to < 1 || to > tracer->program->blocks.count))
        return;
    if (!is_for_others)
        edge.kind = edge.to == edge.from + 1 ? EDGE_NEXT : EDGE_JUMP;
    for (uint32_t i = graph->first_edge[edge.from]; edge.from && i < graph->edges.count; i++) {
        if (graph->edges.at[i].to == edge.to && graph->edges.at[i].kind == edge.kind)
            return;
    }
    vector_push(tracer->memory, &graph->edges, edge);
}

static void add_range(struct tracer *tracer)
{
    bool has_step =
        program_operand(tracer->program, tracer->statement, OPERAND_A).word == KEYWORD_ALL;
    int64_t step = has_step ? operand_value(tracer, OPERAND_D, 1) : 1;
    int64_t low = destination(tracer, OPERAND_B), high = operand_value(tracer, OPERAND_C, low);

    if (low < 1 || high < low || step < 1 || (high - low) / step >= LONGEST_RANGE) {
        add_edge(tracer, computed, false);
        return;
    }
    for (int64_t index = 0; index <= (high - low) / step; index++)
        add_edge(tracer, low + index * step, false);
}

static void add_edges(struct tracer *tracer, const struct statement *statement)
{
    struct ways ways = ways_out_of(tracer->program, statement);

    tracer->statement = statement;
    if (ways.choice == CHOICE_RANGE) {
        add_range(tracer);
        return;
    }
    if (ways.choice == CHOICE_COMPUTED)
        add_edge(tracer, computed, false);
    for (const struct way *way = ways.at; way < ways.at + ways.count; way++) {
        if (!way->is_unused)
            add_edge(tracer, destination(tracer, way->operand), way->is_for_others);
    }
}

struct graph graph_build(const struct program *program, struct memory *memory)
{
    struct tracer tracer = { .program = program, .memory = memory };
    struct graph *graph = &tracer.graph;
    uint32_t count = program->blocks.count;

    graph->first_edge = memory_zeroed(memory, (size_t)count + 2, sizeof *graph->first_edge);
    graph->labels = program_labels(program, memory);
    FOR_EACH (command, &program->commands) {
        if (!verb_is_block(command->verb))
            add_edges(&tracer, command);
    }
    for (tracer.number = 1; tracer.number <= count; tracer.number++) {
        graph->first_edge[tracer.number] = graph->edges.count;
        add_edges(&tracer, &program->blocks.at[tracer.number - 1]);
    }
    graph->first_edge[count + 1] = graph->edges.count;
    return *graph;
}
