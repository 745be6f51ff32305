// Reads a file that may be gzipped, or a member of an archive, through GDAL's virtual file systems.
// A member's path runs through its archive, as in "download.zip/dem/n45.tif".
#pragma once

#include "system/folders.h"

enum { GDAL_NAME_LIMIT = 2 * PATH_LIMIT + 256 };

/// Zip and tar, also if gzipped.
bool source_is_archive(const char *path);

/// The path without a ".gz", for telling the format and the sidecars' names.
void source_plain_name(const char *path, char name[PATH_LIMIT]);

/// Writes the name that GDAL opens the file by. Returns whether it is compressed or a member.
bool source_gdal_name(const char *path, char name[GDAL_NAME_LIMIT]);

/// Reads up to `*count` bytes from the start, and sets it to how many there were.
scarp_status source_read_start(const char *path, void *bytes, size_t *count, scarp_error *error);

/// Opens a file for reading by position, unpacking it into a scratch file if need be.
scarp_status source_open(input_file *file, const char *path, scarp_error *error);

/// `path_find_sidecar`, also inside an archive.
bool source_find_sidecar(const char *path, const char *extension, char sidecar[PATH_LIMIT]);

/// Adds the paths of an archive's files, leaving out hidden ones.
scarp_status source_list_archive(const char *path, path_list *members, scarp_error *error);
