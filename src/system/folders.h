// Names, folders and the user's cache.
#pragma once

#include "system/input_file.h"

/// What changes when a file is rewritten. All zeros if there is no such file.
typedef struct file_stamp {
    int64_t size_bytes, changed_s, changed_ns, identity;
} file_stamp;

file_stamp path_stamp(const char *path);
bool path_is_folder(const char *path);

/// Whether both exist and are one file.
bool path_is_same(const char *a, const char *b);

/// Whether it is a pipe, a device, or the file that is open as standard output or error.
bool path_is_stream(const char *path);

/// A file, whatever path leads to it. One that does not exist yet is its folder and a name.
typedef struct file_id {
    uint64_t device, inode;
    const char *new_name; ///< Points into the path; empty if the file exists.
} file_id;

/// False for anything but a regular file, or a new name in a folder that exists.
bool path_identify(const char *path, file_id *id);

/// Writes the folder that holds `path`, ready for a name to follow, and returns the name in it.
const char *path_split(const char *path, char folder[PATH_LIMIT]);

/// Where the name's last dot is, or else its end.
const char *path_extension(const char *path);

/// Whether the name ends in one of the space-separated `extensions`, in any letter case.
bool path_has_extension(const char *path, const char *extensions);

/// Finds the file whose name is that of `path` with `extension` in place of its own, or after it.
bool path_find_sidecar(const char *path, const char *extension, char sidecar[PATH_LIMIT]);

/// Starts as zeros.
typedef struct path_list {
    char **paths;
    int count, capacity;
} path_list;

bool path_list_add(path_list *list, const char *path);
void path_list_free(path_list *list);

/// Sorts the paths from `first` on.
void path_list_sort(path_list *list, int first);

/// Adds the files in and under `folder` that have one of `extensions`, or all if that is NULL, in
/// the order of their names. Hidden files are left out.
scarp_status path_list_add_folder(path_list *list, const char *folder, const char *extensions,
                                  scarp_error *error);

/// The path of `name` in Scarp's part of the user's cache. Its folder is made only `to_write`.
bool cache_path(const char *name, bool to_write, char path[PATH_LIMIT]);
