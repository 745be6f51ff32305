// The operating system's part of an atomic file. Failures set `errno`.
#pragma once

#include "system/files.h"

typedef struct draft_names {
    char *target; ///< The final path, with its links followed.
    char *own;    ///< NULL while the draft has no name.
    void *doom;   ///< On Windows, a handle through which the draft is marked for deletion.
} draft_names;

/// Returns the descriptor of a new file beside the target, which on Linux and Windows not even a
/// kill leaves behind.
int draft_open(draft_names *names);

/// Makes it an ordinary file, NAME.0.part.
bool draft_keep(draft_names *names, int descriptor);

/// An absolute path by which this process can open it again.
bool draft_path(draft_names *names, int descriptor, char path[PATH_LIMIT]);

/// Syncs it to disk, and puts it in the target's place, even if the target is being read.
bool draft_publish(draft_names *names, int descriptor);

void draft_drop(draft_names *names);

enum { DRAFT_NAME_COUNT = 1000 };

/// Writes one of the names that a draft may have.
static inline bool draft_name(const char *path, int number, char name[PATH_LIMIT]) {
    const char *last = path_name(path);
    size_t length = strlen(last);
    while (length > 200 || (length > 0 && (last[length] & 0xc0) == 0x80)) { // Whole characters.
        length--;
    }
    errno = ENAMETOOLONG;
    return snprintf(name, PATH_LIMIT, "%.*s.%d.part", (int)(last + length - path), path, number) <
           PATH_LIMIT;
}
