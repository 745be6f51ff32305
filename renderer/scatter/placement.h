// What stands in one cell of the world: always the same in the same place. Calls no GL.
#pragma once

#include "scatter/height_sample.h"
#include "scatter/scatter_meshes.h"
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
} scatter_instance;

typedef struct placement {
    const clipmap *ground;
    const biome *land;
    const noise_table *noise;
} placement;

double scatter_cell_m(scatter_layer which);

/// Fills `out`, the farthest seen first, and returns the count; or -1, leaving `out` as it was,
/// while the ground there is not resident.
int place_instances(const placement *input, scatter_layer which, scarp_texel cell,
                    scatter_instance out[CELL_SLOTS]);
