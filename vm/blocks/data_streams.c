/* Blocks that use data streams. B is the stream, 1 if omitted. None waits.
 * Errors: any for which the block has no exit C, and whatever the sandbox refuses. */
#include "vm/blocks/handlers.h"
#include "vm/core/evaluator/evaluate.h"
#include "vm/files/data_stream.h"

static struct data_request request_of(struct vm *vm, struct block *block)
{
    return (struct data_request){ term_integer_or(vm, &block->terms[B], 1),
                                  term_is_given(&block->terms[C]) };
}

/* Evaluates A, which may be a string, and then B. */
static struct value text_and_request(struct vm *vm, struct block *block,
                                     struct data_request *request)
{
    struct value text = term_value(vm, &block->terms[A]);

    evaluator_hold(vm, text);
    *request = request_of(vm, block);
    evaluator_let_go(vm);
    return text;
}

static struct block *go_on(struct vm *vm, struct xact *xact, struct block *block, bool takes_exit)
{
    struct block *next = takes_exit ? destination(vm, block, C) : block + 1;

    enter_block(vm, xact, block);
    return next;
}

/* OPEN A,[B],[C] */
struct block *block_open(struct vm *vm, struct xact *xact, struct block *block)
{
    struct data_request request;
    char digits[NUMBER_TEXT_SIZE];
    struct string name = to_text(vm, text_and_request(vm, block, &request), digits);

    return go_on(vm, xact, block,
                 data_stream_open(vm, request, name.bytes, OPEN_FOR_EITHER) != DATA_OK);
}

/* READ A,[B],[C]
 * The end of the data is no error, but takes exit C too, and leaves parameter A alone. */
struct block *block_read(struct vm *vm, struct xact *xact, struct block *block)
{
    struct parameter *parameter = term_parameter(vm, &block->terms[A]);
    struct value line = data_stream_read(vm, request_of(vm, block));

    if (line.type == VALUE_STRING)
        parameter_write(vm, xact, parameter, line);
    return go_on(vm, xact, block, line.type != VALUE_STRING);
}

/* WRITE A,[B],[C],[ON|OFF] */
struct block *block_write(struct vm *vm, struct xact *xact, struct block *block)
{
    struct data_request request;
    struct value text = text_and_request(vm, block, &request);
    enum write_mode mode = block->terms[D].keyword == KEYWORD_OFF ? WRITE_REPLACES : WRITE_INSERTS;

    return go_on(vm, xact, block, data_stream_write(vm, request, text, mode) != DATA_OK);
}

/* SEEK A,[B] */
struct block *block_seek(struct vm *vm, struct xact *xact, struct block *block)
{
    int64_t position = term_integer(vm, &block->terms[A]);

    data_stream_seek(vm, term_integer_or(vm, &block->terms[B], 1), position);
    return pass(vm, xact, block);
}

/* CLOSE [A],[B],[C]
 * Keeping the code in parameter A handles an error, too. */
struct block *block_close(struct vm *vm, struct xact *xact, struct block *block)
{
    struct parameter *parameter = term_parameter_or_null(vm, &block->terms[A]);
    struct data_request request = request_of(vm, block);

    request.handles_errors |= parameter != NULL;

    enum data_error error = data_stream_close(vm, request);
    if (parameter)
        parameter_write(vm, xact, parameter, integer_value(error));
    return go_on(vm, xact, block, error != DATA_OK);
}
