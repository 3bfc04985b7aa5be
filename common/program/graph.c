#include "common/program/graph.h"

/* A longer range of TRANSFER ALL or PICK counts as computed, so that the graph stays small. */
enum { LONGEST_RANGE = 16 };

enum { OPERAND_A, OPERAND_B, OPERAND_C, OPERAND_D };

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
    if (at->opcode == OP_NAME && program->names.at[at->name].block)
        return program->names.at[at->name].block;
    return at->opcode == OP_INTEGER && at->integer >= 0 && at->integer <= UINT32_MAX ? at->integer
                                                                                     : computed;
}

/* Of such a constant, or the sum or difference of two, as in *+2. */
static int64_t operand_value(const struct tracer *tracer, uint32_t index, int64_t absent)
{
    const struct program *program = tracer->program;
    struct operand operand = program_operand(program, tracer->statement, index);

    if (operand.kind < OPERAND_BARE)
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

static void add_range(struct tracer *tracer, int64_t step)
{
    int64_t low = destination(tracer, OPERAND_B), high = operand_value(tracer, OPERAND_C, low);

    if (low < 1 || high < low || step < 1 || (high - low) / step >= LONGEST_RANGE) {
        add_edge(tracer, computed, false);
        return;
    }
    for (int64_t index = 0; index <= (high - low) / step; index++)
        add_edge(tracer, low + index * step, false);
}

static void add_transfer(struct tracer *tracer)
{
    struct operand mode = program_operand(tracer->program, tracer->statement, OPERAND_A);

    switch (mode.kind == OPERAND_KEYWORD ? mode.word : KEYWORD_NONE) {
    case KEYWORD_ALL:
        add_range(tracer, operand_value(tracer, OPERAND_D, 1));
        break;
    case KEYWORD_PICK:
        add_range(tracer, 1);
        break;
    case KEYWORD_FN:
    case KEYWORD_P:
        add_edge(tracer, computed, false);
        break;
    case KEYWORD_SBR:
        add_edge(tracer, destination(tracer, OPERAND_B), false);
        break;
    default:
        add_edge(tracer, destination(tracer, OPERAND_B), false);
        if (mode.kind != OPERAND_EMPTY)
            add_edge(tracer, destination(tracer, OPERAND_C), false);
    }
}

static bool sends_others(enum verb verb, uint32_t operand)
{
    if (verb == BLOCK_SPLIT || verb == BLOCK_UNLINK || verb == BLOCK_DISPLACE)
        return operand == OPERAND_B;
    return verb == BLOCK_PREEMPT || verb == BLOCK_FUNAVAIL || verb == COMMAND_INTEGRATE;
}

/* A block in operand A, as of MATCH, is only looked at. */
static void add_destinations(struct tracer *tracer)
{
    enum verb verb = tracer->statement->verb;

    for (uint32_t index = OPERAND_B; index < MAX_OPERANDS; index++) {
        if (verb_table[verb].operands[index].role == ROLE_BLOCK &&
            program_operand(tracer->program, tracer->statement, index).kind >= OPERAND_BARE)
            add_edge(tracer, destination(tracer, index), sends_others(verb, index));
    }
}

static void add_block(struct tracer *tracer)
{
    enum verb verb = tracer->statement->verb;

    if (verb == BLOCK_TRANSFER) {
        add_transfer(tracer);
        return;
    }
    if (verb != BLOCK_TERMINATE && verb != BLOCK_LINK)
        add_edge(tracer, (int64_t)tracer->number + 1, false);
    add_destinations(tracer);
}

struct graph graph_build(const struct program *program, struct memory *memory)
{
    struct tracer tracer = { .program = program, .memory = memory };
    struct graph *graph = &tracer.graph;
    uint32_t count = program->blocks.count;

    graph->first_edge = memory_zeroed(memory, (size_t)count + 2, sizeof *graph->first_edge);
    graph->labels = program_labels(program, memory);
    FOR_EACH (command, &program->commands) {
        tracer.statement = command;
        if (command->verb == COMMAND_INTEGRATE)
            add_destinations(&tracer);
    }
    for (tracer.number = 1; tracer.number <= count; tracer.number++) {
        graph->first_edge[tracer.number] = graph->edges.count;
        tracer.statement = &program->blocks.at[tracer.number - 1];
        add_block(&tracer);
    }
    graph->first_edge[count + 1] = graph->edges.count;
    return *graph;
}
