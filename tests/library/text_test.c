/* What a test model cannot state: bytes that are not UTF-8, and the memory limit. */
#include <criterion/criterion.h>
#include <string.h>

#include "tests/support/simulation.h"
#include "vm/model/library/library.h"
#include "vm/state/arithmetic.h"

Test(text, a_byte_that_is_not_utf8_is_one_character)
{
    static const char bytes[] = "a\xFF\xC3\xA9\xE2\x82z\xC3";
    static struct vm vm;
    struct value arguments[] = { string_make(&vm, bytes, strlen(bytes)), integer_value(4) };

    string_pin(&vm, arguments[0]);
    cr_expect_eq(text_call(&vm, LIBRARY_LENGTH, arguments, 1).integer, 7);
    cr_expect_str_eq(string_of(&vm, text_call(&vm, LIBRARY_LEFT, arguments, 2)).bytes,
                     "a\xFF\xC3\xA9\xE2");
    cr_expect_str_eq(string_of(&vm, text_call(&vm, LIBRARY_UPPERCASE, arguments, 1)).bytes,
                     "A\xFF\xC3\x89\xE2\x82Z\xC3");
    memory_release(&vm.memory);
}

Test(text, the_memory_limit_bounds_a_string)
{
    struct simulation *simulation = simulation_load("model.gps", " SHOW Place(\"x\",\"\",1e9)\n",
                                                    &(struct gpssvm_host){ .max_memory = 1 << 24 });

    simulation_finish(simulation);
    cr_expect_eq(simulation->status, GPSSVM_ERROR_STOP);
    cr_expect(strstr(simulation->message, "--max-memory"), "%s", simulation->message);
    simulation_free(simulation);
}
