// The files that a simplified terrain is written as. Write errors are left in the stream.
#pragma once

#include "app/common/gl/picture.h"
#include "app/products/export/rtin.h"

typedef struct terrain_piece {
    rtin surface;
    double exaggeration;
    double mm_per_m;    ///< Of a solid that is to be printed; otherwise 0.
    const char *credit; ///< Of the data, or "".
} terrain_piece;

/// Takes away samples at which two parts of the data touch, since no solid can be made of those.
void stl_remove_pinches(height_grid *field);

/// A closed solid: x east, y north and z up, from the south-west corner of its flat base. That lies
/// at the true height `floor_m`. Returns false for lack of memory.
bool stl_write(FILE *file, const terrain_piece *piece, double floor_m);

/// The surface: x east, y up and z south, from the north-west corner at the height 0. `texture` is
/// stretched over it. Returns false for lack of memory.
bool glb_write(FILE *file, const terrain_piece *piece, picture_strip texture);
