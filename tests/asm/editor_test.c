/* What an editor is told: the codes, ranges and fixes of messages, and the places of names. */
#include "tests/asm/assembly.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/file.h"

TestSuite(editor, .fini = assembly_release);

/* What one assembly has told. Items are joined by "; ". */
struct told {
    const char *text;
    const char *messages; /* "code line:column-line:column" */
    const char *texts;
    const char
        *names; /* "NAME[@scope] kind line:column-column", and any of "defined guess pieces" */
    const char *fixed; /* the text after the first fix, or null */
    enum gpssasm_status status;
};

static void append(const char **list, const char *item)
{
    *list = memory_format(test_memory(), "%s%s%s", *list, **list ? "; " : "", item);
}

static const char *find_place(const char *text, unsigned line, unsigned column)
{
    while (--line)
        text = strchr(text, '\n') + 1;
    while (--column) {
        do
            text++;
        while ((*text & 0xC0) == 0x80);
    }
    return text;
}

static void keep_message(void *context, const struct gpssasm_message *message)
{
    struct told *told = context;
    struct gpssasm_range range = message->range, fix = message->fix_range;

    append(&told->messages,
           memory_format(test_memory(), "%s %u:%u-%u:%u", message->code, range.line, range.column,
                         range.end_line, range.end_column));
    append(&told->texts, message->text);
    if (message->fix && !told->fixed)
        told->fixed = memory_format(
            test_memory(), "%.*s%s%s",
            (int)(find_place(told->text, fix.line, fix.column) - told->text), told->text,
            message->fix, find_place(told->text, fix.end_line, fix.end_column));
}

static void keep_name(void *context, const struct gpssasm_name *name)
{
    struct told *told = context;

    append(&told->names,
           memory_format(test_memory(), "%s%s%s%.0u %s %u:%u-%u%s%s%s",
                         strcmp(name->file, "m.gps") ? name->file : "", name->name,
                         name->scope ? "@" : "", name->scope, name->kind, name->range.line,
                         name->range.column, name->range.end_column,
                         name->is_definition ? " defined" : "", name->is_guess ? " guess" : "",
                         name->is_in_pieces ? " pieces" : ""));
}

static const char *include(void *context, const char *path, uint8_t **bytes, size_t *size)
{
    (void)context;
    (void)path;
    *bytes = (uint8_t *)strdup("\nDock STORAGE 2");
    *size = strlen((char *)*bytes);
    return NULL;
}

static struct told ask_with(struct gpssasm_options options, const char *text)
{
    struct told told = { text, "", "", .names = "" };

    options.path = "m.gps";
    options.context = &told;
    options.message = keep_message;
    options.name = keep_name;
    options.include = include;
    told.status = gpssasm_assemble((const uint8_t *)text, strlen(text), &options, NULL, NULL);
    return told;
}

static struct told ask(const char *dialect, const char *text)
{
    return ask_with((struct gpssasm_options){ .dialect = dialect, .skips_checks = true }, text);
}

static void expect_same(const char *source, const char *found, const char *wanted)
{
    cr_expect(strcmp(found, wanted) == 0, "%s\n  gave   %s\n  not    %s", source, found, wanted);
}

static void expect_ranges(const char *dialect, const struct example *examples, size_t count)
{
    for (const struct example *at = examples; at < examples + count; at++)
        expect_same(at->source, ask(dialect, at->source).messages, at->expected);
}

static void expect_names(const char *dialect, const struct example *examples, size_t count)
{
    for (const struct example *at = examples; at < examples + count; at++)
        expect_same(at->source, ask(dialect, at->source).names, at->expected);
}

/* The source's first fix gives the expected text, which has no message. "" expects no fix. */
static void expect_fixes(struct gpssasm_options options, const struct example *examples,
                         size_t count)
{
    for (const struct example *at = examples; at < examples + count; at++) {
        struct told told = ask_with(options, at->source);

        cr_expect(*told.messages, "%s\n  gave no message", at->source);
        expect_same(at->source, told.fixed ? told.fixed : "", at->expected);
        if (told.fixed)
            expect_same(told.fixed, ask_with(options, told.fixed).texts, "");
    }
}

Test(editor, the_manual_lists_every_code_once_and_in_order)
{
    static const char *const codes[] = {
#define MESSAGE(name, word) word,
#include "asm/state/messages.def"
#undef MESSAGE
    };
    const char *listed = "", *wanted = "";
    uint8_t *bytes;
    size_t size;

    cr_assert_eq(file_read("docs/messages.md", 1 << 20, &bytes, &size), 0);

    const char *at = strstr(memory_copy(test_memory(), bytes, size), "\n## Codes\n");
    free(bytes);
    while ((at = strstr(at, "\n| `"))) {
        at += strlen("\n| `");
        append(&listed, memory_copy(test_memory(), at, strcspn(at, "`")));
    }
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        append(&wanted, codes[i]);
        for (size_t other = 0; other < i; other++)
            cr_expect_str_neq(codes[i], codes[other]);
    }
    cr_expect_str_eq(listed, wanted);
}

Test(editor, a_message_has_a_code_and_a_range)
{
    expect_ranges(
        "world",
        EXAMPLES({ "\tTRANSFER ,Away", "unknown-label 1:12-1:16" },
                 { "SEIZE\r\nЖдём SIEZE Касса", "missing-operand 1:6-1:6; unknown-verb 2:6-2:11" },
                 { "ADVANCE 1,2,3,4", "surplus-operand 1:13-1:16" },
                 { "SEIZE \xFF", "not-utf8 1:7-1:8" }, { "SEIZE ?", "bad-token 1:7-1:8" },
                 { "", "empty-model 0:0-0:0" }, { "%PDF-1", "unreadable 0:0-0:0" },
                 { "GPSS World Simulation Report", "pasted-output 0:0-0:0" }));
    expect_ranges("x", EXAMPLES({ "START 1", "unknown-dialect 0:0-0:0" }));
    expect_text(ask("world", repeat("", "?\n", 101, "")).messages, "100:2; more-messages 0:0-0:0");
}

Test(editor, a_range_is_in_the_file_as_gpssh_was_written)
{
    expect_ranges(
        "h",
        EXAMPLES(
            { "\u200B\u00A0 TRANSFER ,AWAY", "unknown-name 1:14-1:18" },
            { " TRANSFER ,_\n    AWAY", "unknown-name 2:5-2:9" },
            { " TRANSFER ,AW_\n    AY", "unknown-name 1:12-2:7" },
            { "M STARTMACRO\n TRANSFER ,#A\n ENDMACRO\nM MACRO AWAY", "unknown-name 4:9-4:13" },
            { "M STARTMACRO\n TRANSFER ,AWAY\n ENDMACRO\n M MACRO 1", "unknown-name 4:2-4:11" },
            { "M STARTMACRO\n TRANSFER ,#AX\n ENDMACRO\nM MACRO A\n*", "unknown-name 4:1-4:10" }));
}

Test(editor, columns_can_count_units_of_utf16)
{
    const char *text = "SHOW Catenate(\"😀\",Foo(1))";

    expect_same(text, ask("world", text).messages, "unknown-procedure 1:19-1:22");

    struct told told = ask_with((struct gpssasm_options){ .counts_utf16 = true }, text);
    expect_same(text, told.messages, "unknown-procedure 1:20-1:23");
    expect_same(text, told.names, "FOO procedure 1:20-23");
}

Test(editor, a_fix_mends_how_a_statement_is_written)
{
    expect_fixes(
        (struct gpssasm_options){ .dialect = "world", .skips_checks = true },
        EXAMPLES(
            { "SIEZE Joe", "SEIZE Joe" }, { "Away: SEIZE 1", "Away SEIZE 1" },
            { "Away:SEIZE 1", "Away SEIZE 1" }, { "Выход TRANSFER ,Выхд", "Выход TRANSFER ,Выход" },
            { "ADVANCE 8+-3", "ADVANCE 8,3" }, { "ADVANCE 8 ± 3 ; a", "ADVANCE 8,3 ; a" },
            { "ADVANCE (8+-3)", "ADVANCE 8,3" }, { "ADVANCE (1+8+-3)", "" },
            { "ADVANCE (8+-3+1)", "" }, { "GENERATE (8+-3),,5", "" }, { "GENERATE 8+-3,,5", "" },
            { "GENERATE 15  3", "GENERATE 15,3" },
            { "SEIZE Joe the barber", "SEIZE Joe ; the barber" },
            { "ADVANCE Uniform(1,2,8)", "ADVANCE (Uniform(1,2,8))" }, { "ADVANCE Uniform(1,2", "" },
            { "ADVANCE (Unifrom(1,2,8))", "ADVANCE (UNIFORM(1,2,8))" },
            { "ADVANCE M[1,2]", "ADVANCE (M[1,2])" }, { "ADVANCE MX$T[1,2]", "ADVANCE MX$T(1,2)" },
            { "T MATRIX ,1,1\nADVANCE T(1,1)", "T MATRIX ,1,1\nADVANCE MX$T(1,1)" },
            { "ADVANCE Q $Line", "ADVANCE Q$Line" }, { "ADVANCE Q$1", "ADVANCE Q1" },
            { "ADVANCE (2*3)", "ADVANCE (2#3)" }, { "T TABLE M1,0,1,W8", "T TABLE M1,0,1,8" },
            { "PROCEDURE Go() BEGIN\nA = 1\nEND", "PROCEDURE Go() BEGIN\nA = 1;\nEND" },
            { "PROCEDURE Go() T(1) = 1;", "PROCEDURE Go() T[1] = 1;" },
            { "PROCEDURE Go() Top: GOTO Tpo;", "PROCEDURE Go() Top: GOTO TOP;" }));
    expect_fixes((struct gpssasm_options){ .dialect = "h", .skips_checks = true },
                 EXAMPLES({ " ADVANCE 8+-3", " ADVANCE 8,3" }, { " ADVANCE K4", " ADVANCE 4" },
                          { " ADVANCE XN1", " ADVANCE XID1" }, { "   SIEZE JOE", "   SEIZE JOE" },
                          { "AWAY TRANSFER ,_\n AWYA", "AWAY TRANSFER ,_\n AWAY" },
                          { "AWAY TRANSFER ,AW_\n YA", "" },
                          { "M STARTMACRO\nAWAY TRANSFER ,#A\n ENDMACRO\nM MACRO AWYA",
                            "M STARTMACRO\nAWAY TRANSFER ,#A\n ENDMACRO\nM MACRO AWAY" }));
}

#define RUN(blocks) " GENERATE 1\n" blocks "\n TERMINATE 1\n START 1"
#define LINE " QUEUE Line\n DEPART Line\n"

Test(editor, a_fix_mends_a_name_within_its_operand)
{
    expect_fixes(
        (struct gpssasm_options){ .dialect = "world" },
        EXAMPLES({ RUN(LINE " ADVANCE (1+Q$Lien)"), RUN(LINE " ADVANCE (1+Q$Line)") },
                 { RUN(LINE " ADVANCE (Q$Lien+QA$Lien)"), "" },
                 { "Work VARIABLE 1\n" RUN(" ADVANCE Work"),
                   "Work VARIABLE 1\n" RUN(" ADVANCE V$Work") },
                 { RUN(" TRANSFER Away\nAway BUFFER"), RUN(" TRANSFER ,Away\nAway BUFFER") }));
    expect_fixes((struct gpssasm_options){ .dialect = "h" },
                 EXAMPLES({ RUN(LINE " ADVANCE Q(Lien)"), RUN(LINE " ADVANCE Q(LINE)") },
                          { RUN(" ASSIGN SIZE,1,PL\n ADVANCE PL(SIEZ)"),
                            RUN(" ASSIGN SIZE,1,PL\n ADVANCE PL(SIZE)") },
                          { RUN(" ASSIGN SIZE,1,PL\n ADVANCE PH(SIZE)"), "" },
                          { "WORK VARIABLE 1\n" RUN(" ADVANCE WORK"),
                            "WORK VARIABLE 1\n" RUN(" ADVANCE V(WORK)") }));
}

Test(editor, without_the_words_of_a_host_no_option_is_named)
{
    expect_text(ask("world", "LET &I=1").texts, "belongs to GPSS/H (dialect h)");
    expect_text(ask("world", "SEIZE \xFF").texts, "as in encoding CP1251");
    expect_text(ask("world", "REPORT out").texts, "whoever runs the model says where");
    expect_text(ask("h", " GETLIST X1").texts, "LET and a setting from outside");
    expect_text(
        ask_with((struct gpssasm_options){ .words.dialect = "the menu's" }, "LET &I=1").texts,
        "(the menu's h)");
}

Test(editor, names_of_gpss_world_and_gpss_pc)
{
    expect_names(
        "world",
        EXAMPLES({ "Top ENTER Dock, Cnt\nTRANSFER ,Top\nCnt EQU 2\nINCLUDE \"d\"",
                   "TOP block 1:1-4 defined; DOCK storage 1:11-15; CNT value 1:17-20; TOP block "
                   "2:11-14; CNT value 3:1-4 defined; dDOCK storage 2:1-5 defined" },
                 { "QUEUE Касса\nSEIZE (касса)\nASSIGN Who,Касса",
                   "КАССА queue 1:7-12; КАССА facility 2:8-13; WHO parameter 3:8-11; КАССА queue "
                   "3:12-17" },
                 { "INITIAL X$Sum,Q*Who\nGATE LS Door ; Sum",
                   "SUM savevalue 1:11-14; WHO parameter 1:17-20; DOOR logic switch 2:9-13" },
                 { "PROCEDURE Go(A) Up: IF (A) THEN GOTO Up; ELSE B[1] = Go(Q$A);\nA EQU 1",
                   "GO procedure 1:11-13 defined; A@1 local 1:14-15 defined; UP@1 statement "
                   "1:17-19 defined; A@1 local 1:25-26; UP@1 statement 1:38-40; B matrix 1:47-48; "
                   "GO procedure 1:54-56; A@1 local 1:59-60; A value 2:1-2 defined" }));
    expect_names(NULL,
                 EXAMPLES({ "20 SEIZE Joe the barber\n10 Top QUEUE Joe",
                            "JOE facility 1:10-13; TOP block 2:4-7 defined; JOE queue 2:14-17" }));
}

Test(editor, names_of_gpssh)
{
    expect_names(
        "h",
        EXAMPLES(
            { " REAL &A\n STORAGE S(DOCK),2\nTOP ENTER DOCK,&A+PL$W\n TRANSFER ,TOP\nN EQU 1",
              "&A ampervariable 1:7-9 defined; DOCK storage 2:12-16 defined; TOP block 3:1-4 "
              "defined; DOCK storage 3:11-15; &A ampervariable 3:16-18; W parameter 3:22-23; TOP "
              "block 4:12-15; N value 5:1-2 defined" },
            { "OUT FILEDEF 'a'\nUP CLOSE OUT\n GOTO UP\nT TABLE M1,0,1,2",
              "OUT file 1:1-4 defined; UP statement 2:1-3 defined; OUT file 2:10-13; UP statement "
              "3:7-9; T table 4:1-2 defined" },
            { "M STARTMACRO\n SEIZE #A\n QUEUE ALL\n QUEUE L#A\n ENDMACRO\nM MACRO JO\nM MACRO AL",
              "M macro 1:1-2 defined; ALL queue 3:8-11; LJO queue 4:8-9 pieces; LAL queue 4:8-9 "
              "pieces; M macro 6:1-2; JO facility 6:9-11; M macro 7:1-2; AL facility 7:9-11" }));
}

Test(editor, names_are_found_around_mistakes)
{
    expect_names("world", EXAMPLES({ "TEST E Q$Line,?,Away,Else\nAway TERMINATE\nTRANSFER ,Lost",
                                     "LINE queue 1:10-14; AWAY block 1:17-21 guess; AWAY block "
                                     "2:1-5 defined; LOST block 3:11-15" },
                                   { "Top SIEZE Joe\nRELEASE Joe\nTRANSFER ,Top",
                                     "TOP block 1:1-4 guess; JOE facility 1:11-14 guess; JOE "
                                     "facility 2:9-12; TOP block 3:11-14" },
                                   { "PROCEDURE Go(A) RETURN ?+A+Go;",
                                     "GO procedure 1:11-13 defined; A@1 local 1:14-15 defined; A@1 "
                                     "local 1:26-27 guess; GO procedure 1:28-30 guess" }));
    expect_names("h", EXAMPLES({ " REAL &A\n ADVANCE 1?&A JO\n   SIEZE JO JO\n RELEASE JO",
                                 "&A ampervariable 1:7-9 defined; &A ampervariable 2:12-14 guess; "
                                 "JO facility 3:10-12 guess; JO facility 4:10-12" }));
}
