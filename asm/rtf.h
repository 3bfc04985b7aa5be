#ifndef ASM_RTF_H
#define ASM_RTF_H

#include "common/base/memory.h"

bool rtf_begins(const uint8_t *bytes, size_t size);

/* The text of an RTF document as UTF-8, followed by its only NUL.
 * Null if the document ends before its last closing brace. */
char *rtf_to_text(struct memory *memory, const uint8_t *bytes, size_t size);

#endif
