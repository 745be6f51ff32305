// The CPU's copy of a level's heights, with what the mesh needs to know about each texel.
//
// Right-triangle bisection (Duchaineau et al., "ROAMing Terrain", 1997) makes every texel the
// centre of one diamond: the two triangles that share the hypotenuse that it halves.
#pragma once

#include "clipmap/level.h"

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

enum { MAX_TIERS = 10 };

/// Every 2^t-th texel, wrapping like the level's texture. Tier t rates the diamonds that reach 2^t
/// texels from their centre, so those that the mesh reads together lie close in memory.
typedef struct relief_tier {
    relief_cell *cells;
    int64_t mask, pitch;
} relief_tier;

struct diamond_row;

typedef struct relief {
    void (*rate_row)(const struct diamond_row *row); ///< See rating.h.
    relief_tier tiers[MAX_TIERS];
    int tier_count;
    float min_m, max_m; ///< Of every height that was ever written.
} relief;

/// Returns false if memory runs out. Frees what `ground` had.
bool relief_allocate(relief *ground, int size_texels);
void relief_free(relief *ground);

/// Stores a region of `lv`, and brings up to date every diamond that it touches.
void relief_write(relief *ground, const level *lv, scarp_region region, const float *heights_m);

static inline relief_cell *tier_at(const relief_tier *tier, int64_t x, int64_t z) {
    return &tier->cells[(z & tier->mask) * tier->pitch + (x & tier->mask)];
}

/// For the height of a texel.
static inline relief_cell *relief_at(const relief *ground, int64_t x, int64_t z) {
    return tier_at(&ground->tiers[0], x, z);
}

static inline float short_float_value(short_float value) {
    uint32_t bits = (uint32_t)value << 16;
    float result;
    memcpy(&result, &bits, sizeof result);
    return result;
}
