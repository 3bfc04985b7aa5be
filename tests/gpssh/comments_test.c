/* Text that could be operands or a comment. */
#include <string.h>

#include "tests/asm/assembly.h"

TestSuite(comments, .fini = assembly_release);

#define FAR "\t\t\t"

Test(comments, that_look_like_more_operands_get_a_warning)
{
    expect_messages(
        "h", EXAMPLES({ "  ADVANCE 18, 6", "1:15: warning: this is read as a comment" },
                      { "  ADVANCE 18 6", "a blank ends the operands" },
                      { "  ADVANCE 18 ± 6", "a blank ends the operands" },
                      { "  ADVANCE 18 ,6", "a blank ends the operands" },
                      { "  TEST E AC1,0, AWAY", "a blank ends the operands" },
                      { "  IF AC1 > 3\n  ENDIF", "a blank ends the operands" },
                      { "M STARTMACRO\n  BUFFER\n  ENDMACRO\nM MACRO 1, 2", "4:12: warning" }));
    expect_silence("h",
                   SOURCES("  ADVANCE 18,  ", "  ADVANCE 18, ;note", "  ADVANCE 18 - service"));

    assembly_with_checks();
    expect_messages("h", EXAMPLES({ "  GENERATE 5\n  TRANSFER .5, A, B\nA BUFFER\nB TERMINATE",
                                    "2:16: warning: this is read as a comment" }));
}

Test(comments, far_to_the_right_are_told_from_operands)
{
    expect_listings("h",
                    EXAMPLES({ "\tTERMINATE" FAR "2nd type leaves", "TERMINATE" },
                             { "\tTERMINATE" FAR "(customer leaves)", "TERMINATE" },
                             { "\tTERMINATE" FAR "(done)", "TERMINATE" },
                             { "\tTERMINATE" FAR "<-- leave(s)", "TERMINATE" },
                             { "\tTERMINATE" FAR "1", "TERMINATE 1" },
                             { "\tTERMINATE" FAR "1\tcount down", "TERMINATE 1" },
                             { "\tMARK" FAR "1PL", "MARK 3000000001" },
                             { "\tADVANCE" FAR "no delay", "ADVANCE" },
                             { "\tSEIZE" FAR "1\n\tADVANCE" FAR "5 minutes", "SEIZE 1; ADVANCE 5" },
                             { "\tADVANCE" FAR "DUR\nDUR SYN 7", "ADVANCE DUR!; EQU DUR,7" }));
    expect_messages("h", EXAMPLES({ "\tTERMINATE" FAR "2 customers leave", "beyond column 25" },
                                  { "\tADVANCE" FAR "RVEXP(1,5)", "beyond column 25" },
                                  { "\tMARK" FAR "ARRIVAL", "beyond column 25" }));
    cr_expect_str_eq(assemble_as("h", "\tTERMINATE" FAR "2 customers leave")->listing, "TERMINATE");
}

Test(comments, blanks_at_the_end_of_a_picture_are_no_part_of_it)
{
    expect_listings("h",
                    EXAMPLES({ "  PUTPIC (1)\n Served:  **  \n", "PUTPIC ,\" Served:  **\",1" }));
}

Test(comments, and_labels_may_look_like_verbs)
{
    expect_listings("h", EXAMPLES({ "   QUEUE1 SEIZE 1", "SEIZE 1" },
                                  { " TERMINATE" FAR "\tLEAVE THE SHOP", "TERMINATE" },
                                  { "END RETURN 1\n  TERMINATE", "RETURN 1; TERMINATE" }));
}

Test(comments, a_mistake_is_shown_on_its_line_of_a_continued_statement)
{
    expect_messages("h", EXAMPLES({ "\n GENERATE 10,_\n   2,,,,1$$", "3:10: error" },
                                  { " GENERATE $,_\n   2", "1:11: error" },
                                  { "1 FUNCTION RN1,_\n  D2\n.5,1\n1,$", "4:3: error" }));
}
