// A rectangle of 4-byte texels, in memory if it is small and else in a scratch file.
#pragma once

#include "dataset/raster/raster.h"
#include "system/atomic_file.h"

/// All zeros is an empty spool. Boxes that do not overlap may be used from several threads at once.
typedef struct spool {
    int64_t cols, rows;
    uint8_t *memory;
    atomic_file file;
} spool;

/// Free the spool whatever the outcome. `name` is for messages.
scarp_status spool_create(spool *store, int64_t cols, int64_t rows, int64_t memory_limit,
                          const char *name, scarp_error *error);
void spool_free(spool *store);

/// `texels` has no padding.
scarp_status spool_write(const spool *store, scarp_box box, const void *texels, scarp_error *error);
scarp_status spool_read(const spool *store, scarp_box box, void *texels, ptrdiff_t stride,
                        scarp_error *error);

/// Copies all of a raster in the order that suits it: as stored, or `north_up`.
scarp_status spool_copy(const spool *store, const raster *from, bool north_up, scarp_error *error);

/// Makes a new spool of its own size the raster's reader.
scarp_status spool_attach(raster *grid, int64_t memory_limit, scarp_error *error);

/// Copies a raster that is slow to read in blocks, and has it read from the copy.
scarp_status spool_raster(raster *grid, scarp_error *error);
