// The CPU mesh: one right-triangle bisection of all levels, found anew in each frame (ROAM,
// Duchaineau et al. 1997). It has the fewest triangles, which is what a software rasteriser needs.
#pragma once

#include "mesh/mesh_selection.h"
#include "software/error_pyramid.h"

typedef struct roam_triangles {
    const vec3 *vertices; ///< True metres, relative to the eye.
    uint32_t vertex_count;
    const uint32_t (*corners)[3]; ///< Counter-clockwise from above, batch by batch.
} roam_triangles;

/// Owns the triangles' memory, which only grows when a frame needs more than any before.
typedef struct roam roam;

/// The screen is cut into up to `slice_count` upright slices, each with a thread of its own.
/// `keep_hidden` turns culling off, but for the frustum. Returns NULL if memory runs out.
roam *roam_create(job_system *jobs, int slice_count, bool keep_hidden);
void roam_destroy(roam *self);

/// `pyramids` has one entry for each level of heights. The triangles last until the next call.
/// Returns NULL if memory runs out.
const roam_triangles *roam_select(roam *self, const mesh_input *input,
                                  const error_pyramid *pyramids, mesh_selection *out);
