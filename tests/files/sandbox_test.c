/* What a model may reach. Its folder is box/, and beside that lies what it must not touch. */
#include "tests/files/runs.h"

static void set_up(void)
{
    scratch_enter();
    shell(0, "mkdir -p box/Sub box/.private box2 && echo 1 >box/Sub/Data.TXT && echo 2 >box2/f && "
             "echo 3 >box/.private/f && cd box && ln -s ../box2 out && ln -s ../box2/f out_file && "
             "ln -s ../box2/new out_new && ln -s Sub in && ln -s \"$PWD/Sub/Data.TXT\" in_absolute "
             "&& ln -s ../in/new Sub/in_new && ln -s .private/f in_hidden");
}

TestSuite(sandbox, .init = set_up, .fini = scratch_leave);

Test(sandbox, names_that_lead_elsewhere_are_error_stops)
{
    static const char *const names[] = {
        "../box2/f", "..\\box2\\f", "Sub/../../box2/f", "C:\\f",   "\\f",
        "out/f",     "OUT\\F",      "out_file",         "out_new", "out/new",
    };

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        model_of(" OPEN \"%s\",,Failed\n WRITE 9,,Failed\n CLOSE ,,Failed", names[i]);
        assert_contains(shell(1, "gpssvm m.gbc --files box").err, "--files");
        assert_contains(shell(1, "cd box && gpssvm ../m.gbc --quiet").err, "--files");
    }
    model_of(" OPEN \"%s/f\",,Failed", shell(0, "cd box2 && printf %%s \"$PWD\"").out);
    assert_contains(shell(1, "gpssvm m.gbc --files box").err, "absolute");
    cr_assert_str_eq(shell(0, "ls -A box2; cat box2/f").out, "f\n2\n");
}

Test(sandbox, names_that_stay_inside_find_their_file)
{
    static const char *const names[] = { "Sub/Data.TXT", ".\\sub\\\\data.txt", "IN/data.txt",
                                         "in_absolute" };

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        scratch_write("box/Sub/Data.TXT", "1");
        model_of(" OPEN \"%s\"\n READ 1\n WRITE (P1+1)", names[i]);
        shell(0, "gpssvm m.gbc --files box && test -L box/in_absolute");
        assert_file("box/Sub/Data.TXT", "1\r\n2\r\n");
    }
    model_of(" OPEN \"sub/in_new\"\n WRITE 5");
    shell(0, "gpssvm m.gbc --files box");
    assert_file("box/Sub/new", "5\r\n");
}

Test(sandbox, the_exact_spelling_wins_and_case_is_matched_in_any_script)
{
    shell(0, "echo 1 >AB; echo 20 >ab; echo 300 >Дані");
    model_of(" SAVEVALUE 1,(Open(1,\"ab\")+Open(2,\"AB\")+Open(3,\"дАНІ\"))");
    cr_assert_str_eq(shown("(Read(1)+Read(2)+Read(3))", ""), "321.0000000");
    assert_contains(shell(1, "gpssvm m.gbc --do 'OPEN \"Ab\",4'").err, "several files");
}

Test(sandbox, without_the_option_nothing_hidden_is_read)
{
    static const char *const names[] = { ".private/f", ".PRIVATE\\f", "in_hidden" };

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        model_of(" OPEN \"%s\",,Failed\n READ 1\n SAVEVALUE 1,(P1+0)", names[i]);
        assert_contains(shell(1, "cd box && gpssvm ../m.gbc").err, "without --files");
        cr_assert_str_eq(shown("X1", "--files box"), "3.0000000");
    }
}

Test(sandbox, without_the_option_nothing_is_written)
{
    /* The stream's number is computed, so only the WRITE itself shows what is meant. */
    model_of(" OPEN \"box/in/data.txt\"\n READ 1\n WRITE 1,(2-1),Failed");
    assert_contains(shell(1, "gpssvm m.gbc --quiet").err, "without --files");
    assert_file("box/Sub/Data.TXT", "1\n");
}

static const char *complaint(int status, const char *blocks)
{
    model_of(" TERMINATE 1\n%s", blocks);
    return shell(status, "gpssvm m.gbc").err;
}

Test(sandbox, only_a_model_that_plainly_writes_a_file_is_stopped_at_once)
{
    assert_contains(complaint(1, " OPEN \"f\"\n WRITE 1,1"), "--files");
    assert_contains(complaint(1, " OPEN (\"f\"),Diary\n WRITE 1,Diary"), "--files");
    assert_contains(complaint(1, " OPEN \"\",1\n PLUS (Open(2,\"f\")+Write(2,1+2#3))"), "--files");
    cr_assert_str_empty(shell(0, "gpssvm m.gbc --files box").err);

    cr_assert_str_empty(complaint(0, " OPEN \"f\"\n READ 1"));
    cr_assert_str_empty(complaint(0, " OPEN \"f\"\n OPEN \"\",2\n WRITE 1,2"));
    cr_assert_str_empty(complaint(0, " OPEN \"f\"\n CLOSE\n OPEN \"\"\n WRITE 1"));
    cr_assert_str_empty(complaint(0, " OPEN \"f\"\n OPEN \"\",P1\n WRITE 1"));
    cr_assert_str_empty(complaint(0, " OPEN \"f\"\n WRITE 1,P1"));
    cr_assert_str_empty(complaint(0, " OPEN P1\n WRITE 1"));
}

Test(sandbox, the_files_of_the_run_itself_are_not_written)
{
    static const char *const names[] = { "m.gbc", "M.GBC", "alias", "results", "state" };

    shell(0, "ln -s m.gbc alias");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        model_of(" OPEN \"%s\",,Failed\n WRITE 1,,Failed", names[i]);
        shell(0, "cp m.gbc copy; rm -f results");
        assert_contains(shell(1, "gpssvm m.gbc --files . -o results --checkpoint state").err,
                        "--files");
        shell(0, "cmp m.gbc copy && ! test -e state");
    }
    shell(0, "gpssvm m.gbc --files . --stop-after 1 --checkpoint first && mv first state");
    assert_contains(shell(1, "gpssvm --resume state --files .").err, "--files");
}

Test(sandbox, no_model_and_nothing_hidden_is_written)
{
    static const char *const names[] = { ".private/f", ".new",  "in_hidden",
                                         "Sub/b.GPS",  "b.gbc", "b.gsn" };

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        model_of(" OPEN \"%s\",,Failed\n WRITE 1,,Failed\n CLOSE ,,Failed", names[i]);
        assert_contains(shell(1, "gpssvm m.gbc --files box").err, "even");
        assert_contains(shell(1, "gpssexp m.gbc --files box --replications 1").err, "even");
    }
    assert_file("box/.private/f", "3\n");
    model_of(" OPEN \"lab.txt\"\n WRITE 1");
    shell(0, "mv m.gps lab.txt && cp lab.txt before && gpssasm lab.txt");
    shell(0, "! gpssvm lab.gbc --files . && ! gpssvm lab.txt --files . && cmp lab.txt before");
}

static struct process include(int status, const char *name)
{
    model_of("EXPERIMENT Load() BEGIN DoCommand(\"INCLUDE \"\"%s\"\"\"); END;", name);
    return shell(status, "gpssvm m.gbc --files box --do 'CONDUCT Load()'");
}

Test(sandbox, an_include_through_docommand_obeys_the_same_rules)
{
    scratch_write("box/Sub/More.txt", " SHOW (6#7000)\n");
    scratch_write("box/nested.txt", " INCLUDE \"out/f\"\n");
    assert_contains(include(0, "sub\\more.TXT").out, "42000");
    assert_contains(include(1, "../box2/f").err, "--files");
    assert_contains(include(1, "nested.txt").err, "--files");
    assert_contains(include(1, "absent").err, "No such file");
}

Test(sandbox, no_output_replaces_a_file_that_the_model_reads)
{
    static const char *const runs[] = { "gpssvm m.gbc -o data", "gpssvm m.gbc --trace data",
                                        "gpssvm m.gbc --checkpoint data --files ." };

    model_of(" OPEN \"%s\",,Failed\n READ 1", "data");
    scratch_write("data", "42\n");
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        assert_contains(shell(2, "%s", runs[i]).err, "would overwrite it");
    assert_contains(shell(1, "gpssexp m.gbc --replications 2 -o data").err, "would overwrite it");
    assert_contains(shell(2, "gpssvm m.gbc -o m.gps").err, "is a model");
    cr_assert_str_eq(scratch_read("data"), "42\n");
}
