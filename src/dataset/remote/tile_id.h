// Names a tile of a pyramid. A position in a pyramid is given as `uv`, from 0 to 1 across the whole
// of it, eastward and southward.
#pragma once

#include "base/box.h"

enum { ZOOM_LIMIT = 22 };

typedef struct tile_id {
    int zoom;
    int64_t col, row; ///< From the west and the north.
} tile_id;

/// The Web Mercator tile that has a position.
static inline tile_id tile_at(int zoom, scarp_vec2 uv) {
    int64_t count = INT64_C(1) << zoom;
    return (tile_id){zoom, floor_mod(texel_floor(ldexp(uv.x, zoom)), count),
                     clamp_i64(texel_floor(ldexp(uv.z, zoom)), 0, count - 1)};
}

/// The columns and rows of the Web Mercator tiles that an area touches. Columns may pass the last.
static inline scarp_box tiles_under(int zoom, scarp_area area_uv) {
    int64_t count = INT64_C(1) << zoom;
    int64_t west = texel_floor(ldexp(area_uv.min.x, zoom));
    return (scarp_box){{west, tile_at(zoom, area_uv.min).row},
                       {min_i64(texel_floor(ldexp(area_uv.max.x, zoom)) + 1, west + count),
                        tile_at(zoom, area_uv.max).row + 1}};
}

/// The tiles of such a box, counted by rows.
static inline tile_id tile_in_box(int zoom, scarp_box box, int64_t index) {
    return (tile_id){zoom, floor_mod(box.min.x + index % box_width(box), INT64_C(1) << zoom),
                     box.min.z + index / box_width(box)};
}

/// One number for the three, which is above 0.
static inline int64_t tile_pack(tile_id tile) {
    return (int64_t)(tile.zoom + 1) << 2 * ZOOM_LIMIT | tile.row << ZOOM_LIMIT | tile.col;
}

static inline tile_id tile_unpack(int64_t packed) {
    const int64_t mask = (1 << ZOOM_LIMIT) - 1;
    return (tile_id){(int)(packed >> 2 * ZOOM_LIMIT) - 1, packed & mask,
                     packed >> ZOOM_LIMIT & mask};
}
