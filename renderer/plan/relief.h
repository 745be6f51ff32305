// The CPU's copy of a level's heights, with what the mesh needs to know about each texel.
//
// Right-triangle bisection (Duchaineau et al., "ROAMing Terrain", 1997) makes every texel the
// centre of one diamond: the two triangles that share the hypotenuse that it halves.
#pragma once

#include "stream/level.h"

#include <string.h>

/// The top half of a float that is not negative. These order as integers do.
typedef uint16_t short_float;

typedef struct relief_cell {
    float height_m;
    /// How badly the diamond's two triangles fit the ground. Infinite thickness marks a diamond
    /// that has both data and no data.
    short_float error_m;
    short_float thickness_m; ///< No finer triangle is further from the two than this.
} relief_cell;

/// Wraps like the level's texture.
typedef struct relief {
    relief_cell *cells;
    int64_t mask, pitch;
    float min_m, max_m; ///< Of every height that was ever written.
} relief;

/// Returns false if memory runs out. Frees what `ground` had.
bool relief_allocate(relief *ground, int size_texels);
void relief_free(relief *ground);

/// Stores a region of `lv`, and brings up to date every diamond that it touches.
void relief_write(relief *ground, const level *lv, scarp_region region, const float *heights_m);

static inline relief_cell *relief_at(const relief *ground, int64_t x, int64_t z) {
    return &ground->cells[(z & ground->mask) * ground->pitch + (x & ground->mask)];
}

static inline float short_float_value(short_float value) {
    uint32_t bits = (uint32_t)value << 16;
    float result;
    memcpy(&result, &bits, sizeof result);
    return result;
}
