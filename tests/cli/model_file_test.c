/* Running source text, what INCLUDE reaches, and what no output replaces. */
#include "tests/cli/commands.h"
#include "tests/cli/long_runs.h"

TestSuite(model_file, .init = scratch_enter, .fini = scratch_leave);

Test(model_file, source_text_gives_what_its_image_gives)
{
    static const char *const runs[] = {
        "gpssvm %s --format json --seed 3",
        "gpssexp %s --replications 3",
        "gpssvm %s --checkpoint - -o /dev/null | od",
    };

    assemble(WORKSHOP " START 50\n");
    expect(0, "mkdir wide && iconv -t UTF-16 m.gps >wide/m.gps");
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        const char *wanted = expect(0, line_of(runs[i], "m.gbc")).out;

        cr_assert_str_eq(expect(0, line_of(runs[i], "m.gps")).out, wanted);
        cr_assert_str_eq(expect(0, line_of(runs[i], "wide/m.gps")).out, wanted);
    }
    cr_assert_str_eq(expect(0, "ls wide").out, "m.gps\n");
    expect_end("printf ' GENERATE 7\\n TERMINATE 1\\n START 2' | gpssvm - --format json", "14");
    assert_contains(expect(0, "gpssvm m.gps --dialect pc --format json").out, "\"pc\"");
    expect_refusal("gpssvm m.gbc --dialect pc", "assembled already");
}

Test(model_file, a_wrong_model_is_not_run)
{
    scratch_write("m.gps", " GENERATE 1\n SEAZE 1\n");
    assert_contains(expect(1, "gpssvm m.gps --quiet -o r").err, "m.gps:2:2: error");
    assert_contains(expect(1, "gpssexp m.gps --replications 2 -o r").err, "m.gps:2:2: error");
    expect(1, "test -e r");
}

Test(model_file, an_image_that_is_older_than_its_source_says_so)
{
    scratch_write("part.txt", " START 1\n");
    assemble(CLOCKWORK " INCLUDE \"part.txt\"\n");
    cr_assert_str_empty(expect(0, "gpssvm m.gbc").err);
    expect(0, "touch -d tomorrow part.txt");
    assert_contains(expect(0, "gpssvm m.gbc").err, "part.txt is newer than its image");
    assert_contains(expect(0, "gpssexp m.gbc --replications 2").err, "part.txt is newer");
    cr_assert_str_empty(expect(0, "gpssvm m.gbc --quiet").err);
}

Test(model_file, no_output_replaces_a_model_whatever_its_name)
{
    static const char *const programs[] = { "gpssvm lab.gbc -o", "gpssvm lab.gbc --trace",
                                            "gpssvm --resume s -o",
                                            "gpssexp lab.gbc --replications 2 -o" };

    scratch_write("lab.txt", CLOCKWORK " START 2\n");
    expect(0,
           "gpssasm lab.txt && gpssvm lab.gbc --checkpoint s && mkdir far && cp lab.txt far/two && "
           "echo ' SEAZE 1' >>lab.txt && cp lab.txt before");
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        expect_refusal(line_of("%s lab.txt", programs[i]), "source text");
        expect_refusal(line_of("%s far/two", programs[i]), "is a model");
    }
    expect_refusal("cp far/two three && gpssasm three -o far/two", "is a model");
    expect(0, "cmp lab.txt before && cmp far/two three");

    /* Results may have the name of a source that is elsewhere. */
    expect(0, "gpssasm far/two -o two.gbc && gpssvm two.gbc -o two && gpssvm two.gbc -o two");
}

Test(model_file, an_extension_never_promises_another_format)
{
    static const char *const names[] = { "r.pdf", "r.DOCX", "r.xlsx", "r.gps", "r.gsn" };

    assemble(CLOCKWORK " START 2\n");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        expect_refusal(line_of("gpssvm m.gbc -o %s", names[i]), "extension");
        expect_refusal(line_of("gpssexp m.gbc --replications 2 -o %s", names[i]), "extension");
    }
    assert_contains(expect(0, "gpssvm m.gbc -o r.htm && cat r.htm").out, "<html");
}

/* From work/, with the model in work/../lab/: in its text, in --do and in DoCommand. */
static struct process include(unsigned asker, const char *name, const char *options)
{
    static const char *const texts[] = {
        " INCLUDE \"%s\"\n",
        "; %s\n SHOW 0\n",
        "EXPERIMENT Load() BEGIN DoCommand(\"INCLUDE \"\"%s\"\"\"); END;\n CONDUCT Load()\n",
    };

    scratch_write("lab/m.gps", line_of(texts[asker], name));
    return process_run(line_of("cd work && gpssvm ../lab/m.gps %s --do 'SHOW 0' %s%s%s", options,
                               asker == 1 ? "--do 'INCLUDE \"" : "", asker == 1 ? name : "",
                               asker == 1 ? "\"'" : ""));
}

Test(model_file, one_rule_says_what_include_reaches)
{
    static const char *const allowed[] = { "ДАНІ.TXT", "Here.txt", "../lab/дані.txt" };
    static const char *const refused[][2] = {
        { "../x/secret", "--files" },   { "../x/.private", "--files" },   { "link", "--files" },
        { "/etc/hostname", "--files" }, { "C:\\secret", "--files" },      { ".private", "hidden" },
        { ".git/secret", "hidden" },    { "pipe", "not a regular file" },
    };

    expect(0, "mkdir lab work x work/.git lab/.git && echo ' SHOW 6#7000' >lab/дані.txt && "
              "cp lab/дані.txt work/here.txt && echo ' SHOW 6#7000 ; swordfish' >x/secret && "
              "cp x/secret x/.private && for f in lab work; do cp x/secret $f/.private; "
              "cp x/secret $f/.git; ln -s ../x/secret $f/link; mkfifo $f/pipe; done");
    for (unsigned asker = 0; asker < 3; asker++) {
        for (size_t i = 0; i < COUNT_OF(allowed); i++)
            assert_contains(include(asker, allowed[i], "").out, "42000");
        for (size_t i = 0; i < COUNT_OF(refused); i++) {
            struct process process = include(asker, refused[i][0], "");

            cr_assert_neq(process.status, 0);
            assert_contains(process.err, refused[i][1]);
            cr_assert_eq(occurrences(process.out, "42000") + occurrences(process.err, "swordfish"),
                         0);
        }
        assert_contains(include(asker, "SECRET", "--files ../x").out, "42000");
        assert_contains(include(asker, ".private", "--files ../x").err, "hidden");
    }
    scratch_write("lab/m.gps", " INCLUDE \"../x/secret\"\n");
    expect(0, "cd lab && ! gpssasm m.gps && gpssasm m.gps --files ../x");
}

Test(model_file, an_image_that_is_too_large_for_the_disk_leaves_nothing_behind)
{
    expect(0, "(echo ' GENERATE 1'; seq -f ' ADVANCE %g' 3000; echo ' TERMINATE 1') >m.gps");
    assert_contains(expect(2, "ulimit -f 1; gpssasm m.gps").err, "too large");
    cr_assert_str_eq(expect(0, "ls -A").out, "m.gps\n");
}
