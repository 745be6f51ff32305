// Simplifies a height grid to a right-triangulated irregular network (Evans, Kirkpatrick and
// Townsend 2001).
#pragma once

#include "app/common/scene/height_grid.h"

/// Which triangles are bisected.
typedef struct rtin {
    const height_grid *field;
    scarp_texel origin; ///< Of the square that is bisected, placed to cut cells as the source does.
    int64_t side;
    bool *is_split; ///< For each sample: whether the edge that it is the middle of is bisected.
} rtin;

/// No point of the mesh is further than `max_error_m` above or below the field's surface. Along the
/// outline of the data every sample is kept. Returns false for lack of memory.
bool rtin_build(rtin *mesh, const height_grid *field, double max_error_m);
void rtin_free(rtin *mesh);

/// The corners run counter-clockwise, as seen from above.
typedef void rtin_visitor(void *user, const scarp_texel corners[3]);

/// Returns the number of triangles. `visit` may be NULL.
int64_t rtin_visit(const rtin *mesh, rtin_visitor *visit, void *user);
