/* What a model's text shows about its data streams, without running it. */
#include "vm/model/files/data_stream.h"

#include <math.h>
#include <string.h>

#include "vm/model/evaluate.h"
#include "vm/model/files/store.h"
#include "vm/state/fault.h"

/* A stream as the text gives it: a number above 0, a name below 0, or this. */
enum { COMPUTED_STREAM = 0 };

struct opening {
    int64_t stream;
    const char *name; /* null if it is computed */
};

struct stream_set {
    struct map members;
    VECTOR(int64_t) list;
    bool has_unnumbered; /* a member that could be any stream */
};

struct stream_uses {
    const struct program *program;
    struct memory *memory;
    VECTOR(struct opening) openings;
    struct stream_set written, maybe_in_memory, keeping_code;
    struct map plus_results; /* the last instructions of PLUS blocks */
    bool runs_text;          /* by DoCommand, which may write anything */
};

static void set_add(struct memory *memory, struct stream_set *set, int64_t stream)
{
    if (!map_get(&set->members, stream)) {
        map_put(memory, &set->members, stream, 1);
        vector_push(memory, &set->list, stream);
    }
    set->has_unnumbered |= stream <= 0;
}

static bool set_may_hold(const struct stream_set *set, int64_t stream)
{
    return set->has_unnumbered ||
           (stream > 0 ? map_get(&set->members, stream) : set->members.count);
}

/* An expression is known by its last instruction: a literal or a name there is all of it. */

static int64_t stream_given_by(const struct instruction *last)
{
    struct value number = literal_number(last);

    if (last->opcode == OP_NAME)
        return -1 - (int64_t)last->name;
    return number.type == VALUE_INTEGER && number.integer > 0 ? number.integer : COMPUTED_STREAM;
}

/* Null for anything but a string. */
static const char *literal_given_by(const struct program *program, const struct instruction *last)
{
    return last->opcode == OP_STRING ? program_text(program, program->strings.at[last->index])
                                     : NULL;
}

static void add_opening(struct stream_uses *uses, int64_t stream, const struct instruction *last)
{
    const char *name = last ? literal_given_by(uses->program, last) : "";

    if (!name || *name)
        vector_push(uses->memory, &uses->openings, (struct opening){ stream, name });
    if (!name || !*name)
        set_add(uses->memory, &uses->maybe_in_memory, stream);
}

/* Null for an operand that is omitted. */
static const struct instruction *operand_end(const struct program *program,
                                             const struct statement *statement, uint32_t index)
{
    struct routine code = program_operand(program, statement, index).code;

    return code.length < 2 ? NULL : &program->code.at[code.first + code.length - 2];
}

/* GPSS/H's files go by name. */
static void visit_named_file(struct stream_uses *uses, const struct statement *statement)
{
    const struct instruction *file = operand_end(uses->program, statement, 0);
    const struct instruction *path = operand_end(uses->program, statement, 1);

    if (statement->verb == COMMAND_FILEDEF && path)
        add_opening(uses, stream_given_by(file), path);
    if (file && (statement->verb == COMMAND_PUTPIC || statement->verb == BLOCK_BPUTPIC))
        set_add(uses->memory, &uses->written, stream_given_by(file));
}

static void visit_statement(struct stream_uses *uses, const struct statement *statement)
{
    const struct instruction *first = operand_end(uses->program, statement, 0);

    visit_named_file(uses, statement);
    if (statement->verb == BLOCK_PLUS && first &&
        !map_get(&uses->plus_results, first - uses->program->code.at))
        map_put(uses->memory, &uses->plus_results, first - uses->program->code.at, 1);
    if (statement->verb != BLOCK_OPEN && statement->verb != BLOCK_WRITE &&
        statement->verb != BLOCK_CLOSE)
        return;

    const struct instruction *number = operand_end(uses->program, statement, 1);
    int64_t stream = number ? stream_given_by(number) : 1;
    if (statement->verb == BLOCK_OPEN)
        add_opening(uses, stream, first);
    else if (statement->verb == BLOCK_WRITE)
        set_add(uses->memory, &uses->written, stream);
    else if (first || operand_end(uses->program, statement, 2))
        set_add(uses->memory, &uses->keeping_code, stream);
}

/* The end of the argument before this one, which the verifier has shown to be there. */
static const struct instruction *argument_before(const struct instruction *at)
{
    for (int owed = 1; owed > 0; at--)
        owed += (int)instruction_pops(at) - (int)opcode_table[at->opcode].pushes;
    return at;
}

/* A call that is a statement, or all of a PLUS block, has nowhere to leave its result. */
static bool is_result_kept(const struct stream_uses *uses, const struct instruction *call)
{
    return call[1].opcode != OP_POP && !map_get(&uses->plus_results, call - uses->program->code.at);
}

static void visit_instruction(struct stream_uses *uses, const struct instruction *at)
{
    if (at->opcode != OP_LIBRARY)
        return;
    if (at->kind == LIBRARY_OPEN)
        add_opening(uses, stream_given_by(argument_before(at - 1)), at - 1);
    if (at->kind == LIBRARY_WRITE)
        set_add(uses->memory, &uses->written, stream_given_by(argument_before(at - 1)));
    if (at->kind == LIBRARY_CLOSE && is_result_kept(uses, at))
        set_add(uses->memory, &uses->keeping_code, stream_given_by(at - 1));
    uses->runs_text |= at->kind == LIBRARY_DOCOMMAND;
}

static struct stream_uses stream_uses_of(const struct program *program, struct memory *scratch)
{
    struct stream_uses uses = { .program = program, .memory = scratch };

    FOR_EACH (block, &program->blocks)
        visit_statement(&uses, block);
    FOR_EACH (command, &program->commands)
        visit_statement(&uses, command);
    FOR_EACH (instruction, &program->code)
        visit_instruction(&uses, instruction);
    return uses;
}

static void set_free(struct memory *memory, struct stream_set *set)
{
    map_free(memory, &set->members);
    vector_free(memory, &set->list);
}

static void stream_uses_free(struct stream_uses *uses)
{
    vector_free(uses->memory, &uses->openings);
    map_free(uses->memory, &uses->plus_results);
    set_free(uses->memory, &uses->written);
    set_free(uses->memory, &uses->maybe_in_memory);
    set_free(uses->memory, &uses->keeping_code);
}

static bool is_plainly_written(const struct stream_uses *uses, int64_t stream)
{
    return stream != COMPUTED_STREAM && map_get(&uses->written.members, stream) &&
           !set_may_hold(&uses->maybe_in_memory, stream);
}

struct name_list stream_uses_named_outputs(const struct program *program, struct memory *scratch)
{
    struct stream_uses uses = stream_uses_of(program, scratch);
    struct name_list names = { 0 };
    struct map first_opening = { 0 }; /* of each stream: index + 1 */
    struct stream_set shared = { 0 }; /* streams that are opened on several names */

    for (uint32_t i = 0; i < uses.openings.count; i++) {
        struct opening opening = uses.openings.at[i];
        uint32_t first = map_get(&first_opening, opening.stream);
        const char *other = first ? uses.openings.at[first - 1].name : NULL;

        if (!first)
            map_put(scratch, &first_opening, opening.stream, i + 1);
        else if (!other || !opening.name || strcmp(other, opening.name) != 0)
            set_add(scratch, &shared, opening.stream);
    }
    if (map_get(&first_opening, COMPUTED_STREAM))
        return names;
    FOR_EACH (opening, &uses.openings) {
        if (opening->name && is_plainly_written(&uses, opening->stream) &&
            !map_get(&shared.members, opening->stream))
            vector_push(scratch, &names.texts, opening->name);
    }
    return names;
}

/* Names have their values by now. One that has not been used yet will get a number of its own. */
static bool set_may_hold_now(const struct vm *vm, const struct stream_set *set, int64_t number)
{
    FOR_EACH (stream, &set->list) {
        const struct name_value *name = *stream < 0 ? &vm->names.at[-1 - *stream] : NULL;

        if (!name ? *stream == number || *stream == COMPUTED_STREAM
                  : name->varies || (value_is_number(name->value) &&
                                     trunc(number_as_real(name->value)) == (double)number))
            return true;
    }
    return false;
}

bool stream_uses_may_write(struct vm *vm, int64_t number)
{
    struct stream_uses uses = stream_uses_of(&vm->program, &vm->memory);
    bool may = uses.runs_text || set_may_hold_now(vm, &uses.written, number);

    stream_uses_free(&uses);
    return may;
}

bool stream_uses_may_keep_code(struct vm *vm, int64_t number)
{
    struct stream_uses uses = stream_uses_of(&vm->program, &vm->memory);
    bool may = set_may_hold_now(vm, &uses.keeping_code, number);

    stream_uses_free(&uses);
    return may;
}

void stream_uses_check(struct vm *vm)
{
    if (store_is_writable(&vm->host) || vm->files.are_uses_checked)
        return;
    vm->files.are_uses_checked = true;

    struct stream_uses uses = stream_uses_of(&vm->program, &vm->memory);
    const char *found = NULL;
    FOR_EACH (opening, &uses.openings) {
        /* Of several files on one stream, the output tends to come last. */
        if (is_plainly_written(&uses, opening->stream))
            found = opening->name;
    }
    stream_uses_free(&uses);
    if (found)
        fault_of_kind(
            vm, GPSSVM_FAILURE_FILE_REFUSED,
            "the model writes to a data stream that it opens on the file \"%s\", which it may "
            "not do without %s; the run has not been started",
            found, vm->host.words.files_folder);
}
