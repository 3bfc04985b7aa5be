/* The libraries in a host whose locale has a decimal comma. */
#include <criterion/criterion.h>
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/process.h"
#include "tests/support/simulation.h"
#include "tests/support/time_limit.h"

TestSuite(locale, .init = scratch_enter, .fini = scratch_leave, .timeout = TIME_LIMIT);

static void use_decimal_comma(void)
{
    char *folder = getcwd(NULL, 0);

    scratch_write("numbers", "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"\"\n"
                             "grouping -1\nEND LC_NUMERIC\n");
    scratch_write("ascii", "<code_set_name> ANSI_X3.4-1968\n<escape_char> /\nCHARMAP\n"
                           "<U0000>..<U007F> /x00\nEND CHARMAP\n");
    process_run("localedef -c -f ./ascii -i ./numbers ./comma");
    setenv("LOCPATH", folder, 1);
    free(folder);
    cr_assert_not_null(setlocale(LC_NUMERIC, "comma"));
}

/* In every format. */
static char *results(void)
{
    struct simulation *simulation =
        simulation_run(" GENERATE 2.5\n QUEUE 1\n SAVEVALUE 1,(\"0.25\"+1)\n"
                       " SAVEVALUE 2,(Catenate(\"\",0.5))\n TERMINATE 1\n START 3\n SHOW X1\n");
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);

    for (enum gpssvm_format format = 0; format <= GPSSVM_FORMAT_HTML; format++)
        cr_assert_eq(gpssvm_write(simulation->vm, format, out), GPSSVM_OK);
    gpssvm_write_news(simulation->vm, (struct gpssvm_news){ 0 }, out);
    fclose(out);
    simulation_free(simulation);
    return text;
}

Test(locale, changes_nothing_and_is_left_as_it_was)
{
    char *plain = results();

    use_decimal_comma();

    char *found = results();
    assert_contains(plain, "1.2500000");
    cr_assert_str_eq(found, plain);
    cr_assert_str_eq(localeconv()->decimal_point, ",");
    setlocale(LC_NUMERIC, "C");
    free(found);
    free(plain);
}
