// What is drawn in a frame, as either mesh describes it to the shading passes: batches, front to
// back, each shaded by the same levels throughout. Choosing them calls no GL, and only reads what
// is resident.
#pragma once

#include "mesh/lod_ranges.h"

enum { MAX_BATCHES = 512 };

/// Which levels of a layer shade a batch: one alone, or blended by distance with the next coarser.
typedef struct lod_stage {
    lod_range range; ///< Its `index` is -1 if the layer has nothing resident.
    bool blends;
} lod_stage;

typedef struct batch {
    lod_stage heights, imagery;
    float near_m, far_m; ///< Enclose its vertices' distances from the eye, as shown.

    // For the mesh itself.
    int variant;
    uint32_t first, count;
} batch;

typedef struct mesh_selection {
    scarp_vec3 eye_m;
    curvature curve;
    scarp_area drawn_m;  ///< Relative to the eye. Triangles must be clipped to it.
    float low_m, high_m; ///< Enclose every resident height, relative to the eye.
    lod_ranges heights, imagery;
    int64_t triangle_count;
    int batch_count;
    batch batches[MAX_BATCHES];
} mesh_selection;

typedef struct mesh_input {
    const projection *view;
    const focus *centre;
    const clipmap *heights;
    const clipmap *imagery; ///< May be NULL.
    bool may_lag;           ///< A selection that is a frame behind what is resident will do.
} mesh_input;

/// Fills in all but the batches. Returns false if there is no ground to draw.
bool mesh_selection_start(mesh_selection *selection, const mesh_input *input);

/// Whether the levels that shade a selection are still resident. `input` has its view and focus.
bool mesh_selection_holds(const mesh_selection *selection, const mesh_input *input);

/// Gives `out` the batches of a selection that was made for a view near that of `input`.
void mesh_selection_move(mesh_selection *out, const mesh_selection *planned,
                         const mesh_input *input);
