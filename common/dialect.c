#include "common/dialect.h"

#include <strings.h>

const struct dialect_traits dialect_table[DIALECT_COUNT] = {
    [DIALECT_WORLD] = {
        .name = "world",
        .title = "GPSS World",
        .reserves_plus_words = true,
        .lets_claims_lapse = true,
    },
    [DIALECT_PC] = {
        .name = "pc",
        .title = "GPSS/PC",
        .line_numbers_order = true,
        .blank_starts_comment = true,
        .logic_binds_tightest = true,
        .has_screen_commands = true,
        .integer_clock = true,
        .truncates = true,
        .parameters_start_at_0 = true,
        .clear_reseeds = true,
        .simulate_limits_time = true,
        .preempted_means_by_preempt = true,
        .classic_ties_newest_first = true,
    },
    [DIALECT_H] = {
        .name = "h",
        .title = "GPSS/H",
        .has_typed_data = true,
        .parameters_start_at_0 = true,
        .rescans = true,
        .has_one_sequence = true,
    },
};

bool dialect_from_name(const char *name, enum dialect *dialect)
{
    for (enum dialect candidate = 0; candidate < DIALECT_COUNT; candidate++) {
        if (strcasecmp(name, dialect_table[candidate].name) == 0) {
            *dialect = candidate;
            return true;
        }
    }
    return false;
}
