// How distance maps to the depth buffer. Nearer is always greater, and the sky is 0.
//
// With clip control, one reversed floating-point range reaches from the near plane to infinity.
// Without it, GL squeezes depth through [-1, 1], which leaves about 24 bits; so the view is cut in
// two slices with equal ratios of far to near, and each gets half of the buffer's range. An
// orthographic view has one linear range either way.
#pragma once

#include "base/projection.h"
#include "gl/state.h"

typedef struct depth_slice {
    float near_m, far_m;
    float low, high; ///< Its part of the depth buffer's range.
} depth_slice;

typedef struct depth_slices {
    depth_slice slices[2]; ///< Nearest first.
    int count;
} depth_slices;

depth_slices depth_slices_make(const projection *view, double farthest_m);

/// Adapts a matrix whose depths run from 0 to 1 to the range that the driver clips to.
void depth_fit_clip_range(const mat4 matrix, mat4 out);

static inline depth_state depth_test_of(const depth_slice *slice, bool writes) {
    return (depth_state){GL_GREATER, writes, slice->low, slice->high};
}

/// From eye-relative true metres to clip space. Each pixel samples this far from its centre.
void depth_matrix(const depth_slice *own, const projection *view, const vec2 jitter_px,
                  mat4 matrix);

/// Sets the uniforms of shaders/gl/depth.glsl in the current program.
void depth_set_uniforms(gl_state *gl, const depth_slices *all);

/// Reads the viewport's depth as metres along the view axis; 0 for the sky.
void depth_read_m(const depth_slices *all, const projection *view, float *depth_m);
