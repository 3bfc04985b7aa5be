/* Bytes in and out, for images and snapshots: little-endian, with variable-length integers.
 * Each value has exactly one encoding, so that reading and writing again gives the same bytes.
 * It relies on memory.h, through whose guard a reader leaves when its bytes are wrong. */
#ifndef COMMON_BASE_CODEC_H
#define COMMON_BASE_CODEC_H

#include "common/base/memory.h"

enum { FIXED_SIZE = 8, LONGEST_VARINT = 10 };

/* gcc and clang make one move of each of these. */
static inline void store_fixed(uint8_t *at, uint64_t value)
{
#pragma GCC unroll 8
    for (unsigned i = 0; i < FIXED_SIZE; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

static inline uint64_t load_fixed(const uint8_t *at)
{
    uint64_t value = 0;

#pragma GCC unroll 8
    for (unsigned i = 0; i < FIXED_SIZE; i++)
        value |= (uint64_t)at[i] << 8 * i;
    return value;
}

union real_bits {
    double real;
    uint64_t bits;
};

/* Where bytes go that are too many to keep. */
struct outlet {
    void (*take)(void *context, const uint8_t *bytes, size_t size);
    void *context;
    size_t most_kept;
};

/* All zeros but `memory` is an empty writer, which keeps everything. */
struct writer {
    struct memory *memory;
    uint8_t *bytes;
    size_t size, capacity;
    struct outlet outlet;
};

void writer_grow(struct writer *out, size_t extra);
/* Passes on all that it keeps. */
void writer_flush(struct writer *out);

/* Where the next `extra` bytes will go. */
static inline uint8_t *writer_room(struct writer *out, size_t extra)
{
    if (UNLIKELY(out->capacity - out->size < extra))
        writer_grow(out, extra);
    return out->bytes + out->size;
}

static inline void write_byte(struct writer *out, uint8_t byte)
{
    *writer_room(out, 1) = byte;
    out->size++;
}

static inline void write_fixed(struct writer *out, uint64_t value)
{
    store_fixed(writer_room(out, FIXED_SIZE), value);
    out->size += FIXED_SIZE;
}

/* Seven bits to a byte, lowest first; the top bit says that more follow. */
static inline void write_unsigned(struct writer *out, uint64_t value)
{
    uint8_t *at = writer_room(out, LONGEST_VARINT);

    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    out->size = (size_t)(at - out->bytes);
}

/* 0, -1, 1, -2 ... become 0, 1, 2, 3 ... */
static inline void write_signed(struct writer *out, int64_t value)
{
    uint64_t doubled = (uint64_t)value << 1;

    write_unsigned(out, value < 0 ? ~doubled : doubled);
}

static inline void write_real(struct writer *out, double value)
{
    write_fixed(out, (union real_bits){ .real = value }.bits);
}

void write_bytes(struct writer *out, const void *bytes, size_t size);
void write_string(struct writer *out, const char *bytes, size_t length);

enum { PROBLEM_SIZE = 256 };

/* Why a file was refused. */
struct problem {
    char text[PROBLEM_SIZE];
};

/* Fills in the problem and abandons the work of the innermost memory_guard. */
_Noreturn void refuse(struct memory *memory, struct problem *problem, const char *format, ...)
    PRINTF_LIKE(3, 4) COLD;

/* Every read is bounded. One that fails refuses the file, so callers check nothing. */
struct reader {
    struct memory *memory;
    struct problem *problem;
    const uint8_t *start; /* of the whole file, for offsets in messages */
    const uint8_t *at, *end;
};

/* Of a whole file. */
static inline struct reader reader_over(struct memory *memory, struct problem *problem,
                                        const uint8_t *bytes, size_t size)
{
    return (struct reader){ memory, problem, bytes, bytes, bytes + size };
}

/* Refuses the file as "impossible contents at byte N: ...". */
_Noreturn void read_fail(struct reader *in, const char *format, ...) PRINTF_LIKE(2, 3) COLD;

static inline size_t reader_left(const struct reader *in)
{
    return (size_t)(in->end - in->at);
}

/* Points into the file. */
static inline const uint8_t *read_bytes(struct reader *in, uint64_t size)
{
    if (UNLIKELY(size > reader_left(in)))
        read_fail(in, "a value runs past the end of its section");
    in->at += size;
    return in->at - size;
}

static inline uint8_t read_byte(struct reader *in)
{
    return *read_bytes(in, 1);
}

static inline uint64_t read_fixed(struct reader *in)
{
    return load_fixed(read_bytes(in, FIXED_SIZE));
}

static inline uint64_t read_unsigned(struct reader *in)
{
    uint8_t byte = read_byte(in);
    uint64_t value = byte & 0x7FU;

    for (unsigned shift = 7; byte & 0x80; shift += 7) {
        byte = read_byte(in);
        if (UNLIKELY(byte == 0 || (shift == 63 && byte > 1)))
            read_fail(in, "an integer is too long");
        value |= (uint64_t)(byte & 0x7FU) << shift;
    }
    return value;
}

static inline int64_t read_signed(struct reader *in)
{
    uint64_t folded = read_unsigned(in);

    return (int64_t)(folded & 1 ? ~(folded >> 1) : folded >> 1);
}

/* Always finite. */
static inline double read_real(struct reader *in)
{
    double value = (union real_bits){ .bits = read_fixed(in) }.real;

    if (UNLIKELY(!__builtin_isfinite(value)))
        read_fail(in, "a real number is not finite");
    return value;
}

/* An integer below `bound`, which is at most 2^32; `what` names it in the refusal. */
static inline uint32_t read_below(struct reader *in, uint64_t bound, const char *what)
{
    uint64_t value = read_unsigned(in);

    if (UNLIKELY(value >= bound))
        read_fail(in, "%s %llu is out of range", what, (unsigned long long)value);
    return (uint32_t)value;
}

bool read_bool(struct reader *in);
/* The number of items that follow, which must have room for `least_bytes` each. */
uint32_t read_count(struct reader *in, size_t least_bytes, const char *what);
/* Points into the file, and holds no NUL, nor ends in one. */
const char *read_string(struct reader *in, uint32_t *length);

#endif
