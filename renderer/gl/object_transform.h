// The transform that fires, plants and stones share.
#pragma once

#include "base/projection.h"
#include "gl/program_cache.h"

/// Sets the uniforms of shaders/gl/object_transform.glsl in the current program.
static inline void set_object_transform(program_cache *programs, const projection *view,
                                        mat4 to_clip) {
    set_mat4(programs, "u_to_clip", to_clip[0]);
    set_vec3(programs, "u_stretch", 1, view->exaggeration, 1);
}
