/* The blocks and the procedures, and their error codes. */
#include <stdlib.h>

#include "tests/files/runs.h"

TestSuite(streams, .init = scratch_enter, .fini = scratch_leave);

static void expect_edit(const char *blocks, const char *result)
{
    scratch_write("f", "a\nb\nc");
    model_of(" OPEN \"f\"\n%s\n CLOSE", blocks);
    cr_assert_str_empty(shell(0, "gpssvm m.gbc --files .").err);
    assert_file("f", result);
}

Test(streams, inserting)
{
    expect_edit(" WRITE 1\n WRITE 2.5", "1\r\n2.5\r\na\r\nb\r\nc\r\n");
    expect_edit(" SEEK 3\n WRITE \"x\",,,ON\n SEEK (0-5)\n WRITE 0", "0\r\na\r\nb\r\nx\r\nc\r\n");
    expect_edit(" SEEK 9000000000000000000\n WRITE 1\n WRITE 2", "a\r\nb\r\nc\r\n1\r\n2\r\n");
    expect_edit(" READ 1\n OPEN \"other\"\n WRITE P1", "a\r\na\r\nb\r\nc\r\n");
}

Test(streams, replacing)
{
    expect_edit(" SEEK 2\n WRITE 1,,,OFF\n WRITE 2,,,OFF\n WRITE 3,,,OFF", "a\r\n1\r\n2\r\n3\r\n");
    expect_edit(" SEEK 6\n WRITE 1,,,OFF", "a\r\nb\r\nc\r\n\r\n\r\n1\r\n");
}

Test(streams, a_file_that_was_only_read_is_left_alone)
{
    expect_edit(" READ 1\n SEEK 100\n READ 1", "a\nb\nc");
    model_of(" OPEN \"absent\",,Failed\n CLOSE ,,Failed\n TERMINATE 1\n WRITE 1");
    cr_assert_str_eq(shown("X$Failures", ""), "0");
    shell(1, "test -e absent");
}

static const char copier[] = " OPEN \"in\"\n OPEN \"out\",2\nNext READ Line,,Done\n"
                             " WRITE P$Line,2\n TRANSFER ,Next\nDone CLOSE ,2";

Test(streams, files_read_alike_however_they_were_saved)
{
    static const char *const forms[] = {
        "1\t2\n\n\xD0\xAF \xDF\n",           "1\t2\r\n\r\n\xD0\xAF \xDF",
        "1\t2\r\r\xD0\xAF \xDF\r",           "\357\273\2771\t2\r\n\r\n\xD0\xAF \xDF\r\n",
        "1\t2\r\n\r\n\xD0\xAF \xDF\r\n\x1A", "1\t2\x01rest\r\r\n\n\xD0\xAF \xDF\x1A",
    };

    model_of("%s", copier);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        scratch_write("in", forms[i]);
        shell(0, "rm -f out; gpssvm m.gbc --files .");
        assert_file("out", "1\t2\r\n\r\n\xD0\xAF \xDF\r\n");
    }
}

Test(streams, rewriting_keeps_the_mark_the_mode_and_other_lines_whole)
{
    scratch_write("f", "\xEF\xBB\xBFx\fy\n");
    model_of(" OPEN \"f\"\n WRITE 1\n CLOSE");
    cr_assert_str_eq(shell(0, "chmod 640 f; gpssvm m.gbc --files . -o r; stat -c %%a f; ls -A").out,
                     "640\nf\nm.gbc\nm.gps\nr\n");
    assert_file("f", "\357\273\2771\r\nx\fy\r\n");
}

Test(streams, procedures_share_memory_streams_with_blocks)
{
    model_of(" SAVEVALUE Sum+,(Open(Notes,\"\")+Write(Notes,20))\n WRITE 300,Notes\n"
             " SAVEVALUE Sum+,(Seek(Notes,1))\n READ 1,Notes\n"
             " SAVEVALUE Sum+,(P1+Read(Notes)+Length(Read(Notes))+Close(Notes))\n"
             " OPEN \"\",Notes\n READ 1,Notes,Failed");
    cr_assert_str_eq(shown("(X$Sum+1000#X$Failures)", ""), "1323.0000000");
    cr_assert_str_empty(shell(0, "gpssvm m.gbc").err);
}

/* With an exit the code waits for CLOSE; without one it is an error stop. */
static void expect_error(const char *before, const char *block, const char *code)
{
    model_of("%s\n %s,,Caught\n TERMINATE 1\nCaught CLOSE Code\n SAVEVALUE Code,P$Code", before,
             block);
    cr_assert_str_eq(shown("X$Code", "--max-memory 4M"), code, "%s", block);
    model_of("%s\n %s", before, block);

    const char *message = shell(1, "gpssvm m.gbc --files . --max-memory 4M").err;
    assert_contains(message, "(error code ");
    assert_contains(message, code);
}

Test(streams, error_codes)
{
    shell(0, "mkdir folder && mkfifo pipe && ln -s loop loop && printf '\\377\\376a' >wide && "
             "head -c 5000000 /dev/zero >huge && head -c 2500000 /dev/zero | tr '\\0' x >long");
    expect_error(
        " SAVEVALUE 1,\"n\"\n ASSIGN 1,8\nMore SAVEVALUE 1,(Catenate(X1,X1))\n LOOP 1,More",
        "OPEN X1", "10");
    expect_error("", "OPEN \"folder\"", "11");
    expect_error("", "OPEN \"pipe\"", "11");
    expect_error("", "OPEN \"loop\"", "11");
    expect_error("", "OPEN \"wide\"", "11");
    expect_error("", "OPEN \"absent\"", "11");
    expect_error("", "OPEN \"huge\"", "12");
    expect_error(" OPEN \"long\"", "READ 1", "21");
    expect_error("", "READ 1", "22");
    expect_error("", "WRITE 1", "32");
}

Test(streams, errors_of_replacing_closing_and_seeking)
{
    model_of(" OPEN \"\"\n SEEK 9000000000000000000\n WRITE 1,,Caught,OFF\nCaught WRITE 2");
    cr_assert_str_eq(shown("(Close(1))", ""), "31");
    cr_assert_str_eq(shown("(Close(2))", ""), "43");
    assert_contains(shell(1, "gpssvm m.gbc --do 'SEEK 1,2'").err, "code 51");
    assert_contains(shell(0, "gpssvm m.gbc --do 'SHOW (Seek(2,1))'").err, "Seek did nothing");
    assert_contains(shell(1, "gpssvm m.gbc --do 'SHOW (Read(2))'").err, "code 22");
    assert_contains(shell(1, "gpssvm m.gbc --do 'SHOW (Close(0))'").err, "data stream");

    model_of(" OPEN \"nowhere/f\"\n WRITE 1");
    assert_contains(shell(2, "gpssvm m.gbc --files .").err, "cannot write \"nowhere/f\"");
    assert_contains(shell(1, "gpssvm m.gbc --files . --do CLOSE").err, "code 41");
    cr_assert_str_eq(shown("(Close(1))", ""), "41");
}

Test(streams, a_code_that_is_thrown_away_is_an_error_stop)
{
    model_of(" PLUS (Write(1,1))");
    assert_contains(shell(1, "gpssvm m.gbc").err, "code 32");
    model_of(" PLUS (Try())\nPROCEDURE Try() BEGIN Write(1,1); END;");
    assert_contains(shell(1, "gpssvm m.gbc").err, "code 32");
    model_of(" PLUS (Try())\nPROCEDURE Try() BEGIN Code = Write(1,1); END;");
    cr_assert_str_eq(shown("Code", ""), "32");
}

Test(streams, the_end_of_a_run_writes_what_is_open_and_a_pause_does_not)
{
    model_of(" OPEN \"f\"\n WRITE 1\n ADVANCE 10\n SAVEVALUE 1,(1/Divisor)\nDivisor EQU 1");
    shell(0, "gpssvm m.gbc --files . --stop-at 5 --checkpoint s && ! ls f*");
    assert_contains(shell(0, "gpssvm m.gbc --files . --stop-at 5 && ! test -e f").err, "f.~1~");
    assert_file("f.~1~", "1\r\n");
    shell(0, "gpssvm m.gbc --files .");
    assert_file("f", "1\r\n");
    shell(1, "gpssvm m.gbc --files . --set Divisor=0");
    assert_file("f", "1\r\n1\r\n");
    shell(0, "gpssvm m.gbc --files . --do EXIT");
    assert_file("f", "1\r\n1\r\n1\r\n");
}

Test(streams, a_write_that_fails_leaves_the_old_file)
{
    scratch_write("f", "old");
    model_of(" OPEN \"f\"\n SEEK 5000\n WRITE 1,,,OFF");
    assert_contains(shell(2, "ulimit -f 4; gpssvm m.gbc --files .").err, "too large");
    assert_file("f", "old");
    cr_assert_str_eq(shell(0, "ls -A").out, "f\nm.gbc\nm.gps\n");
}

Test(streams, utf16_is_read_if_it_has_its_mark)
{
    model_of("%s", copier);
    shell(0, "printf '1\\r\\nЯ\\r\\n' | iconv -f UTF-8 -t UTF-16 >in && gpssvm m.gbc --files .");
    assert_file("out", "1\r\nЯ\r\n");
    assert_contains(shell(1, "echo 12 | iconv -t UTF-16LE >in && gpssvm m.gbc --files .").err,
                    "UTF-16");
}

Test(streams, a_close_that_keeps_the_code_handles_earlier_errors)
{
    static const char *const cases[][2] = {
        { " WRITE 1", "32" },
        { " READ 1", "22" },
        { " SEEK 2\n WRITE 1", "51" },
        { " OPEN \"absent\"\n READ 1", "11" },
        { " WRITE 1\n OPEN \"\"", "32" },
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        model_of("%s\n CLOSE Code\n SAVEVALUE 1,P$Code", cases[i][0]);
        cr_assert_str_eq(shown("X1", ""), cases[i][1]);
        model_of("%s\n CLOSE Code,2", cases[i][0]);
        assert_contains(shell(1, "gpssvm m.gbc --files .").err, cases[i][1]);
    }
    model_of(" WRITE 1\n TERMINATE 1\n CLOSE Code");
    assert_contains(shell(0, "gpssvm m.gbc").err, "no CLOSE has collected");
    model_of(" WRITE 1\n OPEN \"\"\n CLOSE\n CLOSE Code");
    assert_contains(shell(1, "gpssvm m.gbc").err, "does not keep the code");
}

static void add_up(const char *opening, const char *number)
{
    model_of("%s\nNext READ Line,In,Done\n SAVEVALUE Total+,%s\n TRANSFER ,Next\nDone CLOSE ,In",
             opening, number);
}

Test(streams, a_missing_file_is_never_silently_an_empty_one)
{
    add_up(" OPEN \"data\",In\n OPEN \"\",Out\n WRITE 1,Out", "P$Line");
    assert_contains(shell(1, "gpssvm m.gbc").err, "code 11");
    assert_contains(shell(1, "mkdir box; gpssvm m.gbc --files box").err, "/box");
    add_up(" OPEN \"data\",In,Done", "P$Line");
    assert_contains(shell(0, "gpssvm m.gbc").err, "no such file");
    add_up(" OPEN \"data\",In\n TRANSFER ,Next\n WRITE 1,In", "P$Line");
    assert_contains(shell(0, "gpssvm m.gbc --files box").err, "as an empty one");
}

Test(streams, a_line_that_is_not_wholly_a_number_is_named)
{
    static const char *const stops[][2] = {
        { "1,200", "comma" },     { "2,5", "comma" },           { "\"2.5\"", "quotation marks" },
        { "1 200", "thousands" }, { "12:30", "goes on after" }, { "Time", "does not start" },
    };
    static const char *const warnings[][2] = { { "4 minutes", "5" }, { "4\t9", "5" }, { "", "1" } };

    add_up(" OPEN \"data\",In", "P$Line");
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        const char *message = shell(1, "printf '1\\n%s\\n' >data; gpssvm m.gbc", stops[i][0]).err;

        assert_contains(message, "line 2 of \"data\"");
        assert_contains(message, stops[i][1]);
    }
    for (size_t i = 0; i < COUNT_OF(warnings); i++) {
        assert_contains(shell(0, "printf '1\\n%s\\n' >data; gpssvm m.gbc", warnings[i][0]).err,
                        "warning: line 2 of \"data\"");
        cr_assert_eq(strtod(shown("X$Total", ""), NULL), strtod(warnings[i][1], NULL));
    }
    cr_assert_str_empty(shell(0, "printf ' 2.5 \\n-1e2\\n+.5\\t' >data; gpssvm m.gbc").err);

    scratch_write("data", "a 2,5\n");
    add_up(" OPEN \"data\",In", "(Word(P$Line,2))");
    assert_contains(shell(1, "gpssvm m.gbc").err, "has \"2,5\"");
    add_up(" OPEN \"data\",In", "(Value(Word(P$Line,2)))");
    assert_contains(shell(0, "gpssvm m.gbc").err, "warning: line 1");
}

Test(streams, two_runs_that_append_lose_no_line)
{
    model_of(
        " ASSIGN 1,40\nAgain OPEN \"log\"\n SEEK 1000000000\n WRITE P1\n CLOSE\n LOOP 1,Again");
    shell(0, "gpssvm m.gbc --files . & gpssvm m.gbc --files . && wait $!");
    cr_assert_eq(occurrences(scratch_read("log"), "\n"), 80);
}

Test(streams, a_file_that_has_changed_since_open_is_not_replaced)
{
    static const char other[] = " OPEN \"f\",2\n SEEK 9,2\n WRITE \"other\",2\n CLOSE ,2";

    scratch_write("f", "a\nb");
    model_of(" OPEN \"f\"\n WRITE 1\n SEEK 9\n WRITE 2\n%s\n CLOSE", other);
    shell(0,
          "gpssvm m.gbc --files . --stop-after 10 --checkpoint s && gpssvm --resume s --files .");
    assert_file("f", "1\r\na\r\nb\r\nother\r\n2\r\n");

    scratch_write("f", "a\nb");
    model_of(" OPEN \"f\"\n WRITE 1,,,OFF\n%s\n CLOSE", other);
    assert_contains(shell(1, "gpssvm m.gbc --files .").err, "lines are in f.~1~");
    assert_file("f", "a\r\nb\r\nother\r\n");
    assert_file("f.~1~", "1\r\nb\r\n");
}

Test(streams, what_a_killed_writer_left_is_removed)
{
    model_of(" OPEN \"f\"\n WRITE 1");
    shell(0, "echo half >.gpss-f-0.tmp && gpssvm m.gbc --files . && ! ls .gpss-*");
}
