#ifndef VM_REPORT_BUILD_H
#define VM_REPORT_BUILD_H

#include "vm/report/results.h"

struct vm;

/* Adds a report of the present state to the results. Changes nothing else, and draws no numbers.
 * If memory runs out, no report is added. */
void report_build(struct vm *vm, enum report_cause cause);

/* One section of names, blocks or entities, in a report that the caller frees. */
struct report report_glance(struct vm *vm, enum report_section section);
/* The same report as report_build's, which the caller frees. */
struct report report_make(struct vm *vm, enum report_cause cause);

#endif
