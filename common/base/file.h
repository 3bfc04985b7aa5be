/* Paths, and whole files in and out. Every file that the project writes goes through `struct
 * output`. It relies on common/system/files.h.
 *
 * "-" is standard input or output.
 * Each function that can fail returns 0, or the errno value of the cause. */
#ifndef COMMON_BASE_FILE_H
#define COMMON_BASE_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "common/system/files.h"

/* The extensions of source text, and of what the programs store, for path_has_extension. */
#define SOURCE_EXTENSIONS "gps|gpss|gpsh"
#define STORED_EXTENSIONS "gbc|gsn|gsh|gxp"

/* The last step of a path. */
const char *path_base(const char *path);
/* Extensions stand between bars, and letter case does not matter. */
bool path_has_extension(const char *path, const char *extensions);
/* The path of `name` in the folder of `path`, from malloc. */
char *path_beside(const char *path, const char *name);

/* After so many links, a path is taken to go round in a circle. */
enum { MOST_LINKS = 40 };

/* These follow links. A file that cannot be looked at neither exists nor is absent. */
bool file_exists(const char *path);
bool file_is_absent(const char *path);
bool file_is_regular(const char *path);

/* Both are 0 unless the path leads to a regular file. */
struct file_facts {
    uint64_t size;
    double time; /* of the last change, in seconds */
};

struct file_facts file_facts(const char *path);
/* Reads the start of a regular file, and returns how much there was. */
size_t file_peek(const char *path, uint8_t *bytes, size_t most);

/* *bytes comes from malloc. A file of more than `limit` bytes gives EFBIG. */
int file_read(const char *path, size_t limit, uint8_t **bytes, size_t *size);

/* A file being written. Until output_commit succeeds, whatever was at its path stays whole.
 * A symbolic link is followed, and an old file's mode is kept. Devices and pipes cannot be
 * replaced, so they are written directly. */
struct output {
    FILE *stream;
    char *path, *temporary; /* null if written directly */
    int folder;             /* where those start */
};

int output_open(struct output *output, const char *path);
/* For a regular file in a folder that stays open meanwhile. No link is followed. */
int output_open_in(struct output *output, int folder, const char *path);
/* Where the stream is, and going back there, which drops all that follows. An output that is
 * written directly is always at 0, and cannot go back. */
int64_t output_tell(const struct output *output);
int output_rewind(struct output *output, int64_t position);
/* Reports any failed write to the stream, too. Either of these ends the output. */
int output_commit(struct output *output);
void output_discard(struct output *output);

/* The same for bytes that are at hand. */
int file_write(const char *path, const void *bytes, size_t size);

/* False for a device, a pipe or a standard stream, which are written directly. */
bool file_is_replaceable(const char *path);
/* Whether output_open would succeed. Leaves nothing behind. */
int file_check_writable(const char *path);

/* Whether writing `output` would replace the regular file `input`, by whatever name. */
bool file_is_same(const char *input, const char *output);
/* Whether two outputs lead to one file or pipe, which need not exist yet. */
bool file_outputs_collide(const char *first, const char *second);

#endif
