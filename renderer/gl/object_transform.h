// The transform that fires, plants and stones share.
#pragma once

#include "gl/frame.h"
#include "gl/program_cache.h"

/// Sets up a depth slice, and the uniforms of shaders/gl/object_transform.glsl in the current
/// program.
static inline void set_object_transform(program_cache *programs, const frame *frm, int slice) {
    mat4 to_clip;
    depth_use(&frm->depth, slice, &frm->view, to_clip);
    set_mat4(programs, "u_to_clip", to_clip[0]);
    set_vec3(programs, "u_stretch", 1, frm->view.exaggeration, 1);
}
