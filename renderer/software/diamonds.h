// Decides which diamonds are split, and where their centres lie.
//
// A diamond's morph factor grows from 0 to 1 with its screen-space error, and carries its centre
// from the middle of its hypotenuse to its true height, so the mesh changes without a jump
// (Lindstrom and Pascucci, "Terrain Simplification Simplified", 2002). No factor exceeds those of
// the diamond's two parents. That alone rules out cracks, whatever is resident.
#pragma once

#include "software/occlusion_horizon.h"
#include "software/resident_surface.h"

/// An index into `diamonds.all`, or one of these.
typedef uint32_t diamond_id;
enum { DIAMOND_UNKNOWN, DIAMOND_WANTED, DIAMOND_UNSPLIT, DIAMOND_OUTSIDE, FIRST_DIAMOND };

/// A split diamond, which is also a vertex of the mesh. Its corners are its two parents and the two
/// ends of its hypotenuse. The child in slot `2 * i + j` has the hypotenuse from `parents[i]` to
/// `ends[j]`.
typedef struct diamond {
    vec3 at_m;   ///< Relative to the eye.
    float lod_m; ///< Its distance by the metric of the LOD ranges.
    horizon_point seen;
    float bound_m;
    int32_t x, z; ///< On the surface's lattice.
    diamond_id parents[2], ends[2], children[4];
    float morph;
    uint32_t vertex;  ///< Its place among the slice's vertices plus one, or 0.
    uint8_t slots[2]; ///< Which child it is of each parent.
    uint8_t level;    ///< No finer level has any of it.

    // Its children's own values, before their parents limit them. Known once it is opened.
    float child_morphs[4], child_y_m[4], child_bound_m[4];
} diamond;

typedef struct diamonds {
    diamond *all;
    uint32_t count, capacity; ///< Once it is full, nothing more is split.

    const resident_surface *ground;
    const horizon *skyline;
    int32_t eye_x, eye_z; ///< The eye on the lattice, in a whole part and the rest.
    vec2 eye_rest, unit_m;
    float no_data_y_m; ///< Where ground with no data is taken to be.
    lod_metric metric;
    screen_error view;
    float exaggeration, sag_per_m;
    float allowance_per_rad; ///< Turns an error, as an angle, into a share of what is allowed.
    float bias_per_rad;
} diamonds;

/// Forgets all diamonds, and returns the one that covers the starting square. Its `parents[0]`,
/// `ends[0]` and `ends[1]` run counter-clockwise as seen from above.
diamond_id diamonds_start(diamonds *set, const resident_surface *ground, const horizon *skyline,
                          const projection *view);

/// Works out a child that is unknown or only wanted.
diamond_id diamonds_decide(diamonds *set, diamond_id parent, int slot);

static inline diamond_id diamonds_child(diamonds *set, diamond_id parent, int slot) {
    diamond_id child = set->all[parent].children[slot];
    return child <= DIAMOND_WANTED ? diamonds_decide(set, parent, slot) : child;
}
