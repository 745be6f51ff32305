// A raster in square tiles at several zooms, whose pixels are samples at their centres.
#pragma once

#include "dataset/remote/tile_id.h"

#include <scarp/source.h>

typedef enum tile_content {
    CONTENT_TEXELS,
    CONTENT_BLANK, ///< The tile has no data, though finer ones may.
    CONTENT_NONE,  ///< There is no such tile.
} tile_content;

typedef struct tile_pyramid {
    const char *name;
    int tile_px;
    int min_zoom, max_zoom;
    scarp_texel size_px[ZOOM_LIMIT + 1];
    scarp_area bounds_uv; ///< No tile outside them is loaded.
    bool wraps;           ///< Columns go around the world.
    bool colour;          ///< Texels are RGBA, and otherwise heights in metres.

    /// Writes a tile's texels, if it has any. It may block, and runs on several threads.
    scarp_status (*load)(void *user, tile_id tile, void *texels, tile_content *content,
                         scarp_error *error);
    void *user;
    void (*drop)(void *texels); ///< Optional, for "texels" that own memory. Fewer are then kept.
} tile_pyramid;

/// Whether a tile overlaps the bounds.
static inline bool tile_in_bounds(const tile_pyramid *pyramid, tile_id tile) {
    scarp_area bounds = pyramid->bounds_uv;
    double width = pyramid->tile_px / (double)pyramid->size_px[tile.zoom].x;
    double height = pyramid->tile_px / (double)pyramid->size_px[tile.zoom].z;
    scarp_vec2 corner = {(double)tile.col * width, (double)tile.row * height};
    corner.x += corner.x + width <= bounds.min.x; // Bounds may cross 180 degrees.
    return corner.x < bounds.max.x && corner.z < bounds.max.z && corner.z + height > bounds.min.z;
}
