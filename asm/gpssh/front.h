/* What the parts of the GPSS/H front end share. They lower it to the statements of the other
 * dialects, and to the few of its own in blocks.def and commands.def. They rely on syntax/, and
 * on common/program/typed.h for the numbering of types. */
#ifndef ASM_GPSSH_FRONT_H
#define ASM_GPSSH_FRONT_H

#include "asm/gpssh/gpssh.h"
#include "asm/syntax/operand.h"
#include "common/program/typed.h"

/* What the outline must know of a verb. */
enum layout {
    LAYOUT_OPERANDS,
    LAYOUT_OPTIONAL, /* what follows may be an operand or a comment */
    LAYOUT_BARE,     /* what follows is a comment */
    LAYOUT_PICTURE,  /* lines of raw text follow */
    LAYOUT_FREE,     /* blanks do not end the operands */
    LAYOUT_IGNORED,
    LAYOUT_REFUSED,
    LAYOUT_FOREIGN, /* GPSS World's */
    LAYOUT_START_MACRO,
    LAYOUT_END_MACRO,
    LAYOUT_MACRO,
    LAYOUT_END,
};

static inline bool may_lack_operands(enum layout layout)
{
    return layout == LAYOUT_OPTIONAL || layout == LAYOUT_PICTURE;
}

struct h_verb {
    const char *name; /* null if the word is no verb */
    enum layout layout;
    void (*parse)(struct draft *draft);
    uint8_t code; /* the enum verb that it becomes, or most often does; or 0 */
    bool is_exact;
};

struct h_clause {
    struct clause clause;
    struct h_verb verb;
    struct span operands; /* of length 0 if there are none */
    unsigned column;      /* at which they start */
    const char *picture;  /* its lines, joined by LF */
};

/* A class of entities with numbers of their own. ROLE_VALUE is none. */
struct class
{
    enum role role;
    enum range range;
};

#define NO_CLASS ((struct class){ ROLE_VALUE, RANGE_USUAL })

/* What is known of a value before it is computed. */
enum type { TYPE_INTEGER, TYPE_REAL, TYPE_UNKNOWN };

/* Text that ends in NUL, and where each of its bytes was written in the source. */
struct traced {
    const char *text;
    const uint32_t *origins; /* null for the source itself */
};

static inline uint32_t origin_of(struct traced traced, const char *at)
{
    return traced.origins ? traced.origins[at - traced.text] : (uint32_t)(at - traced.text);
}

/* What a word stands for, besides entities. */
struct meaning {
    struct traced macro;   /* its body */
    uint32_t command;      /* 1 + the index of the one that it labels, or 0 */
    enum range range;      /* of an ampervariable; RANGE_USUAL if it is not declared */
    bool is_array;         /* of an ampervariable */
    bool is_constant;      /* an EQU or a SYN defines it, above or below */
    bool is_listed;        /* among the front's mentions */
    bool is_defined;       /* a file, by FILEDEF */
    int64_t number, count; /* from EQU or SYN, if count is not 0; or its first as an entity */
    uint32_t roles;        /* a bit for each class that the EQU is for; 0 for all */
};

/* The first appearance of a name: of an entity in its class, or as a value in NO_CLASS. */
struct mention {
    uint32_t name, word; /* the program's qualified name, and the word as it was written */
    struct class class;
    struct span span;
};

/* A jump whose distance is the integer of an instruction. */
struct jump {
    uint32_t instruction, from; /* `from` is the index of its command */
    uint32_t word;              /* the label, for a GOTO */
    struct span span;
};

/* A DO or an IF that has not been closed. */
struct nest {
    struct span span;
    bool is_loop, has_else;
    struct jump exit;        /* taken when the last condition fails */
    uint32_t first_leap;     /* an IF's, among the front's leaps */
    struct instruction step; /* a DO's */
    uint32_t counter;        /* the same: the name of its ampervariable */
};

typedef VECTOR(int64_t) number_list;

struct front {
    struct assembler *assembler;
    VECTOR(struct h_clause) clauses;
    char *code; /* the source, with ';' before each comment and strings in double quotes */

    struct program words; /* only a table of names */
    VECTOR(struct meaning) meanings;
    VECTOR(struct mention) mentions;
    number_list written_numbers[NUMBERED_ROLES][TYPE_COUNT];
    enum range untyped_parameters;

    VECTOR(struct statement) prologue; /* commands that go before the model's own */
    VECTOR(struct jump) gotos;
    VECTOR(struct jump) leaps; /* from the end of a branch to its ENDIF */
    VECTOR(struct nest) nests;
    bool has_jumps;

    /* Of the statement being read. */
    const struct h_clause *clause;
    struct class context; /* in which bare names are looked up */
    bool slash_separates; /* outside brackets */
    bool divides_reals;   /* in an FVARIABLE */
};

static inline struct front *front_of(const struct parser *parser)
{
    return parser->assembler->gpssh;
}

static inline bool is_fragment(const struct front *front)
{
    return front->assembler->options->commands_only;
}

/* verbs.c */

/* The verb that a word spells, or begins like. */
struct h_verb find_verb(const struct word *word);
/* The same in text for a simulation that exists, where the commands that inspect it work too. */
struct h_verb find_verb_of_fragment(const struct word *word);

/* outline.c: divides the text into clauses. */
void outline_gpssh(struct front *front);

/* comments.c */

/* Decides whether text far to the right of a verb that needs no operand is a comment. */
void settle_far_text(struct front *front);
/* Warns if the comment after these operands looks like more of them. */
void warn_of_cut_operands(struct assembler *assembler, struct span operands);

/* macro.c */

/* A copy of so many bytes, from that offset on. */
struct traced traced_copy(struct memory *memory, struct traced from, uint32_t offset,
                          uint32_t length);
void traced_free(struct memory *memory, struct traced traced);
/* The body with the arguments, which commas part, in place of #A to #Z. Its text is null if it
 * would be longer than `most`. */
struct traced expand_macro(struct memory *memory, struct traced body, struct traced arguments,
                           size_t most);

/* names.c */

/* The index of the word's meaning, which lasts until the next call. */
uint32_t word_index(struct front *front, const char *text);
struct meaning *meaning_of(struct front *front, const char *text);
/* The index of a name of the program. */
uint32_t program_word(struct front *front, const char *text);
/* The word of a span, which has been scanned as one, in upper case. */
const char *folded_name(struct front *front, struct span span);
/* The name in the program of a word, as an entity of that class or as a value. */
uint32_t mention_name(struct front *front, struct span span, struct class class);
/* Keeps automatic numbers away from one that is written out. */
void reserve_number(struct front *front, struct class class, int64_t number);
/* Numbers the names, in commands of the prologue. */
void number_names(struct draft *draft);
void parse_equivalence(struct draft *draft);

/* expression.c */

enum type h_expression(struct parser *parser);
/* In which bare names are those of the class. */
enum type h_expression_in(struct parser *parser, struct class class);
enum type h_factor(struct parser *parser);
/* The assembler's parse_value, so that a FUNCTION is read alike in all dialects. */
enum operand_kind h_value(struct parser *parser, enum name_use use);
/* The number of an entity, as the VM has it. */
void h_entity(struct parser *parser, struct class class);
/* Converts the value on the stack as storing it in that type does. */
void emit_conversion(struct parser *parser, enum type from, enum type to);
void emit_name(struct parser *parser, uint32_t name, enum name_use use);
/* Takes the code from `first` on back, if it is one instruction. */
bool take_sole_instruction(struct parser *parser, uint32_t first, struct instruction *sole);
/* The value of the string at hand, which it passes. */
const char *h_string(struct parser *parser);

/* The built-in functions. */

bool is_built_in(const struct word *word);
/* False if the word at hand is no built-in function. */
bool parse_built_in(struct parser *parser, enum type *type);

/* attributes.c */

/* Something that can be assigned to. */
struct target {
    enum sna sna; /* X, MX, P, LS, PR or S */
    enum type type;
    struct class class;
    struct field entity, row, column;
};

/* The type that a word such as PL or XH names in that class. False if it names none. */
bool find_type(const struct word *word, enum role role, enum range *range);
enum type type_of_class(struct class class);
bool at_attribute(const struct parser *parser);
/* Whether it is the one that declarations use for an entity of the class, as S(NAME). */
bool at_entity_as_sna(const struct parser *parser, enum role role);
/* An SNA or an ampervariable. */
enum type parse_attribute(struct parser *parser);
/* The same as a target. With `stops_at_row`, a matrix's row and column are left to be read. */
struct target parse_target(struct parser *parser, bool stops_at_row);
/* The name of the scalar ampervariable at hand. */
uint32_t parse_counter(struct parser *parser);
/* "&" name, as a word with its '&'. */
const char *parse_ampervariable_name(struct parser *parser);

/* fields.c */

/* Starts a parser on what follows the clause's verb. */
void start_operands(struct front *front, const struct h_clause *clause, struct parser *parser);
void begin_statement(struct draft *draft, enum verb verb);
void end_statement(struct draft *draft);
/* Ends a command that goes before the model's own. */
void end_in_prologue(struct draft *draft);
/* Ends the code that began at instruction `first`, and at that span. */
struct field end_field(struct parser *parser, uint32_t first, struct span start);
/* A value to be stored in that type; TYPE_UNKNOWN leaves it as it is. */
struct field value_field(struct parser *parser, enum type type);
/* Warns if the value is a constant whose fraction that class cannot hold. */
void warn_of_truncation(struct parser *parser, struct field value, struct class class);
struct field entity_field(struct parser *parser, struct class class);
struct field integer_field(struct parser *parser, int64_t integer);
struct field name_field(struct parser *parser, uint32_t name);
struct field string_field(struct parser *parser, const char *text);
struct field keyword_field(enum keyword keyword);
/* The last word of the operand that is `ahead` commas away; empty if it ends otherwise. Returns
 * the kind of the token before that word, TOKEN_COMMA if it stands alone. */
enum token_kind last_word_of_field(const struct parser *parser, unsigned ahead, struct word *word);
void expect_end(struct parser *parser);

/* blocks.c */

/* Reads and adds the operands from the next one of the verb's row on. */
void parse_row(struct draft *draft);
void parse_block_operands(struct draft *draft);
void parse_generate(struct draft *draft);
void parse_mark(struct draft *draft);
void parse_store(struct draft *draft);
/* Finds the type that parameters have where none is given. */
void find_parameter_type(struct front *front);

/* data.c */

void parse_declarations(struct draft *draft);
void parse_let(struct draft *draft);
void parse_initial_list(struct draft *draft);
void parse_storages(struct draft *draft);
void parse_matrix_definition(struct draft *draft);
void parse_definition(struct draft *draft);

/* control.c */

void parse_do(struct draft *draft);
void parse_enddo(struct draft *draft);
void parse_if(struct draft *draft);
void parse_elseif(struct draft *draft);
void parse_else(struct draft *draft);
void parse_endif(struct draft *draft);
void parse_goto(struct draft *draft);
void parse_period(struct draft *draft);
/* The distance to the statement whose label is at hand, from the one being read. */
struct field parse_statement_label(struct draft *draft);
void declare_statement_label(struct front *front, struct span label);
/* Resolves the jumps, once all statements have been read. */
void finish_control(struct draft *draft);

/* files.c */

void parse_filedef(struct draft *draft);
void parse_close(struct draft *draft);
void parse_putpic(struct draft *draft);
void parse_putstring(struct draft *draft);
void parse_getlist(struct draft *draft);

#endif
