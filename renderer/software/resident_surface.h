// The resident levels seen as one surface: fine near the eye, and fading into coarser levels
// toward the edge of each window.
//
// Points are given on a lattice of 32-bit coordinates, whose unit is a texel of the finest level
// and whose origin is the corner of the square that the mesh starts from.
#pragma once

#include "mesh/mesh_selection.h"
#include "software/error_pyramid.h"

typedef struct surface_level {
    const error_pyramid *errors;
    int shift;                          ///< A texel is `1 << shift` lattice units.
    scarp_texel origin;                 ///< The texel at the lattice's origin.
    int32_t min_x, min_z, max_x, max_z; ///< Valid, in lattice units; far away on an open side.
    int32_t last_x, last_z;             ///< The extent's last texel, counted from `origin`.
    int32_t padded_x, padded_z;         ///< The last one that has an error.
    int32_t block;  ///< The largest diamond that has an error, in lattice units.
    int32_t fade;   ///< The width of the fade at the window's edge, in lattice units.
    float reach_m;  ///< The level has faded out when it is this far below the focus.
    float unseen_m; ///< What finer levels may add to this one.
} surface_level;

typedef struct resident_surface {
    surface_level levels[MAX_LEVELS]; ///< Finest first.
    int count;
    int32_t side;      ///< Of the starting square: a power of two.
    scarp_vec2 unit_m; ///< The lattice's spacing.
    scarp_vec2 eye;    ///< In lattice units.
    double eye_y_m;
    float focus_y_m; ///< Relative to the eye.
    const mesh_selection *selection;
} resident_surface;

/// What the surface says of one diamond.
typedef struct surface_sample {
    float y_m; ///< Of its centre, relative to the eye. NaN where there is no data.
    float error_m, bound_m;
    float presence; ///< Falls to 0 where its centre belongs to a level that is fading out.
} surface_sample;

/// `pyramids` has one entry for each level of heights. `selection` is started, and has ground.
void surface_init(resident_surface *ground, const mesh_input *input, const error_pyramid *pyramids,
                  const mesh_selection *selection);

/// Samples the diamond that is centred on (x, z) and reaches `half` to each side, from the level at
/// `index` and those above it.
surface_sample surface_blend(const resident_surface *ground, int32_t x, int32_t z, int32_t half,
                             int index);

/// Whether the eye is over the ground, and not under it or beside it.
bool surface_is_below_eye(const resident_surface *ground);

/// A level starts to fade out at this share of its reach below the focus.
#define SURFACE_FADE_START 0.85F

static inline int32_t surface_room(const surface_level *lv, int32_t x, int32_t z) {
    int32_t room_x = x - lv->min_x < lv->max_x - x ? x - lv->min_x : lv->max_x - x;
    int32_t room_z = z - lv->min_z < lv->max_z - z ? z - lv->min_z : lv->max_z - z;
    return room_x < room_z ? room_x : room_z;
}

/// The finest level that has any of the ground within `reach` of (x, z). `guess` is no finer.
static inline int surface_level_near(const resident_surface *ground, int32_t x, int32_t z,
                                     int32_t reach, int guess) {
    int index = guess;
    while (index < ground->count - 1 && surface_room(&ground->levels[index], x, z) <= -reach) {
        index++;
    }
    return index;
}

/// Whether one level alone answers for all within `reach` of (x, z), as long as the eye is near.
static inline bool surface_level_covers(const surface_level *lv, int32_t x, int32_t z,
                                        int32_t reach) {
    return surface_room(lv, x, z) - reach >= lv->fade && x >= reach && z >= reach &&
           (x + reach) >> lv->shift <= lv->last_x && (z + reach) >> lv->shift <= lv->last_z;
}

/// The cell of a diamond that reaches `half` from its centre, which is from one texel to a block.
static inline const error_cell *surface_cell(const surface_level *lv, int32_t x, int32_t z,
                                             int32_t half) {
    int bits = __builtin_ctz((unsigned)half);
    int mip = bits - lv->shift;
    return mip_at(&lv->errors->mips[mip], (lv->origin.x >> mip) + (x >> bits),
                  (lv->origin.z >> mip) + (z >> bits));
}
