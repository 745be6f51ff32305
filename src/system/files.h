// The operating system's calls on files. One that fails returns false, -1 or NULL, and sets
// `errno`.
#pragma once

#include "base/platform.h"

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/// Each of them may end a folder's name.
extern const char PATH_SEPARATORS[];

typedef enum file_kind { KIND_MISSING, KIND_REGULAR, KIND_FOLDER, KIND_SPECIAL } file_kind;

/// All zeros if the file is missing.
typedef struct file_facts {
    file_kind kind;
    int64_t size_bytes, disk_bytes;
    int64_t accessed_s, modified_s; ///< Since 1970.
    int64_t changed_s, changed_ns;  ///< Unlike the time of modification, a copy cannot set it back.
    uint64_t device, inode;
} file_facts;

/// `strerror`, in plainer words where Windows refuses a file that is open elsewhere.
static inline const char *file_error_text(int cause) {
    return cause == EBUSY ? "another program is using it" : strerror(cause);
}

/// Opens for reading, and keeps no other program from writing, renaming or removing the file.
/// Descriptors are binary, and no child process inherits them.
int descriptor_open(const char *path);
int descriptor_duplicate(int descriptor);
void descriptor_close(int descriptor);
file_facts descriptor_facts(int descriptor);

/// A stream that writes to a duplicate of the descriptor.
FILE *descriptor_stream(int descriptor);

/// Each returns how many bytes it moved, which may be fewer. Safe from several threads at once.
int64_t descriptor_read_at(int descriptor, int64_t offset, void *bytes, size_t count);
int64_t descriptor_write_at(int descriptor, int64_t offset, const void *bytes, size_t count);

/// Sets the time of access to now, and the time of modification to `modified_s` unless that is 0.
void descriptor_touch(int descriptor, int64_t modified_s);

/// Follows links.
file_facts path_facts(const char *path);

/// A link counts even if it leads nowhere.
bool path_exists(const char *path);

bool path_is_writable(const char *path);
bool path_remove(const char *path);

/// For this user alone, where the parent does not decide that.
bool path_make_folder(const char *path);

/// Follows links and makes the path absolute. False if there is no such file.
bool path_resolve(const char *path, char absolute[PATH_LIMIT]);

/// Makes the path absolute, with forward slashes. It need not exist.
bool path_absolute(const char *path, char absolute[PATH_LIMIT]);

/// The end of the path, after its last folder or its drive.
const char *path_name(const char *path);

/// The room that this user has left on the folder's disk; 0 if it is not known.
double folder_free_bytes(const char *folder);

/// Calls `visit` with each name that is not hidden, while it returns true. False only if the folder
/// cannot be opened.
bool folder_visit(const char *folder, bool (*visit)(void *user, const char *name), void *user);

/// The user's cache, for all programs: XDG_CACHE_HOME if that is set, or else the system's.
bool folder_for_cache(char folder[PATH_LIMIT]);
bool folder_for_temporary_files(char folder[PATH_LIMIT]);
