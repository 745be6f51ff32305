// Reads files by position. Nothing is mapped, so a file that shrinks gives an error, not a signal.
#pragma once

#include "system/files.h"

#include <scarp/base.h>

/// All zeros is a closed file.
typedef struct input_file {
    char *path;
    int descriptor;
    int64_t size_bytes;
} input_file;

/// Opens a regular file. Every error's message starts with the path.
scarp_status input_file_open(input_file *file, const char *path, scarp_error *error);
void input_file_close(input_file *file);

/// Opens the same file again, even if it has no name.
scarp_status input_file_share(input_file *copy, const input_file *file, scarp_error *error);

/// Reads exactly `count` bytes, or fails. Safe from several threads at once.
scarp_status input_file_read(const input_file *file, int64_t offset, void *bytes, size_t count,
                             scarp_error *error);

/// Reads the whole file into memory that the caller frees. A zero byte follows the content.
scarp_status input_file_load(const input_file *file, uint8_t **bytes, scarp_error *error);
