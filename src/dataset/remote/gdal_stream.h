// Lets GDAL read a ranged file, through a virtual file system of its own. GDAL stays in its
// sandbox, and its reads get the same cache, retries and limits as tiles.
#pragma once

#include "dataset/remote/ranged_file.h"

#include <stdatomic.h>

/// All zeros is closed. It must not move while it is open.
typedef struct gdal_stream {
    char gdal_name[64];
    const ranged_file *file;
    int64_t block_bytes; ///< The least that is fetched at once.
    atomic_int failure_count;
    scarp_error failure;
    struct gdal_stream *next;
} gdal_stream;

void gdal_stream_open(gdal_stream *stream, const ranged_file *file);
void gdal_stream_close(gdal_stream *stream);

/// GDAL takes a read that fails for damage, or for an empty block. So if any has failed since
/// `failure_count` was `count_before`, this returns that failure in place of `status`.
scarp_status gdal_stream_check(gdal_stream *stream, int count_before, scarp_status status,
                               scarp_error *error);
