/* What the assembler makes of GPSS/H, and what it says when it cannot. */
#include <stdlib.h>
#include <string.h>

#include "tests/asm/assembly.h"

TestSuite(front_end, .fini = assembly_release);

Test(front_end, is_recognised)
{
    cr_expect_eq(assemble(" SIMULATE\n GENERATE RVEXPO(1,5) x\n END")->program.dialect, DIALECT_H);
    cr_expect_eq(assemble("* dialect: h\n BUFFER")->program.dialect, DIALECT_H);
    cr_expect_eq(assemble(" SIMULATE\n BUFFER")->program.dialect, DIALECT_WORLD);
}

Test(front_end, lowers_to_the_common_statements)
{
    expect_listings(
        "h",
        EXAMPLES({ " ADVANCE 1,2  3,4", "ADVANCE 1,2" }, { "\tTERMINATE\t\tall done", "TERMINATE" },
                 { " TERMINATE *1 more", "TERMINATE P1" }, { " TERMINATE * one", "TERMINATE" },
                 { "  GENE 1,_\n   2", "GENERATE 1,2" },
                 { " BUFFER\n TRANSFER ,*-1", "BUFFER; TRANSFER ,(2 1 SUBTRACT)" },
                 { " SAVEVALUE 2,1,XL", "SAVEVALUE 3000000002,1r" },
                 { " ADVANCE AN1,MP1PL", "ADVANCE A1,MP3000000001" },
                 { " ADVANCE MP2PH", "ADVANCE MP2" }, { " BLET PR=2", "PRIORITY 2" }));
}

Test(front_end, reads_text_as_people_type_it)
{
    static const char *const forms[] = {
        "top\ttest e\tph1,-2\r\n\tputstring ('a b')\x1A",
        "\uFEFFTOP\u00A0TEST\u2003‘Е’ РН1,–2 \xFF\xE0\r  PUTSTRING (‘a b’)",
        "\u200ETOP \u200BTEST\u200BE PH1,\u200B-2\u200F\n\u200B  PUTSTRING\v('a b')",
        "{\\rtf1\\ansi TOP TEST 'E' PH1,\\endash 2\\par\\tab PUTSTRING (\\lquote a b\\rquote )}",
    };
    const char *plain = "TOP TEST E PH1,-2\n  PUTSTRING ('a b')";
    char *listing = strdup(assemble_as("h", plain)->listing);

    for (size_t i = 0; i < COUNT_OF(forms); i++)
        expect_listings("h", EXAMPLES({ forms[i], listing }));
    free(listing);
    expect_listings("h", EXAMPLES({ "  ADVANCE 1,_\n\u00A0\u00A02", "ADVANCE 1,2" }));
    expect_silence("h", SOURCES("  PUTSTRING ('it’s so')"));
    cr_expect_str_eq(assemble("\u200BSIEZE 1")->last_message.source_line, "SIEZE 1");
}

Test(front_end, refuses_by_name)
{
    expect_messages(
        "h", EXAMPLES({ "  PRINT 1,2", "1:3: error: GPSS/H's PRINT statement is not supported" },
                      { "  VCHAR*8 &A", "VCHAR*8 statement is not supported" },
                      { "  INTEGER &A\n  GETLIST &A", "reading from the terminal" },
                      { "  CLEAR X1", "a list of what CLEAR spares" },
                      { "T TABLE IA,0,1,5", "IA and RT tables" },
                      { "  ADVANCE RVLAP(1,2,3)", "RVLAP is no SNA or function" },
                      { "  SIEZE 1", "did you mean SEIZE?" }));
}

Test(front_end, names_the_other_dialect)
{
    expect_messages("h", EXAMPLES({ "  SHOW 1", "--dialect world" },
                                  { "  ADVANCE 2#3", "--dialect world" },
                                  { "  ADVANCE XN1", "GPSS/H writes XID1" },
                                  { "  ADVANCE (Exponential(1,0,2))", "--dialect world" }));
    expect_messages(
        "world", EXAMPLES({ "  BLET &I=1", "--dialect h" }, { "Out FILEDEF 'a'", "--dialect h" },
                          { "  ADVANCE &T", "--dialect h" }, { "  ADVANCE Q(Line)", "--dialect h" },
                          { "  ADVANCE RVEXPO(1,2)", "(--dialect h), not to GPSS World\n" },
                          { "ADVANCE RVEXPO(1,2)\nPROCEDURE RVEXPO(Of,Mean) RETURN 1;",
                            "outer parentheses" },
                          { "ADVANCE PH$A", "--dialect h" }, { "ADVANCE PL(A)", "--dialect h" },
                          { "ADVANCE (MH(T,1,1))", "--dialect h" },
                          { "  ADVANCE (RVEXPO(1,2))", "--dialect h" }));
}

Test(front_end, reserves_nothing_in_other_dialects)
{
    static const char model[] =
        "PutPic SEIZE Declare\nBPutPic QUEUE GetList\nFileDef EQU 1\n ENTER Divide,ArcSine";

    expect_silence("world", SOURCES(model));
    expect_silence("pc", SOURCES(model));
    expect_messages("world", EXAMPLES({ " SHOW Divide(1,2)", "there is no procedure DIVIDE" }));
}

Test(front_end, explains_mistakes)
{
    expect_messages(
        "h",
        EXAMPLES({ "  LET &A=1", "&A must be declared" },
                 { "  REAL &A(2)\n  LET &A=1", "needs an index" },
                 { "  REAL &A\n  LET &A(1)=1", "is not an array" },
                 { "  REAL &A,&A", "declared already" },
                 { "  LET PH1=1", "a control statement sets only" },
                 { "  BLET Q1=1", "BLET sets only" },
                 { "  TEST E 1, 2", "a blank ends the operands" },
                 { "  TRANSFER ,AWAY", "AWAY is no block label" },
                 { "  ADVANCE Q0", "a queue number must be between 1 and" },
                 { "  ADVANCE RVTRI(1,2,3)", "RVTRI(stream,min,mode,max)" },
                 { "  SAVEVALUE 1,2,PH", "a type, such as XL" }, { "10 BUFFER", "no line numbers" },
                 { "  INITIAL X5-X1,0", "a range goes up" }, { "  ENDDO", "this ENDDO has no DO" },
                 { "  IF 1", "1:3: error: this IF has no ENDIF" },
                 { "  IF 1\n  ELSE\n  ELSE\n  ENDIF", "has had its ELSE" },
                 { "  REAL &A\n  DO &A=1,2,0\n  ENDDO", "a step of 0" },
                 { "  GOTO AWAY", "no control statement has the label AWAY" },
                 { "  PUTPIC LINES=2\none", "ends before the last line" },
                 { "  PUTPIC (1)\nnone", "no field" }, { "M STARTMACRO", "no ENDMACRO" },
                 { "  BUFFER\nM MACRO", "defines the macro M" },
                 { "M STARTMACRO\nM MACRO #A#A\n ENDMACRO\nM MACRO x", "call itself" },
                 { "M STARTMACRO\n ADVANCE #A\n ENDMACRO\nM MACRO 1+", "m.gps:4:" }));
}

Test(front_end, says_that_a_blank_ended_the_operands)
{
    expect_messages(
        "h", EXAMPLES({ "  REAL &I\n  LET &I = 5",
                        "expected '=' and a value before this blank, which ends the operands\n" },
                      { "  REAL &I\n  LET &I= 5", "expected a value before this blank" },
                      { "  REAL &I\n  LET &I  ", "before the end of the statement\n" },
                      { "  REAL &V(2,3)", "expected ')', found ','; an array has one index" }));
}
