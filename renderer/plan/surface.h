// The resident levels seen as one surface: fine near the eye, and fading into coarser levels
// toward the edge of each window.
//
// Points are given on a lattice of 32-bit coordinates, whose unit is a texel of the finest level
// and whose origin is the corner of the square that the mesh starts from.
#pragma once

#include "plan/relief.h"
#include "plan/rings.h"

typedef struct surface_level {
    relief ground;
    int shift;                          ///< A texel is `1 << shift` lattice units.
    scarp_texel origin;                 ///< The texel at the lattice's origin.
    int32_t min_x, min_z, max_x, max_z; ///< Valid, in lattice units; far away on an open side.
    int32_t last_x, last_z;             ///< The extent's last texel, counted from `origin`.
    int32_t padded_x, padded_z;         ///< The last one that has an error.
    int32_t block;  ///< The largest diamond that has an error, in lattice units.
    int32_t fade;   ///< The width of the fade at the window's edge, in lattice units.
    float reach_m;  ///< The level has faded out when it is this far below the eye.
    float unseen_m; ///< What finer levels may add to this one.
} surface_level;

typedef struct surface {
    surface_level levels[MAX_LEVELS]; ///< Finest first.
    int count;
    int32_t side;      ///< Of the starting square: a power of two.
    scarp_vec2 unit_m; ///< The lattice's spacing.
    scarp_vec2 eye;    ///< In lattice units.
    double eye_y_m;
    scarp_area drawn_m;  ///< The ground that there is, relative to the eye.
    float low_m, high_m; ///< Enclose every height, relative to the eye.
} surface;

/// What the surface says of one diamond.
typedef struct surface_sample {
    float y_m; ///< Of its centre, relative to the eye. NaN where there is no data.
    float error_m, thickness_m;
    float presence; ///< Falls to 0 where its centre belongs to a level that is fading out.
    int level;      ///< A good guess for the diamonds nearby.
} surface_sample;

/// `reliefs` has one entry for each of the map's levels. `drawable` must not be empty.
void surface_init(surface *ground, const clipmap *map, const relief *reliefs, const rings *drawable,
                  const lens *view);

/// The general case of `surface_at`.
surface_sample surface_blend(const surface *ground, int32_t x, int32_t z, int32_t half, int index);

/// Whether the eye is over the ground, and not under it or beside it.
bool surface_is_below_eye(const surface *ground);

/// A level starts to fade out at this share of its reach below the eye.
#define SURFACE_FADE_START 0.85F

static inline int32_t surface_room(const surface_level *lv, int32_t x, int32_t z) {
    int32_t room_x = x - lv->min_x < lv->max_x - x ? x - lv->min_x : lv->max_x - x;
    int32_t room_z = z - lv->min_z < lv->max_z - z ? z - lv->min_z : lv->max_z - z;
    return room_x < room_z ? room_x : room_z;
}

/// Samples the diamond that is centred on (x, z) and reaches `half` to each side.
static inline surface_sample surface_at(const surface *ground, int32_t x, int32_t z, int32_t half,
                                        int guess) {
    int index = guess;
    while (index > 0 && surface_room(&ground->levels[index - 1], x, z) > -half) {
        index--;
    }
    const surface_level *lv = &ground->levels[index];
    int32_t col = x >> lv->shift;
    int32_t row = z >> lv->shift;
    if (surface_room(lv, x, z) - half >= lv->fade && half <= lv->block && half >> lv->shift &&
        col <= lv->last_x && row <= lv->last_z) {
        const relief_cell *cell = relief_at(&lv->ground, lv->origin.x + col, lv->origin.z + row);
        float y_m = (float)(cell->height_m - ground->eye_y_m);
        if (!(fabsf(y_m) > SURFACE_FADE_START * lv->reach_m)) {
            return (surface_sample){y_m, short_float_value(cell->error_m),
                                    short_float_value(cell->thickness_m), 1, index};
        }
    }
    return surface_blend(ground, x, z, half, index);
}
