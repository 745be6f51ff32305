// The normals of each level of heights, baked as its strips arrive. See shaders/normal.glsl.
#pragma once

#include "gl/bake.h"

typedef struct normals {
    baked levels;
    GLuint program;
    GLint window, texels_per_m;
    float exaggeration; ///< What they were baked for.
} normals;

scarp_status normals_init(normals *self, scarp_error *error);
void normals_free(normals *self);

/// Bakes what is fresh in `heights`, or everything if the exaggeration has changed.
void normals_update(normals *self, const layer *heights, float exaggeration);

/// Call instead of an update when they are not needed. The next update then bakes everything.
static inline void normals_forget(normals *self) {
    self->exaggeration = 0;
}
