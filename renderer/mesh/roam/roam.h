// What is drawn in a frame: one crack-free mesh, front to back, in batches by the levels that
// shade it. Calls no GL, and only reads what is resident.
#pragma once

#include "mesh/lod_ranges.h"
#include "mesh/roam/error_pyramid.h"

enum { MAX_BATCHES = 256, MAX_BANDS = 6 };

/// Which levels of a layer shade a batch: one alone, or blended by distance with the next coarser.
typedef struct shade {
    ring ring; ///< Its `index` is -1 if the layer has nothing resident.
    bool blends;
} shade;

typedef struct batch {
    shade heights, imagery;
    float near_m, far_m; ///< The distances of its nearest and farthest vertex.
    uint32_t first_triangle, triangle_count;
} batch;

typedef struct plan {
    scarp_vec3 eye_m;
    scarp_area drawn_m;   ///< Relative to the eye. Triangles must be clipped to it.
    float low_m, high_m;  ///< Enclose every resident height, relative to the eye.
    const vec3 *vertices; ///< True metres, relative to the eye.
    uint32_t vertex_count;
    const uint32_t (*triangles)[3]; ///< Counter-clockwise from above.
    uint32_t triangle_count;
    batch batches[MAX_BATCHES]; ///< Nearest first.
    int batch_count;
} plan;

typedef struct plan_input {
    const projection *view;
    const clipmap *heights;
    const relief *reliefs;  ///< One for each level of `heights`.
    const clipmap *imagery; ///< May be NULL.
    bool keep_hidden;       ///< Turns culling off, but for the frustum.
} plan_input;

/// Owns a plan's memory, which only grows when a frame needs more than any before.
typedef struct planner planner;

/// The screen is planned in up to `band_count` upright bands, each on a thread of its own.
planner *planner_create(int band_count);
void planner_destroy(planner *maker);

/// The plan lasts until the next call. Returns NULL if memory runs out.
const plan *planner_plan(planner *maker, const plan_input *input);
