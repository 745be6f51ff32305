// Reads an archive of tiles in PMTiles, version 3 (Protomaps).
#pragma once

#include "dataset/remote/ranged_file.h"
#include "dataset/remote/tilejson.h"

#define PMTILES_MAGIC "PMTiles"

typedef struct byte_span {
    uint64_t offset, count;
} byte_span;

/// It owns nothing.
typedef struct pmtiles {
    const ranged_file *file;
    byte_span root, leaves, tiles;
    uint8_t directory_compression, tile_compression;
} pmtiles;

scarp_status pmtiles_open(pmtiles *archive, const ranged_file *file, tileset_metadata *metadata,
                          scarp_error *error);

/// Sets `bytes` to a tile that the caller frees, or to NULL if there is no such tile. Safe from
/// several threads at once.
scarp_status pmtiles_read(const pmtiles *archive, tile_id tile, uint8_t **bytes, size_t *size,
                          scarp_error *error);

/// Tiles are numbered zoom by zoom, along a Hilbert curve.
uint64_t pmtiles_number(tile_id tile);
