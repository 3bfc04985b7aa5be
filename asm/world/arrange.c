/* GPSS/PC's editor kept statements in the order of their line numbers, and a statement replaced
 * any earlier one of its number. */
#include <stdlib.h>

#include "asm/world/world.h"

struct rank {
    double number;
    bool is_numbered; /* or else it has borrowed the number, and follows that line */
    uint32_t clause;
};

static int compare_ranks(const void *left, const void *right)
{
    const struct rank *a = left;
    const struct rank *b = right;

    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    if (a->is_numbered != b->is_numbered)
        return a->is_numbered ? -1 : 1;
    return a->clause < b->clause ? -1 : 1;
}

/* A block without a number follows the statement before it. A command without one, such as a last
 * START, follows all that came before it. */
static struct rank *rank_clauses(struct assembler *assembler)
{
    struct rank *ranks =
        memory_resize(assembler->memory, NULL, assembler->clauses.count, sizeof *ranks);
    double last = -1;
    double highest = -1;

    for (uint32_t i = 0; i < assembler->clauses.count; i++) {
        const struct clause *clause = &assembler->clauses.at[i];

        if (clause->is_numbered)
            last = clause->number;
        highest = last > highest ? last : highest;
        ranks[i] =
            (struct rank){ clause->is_numbered || verb_is_block(clause->verb) ? last : highest,
                           clause->is_numbered, i };
    }
    return ranks;
}

static bool same_line(struct rank a, struct rank b)
{
    return a.is_numbered && b.is_numbered && a.number == b.number;
}

const struct clause *find_disorder(const struct assembler *assembler, double *highest)
{
    *highest = -1;
    FOR_EACH (clause, &assembler->clauses) {
        if (!clause->is_numbered || !verb_is_block(clause->verb))
            continue;
        if (clause->number < *highest)
            return clause;
        *highest = clause->number;
    }
    return NULL;
}

void arrange_clauses(struct assembler *assembler)
{
    uint32_t count = assembler->clauses.count;
    struct rank *ranks = rank_clauses(assembler);
    struct clause *written = assembler->clauses.at;
    double highest;
    const struct clause *early = find_disorder(assembler, &highest);

    if (early)
        warning_at(assembler, MSG_LINE_NUMBER, early->verb_span,
                   "blocks are ordered by line number, so %.15g goes before %.15g", early->number,
                   highest);
    qsort(ranks, count, sizeof *ranks, compare_ranks);
    assembler->clauses.at = memory_resize(assembler->memory, NULL, count, sizeof *written);
    assembler->clauses.capacity = count;
    assembler->clauses.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct clause *clause = &written[ranks[i].clause];

        if (i + 1 < count && same_line(ranks[i], ranks[i + 1]))
            warning_at(assembler, MSG_LINE_NUMBER, written[ranks[i + 1].clause].verb_span,
                       "this replaces the statement on line %u, which is also numbered %.15g",
                       clause->verb_span.line, clause->number);
        else
            vector_push(assembler->memory, &assembler->clauses, *clause);
    }
    memory_free(assembler->memory, written);
    memory_free(assembler->memory, ranks);
}
