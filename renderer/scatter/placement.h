// What stands in one cell of the world: always the same in the same place. Calls no GL.
#pragma once

#include "scatter/scatter_meshes.h"
#include "scatter/site.h"
#include "shading/biome.h"

/// Instances of a similar size, which share a grid of cells and a distance at which they are seen.
typedef enum scatter_layer { LAYER_GRASS, LAYER_SCRUB, LAYER_TREES, LAYER_COUNT } scatter_layer;

/// A cell is a jittered grid of slots, and each holds one instance at most.
enum { CELL_SLOTS = 64 };

typedef struct scatter_instance {
    vec3 foot_m; ///< East and south of the cell's corner, and the height.
    float height_m;
    float turn;     ///< From 0 to 1, around the vertical. It also picks the tint.
    float reach;    ///< The share of its layer's distance at which it is last seen.
    int8_t rise[2]; ///< Of the ground that it lies along, in 64ths; zero if it stands upright.
    uint8_t kind;
    uint8_t rank; ///< Its slot's place in the cell's order: 0 for the largest.
} scatter_instance;

typedef struct height_sample {
    double height_m; ///< NaN where there is no data.
    scarp_vec2 rise; ///< Per metre east and south.
} height_sample;

static inline height_sample height_sample_of(triangle_plane plane, scarp_vec2 spacing_m) {
    return (height_sample){plane.height_m,
                           {plane.rise_u_m / spacing_m.x, plane.rise_v_m / spacing_m.z}};
}

typedef struct placement {
    const site *ground;
    const biome *land;
    const noise_table *noise;
    /// The finest surface that the caller has, for what is chosen to stand on.
    height_sample (*surface)(const void *user, scarp_vec2 at_m);
    const void *user;
    unsigned hidden_kinds;    ///< A bit for each kind to leave out.
    const scarp_area *only_m; ///< If it is given, the rest of the cell is left out.
} placement;

/// Names an instance for good: edit files hold it.
uint64_t placement_id(scatter_layer which, scarp_texel cell, int rank);

double scatter_cell_m(scatter_layer which);

/// Fills `out`, the farthest seen first, and returns the count; or -1, leaving `out` as it was,
/// while the ground there is not resident.
int place_instances(const placement *input, scatter_layer which, scarp_texel cell,
                    scatter_instance out[CELL_SLOTS]);
