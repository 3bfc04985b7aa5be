/* Which state gpssvm_visit_statistics gives. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "tests/support/simulation.h"

struct figures {
    double entries, total;
    const char *note; /* a part of it, or null for none */
};

static void pick(void *context, const struct gpssvm_statistic *statistic)
{
    struct figures *found = context;

    if (strcmp(statistic->section, "blocks") == 0 && statistic->number == 1 &&
        strcmp(statistic->key, "entries") == 0)
        found->entries += statistic->value;
    if (strcmp(statistic->section, "savevalues") == 0 && strcmp(statistic->key, "value") == 0)
        found->total += statistic->value;
}

Test(measure, commands_after_the_last_report_count_unless_they_wipe_it)
{
    static const struct {
        const char *commands;
        struct figures wanted;
    } trials[] = {
        { "SHOW 1", { 3, 3, NULL } },
        { "SAVEVALUE Total,(10#N1)", { 3, 30, NULL } },
        { "INITIAL X$Total,7\nEXIT", { 3, 7, NULL } },
        { "RESET", { 3, 3, NULL } },
        { "CLEAR", { 3, 3, NULL } },
        { "CLEAR OFF\nSAVEVALUE Total+,5", { 3, 8, NULL } },
        { "CLEAR\nSAVEVALUE Total+,5", { 3, 3, "not measured" } },
        { "CLEAR\nSAVEVALUE Total+,5\nREPORT", { 0, 5, NULL } },
        { "CLEAR\nSTART 2,NP\nSAVEVALUE Total+,5", { 2, 7, "only the last report" } },
    };

    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        struct simulation *simulation = simulation_load(
            "model.gps", " GENERATE 1\n SAVEVALUE Total+,1\n TERMINATE 1\n START 3\n",
            &(struct gpssvm_host){ .statistics_only = true });
        struct figures found = { 0 }, wanted = trials[i].wanted;

        cr_assert_eq(gpssvm_do(simulation->vm, trials[i].commands), GPSSVM_OK);
        cr_assert_eq(gpssvm_run(simulation->vm, UINT64_MAX, INFINITY), GPSSVM_OK);
        cr_assert_eq(gpssvm_visit_statistics(simulation->vm, pick, &found), GPSSVM_OK);
        cr_expect(found.entries == wanted.entries && found.total == wanted.total, "%s: %g and %g",
                  trials[i].commands, found.entries, found.total);
        cr_expect(wanted.note ? strstr(simulation->notes, wanted.note) != NULL
                              : !*simulation->notes,
                  "%s: %s", trials[i].commands, simulation->notes);
        simulation_free(simulation);
    }
}
