/* Telling the dialects apart, and the syntax of GPSS/PC. */
#include <string.h>

#include "tests/asm/assembly.h"

TestSuite(dialect, .fini = assembly_release);

Test(dialect, is_recognised)
{
    static const struct example examples[] = {
        { "GENERATE 5\nTERMINATE 1", "world" },
        { "10 GENERATE 5\n  20 TRANSFER .5,,1\nSTART 1", "pc" },
        { "10 SIMULATE\n20 GENERATE 5 a comment (of sorts)\n30 END", "pc" },
        { "10 BUFFER\nEND\nTest results", "pc" },
        { "10 GENERATE 5.5\nTERMINATE 1", "world" },
        { "SIMULATE 80\nGENERATE 9", "pc" },
        { "SIMULATE Shift\nShift EQU 80", "pc" },
        { "SIMULATE barber shop\nGENERATE 9", "world" },
        { "GENERATE 9\nEND", "world" },
        { "BUFFER\nEND\n; dialect: pc", "pc" },
        { "  SIMULATE\n  BUFFER\n  END   RETURN TO THE MONITOR", "h" },
        { " SIMULATE\n BUFFER\n END   RETURN CONTROL", "h" },
        { "  SIMULATE\n  BUFFER\nFIN END", "h" },
        { "SIMULATE  START OF IT\nBUFFER\nEND.", "h" },
        { " SIMULATE\n BUFFER\n END   RETURN TO THE MONITOR\n//\n/*\n", "h" },
        { "10 Dock STORAGE 1", "world" },
        { "10 GENERATE 5.5", "world" },
        { "10 ADVANCE 5,.5", "world" },
        { "10 ADVANCE Svc\n20 Svc EQU 0.5", "world" },
        { "10 INITIAL X$Gap,2.5\n20 GENERATE X$Gap", "world" },
        { "10 Odds EQU 0.5\n20 TRANSFER Odds,,1", "pc" },
        { "10 ADVANCE (P1+1)", "world" },
        { "10 BUFFER\n20 Root VARIABLE Sqr(2)", "world" },
        { "; dialect: pc\nGENERATE 5.5", "pc" },
        { "10 GENERATE 5\n*  Dialect : WORLD", "world" },
        { "SIMULATE\nPROCEDURE Go() BEGIN\nEND;", "world" },
    };

    for (const struct example *example = examples; example < examples + COUNT_OF(examples);
         example++) {
        const struct assembly *result = assemble(example->source);
        cr_expect_str_empty(result->messages, "%s", result->messages);
        cr_expect_str_eq(dialect_table[result->program.dialect].name, example->expected, "%s",
                         example->source);
    }
    cr_expect_eq(assemble_as("World", "; dialect: pc\n10 BUFFER")->program.dialect, DIALECT_WORLD);
}

Test(dialect, a_doubtful_one_is_warned_of)
{
    static const struct {
        const char *source, *warning;
        enum dialect dialect;
    } cases[] = {
        { "10 GENERATE 6\nADVANCE 3\n30 TERMINATE", "2:1: warning: this block has no", DIALECT_PC },
        { "10 GENERATE 6\nADVANCE 3\nTERMINATE", "only some blocks have line", DIALECT_WORLD },
        { "1 SIMULATE\n2 BUFFER\nBUFFER\nBUFFER\nEND", "3:1: warning: this block has", DIALECT_PC },
        { "20 GENERATE .5\n10 TERMINATE", "so 10 stays after 20", DIALECT_WORLD },
        { "SIMULATE 80\nGENERATE .5", "1:10: warning: this is ignored", DIALECT_WORLD },
        { "SIMULATE 80\nSum VARIABLE 1 + 2", "1:10: warning: this is ignored", DIALECT_WORLD },
        { "  SIMULATE 80\n  BUFFER\n  END", "1:12: warning: this is ignored", DIALECT_H },
        { "  SIMULATE\n  GENERATE (Exponential(1,0,5))\n  END", "line 2 is GPSS World's",
          DIALECT_WORLD },
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_messages(NULL, EXAMPLES({ cases[i].source, cases[i].warning }));
        cr_expect_eq(assemble(cases[i].source)->program.dialect, cases[i].dialect, "%s",
                     cases[i].source);
    }
    cr_expect_str_eq(assemble(cases[0].source)->listing, "GENERATE 6; ADVANCE 3; TERMINATE");
}

Test(dialect, definitions_may_have_numbers)
{
    expect_listings(NULL, EXAMPLES({ "10 1 STORAGE 4\n20 BUFFER", "BUFFER; STORAGE 1,4" },
                                   { "1 VARIABLE 2\n2 FVARIABLE 3\n3 BVARIABLE 1",
                                     "VARIABLE 1,(2); FVARIABLE 2,(3); BVARIABLE 3,(1)" },
                                   { "4 MATRIX ,2,3\n5 TABLE M1,0,1,2\n6 QTABLE 1,0,1,2",
                                     "MATRIX 4,2,3; TABLE 5,M1,0,1,2; QTABLE 6,1,0,1,2" },
                                   { "10 1 FUNCTION P1,D1\n1,5\n20 2 FUNCTION P1,D1\n1,6",
                                     "FUNCTION:D 1,P1,1,5; FUNCTION:D 2,P1,1,6" }));
    expect_messages(NULL, EXAMPLES({ "10 STORAGE 4\n20 BUFFER", "the number of the storage, not" },
                                   { "10 0 STORAGE 4", "a whole number from 1" },
                                   { "10 1.5 STORAGE 4", "a whole number from 1" },
                                   { "10 EQU 4", "EQU needs a name" },
                                   { "10 1 BUFFER", "only the definition of an entity" }));
}

Test(dialect, an_end_ends_the_text)
{
    for (enum dialect dialect = 0; dialect < DIALECT_COUNT; dialect++) {
        const char *name = dialect_table[dialect].name;

        expect_listings(
            name,
            EXAMPLES({ "  BUFFER\n  end;", "BUFFER" }, { "  BUFFER\nEND\n\n* done\nEND", "BUFFER" },
                     { "  BUFFER\nEND  RETURN CONTROL\n", "BUFFER" },
                     { "  BUFFER\n END terminate the run", "BUFFER" },
                     { "  BUFFER\n  END\nQueue length was 3\n5 GENERATE 9 0 0", "BUFFER" }));
        expect_messages(name, EXAMPLES({ "  BUFFER\n  END\n\n  START 1", "statement on line 4" }));
        expect_text(assemble_as(name, "  BUFFER\n  END\nNotes\n  ADVANCE 5,2")->messages,
                    "on line 4");
    }
    cr_expect_eq(assemble("PROCEDURE Go() BEGIN END;\nEND;\nSTART 1")->status, GPSSASM_WRONG_MODEL);
    expect_listings("pc", EXAMPLES({ "TRANSFER ,End\nEnd TERMINATE", "TRANSFER ,END; TERMINATE" }));
}

Test(dialect, others_are_refused_by_name)
{
    expect_messages(NULL, EXAMPLES({ "; Dialect: Scots\nBUFFER", "warning: this is ignored" }));
    expect_text(assemble_as("360", "BUFFER")->messages, "there is no dialect '360'");
}

Test(dialect, errors_say_why_a_numbered_model_is_not_pc)
{
    expect_text(assemble("10 GENERATE 0.5\n20 SEIZE Normal")->messages,
                "1:13: note: GPSS/PC lacks this");
}

Test(dialect, line_numbers_order_and_replace_only_in_pc)
{
    const char *text = "30 Old SEIZE Joe\n10 GENERATE 5\nSTART 1\n30 New TERMINATE\n10.5 BUFFER\n5 "
                       "Dock STORAGE 1\n";
    const struct assembly *result = assemble(text);

    cr_expect_str_eq(result->listing, "GENERATE 5; BUFFER; TERMINATE; STORAGE DOCK,1; START 1");
    cr_expect_str_eq(result->names, "DOCK NEW=3");
    expect_text(result->messages,
                "2:4: warning: blocks are ordered by line number, so 10 goes before 30");
    expect_text(result->messages, "4:8: warning: this replaces the statement on line 1");
    cr_expect_str_eq(assemble_as("world", text)->listing,
                     "SEIZE JOE; GENERATE 5; TERMINATE; BUFFER; START 1; STORAGE DOCK,1");
}

Test(dialect, a_function_is_replaced_with_its_points)
{
    cr_expect_str_eq(
        assemble_as("pc", "10 Old FUNCTION P1,D1\n1,Gone\n10 New FUNCTION P1,D1 size\n1,2 small")
            ->listing,
        "FUNCTION:D NEW,P1,1,2");
}

Test(dialect, syntax_of_gpss_pc)
{
    expect_listings(
        "pc", EXAMPLES({ "GENERATE 30,5 every 30, or so", "GENERATE 30,5" },
                       { "SEIZE Joe \xEF\xF0\xE8 \"it's", "SEIZE JOE" },
                       { "BUFFER let others go", "BUFFER" },
                       { "Kon SELECT ‘GE’ 3,1,5,2,R, Kon", "SELECT:GE 3,1,5,2,[R],KON" },
                       { "Resh TRANSFER, Resh", "TRANSFER ,RESH" },
                       { "ASSIGN Sled,P$Sled", "ASSIGN SLED,P$SLED" },
                       { "Grid MATRIX MX,2,3", "MATRIX GRID,2,3" },
                       { "ADVANCE MX$Grid(Q1,FN$Col)", "ADVANCE Q1 FN$COL MX$GRID" },
                       { "Sum VARIABLE (Q1 + 2)#3 the load", "VARIABLE SUM,(Q1 2 ADD 3 MULTIPLY)" },
                       { "SIMULATE\nSIMULATE 480", "SIMULATE 480" },
                       { "Step_ EQU 1\nTERMINATE Step_", "TERMINATE STEP_; EQU STEP_,(1)" },
                       { "BUFFER\nEND\nanything at all", "BUFFER" }));
    expect_messages(
        "pc",
        EXAMPLES({ "TERMINATE leave the shop", "1:11: warning: this is read as a comment" },
                 { "Sum VARIABLE Q1 * 2", "1:17: warning: this is read as a comment" },
                 { "BUFFER\nPLOT Q$Line,10,0,100", "warning: PLOT controls GPSS/PC's screen" },
                 { "Ask HELP 1,2", "error: GPSS/PC's HELP block is not supported" },
                 { "MOVE 1,2", "error: GPSS/PC's MOVE block is not supported" }));
    cr_expect_str_eq(assemble_as("pc", "TERMINATE leave the shop")->listing, "TERMINATE");
    expect_messages("world", EXAMPLES({ "WINDOW BLOCKS", "--dialect pc" }));
}

Test(dialect, newer_words_are_names_in_gpss_pc)
{
    const struct assembly *result =
        assemble("10 Begin SEIZE A1\n20 Open ADVANCE FN$Normal\n30 Procedure QUEUE Read\n"
                 "40 Save TRANSFER ,End\n50 End BUFFER\n60 Exit TERMINATE");

    cr_expect_str_eq(result->names, "BEGIN=1 OPEN=2 PROCEDURE=3 SAVE=4 END=5 EXIT=6 A1 NORMAL READ",
                     "%s", result->messages);
}
