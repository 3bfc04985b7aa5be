#include "common/base/envelope.h"

#include <criterion/criterion.h>

#include "common/base/file.h"
#include "tests/common/sample.h"
#include "tests/support/process.h"

enum { VERSION_AT = 24, HEADER_SIZE = 25 };

TestSuite(envelope, .init = sample_make, .fini = sample_free);

static const char *refusal_with_section(uint8_t tag)
{
    struct writer image = sample_image();
    size_t mark = section_begin(&image, tag);

    write_bytes(&image, "later", 5);
    section_end(&image, mark);
    envelope_end(&image, 0);
    return image_refusal(image.bytes, image.size);
}

Test(envelope, an_unknown_optional_section_is_skipped)
{
    cr_assert_str_empty(refusal_with_section(100 | SECTION_OPTIONAL));
}

Test(envelope, an_unknown_required_section_means_a_newer_file)
{
    assert_contains(refusal_with_section(100), "newer image: it needs section 100");
}

Test(envelope, a_section_cannot_come_twice)
{
    assert_contains(refusal_with_section(6), "section 6 is out of order");
}

Test(envelope, every_program_counts_a_faulty_byte_from_the_start_of_the_file)
{
    static const struct {
        enum file_kind kind;
        const char *command;
    } readers[] = {
        { FILE_IMAGE, "gpssvm faulty" },
        { FILE_IMAGE, "gpssdis faulty" },
        { FILE_SNAPSHOT, "gpssvm --resume faulty" },
        { FILE_SNAPSHOT, "gpssdis faulty" },
        { FILE_SHARD, "gpssexp --merge faulty" },
    };

    scratch_enter();
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        struct writer out = { .memory = &memory };
        size_t file = envelope_begin(&out, readers[i].kind);

        write_bytes(&out, "\1\0", 2); /* section 1, of no bytes */
        envelope_end(&out, file);
        cr_assert_eq(file_write("faulty", out.bytes, out.size), 0);
        assert_contains(process_run(readers[i].command).err, "at byte 27: section 1 cannot have");
    }
    scratch_leave();
}

Test(envelope, an_absent_section_is_empty_and_a_long_one_is_whole)
{
    struct writer out = { .memory = &memory };
    struct reader sections[3];

    write_bytes(&out, "outer", 5);
    size_t file = envelope_begin(&out, FILE_SNAPSHOT);
    section_end(&out, section_begin(&out, 0));
    size_t mark = section_begin(&out, 1);
    for (unsigned i = 0; i < 1000; i++)
        write_fixed(&out, i);
    section_end(&out, mark);
    envelope_end(&out, file);
    cr_assert_eq(out.size, 5 + HEADER_SIZE + 1 + 2 + 8000);

    struct reader in = { &memory, &problem, out.bytes, out.bytes + file, out.bytes + out.size };
    envelope_open(in, FILE_SNAPSHOT, sections, 3);
    cr_assert_eq(reader_left(&sections[0]) + reader_left(&sections[2]), 0);
    for (unsigned i = 0; i < 1000; i++)
        cr_assert_eq(read_fixed(&sections[1]), i);
    envelope_close(sections, 3);
}

Test(envelope, a_file_cut_at_any_offset_is_truncated)
{
    struct writer image = sample_image();

    for (size_t size = 0; size < image.size; size++)
        assert_contains(image_refusal(image.bytes, size), "truncated image");
}

Test(envelope, a_file_with_any_bit_flipped_is_damaged)
{
    struct writer image = sample_image();

    for (size_t bit = 0; bit < 8 * image.size; bit++) {
        image.bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
        assert_contains(image_refusal(image.bytes, image.size), "damaged");
        image.bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
    }
}

Test(envelope, a_file_with_bytes_added_is_damaged)
{
    struct writer image = sample_image();

    write_byte(&image, '\n');
    assert_contains(image_refusal(image.bytes, image.size), "damaged image");
}

Test(envelope, a_later_version_is_newer)
{
    struct writer image = sample_image();

    image.bytes[VERSION_AT]++;
    envelope_seal(image.bytes, image.size);
    cr_assert_str_eq(image_refusal(image.bytes, image.size),
                     "newer image: its format is version 2, and this program reads version 1");
}

#define REFUSAL_OF(literal) image_refusal((const uint8_t *)(literal), sizeof(literal) - 1)

Test(envelope, a_source_is_told_to_run_gpssasm)
{
    assert_contains(REFUSAL_OF("\tGENERATE 5 ; \xEF\xF0\xE8\r\n"), "run gpssasm");
    assert_contains(REFUSAL_OF("\xD3\x07\0\0\xAF\x0B\0\0"), "run gpssasm");
    assert_contains(REFUSAL_OF("\xD2\x07\0\0\0\0"), "run gpssasm");
}

Test(envelope, other_files_are_foreign)
{
    cr_assert_str_eq(REFUSAL_OF("\x89PNG\r\n\x1A\n\0\0\0\rIHDR"), "foreign file: not a GPSS image");
    assert_contains(REFUSAL_OF("\x89GSN\r\n\x1A\n"), "a GPSS snapshot, not a GPSS image");
}
