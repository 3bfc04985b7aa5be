#include "common/program/language.h"

#include <string.h>
#include <strings.h>

const char *const keyword_spellings[KEYWORD_COUNT] = {
#define KEYWORD(name, code, spelling) [code] = (spelling),
#include "common/program/keywords.def"
#undef KEYWORD
};

const char *const role_names[ROLE_COUNT] = {
    [ROLE_FACILITY] = "facility",
    [ROLE_QUEUE] = "queue",
    [ROLE_STORAGE] = "storage",
    [ROLE_TABLE] = "table",
    [ROLE_USER_CHAIN] = "user chain",
    [ROLE_GROUP] = "group",
    [ROLE_NUMERIC_GROUP] = "numeric group",
    [ROLE_SWITCH] = "logic switch",
    [ROLE_SAVEVALUE] = "savevalue",
    [ROLE_MATRIX] = "matrix",
    [ROLE_FUNCTION] = "function",
    [ROLE_VARIABLE] = "variable",
    [ROLE_BVARIABLE] = "Boolean variable",
    [ROLE_STREAM] = "random stream",
    [ROLE_PARAMETER] = "parameter",
    [ROLE_BLOCK] = "block",
    [ROLE_ENTITY] = "entity",
    [ROLE_VALUE] = "value",
    [ROLE_EXPRESSION] = "expression",
    [ROLE_LABEL] = "name",
    [ROLE_NAME] = "name",
    [ROLE_SNA_CLASS] = "SNA class",
    [ROLE_NONE] = "keyword",
};

#define K(name) KEYWORD_BIT(KEYWORD_##name)
#define ACCUMULATION (K(NONE) | K(ADD) | K(SUBTRACT))
#define RELATIONS (K(E) | K(NE) | K(G) | K(GE) | K(L) | K(LE))
#define EXTREMES (K(MIN) | K(MAX))
#define FACILITY_STATES (K(U) | K(NU) | K(I) | K(NI) | K(FV) | K(FNV))
#define STORAGE_STATES (K(SE) | K(SNE) | K(SF) | K(SNF) | K(SV) | K(SNV))
#define SWITCH_STATES (K(LS) | K(LR))
#define STATES (FACILITY_STATES | STORAGE_STATES | SWITCH_STATES)

// clang-format off
#define NEED_OR(role, keywords) { keywords, ROLE_##role, true, true }
#define MAY_OR(role, keywords) { keywords, ROLE_##role, true, false }
#define NO_OPERANDS { 0 }
// clang-format on
#define NEED(role) NEED_OR(role, 0)
#define MAY(role) MAY_OR(role, 0)
#define WORD(keywords) MAY_OR(NONE, keywords)

const struct verb_info verb_table[CODE_COUNT] = {
#define STATEMENT(name, code, modes, summary, ...) \
    [code] = { #name, summary, modes, { __VA_ARGS__ } },
#include "common/program/blocks.def"
#include "common/program/commands.def"
#undef STATEMENT
};

enum role state_subject(enum keyword state)
{
    if (KEYWORD_BIT(state) & FACILITY_STATES)
        return ROLE_FACILITY;
    if (KEYWORD_BIT(state) & STORAGE_STATES)
        return ROLE_STORAGE;
    if (KEYWORD_BIT(state) & SWITCH_STATES)
        return ROLE_SWITCH;
    return state == KEYWORD_M || state == KEYWORD_NM ? ROLE_BLOCK : ROLE_NONE;
}

const struct sna_info sna_table[CODE_COUNT] = {
#define SNA(name, code, subject, summary) [code] = { #name, summary, ROLE_##subject },
#include "common/program/snas.def"
#undef SNA
};

const struct library_info library_table[CODE_COUNT] = {
#define LIBRARY(name, code, spelling, arguments, summary) \
    [code] = { #name, spelling, arguments, summary },
#include "common/program/library.def"
#undef LIBRARY
};

bool library_accepts(const struct library_info *procedure, unsigned argument_count)
{
    size_t fixed = strcspn(procedure->arguments, "*");

    return procedure->arguments[fixed] ? argument_count >= fixed : argument_count == fixed;
}

const struct opcode_info opcode_table[CODE_COUNT] = {
#define OPCODE(name, code, immediate, pops, pushes, effect) \
    [code] = { #name, effect, IMMEDIATE_##immediate, pops, pushes },
#include "common/program/opcodes.def"
#undef OPCODE
};

enum role defined_role(enum verb verb)
{
    switch (verb) {
    case COMMAND_STORAGE:
        return ROLE_STORAGE;
    case COMMAND_VARIABLE:
    case COMMAND_FVARIABLE:
        return ROLE_VARIABLE;
    case COMMAND_BVARIABLE:
        return ROLE_BVARIABLE;
    case COMMAND_MATRIX:
        return ROLE_MATRIX;
    case COMMAND_TABLE:
    case COMMAND_QTABLE:
        return ROLE_TABLE;
    case COMMAND_FUNCTION:
        return ROLE_FUNCTION;
    default:
        return ROLE_NONE;
    }
}

const struct dialect_traits dialect_table[DIALECT_COUNT] = {
    [DIALECT_WORLD] = {
        .name = "world",
        .title = "GPSS World",
        .reserves_plus_words = true,
        .lets_claims_lapse = true,
    },
    [DIALECT_PC] = {
        .name = "pc",
        .title = "GPSS/PC",
        .line_numbers_order = true,
        .blank_starts_comment = true,
        .logic_binds_tightest = true,
        .has_screen_commands = true,
        .integer_clock = true,
        .truncates = true,
        .parameters_start_at_0 = true,
        .clear_reseeds = true,
        .simulate_limits_time = true,
        .preempted_means_by_preempt = true,
        .classic_ties_newest_first = true,
    },
    [DIALECT_H] = {
        .name = "h",
        .title = "GPSS/H",
        .has_typed_data = true,
        .parameters_start_at_0 = true,
        .rescans = true,
        .has_one_sequence = true,
    },
};

bool dialect_from_name(const char *name, enum dialect *dialect)
{
    for (enum dialect candidate = 0; candidate < DIALECT_COUNT; candidate++) {
        if (strcasecmp(name, dialect_table[candidate].name) == 0) {
            *dialect = candidate;
            return true;
        }
    }
    return false;
}
