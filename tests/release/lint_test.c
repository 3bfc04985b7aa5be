/* The checks of `make lint` that read object files, on small trees that break their rules. */
#include <criterion/criterion.h>

#include "tests/release/shell.h"

TestSuite(lint, .init = scratch_enter, .fini = shell_leave);

static void put(const char *path, const char *text)
{
    shell("mkdir -p $(dirname %s) $(dirname obj/%s)", path, path);
    scratch_write(path, text_of("%s\n", text));
    shell("p=%s; case $p in *.c) cc -D_GNU_SOURCE -I. -MMD -c $p -o obj/${p%%.c}.o; esac", path);
}

static void assert_finds(const char *check, const char *mistakes)
{
    struct process process = process_run(
        text_of("\"$GPSS_ROOT/tools/make/%s\" obj $(find * -name '*.c' | sort)", check));

    cr_assert_str_eq(process.out, mistakes);
    cr_assert_str_empty(process.err, "%s", process.err);
    cr_assert_eq(process.status, *mistakes != '\0');
}

Test(lint, a_layer_may_call_down_but_not_up)
{
    put("common/base/a.c", "int base(void) { return 1; }");
    put("vm/state/a.c", "int base(void); int state(void) { return base(); }");
    put("vm/engine/a.c", "int state(void); int engine(void) { return state(); }");
    assert_finds("layers", "");
    put("vm/state/b.c", "int engine(void); int up(void) { return engine(); }");
    assert_finds("layers",
                 "vm/state/b.c: error: vm/state may not use engine, from vm/engine/a.c\n");
}

Test(lint, a_layer_may_not_include_a_header_from_above)
{
    put("vm/engine/a.h", "enum { HIGH };");
    put("vm/state/a.c", "#include \"vm/engine/a.h\"\nint low = HIGH;");
    assert_finds("layers", "vm/state/a.c: error: vm/state may not use vm/engine/a.h\n");
}

Test(lint, only_a_program_may_join_the_parts_or_use_the_command_line)
{
    put("asm/driver/a.c", "int assemble;");
    put("common/cli/a.c", "int say;");
    put("vm/cli/a.c", "extern int assemble, say; int run(void) { return assemble + say; }");
    assert_finds("layers", "");
    put("vm/api/a.c", "extern int assemble; int load(void) { return assemble; }");
    assert_finds("layers", "vm/api/a.c: error: vm/api may not use assemble, from asm/driver/a.c\n");
    put("vm/api/a.c", "extern int say; int load(void) { return say; }");
    assert_finds("layers", "vm/api/a.c: error: vm/api may not use say, from common/cli/a.c\n");
}

Test(lint, every_folder_is_a_layer)
{
    put("vm/extra/a.c", "int extra;");
    assert_finds("layers", "vm/extra/a.c: error: this is in no layer\n");
}

Test(lint, only_the_system_layer_calls_the_system)
{
    put("common/system/posix/a.c", "#include <unistd.h>\nint own(void) { return isatty(0); }");
    put("vm/state/a.c",
        "#include <string.h>\nint own(void); size_t f(char *s) { return strlen(s) + own(); }");
    assert_finds("calls", "");
    put("tools/gpssdis/a.c", "#include <stdio.h>\nFILE *g(void) { return fopen(\"x\", \"r\"); }");
    assert_finds("calls", "tools/gpssdis/a.c: error: fopen is for common/system alone\n");
}

Test(lint, a_library_does_not_print)
{
    put("vm/cli/a.c", "#include <stdio.h>\nvoid f(void) { puts(\"x\"); }");
    assert_finds("calls", "");
    put("vm/api/a.c", "#include <stdio.h>\nvoid g(void) { puts(\"x\"); }");
    assert_finds("calls", "vm/api/a.c: error: puts is for the programs alone\n");
}

Test(lint, the_systems_headers_and_constants_stay_out_of_its_interface)
{
    put("common/system/a.h", "#include <limits.h>\n#include <pthread.h>\nchar path[PATH_MAX];");
    put("vm/state/a.c", "#include \"common/system/a.h\"");
    assert_finds("calls",
                 "common/system/a.h:2: error: #include <pthread.h> is for common/system alone\n"
                 "common/system/a.h:3: error: PATH_MAX is for common/system alone\n");
}

Test(lint, a_missing_object_fails_both)
{
    put("vm/state/a.c", "int a;");
    shell("rm obj/vm/state/a.o");
    shell("! \"$GPSS_ROOT/tools/make/calls\" obj vm/state/a.c");
    shell("! \"$GPSS_ROOT/tools/make/layers\" obj vm/state/a.c");
}
