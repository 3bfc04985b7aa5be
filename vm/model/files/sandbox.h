/* The files that a model may reach, by the host's rules. Nothing else in the VM's library touches
 * the file system. Names, paths and causes are those of common/base/folder.h, with these besides.
 */
#ifndef VM_MODEL_FILES_SANDBOX_H
#define VM_MODEL_FILES_SANDBOX_H

#include "common/base/folder.h"
#include "vm/state/fault.h"

enum sandbox_cause {
    SANDBOX_ABSOLUTE = FOLDER_OUTSIDE - 1,
    SANDBOX_PARENT = FOLDER_OUTSIDE - 2,
    SANDBOX_HIDDEN = FOLDER_OUTSIDE - 3,
    SANDBOX_READ_ONLY = FOLDER_OUTSIDE - 4,
    SANDBOX_WRITES_HIDDEN = FOLDER_OUTSIDE - 5,
    SANDBOX_WRITES_MODEL = FOLDER_OUTSIDE - 6,
    SANDBOX_RESERVED = FOLDER_OUTSIDE - 7,
    SANDBOX_OUTPUT = FOLDER_OUTSIDE - 8,
};

/* No model may handle a refusal. */
static inline bool sandbox_is_refusal(int cause)
{
    return cause <= FOLDER_OUTSIDE;
}

struct phrase sandbox_explain(const struct gpssvm_host *host, int cause);
enum gpssvm_failure_kind sandbox_failure_kind(int cause);

/* Where names start, as an absolute path for a message. */
void sandbox_name_folder(const struct gpssvm_host *host, char folder[PATH_MAX]);

/* The file need not exist. */
int sandbox_locate(const struct gpssvm_host *host, const char *name, char path[PATH_MAX]);

/* Refuses a file that the host is going to replace. */
int sandbox_check_read(const struct gpssvm_host *host, const char *path);
int sandbox_read(const struct gpssvm_host *host, const char *path, struct memory *memory,
                 struct contents *contents);

/* Whether the rules allow writing there. */
int sandbox_check_write(const struct gpssvm_host *host, const char *path);
/* Replaces the file as a whole, or leaves it as it was. */
int sandbox_write(const struct gpssvm_host *host, const char *path, struct contents contents);
/* Reads what that wrote, which is in the host's own folder if it has one. */
int sandbox_read_written(const struct gpssvm_host *host, const char *path, struct memory *memory,
                         struct contents *contents);

/* Writes what would otherwise be lost to a new file beside that one: PATH.~1~, or the next. */
int sandbox_set_aside(const struct gpssvm_host *host, const char *path, struct contents contents,
                      char aside[PATH_MAX]);
void sandbox_remove(const struct gpssvm_host *host, const char *aside);

/* Keeps other runs from writing the file, until folder_unlock. */
int sandbox_lock(const struct gpssvm_host *host, const char *path);

#endif
