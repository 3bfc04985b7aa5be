#include "common/cli/arguments.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/system/files.h"

int choice_index(const char *choices, const char *word, size_t length)
{
    for (int index = 0;; index++) {
        size_t choice_length = strcspn(choices, "|");

        if (choice_length == length && strncasecmp(choices, word, length) == 0)
            return index;
        if (!choices[choice_length])
            return -1;
        choices += choice_length + 1;
    }
}

unsigned argument_choice(bool *failed, const char *option, const char *choices)
{
    int index = choice_index(choices, optarg, strlen(optarg));

    if (index >= 0)
        return (unsigned)index;
    ARGUMENT_FAIL(failed, "%s takes %s, not '%s'", option, choices, optarg);
    return 0;
}

unsigned choice_by_extension(const char *path, const char *choices)
{
    const char *dot = strrchr(path, '.');
    int index = dot ? choice_index(choices, dot + 1, strlen(dot + 1)) : -1;

    return index < 0 ? 0 : (unsigned)index;
}

uint64_t argument_number(bool *failed, const char *option, uint64_t least, uint64_t most)
{
    char *end;

    errno = 0;
    uint64_t number = strtoull(optarg, &end, 10);
    if (isdigit((unsigned char)*optarg) && !*end && !errno && number >= least && number <= most)
        return number;
    ARGUMENT_FAIL(failed, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                  option, least, most, optarg);
    return least;
}

/* The finite number, without a sign, that the argument starts with; or NAN. */
static double leading_real(char **end)
{
    double real = strtod(optarg, end);
    bool is_plain = isdigit((unsigned char)optarg[*optarg == '.']);

    return is_plain && isfinite(real) ? real : NAN;
}

double argument_real(bool *failed, const char *option, const char *what, double least)
{
    char *end;
    double real = leading_real(&end);

    if (*end || !(real >= least))
        ARGUMENT_FAIL(failed, "%s takes %s, not '%s'", option, what, optarg);
    return real;
}

double argument_share(bool *failed, const char *option)
{
    char *end;
    double real = leading_real(&end);
    bool is_percent = *end == '%';
    double share = is_percent ? real / 100 : real;

    if (end[is_percent] || !(share > 0 && share < 1))
        ARGUMENT_FAIL(failed, "%s takes a share above 0 and below 1, such as 5%% or 0.95, not '%s'",
                      option, optarg);
    return share;
}

size_t argument_size(bool *failed, const char *option)
{
    static const char *const units[] = { "|B", "K|KB|KiB", "M|MB|MiB", "G|GB|GiB", "T|TB|TiB" };
    char *unit;
    double count = leading_real(&unit);

    for (size_t i = 0; i < COUNT_OF(units); i++) {
        double bytes = ldexp(count, 10 * (int)i);

        if (choice_index(units[i], unit, strlen(unit)) >= 0 && bytes >= 1 &&
            bytes < (double)(SIZE_MAX / 2))
            return (size_t)bytes;
    }
    ARGUMENT_FAIL(failed, "%s takes a size such as 64M or 1.5G, not '%s'", option, optarg);
    return 0;
}

double argument_time(bool *failed, const char *option)
{
    return argument_real(failed, option, "a model time, 0 or more", 0);
}

int64_t argument_start(bool *failed)
{
    return (int64_t)argument_number(failed, "--start", 1, INT64_MAX);
}

uint64_t argument_seed(bool *failed)
{
    return argument_number(failed, "--seed", 0, UINT64_MAX);
}

unsigned argument_rng(bool *failed)
{
    return argument_choice(failed, "--rng", "modern|classic");
}

unsigned argument_ties(bool *failed)
{
    return argument_choice(failed, "--ties", "shuffle|fifo");
}

struct setting argument_setting(bool *failed, const char *option, const char *form)
{
    char *equals = strchr(optarg, '=');

    if (!equals || equals == optarg || !equals[1]) {
        ARGUMENT_FAIL(failed, "%s takes NAME=%s, not '%s'", option, form, optarg);
        return (struct setting){ "", "" };
    }
    *equals = '\0';
    return (struct setting){ optarg, equals + 1 };
}

enum exit_status check_files_folder(const char *path)
{
    struct file_status status;

    if (!path)
        return EXIT_DONE;

    int error = system_status(path, &status);
    if (!error && status.type != TYPE_FOLDER)
        error = ENOTDIR;
    return error ? tool_refuse("--files takes a folder: %s: %s", path, strerror(error)) : EXIT_DONE;
}
