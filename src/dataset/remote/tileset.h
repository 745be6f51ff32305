// The bytes of Web Mercator tiles, whatever they hold: from a template, a TileJSON, a PMTiles
// archive or an MBTiles file.
#pragma once

#include "dataset/remote/endpoint.h"
#include "dataset/remote/mbtiles.h"
#include "dataset/remote/pmtiles.h"

#include <stdatomic.h>

/// Starts as zeros, with what `metadata` is to have where the set does not say.
typedef struct tileset {
    const endpoint *from;
    tileset_metadata metadata;
    pmtiles archive;          ///< In use if it has a file.
    mbtiles *database;        ///< In use if not NULL. With neither, the metadata's pattern is.
    atomic_llong served;      ///< A tile that the server has, packed; or 0.
    atomic_uint denied_zooms; ///< A bit for each on which the server has said that it lacks a tile.
} tileset;

/// The endpoint must outlive the set. Close the set whatever the outcome.
scarp_status tileset_open(tileset *set, const endpoint *from, scarp_error *error);
void tileset_close(tileset *set);

/// Sets `bytes` to a tile, decompressed, that the caller frees; or to NULL if there is none or on
/// failure. Safe from several threads at once.
scarp_status tileset_fetch(tileset *set, tile_id tile, uint8_t **bytes, size_t *size,
                           scarp_error *error);

/// Takes a tile that cannot be decoded out of the cache: it may be a portal's login page.
void tileset_forget(const tileset *set, tile_id tile);
