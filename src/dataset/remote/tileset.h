// Web Mercator tiles from a template, a TileJSON or a PMTiles archive, as a pyramid.
#pragma once

#include "dataset/raster/raster.h"
#include "dataset/remote/pmtiles.h"

/// The caller sets `http`, which is NULL for files on disk, and what it knows of `metadata`.
typedef struct tileset {
    http_client *http;
    tileset_metadata metadata;
    pmtiles archive; ///< With no file, tiles come from the metadata's pattern.
    raster decoding; ///< How colours become heights.
    tile_pyramid pyramid;

    scarp_degrees anchor;
    int finest_zoom;     ///< That has a tile at the anchor.
    size_t finest_bytes; ///< Of that tile.
    tile_id survey_tile; ///< A coarser one there, which is cached already.
} tileset;

/// `file` is the TileJSON or the archive, which must outlive the set; or NULL for a template. Looks
/// at the tiles of `desc`'s starting place. `name` and `colour` of the pyramid must be set.
scarp_status tileset_open(tileset *set, const ranged_file *file, const scarp_dataset_desc *desc,
                          scarp_error *error);

tile_id tileset_tile_at(int zoom, scarp_vec2 uv);
