#include "vm/core/evaluator/names.h"

#include "vm/core/chains/retry.h"
#include "vm/core/evaluator/term.h"
#include "vm/core/fault.h"

struct value name_read(struct vm *vm, uint32_t name, enum name_use use)
{
    const struct name_value *known = &vm->names.at[name];
    const char *text = program_name(&vm->program, name);

    if (known->varies)
        retry_consult_anything(vm);
    if (use == NAME_ANY)
        name_number(vm, name);
    else if (use == NAME_INDEX && known->state == NAME_IS_LABEL)
        fault(vm, "the block label %s cannot be a matrix row or column", text);
    else if (*text == '&' && known->state <= NAME_IS_NUMBERED)
        fault(vm, "the ampervariable %s is not declared", text);
    else if (use != NAME_PEEK && known->state <= NAME_IS_NUMBERED)
        fault(vm,
              "the name %s has no value: give it one with EQU, or read an entity with an SNA "
              "such as X$%s, V$%s or P$%s",
              text, text, text, text);
    return known->value;
}

void name_assign(struct vm *vm, uint32_t name, struct value value)
{
    struct name_value *known = &vm->names.at[name];

    if (known->state == NAME_IS_LABEL)
        fault(vm, "%s is a block label, and cannot be given another value",
              program_name(&vm->program, name));
    if (value.type == VALUE_UNSPECIFIED)
        fault(vm, "cannot give %s an unspecified value", program_name(&vm->program, name));
    /* An assignment uses up an automatic number too, as reports show. */
    name_number(vm, name);
    known->value = value;
    known->state = NAME_IS_ASSIGNED;
    if (vm->traits->rescans)
        entity_changed(vm, vm->clock_entity);
    if (known->relied_on)
        terms_unsettle_all(vm);
}

void name_let_vary(struct vm *vm, uint32_t name)
{
    vm->names.at[name].varies = true;
    if (vm->names.at[name].relied_on)
        terms_unsettle_all(vm);
}

void names_forget_numbers(struct vm *vm)
{
    FOR_EACH (name, &vm->numbered_names) {
        vm->names.at[*name].state = NAME_IS_UNUSED;
        vm->names.at[*name].value = unspecified_value();
    }
    vm->numbered_names.count = 0;
}
