/* Each test breaks one rule in the sample program. */
#include "common/program/image.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "common/program/language.h"
#include "tests/common/sample.h"
#include "tests/support/process.h"

TestSuite(verify, .init = sample_make, .fini = sample_free);

static void verify_sample(void *unused)
{
    (void)unused;
    program_verify(&sample, &problem);
}

#define REFUSED(name, change, complaint)                          \
    Test(verify, name)                                            \
    {                                                             \
        change;                                                   \
        assert_contains(refusal(verify_sample, NULL), complaint); \
    }

#define BLOCK(index) sample.blocks.at[index]
#define COMMAND(index) sample.commands.at[index]
#define OPERAND(statement, index) sample.operands.at[(statement).first_operand + (index)]
#define PROCEDURE sample.procedures.at[0]
#define STEP(index) sample.code.at[PROCEDURE.code.first + (index)]

static void set_expression(struct routine code)
{
    OPERAND(BLOCK(ADVANCE), 0).code = code;
}

static void set_body(struct routine code)
{
    PROCEDURE.code = code;
}

#define EXPRESSION(...) set_expression(CODE(__VA_ARGS__))
#define BODY(...) set_body(CODE(__VA_ARGS__))

static const struct instruction one = { .opcode = OP_INTEGER, .integer = 1 };

static struct text text_of(const char *text)
{
    return program_add_text(&sample, text, strlen(text));
}

static struct text letters(size_t count)
{
    char *text = memory_zeroed(&memory, 2 * count + 1, 1);

    for (size_t i = 0; i < 2 * count; i++)
        text[i] = "Ж"[i % 2];
    return text_of(text);
}

static void set_depth(uint32_t depth)
{
    struct instruction *code = memory_zeroed(&memory, 2 * depth, sizeof *code);

    for (uint32_t i = 0; i < 2 * depth - 1; i++)
        code[i].opcode = i < depth ? OP_INTEGER : OP_ADD;
    set_expression(sample_code(code, 2 * depth - 1));
}

Test(verify, a_program_at_the_limits_is_accepted)
{
    set_depth(MAX_STACK_DEPTH);
    sample.names.at[COST].text = letters(MAX_NAME_CHARACTERS);
    sample.names.at[AGAIN].block = sample.blocks.count;
    PROCEDURE.argument_count = MAX_ARGUMENTS;
    PROCEDURE.local_count = MAX_LOCALS;
    COMMAND(START).verb = BLOCK_TERMINATE;
    cr_assert_str_empty(refusal(verify_sample, NULL));
}

REFUSED(dialect, sample.dialect = DIALECT_COUNT, "dialect is unknown")
REFUSED(no_file, sample.files.count = 0, "file 1: there is none")
REFUSED(block_count, sample.blocks.count = MAX_BLOCKS + 1, "too many blocks")
REFUSED(file_name, sample.files.at[1] = text_of("\x1B[2J"), "file 2: it is not printable")
REFUSED(text_range, sample.strings.at[0].offset = UINT32_MAX, "text is out of range")
REFUSED(text_end, sample.strings.at[0].length--, "does not end at its NUL")
REFUSED(empty_name, sample.names.at[COST].text = text_of(""), "name 2: it is empty")
REFUSED(name_encoding, sample.names.at[COST].text = text_of("\xC6"), "not printable UTF-8")
REFUSED(long_name, sample.names.at[COST].text = letters(MAX_NAME_CHARACTERS + 1), "too long")
REFUSED(label, sample.names.at[AGAIN].block = 5, "labels a block that does not exist")

REFUSED(verb, BLOCK(ADVANCE).verb = 0, "block 2: its verb is unknown")
REFUSED(command_among_blocks, BLOCK(ADVANCE).verb = COMMAND_START, "it is a command")
REFUSED(generate_among_commands, COMMAND(START).verb = BLOCK_GENERATE,
        "command 3: it is a GENERATE")
REFUSED(missing_mode, BLOCK(COUNT).mode = KEYWORD_NONE, "mode does not fit")
REFUSED(mode_range, BLOCK(ADVANCE).mode = KEYWORD_COUNT, "mode does not fit")
REFUSED(position_file, BLOCK(COUNT).position.file = 2, "file does not exist")
REFUSED(position_line, BLOCK(COUNT).position.line = 0, "has no line")
REFUSED(operand_range, BLOCK(COUNT).first_operand = UINT32_MAX, "operands are out of range")
REFUSED(operand_missing, BLOCK(COUNT).operand_count = 2, "operand is missing")
REFUSED(operand_surplus, BLOCK(ADVANCE).operand_count = 3, "too many operands")
REFUSED(operand_count, BLOCK(ADVANCE).operand_count = MAX_OPERANDS + 1, "too many operands")
REFUSED(operand_kind, OPERAND(BLOCK(COUNT), 0).kind = OPERAND_KIND_COUNT, "unknown kind")
REFUSED(keyword, OPERAND(BLOCK(TRANSFER), 0).word = KEYWORD_FIFO, "keyword is out of place")
REFUSED(keyword_range, OPERAND(BLOCK(TRANSFER), 0).word = KEYWORD_BOTH + 64, "out of place")
REFUSED(class_place, OPERAND(BLOCK(COUNT), 3) = OPERAND(BLOCK(COUNT), 4), "class is out of place")
REFUSED(class_unknown, OPERAND(BLOCK(COUNT), 4).word = 0, "does not select")
REFUSED(class_without_subject, OPERAND(BLOCK(COUNT), 4).word = SNA_AC1, "does not select")
REFUSED(class_of_matrices, OPERAND(BLOCK(COUNT), 4).word = SNA_MX, "does not select")
REFUSED(code_as_class, OPERAND(BLOCK(COUNT), 4) = OPERAND(BLOCK(COUNT), 3), "where a word belongs")
REFUSED(code_as_word, OPERAND(COMMAND(START), 1) = OPERAND(BLOCK(COUNT), 0), "where a word belongs")
REFUSED(equ_label, OPERAND(COMMAND(EQU), 0) = OPERAND(COMMAND(EQU), 1), "not a bare name")
REFUSED(name_role, BLOCK(ADVANCE).verb = BLOCK_INTEGRATION, "not a bare name")
REFUSED(half_point, COMMAND(FUNCTION).operand_count = 3, "points are not whole")
REFUSED(no_points, COMMAND(FUNCTION).operand_count = 2, "points are not whole")
REFUSED(empty_point, OPERAND(COMMAND(FUNCTION), 3).kind = OPERAND_EMPTY, "operand is missing")
REFUSED(bare_call, sample.code.at[0] = ((struct instruction){ .opcode = OP_CALL }), "bare operand")

REFUSED(no_code, OPERAND(BLOCK(ADVANCE), 0).code.length = 0, "code is out of range")
REFUSED(code_range, OPERAND(BLOCK(ADVANCE), 0).code.first = UINT32_MAX, "code is out of range")
REFUSED(no_return, OPERAND(BLOCK(ADVANCE), 0).code.length--, "does not return")
REFUSED(early_return, EXPRESSION(one, { .opcode = OP_RETURN }, one), "returns early")
REFUSED(opcode, EXPRESSION({ .opcode = 0x0F }), "opcode is unknown")
REFUSED(procedure_opcode, EXPRESSION({ .opcode = OP_LOCAL }), "needs a procedure")
REFUSED(stray_count, EXPRESSION(one, { .opcode = OP_INTEGER, .count = 1 }), "stray count")
REFUSED(stray_address, EXPRESSION({ .opcode = OP_INTEGER, .address = 1 }), "stray address")
REFUSED(real, EXPRESSION({ .opcode = OP_REAL, .real = NAN }), "not finite")
REFUSED(string, EXPRESSION({ .opcode = OP_STRING, .index = 1 }), "string does not exist")
REFUSED(name, EXPRESSION({ .opcode = OP_NAME, .name = SAMPLE_NAMES }), "name does not exist")
REFUSED(name_use, EXPRESSION({ .opcode = OP_NAME, .kind = NAME_USE_COUNT }), "unknown use")
REFUSED(sna, EXPRESSION({ .opcode = OP_SNA }), "SNA is unknown")
REFUSED(no_address, EXPRESSION({ OP_SNA, SNA_Q, .address = ADDRESS_NONE }), "kind of address")
REFUSED(needless_address, EXPRESSION({ OP_SNA, SNA_C1, .address = ADDRESS_NAME }),
        "kind of address")
REFUSED(address_range, EXPRESSION({ OP_SNA, SNA_Q, .address = ADDRESS_COUNT }), "kind of address")
REFUSED(sna_number, EXPRESSION({ OP_SNA, SNA_Q, .address = ADDRESS_NUMBER }), "not positive")
REFUSED(sna_name, EXPRESSION({ OP_SNA, SNA_Q, ADDRESS_NAME, .name = 9 }), "name does not exist")
REFUSED(library, EXPRESSION({ .opcode = OP_LIBRARY }), "procedure is unknown")
REFUSED(arguments, EXPRESSION({ OP_LIBRARY, .kind = LIBRARY_ABS }), "number of arguments")
REFUSED(no_indices, EXPRESSION({ .opcode = OP_ELEMENT }), "too few or too many indices")
REFUSED(many_indices, EXPRESSION({ OP_ELEMENT, .count = MAX_DIMENSIONS + 1 }), "too many indices")
REFUSED(underflow, EXPRESSION(one, { .opcode = OP_ADD }), "stack runs empty")
REFUSED(matrix_underflow, EXPRESSION(one, { OP_SNA, SNA_MX, .address = ADDRESS_NAME }),
        "runs empty")
REFUSED(left_over, EXPRESSION(one, one), "left on the stack")
REFUSED(overflow, set_depth(MAX_STACK_DEPTH + 1), "too deep")

REFUSED(procedure_name, PROCEDURE.name = SAMPLE_NAMES, "procedure 1: its name does not exist")
REFUSED(procedure_file, PROCEDURE.position.file = 2, "procedure 1: its file does not exist")
REFUSED(argument_count, PROCEDURE.argument_count = MAX_ARGUMENTS + 1, "too many arguments")
REFUSED(few_locals, PROCEDURE.argument_count = 3, "too few or too many locals")
REFUSED(many_locals, PROCEDURE.local_count = MAX_LOCALS + 1, "too many locals")
REFUSED(local, STEP(3).index = 2, "local does not exist")
REFUSED(jump_out, STEP(2).index = 5, "jump leaves")
REFUSED(jump_in, STEP(2).index = 1, "lands in an expression")
REFUSED(jump_with_values, BODY(one, { .opcode = OP_JUMP }, one), "left on the stack")
REFUSED(return_of_nothing, BODY(one, { .opcode = OP_POP }), "stack runs empty")
REFUSED(subscript, BODY(one, one, { .opcode = OP_SUBSCRIPT }), "size out of range")
