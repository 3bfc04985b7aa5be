/* Resuming neither loses nor doubles a line. */
#include "tests/files/runs.h"

TestSuite(resume, .init = scratch_enter, .fini = scratch_leave);

/* Appends to "log" three times, copies it through a memory stream, and leaves "copy" open. */
static const char busy_model[] =
    " ASSIGN Round,3\nAgain OPEN \"log\"\n SEEK 1000\n WRITE P$Round\n CLOSE\n LOOP Round,Again\n"
    " WRITE 0,7,Kept\nKept OPEN \"LOG\"\n OPEN \"\",2\n READ 1\n READ 1\n WRITE P1,2\n SEEK 1,2\n"
    " OPEN \"copy\",3\n WRITE (Read(2)),3\n WRITE (Close(7)),3\n ADVANCE 1";
enum { BUSY_ENTRIES = 30 };

static void assert_finished_files(void)
{
    assert_file("log", "old\r\n3\r\n2\r\n1\r\n");
    assert_file("copy", "3\r\n32\r\n");
}

Test(resume, from_any_block_and_however_far_the_run_went_on)
{
    model_of("%s", busy_model);
    for (int entries = 1; entries <= BUSY_ENTRIES; entries++) {
        shell(0,
              "rm -f copy s; echo old >log; "
              "gpssvm m.gbc --files . --stop-after %d --checkpoint s",
              entries);
        for (int time = 0; time < 2; time++) {
            shell(0, "gpssvm --resume s --files .");
            assert_finished_files();
        }
    }
}

Test(resume, a_snapshot_of_a_resumed_run_passes_the_files_on)
{
    model_of("%s", busy_model);
    shell(0, "echo old >log; gpssvm m.gbc --files . --stop-after 8 --checkpoint direct && "
             "echo old >log && gpssvm m.gbc --files . --stop-after 1 --checkpoint s && "
             "gpssvm --resume s --files . && "
             "gpssvm --resume s --files . --stop-after 7 --checkpoint s && cmp s direct");
    shell(0, "gpssvm --resume s --files .");
    assert_contains(shell(0, "gpssvm --resume direct --files .").err, "changed since the snapshot");
    assert_finished_files();
}

Test(resume, a_finished_run_writes_nothing_again)
{
    model_of("%s", busy_model);
    shell(0, "echo old >log; gpssvm m.gbc --files . --checkpoint s");
    assert_finished_files();
    shell(0, "echo mine >copy; gpssvm --resume s --files . && gpssvm --resume s");
    assert_file("copy", "mine\n");
    shell(0, "gpssvm --resume s --files . --do 'WRITE 4,3'");
    assert_file("copy", "3\r\n32\r\n4\r\n");
}

Test(resume, the_folder_never_comes_from_the_snapshot)
{
    model_of(" OPEN \"sub/f\"\n WRITE 1\n ADVANCE 9");
    shell(0, "mkdir -p a/sub b c/sub outside && ln -s ../outside b/sub && "
             "gpssvm m.gbc --files a --stop-at 1 --checkpoint s");
    assert_contains(shell(1, "gpssvm --resume s --quiet").err, "--files");
    shell(2, "gpssvm --resume s --files b");
    cr_assert_str_eq(shell(0, "gpssvm --resume s --files c -o r; find */ -name f").out,
                     "c/sub/f\n");
}

Test(resume, a_file_that_a_procedure_names_is_recorded)
{
    model_of(" ADVANCE 9\n PLUS (Record(\"f\"))\n"
             "PROCEDURE Record(Name) BEGIN Open(1,Name); Write(1,5); Close(1); END;");
    shell(0, "gpssvm m.gbc --files . --stop-at 1 --checkpoint s && gpssvm --resume s --files . && "
             "gpssvm --resume s --files .");
    assert_file("f", "5\r\n");
}

Test(resume, earlier_snapshots_learn_of_a_file_and_a_copy_of_one_warns)
{
    model_of(" ASSIGN 1,2\nAgain ADVANCE 9\n OPEN (Left(\"f1x\",2))\n WRITE P1\n CLOSE\n"
             " LOOP 1,Again");
    shell(0, "gpssvm m.gbc --files . --stop-at 1 --checkpoint early && cp early copy && touch -d "
             "yesterday copy && "
             "gpssvm --resume early --files . --stop-at 10 --checkpoint late && "
             "gpssvm --resume late --files . && gpssvm --resume late --files .");
    assert_file("f1", "1\r\n2\r\n");
    shell(0, "gpssvm --resume early --files . && ! ls f1.~*");
    assert_file("f1", "1\r\n2\r\n");
    assert_contains(shell(0, "gpssvm --resume copy --files .").err, "has no record of it");
}

static void expect_numbered_files(const char *opening)
{
    model_of(" ASSIGN 1,2\nAgain ADVANCE 9\n%s\n WRITE P1\n CLOSE\n LOOP 1,Again", opening);
    for (int entries = 1; entries < 14; entries++) {
        shell(0,
              "rm -rf out s; mkdir out; echo old >out/RUN10.txt; "
              "gpssvm m.gbc --files . --stop-after %d --checkpoint s && "
              "gpssvm --resume s --files . && "
              "gpssvm --resume s --files . --stop-after 2 --checkpoint s && "
              "gpssvm --resume s --files .",
              entries);
        assert_file("out/RUN10.txt", "1\r\nold\r\n");
        assert_file("out/run20.txt", "2\r\n");
    }
}

Test(resume, a_name_that_is_put_together_is_recorded)
{
    expect_numbered_files(" OPEN (Catenate(\"out\\run\",PolyCatenate(P1#10,\".\",\"txt\")))");
    expect_numbered_files(" ASSIGN 2,(PolyCatenate(\"Out/run\",P1,\"0.txt\"))\n OPEN P2");
}

Test(resume, a_file_that_is_only_read_is_not_carried)
{
    model_of(" ADVANCE 9\n OPEN \"in\"\n OPEN \"out\",2\n WRITE (Read(1)),2");
    shell(0, "echo 1 >in; gpssvm m.gbc --files . --stop-at 1 --checkpoint s && echo 2 >in && "
             "gpssvm --resume s --files .");
    assert_file("out", "2\r\n");
}

Test(resume, a_snapshot_holds_no_file_that_the_model_has_not_opened_for_writing)
{
    model_of(" OPEN \"in.txt\"\n READ 1\n CLOSE\n ASSIGN 1,\"diary.txt\"\n"
             " OPEN (Catenate(XN1,\".txt\"))\n WRITE 5\n CLOSE\n ADVANCE 9");
    shell(0, "mkdir f && echo swordfish | tee f/in.txt >f/diary.txt && "
             "gpssvm m.gbc --files f --stop-at 1 --checkpoint s && ! grep swordfish s && "
             "grep 1.txt s");
}

Test(resume, an_input_is_read_afresh_although_its_stream_is_written_too)
{
    model_of(" ADVANCE 9\n OPEN \"in\"\n READ 1\n CLOSE\n OPEN \"out\"\n WRITE P1\n CLOSE");
    shell(0, "echo old >in; gpssvm m.gbc --files . --stop-at 1 --checkpoint s && echo new >in && "
             "gpssvm --resume s --files . && gpssvm --resume s --files .");
    assert_file("out", "new\r\n");
}

Test(resume, a_run_that_writes_before_its_first_save_can_be_resumed)
{
    model_of(" OPEN (Catenate(\"run[a]_\",XN1))\n WRITE 1\n CLOSE\n SAVEVALUE 1,(1/Divisor)\n"
             "Divisor EQU 0");
    shell(1, "gpssvm m.gbc --files . --checkpoint s");
    shell(0, "gpssvm --resume s --files . --set Divisor=1");
    assert_file("run[a]_1", "1\r\n");
}

Test(resume, what_has_come_into_a_file_since_the_snapshot_is_kept)
{
    model_of(" ADVANCE 9\n OPEN \"f\"\n WRITE 1\n CLOSE");
    shell(0, "gpssvm m.gbc --files . --stop-at 1 --checkpoint s && echo mine >f");
    assert_contains(shell(0, "gpssvm --resume s --files .").err, "f.~1~");
    assert_file("f", "1\r\n");
    assert_file("f.~1~", "mine\n");
}

Test(resume, going_back_undoes_lines_in_a_file_with_a_computed_name)
{
    model_of(" OPEN (Catenate(\"f\",XN1))\n WRITE 1\n CLOSE");
    shell(0, "printf 'c\\nback 99\\nc\\n' | gpssvm m.gbc --files . --debug && ! ls f1.~*");
    assert_file("f1", "1\r\n");
}

Test(resume, a_line_remembers_its_file)
{
    model_of(" OPEN \"in\"\n READ 1\n CLOSE\n ADVANCE 9\n ADVANCE P1");
    shell(0, "echo 2,5 >in; gpssvm m.gbc --stop-at 1 --checkpoint s");
    assert_contains(shell(1, "gpssvm --resume s").err, "line 1 of \"in\"");
}
