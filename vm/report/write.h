#ifndef VM_REPORT_WRITE_H
#define VM_REPORT_WRITE_H

#include "vm/gpssvm.h"

struct vm;

/* Writes the journal and every report. Call it under a memory_guard. */
void results_write_as(struct vm *vm, enum gpssvm_format format, FILE *out);
/* As text, those that have been added since; but not the report of an error stop. */
void results_write_news(const struct vm *vm, struct gpssvm_news since, FILE *out);

#endif
