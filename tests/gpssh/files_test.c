/* GPSS/H's files and loops, through the programs. */
#include "tests/files/runs.h"

TestSuite(gpssh, .init = scratch_enter, .fini = scratch_leave);

static void assemble_model(const char *text)
{
    scratch_write("m.gps", text);
    shell(0, "gpssasm m.gps --dialect h");
}

Test(gpssh, getlist_starts_a_line_and_drops_its_rest)
{
    scratch_write("in.dat", "2.9 a remark\n1.5, 2.5\n\n3.5 4.5 unread\n-7\n");
    assemble_model("   INTEGER &N,&I,&LAST\n"
                   "   REAL &A(2),&B(2)\n"
                   "   GETLIST FILE=IN,&N\n"
                   "   GETLIST FILE=IN,((&A(&I),&B(&I),&I=1,&N))\n"
                   "MORE GETLIST FILE=IN,END=DONE,(&LAST)\n"
                   "   GOTO MORE\n"
                   "DONE PUTPIC FILE=OUT,(&N,&A(1),&B(1),&A(2),&B(2),&LAST)\n"
                   "0 * *.* *.* *.* *.* *\n"
                   "IN FILEDEF 'in.dat'\n"
                   "   GENERATE 1\n   TERMINATE 1\n   START 1\n");
    scratch_write("OUT", "old lines\nare dropped\n");
    shell(0, "gpssvm m.gbc --files .");
    assert_file("OUT", "0 2 1.5 2.5 3.5 4.5 -7\r\n");
}

static struct process read_table(int status, const char *data)
{
    scratch_write("IN", data);
    return shell(status, "gpssvm m.gbc");
}

Test(gpssh, getlist_reads_a_table_however_it_was_saved)
{
    static const char *const alike[] = {
        "1 2.5 3.5\n2 4.5 5.5\n",           "1\t2,5\t3,5\n2\t4,5\t5,5\n",
        "1;2,5;3,5\n;;\n2;4,5;5,5;\n",      "1,2.5,3.5\n2,4.5,5.5\n",
        "1,\"2,5\",\"3,5\"\n2,\"4.5\",5.5", "1\t\t2.5\t3.5\n2\t\t4.5\t5.5\n",
        "1,\t2.5,\t3.5\t; why\n2\n4.5,5.5", "1;2,500;3,5\n2;4,500;5,500\n",
    };
    static const char *const faulty[][2] = {
        { "1,,3.5\n2,4.5,5.5\n3,6.5,7.5\n", "line 1 of" },
        { "1,2,3\n2,4.5,\n3,6.5,7.5\n", "line 2 of" },
        { "1\t2\t3\n2\t\t5\n3\t6\t7\n", "is empty" },
        { ";2;3\n2;4;5\n3;6;7\n", "is empty" },
        { "1 2,5 3,5\n2 4,5 5,5\n", "could mark decimals" },
        { "1\t1,200\t3\n2\t4\t5\n", "thousands" },
        { "2,5\n3,5\n4,5\n5,5\n", "could mark decimals" },
    };

    assemble_model("   REAL &N,&A,&B\n   INTEGER &I\n   DO &I=1,2\n   GETLIST FILE=IN,(&N,&A,&B)\n"
                   "   PUTPIC (&N,&A,&B)\n row * *.* *.*\n   ENDDO\n");
    for (size_t i = 0; i < COUNT_OF(alike); i++) {
        const char *out = read_table(0, alike[i]).out;

        assert_contains(out, "row 1 2.5 3.5");
        assert_contains(out, "row 2 4.5 5.5");
    }
    for (size_t i = 0; i < COUNT_OF(faulty); i++)
        assert_contains(read_table(1, faulty[i][0]).err, faulty[i][1]);
}

Test(gpssh, blocks_read_parameters_and_take_exits)
{
    scratch_write("IN", "3\noops\n4\n");
    assemble_model("   GENERATE ,,,1\n"
                   "NEXT BGETLIST FILE=IN,END=DONE,ERR=BAD,(PH(WAIT))\n"
                   "   ADVANCE PH(WAIT)\n"
                   "   TRANSFER ,NEXT\n"
                   "BAD ADVANCE 100\n"
                   "   TRANSFER ,NEXT\n"
                   "DONE TERMINATE 1\n"
                   "   START 1\n");
    cr_assert_str_eq(shown("FIX(AC1)", ""), "107");
}

Test(gpssh, a_second_filedef_starts_another_file)
{
    assemble_model("   INTEGER &N\n"
                   "F  FILEDEF 'a b.txt'\n"
                   "   PUTSTRING FILE=F,('41')\n"
                   "   CLOSE F\n"
                   "   GETLIST FILE=F,&N\n"
                   "F  FILEDEF 'next.txt'\n"
                   "   PUTPIC FILE=F,(&N+1)\n*\n"
                   "   GENERATE 1\n   TERMINATE 1\n   START 1\n");
    shell(0, "gpssvm m.gbc --files .");
    assert_file("a b.txt", "41\r\n");
    assert_file("next.txt", "42\r\n");
}

Test(gpssh, bad_input_and_the_sandbox_stop_the_run)
{
    assemble_model("   REAL &A\n   GETLIST FILE=IN,&A\n   PUTSTRING FILE=IN,('x')\n");
    assert_contains(shell(1, "gpssvm m.gbc").err, "\"IN\": there is no such file");
    scratch_write("IN", "\n12x\n");
    assert_contains(shell(1, "gpssvm m.gbc").err,
                    "line 2 of \"IN\" has \"12x\" where a number belongs");
    scratch_write("IN", "1\n2\n");
    assert_contains(shell(1, "gpssvm m.gbc --files .").err, "while it is being read");
    assert_file("IN", "1\n2\n");

    assemble_model("F  FILEDEF 'out.txt'\n   PUTSTRING FILE=F,('x')\n");
    assert_contains(shell(1, "gpssvm m.gbc").err, "--files");
    assemble_model("F  FILEDEF '../out.txt'\n   PUTSTRING FILE=F,('x')\n");
    shell(0, "mkdir inner");
    assert_contains(shell(1, "gpssvm m.gbc --files inner").err, "../out.txt");
    shell(1, "test -e out.txt");
}

Test(gpssh, a_loop_without_blocks_pauses_and_resumes)
{
    assemble_model("   INTEGER &I\n"
                   "F  FILEDEF 'out.txt'\n"
                   "   DO &I=1,4\n   PUTPIC FILE=F,(&I)\n*\n   ENDDO\n"
                   "   GENERATE 1\n   TERMINATE 1\n   START 1\n");
    shell(0, "gpssvm m.gbc --files . --stop-after 2 --checkpoint s.gsn");
    for (int again = 0; again < 2; again++) {
        shell(0, "gpssvm --resume s.gsn --files .");
        assert_file("out.txt", "1\r\n2\r\n3\r\n4\r\n");
    }
}
