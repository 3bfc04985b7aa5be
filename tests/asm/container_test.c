/* Files saved by GPSS World, built here byte by byte. */
#include <string.h>

#include "tests/asm/assembly.h"

TestSuite(container, .fini = assembly_release);

enum { OLD_SETTINGS = 48, NEW_SETTINGS = 6410, SETTINGS_SIZE = 3210, ROOM = 12000 };

struct saved {
    uint8_t bytes[ROOM];
    size_t size;
};

static void append(struct saved *file, const void *bytes, size_t size)
{
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

static struct saved *header(size_t settings_at)
{
    static const int ones[] = { 58, 62, 66, 70, 82, 86, 90, 118, 150, 154 };
    static const char scrap[] = "{\\rtf1 SEIZE Old}";
    struct saved *file = memory_zeroed(test_memory(), 1, sizeof *file);

    append(file, settings_at == OLD_SETTINGS ? "\xD2\x07" : "\xD3\x07", 2);
    file->size = settings_at + 1000;
    append(file, scrap, sizeof scrap);
    for (size_t i = 0; i < COUNT_OF(ones); i++)
        file->bytes[settings_at + (size_t)ones[i]] = 1;
    file->size = settings_at + SETTINGS_SIZE;
    return file;
}

static const struct assembly *assemble_saved(struct saved *file, const char *rtf)
{
    append(file, rtf, strlen(rtf) + 1);
    return assemble_bytes(file->bytes, file->size, (struct gpssasm_options){ 0 });
}

static const char model[] =
    "{\\rtf1\\ansi{\\fonttbl{\\f0 Courier;}}{\\*\\generator Edit;}\r\n"
    "\\pard\\f0\\fs20 20 GENE\r\nRATE\\tab 5\\par\r\n10 TERMINATE\\par\r\n}\r\n";

static void expect_model(const struct assembly *result)
{
    cr_expect_str_empty(result->messages, "%s", result->messages);
    cr_expect_str_eq(result->listing, "GENERATE 5; TERMINATE");
    cr_expect_eq(result->program.dialect, DIALECT_WORLD);
}

Test(container, both_forms_are_gpss_world_despite_line_numbers)
{
    expect_model(assemble_saved(header(OLD_SETTINGS), model));
    expect_model(assemble_saved(header(NEW_SETTINGS), model));
}

Test(container, stored_errors_are_passed_over)
{
    struct saved *file = header(NEW_SETTINGS);

    file->bytes[file->size - 4] = 2;
    append(file, "\1\0\0\0\2\0\5{\\rtf", 12);
    append(file, "\3\0\0\0\4\0\0", 7);
    expect_model(assemble_saved(file, model));
}

static void expect_damaged_model(const struct assembly *result)
{
    expect_text(result->messages, "warning: this saved model is damaged");
    cr_expect_str_eq(result->listing, "GENERATE 5; TERMINATE");
}

Test(container, a_damaged_header_is_searched)
{
    struct saved *file = header(NEW_SETTINGS);

    file->bytes[0] = '?';
    file->size -= 9;
    expect_damaged_model(assemble_saved(file, model));
}

Test(container, a_text_editor_has_made_blanks_of_the_nuls)
{
    struct saved *file = header(NEW_SETTINGS);

    for (size_t i = 0; i < file->size; i++)
        file->bytes[i] = file->bytes[i] ? file->bytes[i] : ' ';
    expect_text(assemble_bytes(file->bytes, 100, (struct gpssasm_options){ 0 })->messages,
                "error: this saved model is damaged");
    expect_damaged_model(assemble_saved(file, model));
}

Test(container, a_blank_after_a_comma_skips_an_operand)
{
    static const struct {
        const char *source, *listing, *warning;
    } cases[] = {
        { "GENERATE 12, 5", "GENERATE 12,,5", "read as 12,,5, since in GPSS World" },
        { "GENERATE 9,\\tab 2,  1", "GENERATE 9,,2,,1", "write that, or 9,2,1" },
        { "Top TRANSFER SIM, Top", "TRANSFER <SIM>,,TOP", "read as SIM,,Top" },
        { "RMULT 3, 5", "RMULT 3,,5", "read as 3,,5" },
        { "SELECT MIN 1,1,3, Q", "SELECT:MIN 1,1,3,,[Q]", "" },
        { "ADVANCE 9, 2", "ADVANCE 9,2", "" },
        { "Top TRANSFER , Top", "TRANSFER ,TOP", "" },
        { "Top TRANSFER .5,Top, Top", "TRANSFER 0.5r,TOP,TOP", "" },
        { "PREEMPT 1, PR", "PREEMPT 1,<PR>", "" },
        { "GENERATE (Uniform(1, 2, 3)), ;x", "GENERATE (1 2 3 Uniform/3)", "" },
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct assembly *result = assemble_saved(
            header(NEW_SETTINGS), memory_format(test_memory(), "{\\rtf1 %s}", cases[i].source));
        cr_expect_str_eq(result->listing, cases[i].listing, "%s", result->listing);
        expect_text(result->messages, cases[i].warning);
        cr_expect_eq(!*result->messages, !*cases[i].warning, "%s", result->messages);
    }
    cr_expect_str_eq(assemble("{\\rtf1 GENERATE 12, 5}")->listing, "GENERATE 12,5");
}

Test(container, changed_settings_are_warned_of)
{
    struct saved *file = header(NEW_SETTINGS), *six_places = header(NEW_SETTINGS);

    six_places->bytes[NEW_SETTINGS + 74] = 1;
    expect_model(assemble_saved(six_places, model));
    file->bytes[NEW_SETTINGS + 62] = 2;

    const struct assembly *result = assemble_saved(file, model);
    cr_expect_eq(result->status, GPSSASM_OK);
    expect_text(result->messages, "warning: the model was saved with changed settings");
}

Test(container, a_file_cut_short_is_refused)
{
    struct saved *file = header(OLD_SETTINGS);

    append(file, model, strlen(model) - strlen("}\r\n"));
    for (size_t size = OLD_SETTINGS + SETTINGS_SIZE + strlen("{\\rtf"); size <= file->size; size++)
        expect_text(assemble_bytes(file->bytes, size, (struct gpssasm_options){ 0 })->messages,
                    "damaged");
    expect_text(assemble_bytes(file->bytes, 100, (struct gpssasm_options){ 0 })->messages,
                "damaged");
}

Test(container, other_files_are_named)
{
    static const struct example files[] = {
        { "\x43\x1F\0\0\1", "a report saved by GPSS World" },
        { "\x66\x1B\0\0\1", "a simulation saved by GPSS World" },
        { ";\0A\0B", "needs --encoding UTF-16LE" },
        { "PK\3\4\0", "a Word document (.docx)" },
        { "\xD0\xCF\x11\xE0\xA1", "a Word document (.doc)" },
        { "\n\n;\0;", "line 3 has a NUL byte" },
        { "%PDF-", "a PDF document" },
        { "\1\2\0\3\4", "neither text nor a model" },
    };

    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const struct assembly *result =
            assemble_bytes(files[i].source, 5, (struct gpssasm_options){ 0 });
        cr_expect_eq(result->status, GPSSASM_FAILED);
        expect_text(result->messages, files[i].expected);
    }
}

Test(container, a_report_is_named_even_as_text)
{
    expect_text(assemble("\r\n   GPSS World Simulation Report - shop.1.1")->messages, "a report");
    expect_text(assemble("{\\rtf1\\par GPSS World Simulation Report}")->messages, "a report");
    expect_text(assemble("")->messages, "the file is empty");
    cr_expect_str_eq(
        assemble("A journal line\n\n   GPSS Simulation Report - shop.gps\n 1 2")->messages,
        "m.gps:0:0: error: this is a report of gpssvm, not a model\n");
    expect_text(
        assemble_as("h", "Student GPSS/H Release 3.70\n\n Line# Stmt#  If Do\n 1 1 SIMULATE")
            ->messages,
        "this is a listing of GPSS/H, not a model");
    expect_messages(NULL, EXAMPLES({ "GENERATE 5\nTERMINATE\n GPSS World Simulation Report\n a b c",
                                     "3:2: error: this is a report of GPSS World, not part of" }));
}

Test(container, a_model_may_quote_a_report)
{
    expect_silence(NULL, SOURCES("; GPSS World Simulation Report\nBUFFER",
                                 "/*\nGPSS Simulation Report\n*/\nBUFFER",
                                 "  SIMULATE\n  BUFFER\n  END\n LINE# STMT#",
                                 "10 BUFFER\nEND\nGPSS World Simulation Report"));
    expect_messages(NULL, EXAMPLES({ "SIEZE 1 ; GPSS Simulation Report", "did you mean SEIZE?" }));
}

Test(container, a_saved_model_has_its_own_encoding)
{
    struct saved *file = header(NEW_SETTINGS);

    append(file, model, sizeof model);
    expect_model(
        assemble_bytes(file->bytes, file->size, (struct gpssasm_options){ .encoding = "UTF-16" }));
}

Test(container, characters_of_rtf)
{
    expect_listings(
        NULL, EXAMPLES({ "{\\rtf1 SHOW \"\\'e9\\\\\\{\\}\"}", "SHOW (\"é\\{}\")" },
                       { "{\\rtf1\\ansicpg1251 SHOW \"\\'e9\"}", "SHOW (\"й\")" },
                       { "{\\rtf1\\ansicpg1250\\deff0{\\fonttbl{\\f0\\fcharset1 "
                         "A;}{\\f1\\fcharset204 B;}}SHOW \"{\\f1\\'e8}\\'e8\"}",
                         "SHOW (\"иč\")" },
                       { "{\\rtf1{\\fonttbl{\\f1\\fcharset128 A;}}\\f1 SHOW \"\\'83\\'41\"}",
                         "SHOW (\"ア\")" },
                       { "{\\rtf1 SHOW \"\\u1103?{\\uc2\\u1102\\'3f\\'3f}\\u-10179?\\u-8704?\"}",
                         "SHOW (\"яю\U0001F600\")" },
                       { "{\\urtf1\\ansi\\ansicpg65001 SHOW \"я\"\\line RESET}",
                         "SHOW (\"я\"); RESET" }));
}

Test(container, only_the_visible_body_of_rtf_is_read)
{
    expect_listings(
        NULL,
        EXAMPLES(
            { "{\\rtf1 STEP {\\deleted 5}{\\revised 7}}", "STEP 7" },
            { "{\\rtf1 STEP 1{\\v 00}\\v 0\\v0 2\\v 0\\plain 3}", "STEP 123" },
            { "{\\rtf1 STEP 1{\\footnote\\plain 2\\par}{\\*\\annotation 3}}", "STEP 1" },
            { "{\\rtf1{\\headerr Lab 3\\par}{\\footerf 1\\par}STEP 1}", "STEP 1" },
            { "{\\rtf1{\\listtext 7.\\tab}BUFFER\\par{\\pntext 3.\\tab}MARK}", "BUFFER; MARK" },
            { "{\\rtf1 STEP {\\field{\\fldinst =2*2}{\\fldrslt 4}}}", "STEP 4" },
            { "{\\rtf1 STEP 1{\\pict\\bin3 }}5}}", "STEP 1" },
            { "{\\rtf1 MARK {\\upr{?}{\\*\\ud{\\u1103?}}}}", "MARK Я" },
            { "{\\rtf1 STEP 1;a\\page STEP 2;b\\sect STEP 3;c\\column STEP 4;d\\uc0\\u8232 STEP 5}",
              "STEP 1; STEP 2; STEP 3; STEP 4; STEP 5" }));
}

Test(container, code_pages_of_rtf)
{
    expect_listings(
        NULL,
        EXAMPLES(
            { "{\\rtf1\\ansicpg1258 MARK H\\'e0ng\\par}", "MARK HÀNG" },
            { "{\\rtf1{\\fonttbl{\\f0\\fcharset204 A;}}\\f0 SHOW \"\xE4\xE0\"}", "SHOW (\"да\")" },
            { "{\\rtf1{\\fonttbl{\\f31507\\fcharset204 A;}}\\f31507 MARK \\'e4}", "MARK Д" },
            { "{\\rtf1{\\fonttbl{\\f1\\cpg866 A;}}\\f1 MARK \\'a4}", "MARK Д" },
            { "{\\rtf1\\mac MARK \\'8e}", "MARK É" },
            { "{\\rtf1 MARK \\u1103{a}\\u1102\\b b}", "MARK ЯAЮB" }));
}
