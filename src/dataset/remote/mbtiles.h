// Reads an MBTiles file, on disk or on a server, through SQLite.
#pragma once

#include "dataset/remote/ranged_file.h"
#include "dataset/remote/tilejson.h"

#define MBTILES_MAGIC "SQLite format 3"

typedef struct mbtiles mbtiles;

/// The zooms in `metadata` are those that have tiles, and its centre is on a tile. `file` must
/// outlive the archive. Close that whatever the outcome.
scarp_status mbtiles_open(mbtiles **opened, const ranged_file *file, tileset_metadata *metadata,
                          scarp_error *error);

/// `archive` may be NULL.
void mbtiles_close(mbtiles *archive);

/// Sets `bytes` to a tile that the caller frees, or leaves it if there is no such tile. Safe from
/// several threads at once.
scarp_status mbtiles_read(mbtiles *archive, tile_id tile, uint8_t **bytes, size_t *size,
                          scarp_error *error);

/// The area around a zoom's tiles, for which their whole index is read.
scarp_status mbtiles_find_extent(mbtiles *archive, int zoom, scarp_area *extent_uv,
                                 scarp_error *error);
