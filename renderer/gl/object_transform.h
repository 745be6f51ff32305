// What every program that draws things shares.
#pragma once

#include "gl/frame.h"
#include "gl/program_cache.h"

/// Sets up a depth slice, and the uniforms of shaders/gl/object_transform.glsl in the current
/// program.
static inline void stage(shaders *programs, const frame *now, int slice) {
    mat4 to_clip;
    depth_use(&now->depth, slice, &now->view, to_clip);
    glUniformMatrix4fv(uniform(programs, "u_to_clip"), 1, GL_FALSE, to_clip[0]);
    set_vec3(programs, "u_stretch", 1, now->view.exaggeration, 1);
}
