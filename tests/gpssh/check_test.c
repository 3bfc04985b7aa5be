/* The warnings about what a model does, with GPSS/H's names and types. */
#include "tests/asm/assembly.h"

TestSuite(checks, .init = assembly_with_checks, .fini = assembly_release);

/* A sound model around some lines, the first of which is line 2. */
#define MODEL(lines) "  GENERATE ,,,1\n" lines "\n  TERMINATE 1\n  START 1"
#define ENDING "\n  RELEASE A\n  TERMINATE 1\n  START 1"

Test(checks, warn_of_a_generate_that_can_be_held_back)
{
    expect_messages("h",
                    EXAMPLES({ "  GENERATE 5\n  SEIZE A" ENDING, "1:3: warning: while the SEIZE" },
                             { "  GENERATE 5\n  GATE LS 1\n  SEIZE A" ENDING, "holds back" },
                             { "  GENERATE 5\n  TEST E 1,Q1\n  SEIZE A" ENDING, "holds back" }));
    expect_silence("h", SOURCES("  GENERATE 5\n  ADVANCE 0\n  SEIZE A" ENDING,
                                "  GENERATE ,,,3\n  SEIZE A" ENDING,
                                "  GENERATE 5\n  TEST E 1,Q1,*+1\n  SEIZE A" ENDING));
}

Test(checks, warn_of_what_nothing_defines)
{
    expect_messages("h",
                    EXAMPLES({ MODEL("  LEAVE A"), "no STORAGE command defines storage A" },
                             { MODEL("T MATRIX MH,1,1\n  ADVANCE MX(T,1,1)"), "matrix MX$T" },
                             { MODEL("  ASSIGN 1,2,SPREAD"), "defines function SPREAD" },
                             { MODEL("  ADVANCE FN2"), "defines function 2" },
                             { MODEL("  LOGIC S A\n  ADVANCE N(A)"), "no block has the label A" }));
    expect_silence("h", SOURCES(MODEL("  REAL &V(2)\n  BLET &V(1)=&V(2)"),
                                MODEL("1 MATRIX ML,1,1\n  ADVANCE ML1(1,1)"),
                                MODEL("A EQU 2,S\n  STORAGE S1-S3,2\n  ADVANCE R(A)")));
}

Test(checks, warn_of_blocks_without_their_opposites)
{
    expect_text(
        assemble_as("h", MODEL("  SEIZE JOE\n  RELEASE JEO"))->messages,
        "no SEIZE or PREEMPT for facility JEO, so nobody can own it here; did you mean JOE?");
    expect_messages("h", EXAMPLES({ MODEL("  QUEUE LINE"), "no DEPART for queue LINE" },
                                  { MODEL("  QUEUE Q1\n  DEPART Q1"), "Q1 is an SNA" },
                                  { MODEL("  SEIZE F1\n  RELEASE F1"), "F1 is an SNA" }));
    expect_silence("h", SOURCES(MODEL("CPU SEIZE CPU\n  RELEASE CPU"),
                                MODEL("JOE EQU 2,F\n  SEIZE JOE\n  RELEASE 2"),
                                MODEL("  SEIZE JOE\n  ASSIGN 1,JOE\n  RELEASE PH1")));
}

Test(checks, warn_of_parameters_that_nothing_sets)
{
    expect_messages("h",
                    EXAMPLES({ MODEL("  ASSIGN SIZE,3,PH\n  ADVANCE PH(SIEZ)"),
                               "parameter PH$SIEZ, so it reads as 0; did you mean PH$SIZE?" },
                             { MODEL("  ASSIGN SIZE,3,PH\n  ADVANCE PL(SIZE)"), "mean PH$SIZE?" },
                             { MODEL("  ASSIGN 1,3,PF\n  ADVANCE PL1"), "sets parameter PL1" }));
    expect_silence("h", SOURCES(MODEL("  BLET PL(DUE)=AC1\n  ADVANCE MP(DUE)PL"),
                                MODEL("  MARK 1PL\n  ADVANCE MP1PL"),
                                MODEL("  BGETLIST FILE=IN,PL1\n  ADVANCE PL1"),
                                MODEL("  ASSIGN XID1,3,PL\n  ADVANCE PL7")));
}

Test(checks, warn_of_an_entity_as_an_amount)
{
    expect_messages("h",
                    EXAMPLES({ MODEL("WORK VARIABLE 50\n  ADVANCE WORK"),
                               "the number of the entity that it names; did you mean V(WORK)?" },
                             { MODEL("  BLET PL(WORK)=2\n  ADVANCE 2*WORK"), "mean PL(WORK)?" },
                             { MODEL("  INITIAL X$TOP,2\n  TEST L Q1,TOP"), "mean XF(TOP)?" }));
    expect_silence("h",
                   SOURCES(MODEL("WORK SYN 50\n  ADVANCE WORK"), MODEL("  REAL &T\n  ADVANCE &T"),
                           MODEL("  LOGIC S LAST\nT MATRIX MH,LAST,1\n  ADVANCE MH(T,LAST,1)"),
                           MODEL("WORK VARIABLE 50\n  ASSIGN 1,WORK\n  ADVANCE V(PH1)")));
}

Test(checks, name_the_dialect_in_which_a_model_has_no_errors)
{
    static const char *const models[] = {
        MODEL("  STORAGE S(A),2/S(B),3"), MODEL("  STORAGE S1,2"),
        "  GENERATE 5,,,,,2PH",           MODEL("  SAVEVALUE A,3,XL"),
        MODEL("  MSAVEVALUE M,1,1,2,MH"), MODEL("L LOOP 1PH,L"),
        MODEL("  TRANSFER ,*+1"),         MODEL("  INITIAL MH$M(1,1),4"),
        MODEL("  INITIAL X$A,1/X$B,2"),
    };

    for (size_t i = 0; i < COUNT_OF(models); i++)
        expect_text(assemble(models[i])->messages,
                    "note: the model is read as GPSS World's; with --dialect h it has no errors");
    expect_text(assemble("  SEIZE NORMAL")->messages, "with --dialect pc or --dialect h");
    expect_messages(NULL, EXAMPLES({ MODEL("  RELESE A"), "did you mean RELEASE?" },
                                   { "  ADVANCE Q1 + Q2", "needs parentheses" },
                                   { "  SIMULATE\n  SIEZE A\n  END", "did you mean SEIZE?" }));
    expect_text(assemble("SIMULATE\nGENERATE 5\nTERMINATE 1\nREPORT\nEND")->messages,
                "SIMULATE and END mark this as a model of GPSS/H; if it is GPSS World's, remove");
}

Test(checks, name_an_sna_that_another_dialect_takes_for_a_name)
{
    expect_messages(NULL,
                    EXAMPLES({ MODEL("ADVANCE PH1"), "PH1 is an SNA only in GPSS/H (--dialect h)" },
                             { MODEL("ADVANCE (2#FRN1)"), "so this is an error stop" },
                             { MODEL("SAVEVALUE 1,XID1"), "so it counts as 10000 or so" },
                             { MODEL("ASSIGN 1,3,PH"), "--dialect h" }));
    expect_silence(NULL, SOURCES(MODEL("SEIZE PL1\nRELEASE PL1\nASSIGN 1,PL1"),
                                 MODEL("ASSIGN 1,PL1\nSEIZE P1\nRELEASE P1"),
                                 MODEL("PH1 EQU 2\nADVANCE PH1")));
}

Test(checks, warn_of_a_fraction_that_is_lost)
{
    expect_messages(
        "h", EXAMPLES({ MODEL("  INITIAL X$PROB,.15"),
                        "2:18: warning: XF holds whole numbers, so 0.15 counts as 0; XL keeps" },
                      { MODEL("  SAVEVALUE B,-.5"), "-0.5 counts as 0; XL" },
                      { MODEL("  INITIAL XH1-XH3,1.5"), "XH holds" },
                      { MODEL("  ASSIGN 1+,2.5"), "as 2; PL keeps" },
                      { MODEL("1 MATRIX MH,1,1\n  MSAVEVALUE 1,1,1,.5,MH"), "; ML keeps" },
                      { MODEL("  BLET PF1=.5"), "; PL keeps" },
                      { MODEL("  INTEGER &I\n  LET &I=.5"), "; REAL keeps" }));
    expect_silence("h", SOURCES(MODEL("  SAVEVALUE B,.5,XL"), MODEL("  SAVEVALUE B,2."),
                                MODEL("  ASSIGN 1,.5*AC1"), MODEL("  REAL &R\n  LET &R=.5")));
}
