// Writes a file so that it appears whole or not at all: a crash, a kill or a full disk leaves any
// earlier file of that name as it was.
#pragma once

#include "system/draft.h"
#include "system/input_file.h"

/// All zeros is a closed file.
typedef struct atomic_file {
    input_file draft; ///< What has been written so far, readable. Its path is the final one.
    draft_names names;
} atomic_file;

/// Starts a draft beside `path`. Every error's message starts with the path.
scarp_status atomic_file_begin(atomic_file *file, const char *path, scarp_error *error);

/// Writes at the end of what earlier calls of this function wrote.
scarp_status atomic_file_append(atomic_file *file, const void *bytes, size_t count,
                                scarp_error *error);

/// Writes anywhere. Safe from several threads at once.
scarp_status atomic_file_write_at(const atomic_file *file, int64_t offset, const void *bytes,
                                  size_t count, scarp_error *error);

/// Makes the draft a file of its own, NAME.0.part, which a kill leaves behind.
bool atomic_file_name_draft(atomic_file *file);

/// An absolute path to the draft, for a library that writes by name.
bool atomic_file_draft_path(atomic_file *file, char path[PATH_LIMIT]);

/// If `status` is `SCARP_OK`, syncs the draft to disk and gives it the final name; otherwise drops
/// it. Closes the file either way, and returns `status` or its own failure.
scarp_status atomic_file_end(atomic_file *file, scarp_status status, scarp_error *error);
