// The GPU mesh: a right-triangle bisection whose every leaf is a patch, a fixed grid of triangles
// that takes its heights in the vertex shader (after Cignoni et al., "BDAM", 2003).
//
// Each side of a patch has the same number of cells. Splitting a diamond of two patches into four
// thus adds vertices only inside it, and no patch needs a skirt or has to know its neighbours.
#pragma once

#include "mesh/batcher.h"
#include "mesh/frustum.h"
#include "mesh/patch_lod.h"

/// One instance: see shaders/mesh/patch.glsl.
typedef struct patch {
    int32_t x, z;           ///< Its right-angled corner, on the lattice.
    int32_t step_x, step_z; ///< One cell along its first side; the second is a left turn from it.
    float morph;            ///< Carries the vertices that its parent lacks to their own heights.
} patch;

typedef struct found_patch {
    patch instance;
    batch_id batch;
} found_patch;

/// Starts as zeros. Its memory only grows when a frame needs more than any before.
typedef struct patch_selection {
    patch *patches; ///< Batch by batch. A batch's variant is its range in `lod.ranges`.
    uint32_t count;
    patch_lod lod;

    found_patch *found; ///< Near to far.
    uint32_t capacity;
    batcher sorting;
    frustum limits;
    float shading_per_unit; ///< Like `lod.lod_per_unit`, for the ranges that shade.
} patch_selection;

/// `errors` has one entry for each level of heights. Returns false if memory runs out.
bool patch_select(patch_selection *self, const mesh_input *input, const patch_errors *errors,
                  mesh_selection *out);
void patch_selection_free(patch_selection *self);
