// A file that is read by position, on disk or through HTTP range requests.
#pragma once

#include "dataset/remote/http.h"
#include "system/input_file.h"
#include "system/url.h"

enum { HEAD_BYTES = 16384 };

/// The size of a file whose server does not tell it.
#define UNKNOWN_SIZE (INT64_C(1) << 56)

/// All zeros is a closed file.
typedef struct ranged_file {
    char url[URL_LIMIT], name[URL_NAME_LIMIT];
    int64_t size_bytes;
    /// The first HEAD_BYTES, or all of the file if it is shorter or the server has no ranges.
    http_response head;
    http_client *http; ///< Not owned; NULL for a file on disk.
    input_file local;
} ranged_file;

/// Close the file whatever the outcome.
scarp_status ranged_file_open(ranged_file *file, const char *url, http_client *http,
                              scarp_error *error);
void ranged_file_close(ranged_file *file);

/// Reads exactly `count` bytes into memory that the caller frees, or fails and sets it to NULL.
/// Safe from several threads at once.
scarp_status ranged_file_load(const ranged_file *file, uint64_t offset, uint64_t count,
                              uint8_t **bytes, scarp_error *error);

/// Makes the head the whole file, with few requests. No other thread may be reading.
scarp_status ranged_file_load_all(ranged_file *file, scarp_error *error);

bool ranged_file_starts_with(const ranged_file *file, const char *magic, size_t length);

/// Serves small reads from aligned blocks, for one thread. Set `file` and `block_bytes`, and free
/// `block` at the end.
typedef struct block_reader {
    const ranged_file *file;
    int64_t block_bytes;
    uint8_t *block; ///< What was read last.
    int64_t block_start, block_end;
} block_reader;

/// The bytes must lie within the file.
scarp_status block_reader_read(block_reader *reader, int64_t offset, void *bytes, int64_t count,
                               scarp_error *error);
