// Simplifies a height grid to a right-triangulated irregular network (Evans, Kirkpatrick and
// Townsend 2001).
#pragma once

#include "base/box.h"

typedef struct height_field {
    scarp_box box;    ///< Of the terrain's samples.
    float *heights_m; ///< North row first, with NaN for no data.
} height_field;

/// `sample` is within the field's box.
static inline size_t height_field_index(const height_field *field, scarp_texel sample) {
    return (size_t)((sample.z - field->box.min.z) * box_width(field->box) + sample.x -
                    field->box.min.x);
}

/// NaN outside the box.
static inline float height_field_at(const height_field *field, scarp_texel sample) {
    return box_holds(field->box, sample.x, sample.z)
               ? field->heights_m[height_field_index(field, sample)]
               : NAN;
}

/// Which triangles are bisected.
typedef struct rtin {
    const height_field *field;
    scarp_texel origin; ///< Of the square that is bisected, placed to cut cells as the source does.
    int64_t side;
    bool *is_split; ///< For each sample: whether the edge that it is the middle of is bisected.
} rtin;

/// No point of the mesh is further than `max_error_m` above or below the field's surface. Along the
/// outline of the data every sample is kept. Returns false for lack of memory.
bool rtin_build(rtin *mesh, const height_field *field, double max_error_m);
void rtin_free(rtin *mesh);

/// The corners run counter-clockwise, as seen from above.
typedef void rtin_visitor(void *user, const scarp_texel corners[3]);

/// Returns the number of triangles. `visit` may be NULL.
int64_t rtin_visit(const rtin *mesh, rtin_visitor *visit, void *user);
