/* Comments without a ';', and the sequence numbers of punched cards. */
#include <string.h>

#include "tests/asm/assembly.h"

TestSuite(comments, .fini = assembly_release);

static void expect_commented(const struct example *examples, size_t count)
{
    for (const struct example *example = examples; example < examples + count; example++) {
        expect_messages(NULL, EXAMPLES({ example->source, "warning: this is read as a comment" }));

        const char *listing = assemble(example->source)->listing;
        cr_expect_str_eq(listing, example->expected, "%s\n  gave   %s", example->source, listing);
    }
}

Test(comments, follow_any_statement_with_one_warning)
{
    expect_commented(EXAMPLES(
        { "GENERATE 15 a customer comes\nADVANCE 2.5 is served\nTERMINATE gone",
          "GENERATE 15; ADVANCE 2.5r; TERMINATE" },
        { "SEIZE Joe - the barber\nRELEASE Joe * done\nBUFFER// 2 more",
          "SEIZE JOE; RELEASE JOE; BUFFER" },
        { "ADVANCE 5 (minutes)\nTERMINATE (gone)\nSTART 1 \xEF\xF0\xE8",
          "ADVANCE 5; TERMINATE; START 1" },
        { "GENERATE 15    4 come each hour\nTERMINATE 1 2nd type", "GENERATE 15; TERMINATE 1" },
        { "Dock STORAGE 2 berths\nENTER Dock Dock is taken", "ENTER DOCK; STORAGE DOCK,2" },
        { "Out TERMINATE Out of the shop", "TERMINATE" },
        { "MARK note the time\nMARK Came note it too\nADVANCE MP$Came",
          "MARK; MARK CAME; ADVANCE MP$CAME" },
        { "RESET start afresh\nCLEAR for the next run\nREPORT print it all",
          "RESET; CLEAR; REPORT" },
        { "Sum VARIABLE 1 + 2   the sum\nRate EQU 5 // per hour",
          "VARIABLE SUM,(1 2 ADD); EQU RATE,(5)" },
        { "Way FUNCTION P1,D1 the way\n1,5 one point", "FUNCTION:D WAY,P1,1,5" },
        { "INITIAL X1,5 the stock\nINITIAL LS1 open", "INITIAL:X 1,5; INITIAL:LS 1" }));
    offer_file("part.txt", "BUFFER");
    expect_commented(EXAMPLES({ "INCLUDE \"part.txt\" the rest", "BUFFER" }));
}

Test(comments, never_swallow_what_could_be_operands)
{
    expect_messages(NULL, EXAMPLES({ "GENERATE 15 3 a customer comes", "error: unexpected text" },
                                   { "Dock STORAGE 1 000", "error: unexpected text" },
                                   { "SEIZE Joe   ADVANCE 5", "error: unexpected text" },
                                   { "GENERATE 15 (Uniform(1,2,3))", "error: unexpected text" },
                                   { "Rate EQU 5 - 2 per hour", "error: unexpected text" },
                                   { "ADVANCE 5 * 2", "needs parentheses" },
                                   { "ADVANCE 5 - P1 less", "needs parentheses" },
                                   { "ADVANCE 5 + Extra", "needs parentheses" },
                                   { "Buffer QUEUE Line", "error: BUFFER is a block" },
                                   { "START 1 NP", "read as the next operand" }));
    expect_messages("pc", EXAMPLES({ "GENERATE 12 5", "1:13: warning: this is read as a comment" },
                                   { "ADVANCE 5 + 2", "1:11: warning: this is read as a comment" },
                                   { "Buffer STORAGE 5", "error: BUFFER is a block" }));
}

Test(comments, a_sentence_is_no_statement)
{
    expect_text(assemble("BUFFER\nReset the counts")->messages, "2:1: error: this line could be");
    expect_text(assemble("We terminate the run\nBUFFER")->messages, "1:4: error: this line could");
    expect_commented(EXAMPLES({ "buffer\nreset the counts", "BUFFER; RESET" }));
}

/* Pads each line to 72 columns, and numbers it in that format. */
static const char *deck(const char *text, const char *format)
{
    const char *cards = "";

    for (int number = 10; *text; number += 10) {
        int length = (int)strcspn(text, "\n");
        cards = memory_format(test_memory(), "%s%-72.*s%s\n", cards, length, text,
                              memory_format(test_memory(), format, number));
        text += length + (text[length] != '\0');
    }
    return cards;
}

Test(comments, sequence_numbers_are_dropped_in_every_dialect)
{
    static const char *const formats[] = { "%08d", "SHOP%04d", "%8d", "AB %05d", "%05d" };
    static const char model[] = "WAY FUNCTION RN1,D1\n1,5\n\n  ADVANCE 4\n  TERMINATE\n  START 1";

    for (enum dialect dialect = 0; dialect < DIALECT_COUNT; dialect++) {
        const char *name = dialect_table[dialect].name;
        const char *listing = assemble_as(name, model)->listing;

        listing = memory_copy(test_memory(), listing, strlen(listing));
        for (size_t i = 0; i < COUNT_OF(formats); i++)
            expect_listings(name, EXAMPLES({ deck(model, formats[i]), listing }));
    }
    expect_listings(
        "h",
        EXAMPLES(
            { deck("  TERMINATE", "%08d"), "TERMINATE" },
            { deck("  ADVANCE 4,_\n   2\n  TERMINATE", "%08d"), "ADVANCE 4,2; TERMINATE" },
            { deck(repeat("  BUFFER\n  BUFFER\n  BUFFER\n  STORAGE S1,", "0", 58, "7"), "%08d"),
              "BUFFER; BUFFER; BUFFER; STORAGE 1,7" }));
}

Test(comments, operands_may_stand_in_those_columns)
{
    expect_listings(NULL, EXAMPLES({ deck("ADVANCE", "%-8d"), "ADVANCE 10" },
                                   { deck("ADVANCE", "100000%d"), "ADVANCE 10000010" },
                                   { deck("SEIZE\nRELEASE\nSEIZE", "MACH0001"),
                                     "SEIZE MACH0001; RELEASE MACH0001; SEIZE MACH0001" },
                                   { repeat("ADVANCE ", "0", 71, "7"), "ADVANCE 7" }));
}
