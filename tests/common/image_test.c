#include <criterion/criterion.h>
#include <string.h>

#include "common/base/envelope.h"
#include "tests/common/sample.h"
#include "tests/support/process.h"

enum { HEADER_SIZE = 25 };

TestSuite(image, .init = sample_make, .fini = sample_free);

static void assert_written_alike(struct writer image)
{
    struct writer again = { .memory = &memory };

    image_write(&loaded, &again);
    cr_assert_eq(again.size, image.size);
    cr_assert_arr_eq(again.bytes, image.bytes, image.size);
    memory_free(&memory, again.bytes);
}

Test(image, a_program_comes_back_as_it_was)
{
    struct writer image = sample_image();

    cr_assert_str_empty(image_refusal(image.bytes, image.size));
    cr_assert_eq(loaded.dialect, DIALECT_PC);
    cr_assert_eq(loaded.characters.count, sample.characters.count);
    cr_assert_arr_eq(loaded.characters.at, sample.characters.at, sample.characters.count);
    cr_assert_eq(loaded.code.count, sample.code.count);
    cr_assert_arr_eq(loaded.code.at, sample.code.at, sample.code.count * sizeof *sample.code.at);
    cr_assert_eq(program_find_name(&loaded, "TWICE", 5), TWICE);
    cr_assert_eq(loaded.names.at[AGAIN].block, 2);
    cr_assert_eq(loaded.blocks.at[COUNT].mode, KEYWORD_E);
    cr_assert_eq(loaded.commands.at[START].position.line, 7);
    cr_assert_eq(loaded.procedures.at[0].position.file, 1);
    assert_written_alike(image);
}

Test(image, the_example_in_the_documentation_has_these_bytes)
{
    static const char sections[] = "\x00\x01\x01"
                                   "\x01\x06\x05"
                                   "a.gps"
                                   "\x04\x10\x01\x00\x00\x02\x01\x03\x02\0\0\0\0\0\0\x04\x40\x00";

    sample.files.count = sample.blocks.count = 1;
    sample.strings.count = sample.names.count = sample.commands.count = sample.procedures.count = 0;

    struct writer image = sample_image();
    cr_assert_eq(image.size, HEADER_SIZE + sizeof sections - 1);
    cr_assert_arr_eq(image.bytes, "\x89GBC\r\n\x1A\n\x36\0\0\0\0\0\0\0", 16);
    cr_assert_arr_eq(image.bytes + HEADER_SIZE, sections, sizeof sections - 1);
}

static const char *sample_refusal(void)
{
    struct writer image = sample_image();

    return image_refusal(image.bytes, image.size);
}

Test(image, names_are_unique)
{
    sample.names.at[TWICE].text = sample.names.at[AGAIN].text;
    assert_contains(sample_refusal(), "a name is listed twice");
}

Test(image, an_unknown_dialect_means_a_newer_file)
{
    sample.dialect = DIALECT_COUNT;
    assert_contains(sample_refusal(), "newer image");
}

Test(image, reading_verifies)
{
    sample.names.at[AGAIN].block = 5;
    assert_contains(sample_refusal(), "labels a block that does not exist");
}

/* The limit is far below what any count in the file could claim. */
Test(image, any_resealed_change_is_refused_or_round_trips_in_little_memory)
{
    struct writer image = sample_image();
    unsigned accepted = 0;

    memory.limit = memory.used + 65536;
    for (size_t at = HEADER_SIZE + 1; at < image.size; at++) {
        uint8_t original = image.bytes[at];

        for (unsigned byte = 0; byte < 256; byte++) {
            image.bytes[at] = (uint8_t)byte;
            envelope_seal(image.bytes, image.size);

            const char *why = image_refusal(image.bytes, image.size);
            if (*why && !strstr(why, "impossible contents") && !strstr(why, "newer image"))
                cr_assert_fail("byte %zu as %u: %s", at, byte, why);
            /* A tag that becomes optional is the one change that writing does not keep. */
            if (!*why && !(original < 7 && byte & SECTION_OPTIONAL)) {
                assert_written_alike(image);
                accepted++;
            }
        }
        image.bytes[at] = original;
    }
    cr_assert_gt(accepted, image.size);
}

Test(image, a_resealed_cut_is_refused_or_a_smaller_program)
{
    struct writer image = sample_image();
    unsigned accepted = 0;

    for (size_t size = HEADER_SIZE; size < image.size; size++) {
        envelope_seal(image.bytes, size);
        accepted += !*image_refusal(image.bytes, size);
    }
    cr_assert_eq(accepted, 4, "only after the files, the strings, the blocks and the commands");
}
