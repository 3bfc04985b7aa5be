/* What a simulation holds of data streams and files. */
#ifndef VM_FILES_TYPES_H
#define VM_FILES_TYPES_H

#include "common/folder.h"
#include "common/vector.h"
#include "vm/core/map.h"
#include "vm/files/lines.h"

/* The codes that a model sees. The first digit is the operation. */
enum data_error {
    DATA_OK = 0,
    DATA_OPEN_NAME_TOO_LONG = 10,
    DATA_OPEN_UNREADABLE = 11,
    DATA_OPEN_NO_MEMORY = 12,
    DATA_READ_NO_MEMORY = 21,
    DATA_READ_NOT_OPEN = 22,
    DATA_WRITE_NO_MEMORY = 31,
    DATA_WRITE_NOT_OPEN = 32,
    DATA_CLOSE_UNWRITABLE = 41,
    DATA_CLOSE_NOT_OPEN = 43,
    DATA_SEEK_NOT_OPEN = 51,
};

/* What a stream's file held at OPEN, so that a change by someone else is noticed. */
struct opened_file {
    bool is_known;   /* snapshots of 0.1.0 have no such record */
    bool is_missing; /* there was no file, and neither READ nor WRITE has come since */
    uint64_t hash;
    /* Unless the model has changed them, those lines still stand together in the stream. */
    bool is_whole;
    size_t first, count;
};

struct data_stream {
    int64_t number;
    enum data_error error; /* the first */
    bool is_error_unseen;  /* the model went on without it, as a CLOSE is to collect it */
    bool is_open;          /* if not, it exists only to keep its error for CLOSE */
    bool is_unsaved;       /* it has lines that its file lacks */
    uint8_t commas;        /* what GETLIST has found them to mean, or 0; derived */
    uint32_t input;        /* the path's number among the inputs, or 0; derived */
    char *path;            /* in the sandbox; null for a memory stream */
    int64_t position;      /* from 1, and perhaps far past the end */
    struct lines lines;
    struct opened_file opened;
};

/* A file that the model writes. */
struct written_file {
    struct contents restored; /* stands in for the file, unless its bytes are null */
    bool is_written;          /* by this VM */
    /* A copy of the later version that going on from `restored` has replaced, or null. */
    char *aside;
    uint64_t aside_hash;
};

/* All zeros has no streams. */
struct files {
    VECTOR(struct data_stream) streams;
    struct map stream_by_number; /* index + 1 */
    struct path_set written_paths;
    VECTOR(struct written_file) written; /* in the same order */
    /* From a snapshot of 0.1.0: a file that fits one, and is not listed, is absent. */
    struct name_list patterns;
    struct path_set inputs; /* from which strings have been read */
    struct path_set warned; /* of what they hold, or that they are missing */
    bool is_surveyed, told_of_idle_seek;
};

#endif
