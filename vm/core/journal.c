#include "vm/core/journal.h"

void journal_add(struct vm *vm, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *line = memory_vformat(&vm->memory, format, arguments);
    va_end(arguments);
    results_add_line(&vm->memory, &vm->results, line);
    memory_free(&vm->memory, line);
}
