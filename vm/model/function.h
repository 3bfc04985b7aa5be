/* Functions and matrices: defining them, and looking values up in them. Relies on the terms for
 * arguments and Y values, and on alias tables for random functions. */
#ifndef VM_MODEL_FUNCTION_H
#define VM_MODEL_FUNCTION_H

#include "vm/state/arithmetic.h"
#include "vm/state/retry.h"
#include "vm/state/vm.h"

/* Functions */

uint32_t function_point_count(const struct statement *command);
struct operand function_x_operand(const struct vm *vm, const struct statement *command,
                                  uint32_t point);

/* Null, or what is wrong with a FUNCTION command that has these X values. */
const char *function_check(const struct vm *vm, const struct statement *command, const double *xs);
/* The function takes over `xs`, which have passed the check. */
void function_define(struct vm *vm, struct function *function, uint32_t command, double *xs);

/* Never truncated. */
double function_value(struct vm *vm, struct function *function);
/* Of one that is not random, for an argument that is known already. */
double function_at(struct vm *vm, const struct function *function, struct value argument);

/* Matrices */

/* Fills it with zeros. The sizes are positive. */
void matrix_shape(struct vm *vm, struct matrix *matrix, const int64_t *sizes, uint32_t count);

COLD _Noreturn void matrix_fault_index(struct vm *vm, const struct matrix *matrix,
                                       uint32_t dimension, int64_t index);

/* From 0. Errors: the index, which counts from 1, is out of range. */
static ALWAYS_INLINE size_t matrix_offset(struct vm *vm, const struct matrix *matrix,
                                          uint32_t dimension, struct value index_value)
{
    int64_t index = to_integer(vm, index_value);

    if (UNLIKELY((uint64_t)index - 1 >= (uint64_t)matrix->sizes[dimension]))
        matrix_fault_index(vm, matrix, dimension, index);
    return (size_t)index - 1;
}

/* Any further indices are 1. */
static ALWAYS_INLINE struct value *matrix_cell(struct vm *vm, const struct matrix *matrix,
                                               struct value row, struct value column)
{
    size_t offset = matrix_offset(vm, matrix, 0, row) * (size_t)matrix->sizes[1];

    return &matrix->cells[(offset + matrix_offset(vm, matrix, 1, column)) * matrix->column_stride];
}

static ALWAYS_INLINE struct value matrix_read(struct vm *vm, struct matrix *matrix,
                                              struct value row, struct value column)
{
    entity_consulted(vm, &matrix->entity);
    return *matrix_cell(vm, matrix, row, column);
}

/* Errors: there is not one index for each dimension. */
struct value *matrix_element(struct vm *vm, const struct matrix *matrix,
                             const struct value *indices, uint32_t count);

#endif
