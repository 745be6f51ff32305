// A set of the square tiles of a level, as a bit for each. Calls no GL.
#pragma once

#include <scarp/base.h>

/// A window is at most 32 tiles wide, and may straddle one more.
enum { TILE_SET_ROWS = 33 };

/// Tiles are fixed to the world. All zeros is an empty set.
typedef struct tile_set {
    scarp_box box; ///< In texels. The set can only hold the tiles that touch it.
    int tile_texels;
    uint64_t rows[TILE_SET_ROWS]; ///< Counted, like their bits, from the tile at `box.min`.
} tile_set;

/// An empty set for a box within a window of this size.
tile_set tile_set_over(scarp_box box, int size_texels);

/// Adds the tiles that touch a box.
void tile_set_add(tile_set *set, scarp_box box);

/// These ignore a set whose tiles have another size.
void tile_set_unite(tile_set *set, const tile_set *other);
void tile_set_subtract(tile_set *set, const tile_set *other);

/// The tiles of a set that touch a box.
tile_set tile_set_within(const tile_set *set, scarp_box box);

/// Removes a rectangle of tiles, and gives its texels within the set's box. False if none is left.
bool tile_set_take(tile_set *set, scarp_box *taken);
