// Edits as they are stored: sparse tiles of metres to add to the ground.
//
// Each dab goes to the layer whose texels suit its radius, so a wide brush costs no more than a
// narrow one. The layers have the grids of the source's levels, and their sum is the edit.
#pragma once

#include "base/status.h"

#include <math.h>
#include <scarp/base.h>

enum {
    EDIT_TILE_SIZE = 32,
    EDIT_TILE_TEXELS = EDIT_TILE_SIZE * EDIT_TILE_SIZE,
    EDIT_TILE_LIMIT = 65536, ///< 256 MiB.
    EDIT_HEIGHT_LIMIT_M = 1000000,
    RADIUS_LIMIT_M = 100000,

    /// Flattening cancels invented detail along with the ground's own bumps. The data has no such
    /// detail, so this layer gives it back there: it has level 0's grid, and finer levels lack it.
    DATA_LAYER = -21,
};

/// The level whose grid a layer has.
static inline int layer_grid(int layer) {
    return layer == DATA_LAYER ? 0 : layer;
}

/// A tile's x and z are within this of zero.
#define EDIT_KEY_LIMIT (INT64_C(1) << 40)

typedef struct edit_key {
    int layer;
    int64_t x, z; ///< In tiles.
} edit_key;

typedef struct edit_tile {
    edit_key key;
    uint64_t stroke;    ///< The last stroke that kept a copy of it.
    float min_m, max_m; ///< Enclose zero too.
    float offsets_m[EDIT_TILE_TEXELS];
} edit_tile;

/// Sorted by layer, then z, then x. All zeros is empty.
typedef struct edit_tiles {
    edit_tile **items;
    size_t count, capacity;
} edit_tiles;

static inline float limited_offset_m(double offset_m) {
    return (float)(fabs(offset_m) < EDIT_HEIGHT_LIMIT_M ? offset_m
                                                        : copysign(EDIT_HEIGHT_LIMIT_M, offset_m));
}

static inline scarp_status edit_status(bool had_memory, scarp_error *error) {
    return had_memory ? SCARP_OK : fail(error, SCARP_NO_MEMORY, "out of memory for an edit");
}

/// Below, at or above zero as `a` comes before, with or after `b`.
int edit_key_compare(edit_key a, edit_key b);

/// The texels of its layer that a tile holds.
scarp_box edit_tile_box(const edit_tile *tile);

/// Brings `min_m` and `max_m` up to date.
void edit_tile_update_range(edit_tile *tile);

static inline bool edit_tile_is_blank(const edit_tile *tile) {
    return tile->min_m == 0 && tile->max_m == 0;
}

/// Finds a tile, or adds a blank one. NULL if memory runs out.
edit_tile *edit_tiles_get(edit_tiles *tiles, edit_key key);

void edit_tiles_free(edit_tiles *tiles);

/// The lowest layer above `layer` that has a tile, or INT_MAX.
int edit_tiles_next_layer(const edit_tiles *tiles, int layer);

/// Iterates over the tiles of a layer that touch a box.
typedef struct edit_iterator {
    const edit_tiles *tiles;
    int layer;
    scarp_box keys;
    size_t next;
} edit_iterator;

edit_iterator edit_iterator_begin(const edit_tiles *tiles, int layer, scarp_box texels);

/// NULL at the end.
edit_tile *edit_iterator_next(edit_iterator *iterator);

/// The tiles that touch a box of texels.
scarp_box edit_keys_of(scarp_box texels);

/// The texels of level `to` from the one at or before the first of `box` to the one at or before
/// its last.
scarp_box box_on_level(scarp_box box, int from, int to);
