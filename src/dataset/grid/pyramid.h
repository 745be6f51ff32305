// The pyramid of tiles that ranges are measured on and that packs store.
//
// Level L has every 2^L-th sample of level 0, and what lies past the edge repeats the edge. A tile
// has 128 x 128 cells, so its 129 x 129 samples share a row and a column with its neighbours.
#pragma once

#include <scarp/source.h>

enum {
    TILE_CELLS = 128,
    TILE_SIDE = TILE_CELLS + 1,
    TILE_SAMPLES = TILE_SIDE * TILE_SIDE,
    SUBTILE_CELLS = 32, ///< Ranges are kept for squares of this many cells a side.
    TILE_SUBTILES = TILE_CELLS / SUBTILE_CELLS,
    LEVEL_LIMIT = 23,
};

typedef struct tile_key {
    int level;
    int64_t x, z;
} tile_key;

typedef struct pyramid_shape {
    int64_t cols, rows;
    int level_count;                     ///< The last level is a single cell.
    int64_t first_tile[LEVEL_LIMIT + 1]; ///< Tiles are numbered by level, row and column.
} pyramid_shape;

pyramid_shape pyramid_shape_make(int64_t cols, int64_t rows);

/// How many tiles `level` has across and down.
scarp_texel pyramid_tiles(const pyramid_shape *shape, int level);

int64_t pyramid_tile_number(const pyramid_shape *shape, tile_key key);

/// The samples of a tile that exist, on its own level.
scarp_box pyramid_tile_box(const pyramid_shape *shape, tile_key key);

/// The `index`-th of `count.x` by `count.z` tiles, in Morton order, which finishes each parent
/// soonest.
scarp_texel z_order(scarp_texel count, int64_t index);

typedef struct tile_ranges {
    scarp_range subtiles[TILE_SUBTILES][TILE_SUBTILES];
} tile_ranges;

typedef struct pyramid_tile {
    float heights_m[TILE_SIDE][TILE_SIDE];
    /// How far any finer level is from each cell; negative if none of them has data there. Not set
    /// on level 0.
    float cell_error_m[TILE_CELLS][TILE_CELLS];
    tile_ranges ranges;
} pyramid_tile;

/// Writes `box` of `level` of a grid of 4-byte texels, with no padding.
void texels_decimate(const void *grid, int64_t cols, int64_t rows, int level, scarp_box box,
                     void *texels);

/// Copies up to a tile of 4-byte texels, repeating the last column and row to fill it.
void tile_load(void *tile, const void *texels, ptrdiff_t stride, int64_t cols, int64_t rows);

/// Sets the ranges of a tile of level 0 from its heights.
void tile_measure(pyramid_tile *tile);

/// Makes the coarser levels from the tiles of one, which are added in Z order.
typedef struct pyramid_builder {
    const pyramid_shape *shape;
    double spacing_m;
    int first_level, last_level;
    pyramid_tile *pending; ///< One for each level after the first. The last holds the result.
    /// Gets each tile that is added or completed.
    scarp_status (*emit)(void *user, tile_key key, const pyramid_tile *tile, scarp_error *error);
    void *user;
} pyramid_builder;

/// Emits `tile`, and then every ancestor that it completes.
scarp_status pyramid_add(const pyramid_builder *builder, tile_key key, const pyramid_tile *tile,
                         scarp_error *error);

/// The same for a tile that has been emitted already.
scarp_status pyramid_merge(const pyramid_builder *builder, tile_key key, const pyramid_tile *tile,
                           scarp_error *error);

/// Gives a tile's ranges, or returns false.
typedef bool range_finder(void *user, tile_key key, tile_ranges *ranges);

/// Answers a source's `range` from the ranges of tiles.
bool pyramid_range(const pyramid_shape *shape, int level, scarp_box box, range_finder *find,
                   void *user, scarp_range *range);
