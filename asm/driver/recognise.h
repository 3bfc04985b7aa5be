/* What a text is: which dialect, when nobody says or when it has errors in the one it was read
 * in; or a simulator's output. It relies on the clues that world/ leaves, and on both front ends
 * for trials. */
#ifndef ASM_DRIVER_RECOGNISE_H
#define ASM_DRIVER_RECOGNISE_H

#include "asm/state/assembler.h"

/* Chooses the dialect. For GPSS World and GPSS/PC, divides the text into clauses. */
void outline_in(struct assembler *assembler, enum dialect dialect);
/* Runs the passes between that and the checks. */
void translate_outlined(struct assembler *assembler);

/* Why a dialect was chosen. */
enum ground {
    GROUND_FIRM, /* the text or its file says so */
    GROUND_NONE,
    GROUND_ALL_NUMBERED,
    GROUND_MOSTLY_NUMBERED,
    GROUND_LENGTH, /* SIMULATE A, and no END */
    GROUND_END,    /* SIMULATE and END */
};

struct verdict {
    enum dialect dialect;
    enum ground ground;
};

/* What the clues say of a model that was outlined as GPSS World's. */
struct verdict recognise_dialect(struct assembler *assembler);
/* Once the text has been translated as the verdict says: whether it is GPSS World's after all. */
bool overturns(struct assembler *assembler, struct source text, struct verdict verdict);
/* Warns where line numbers leave a doubt about the dialect that was recognised. */
void warn_of_line_numbers(struct assembler *assembler);
/* For a model with errors: notes the dialects that its text, as it was read, suits better. */
void suggest_dialect(struct assembler *assembler, struct source text, bool has_h_by_end);

/* A report or a listing that is the cause of the errors. */
struct output_text {
    const char *kind; /* null if there is none */
    struct span heading;
    bool is_whole_file;
};

struct output_text find_output(const struct assembler *assembler);

#endif
