/* The rows of facilities, queues and the other entities. */
#ifndef VM_REPORT_ENTITIES_H
#define VM_REPORT_ENTITIES_H

#include "vm/report/builder.h"

/* The section is one of entities. */
void report_add_entities(struct builder *builder, enum report_section section);
uint32_t report_entity_count(const struct vm *vm, enum report_section section);

#endif
