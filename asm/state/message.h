/* Errors, warnings and notes. They are collected, so that they come out in the order of the text
 * whichever pass found them. It relies on the sources in assembler.h. */
#ifndef ASM_STATE_MESSAGE_H
#define ASM_STATE_MESSAGE_H

#include "asm/state/assembler.h"

void message_add(struct assembler *assembler, enum gpssasm_severity severity, struct span span,
                 const char *format, va_list arguments) PRINTF_LIKE(4, 0);

void error_at(struct assembler *assembler, struct span span, const char *format, ...)
    PRINTF_LIKE(3, 4) COLD;
void warning_at(struct assembler *assembler, struct span span, const char *format, ...)
    PRINTF_LIKE(3, 4) COLD;
void note_at(struct assembler *assembler, struct span span, const char *format, ...)
    PRINTF_LIKE(3, 4) COLD;

static inline bool has_errors(const struct assembler *assembler)
{
    return assembler->message_counts[GPSSASM_ERROR] > 0;
}

bool line_has_message(const struct assembler *assembler, struct span span);

/* Forgets all but the first `count` messages. */
void messages_keep(struct assembler *assembler, uint32_t count);

/* Hands the messages to the caller's function. */
void messages_deliver(struct assembler *assembler);

/* A copy that is UTF-8 and free of control characters. */
char *printable_copy(struct memory *memory, const char *text);

#endif
