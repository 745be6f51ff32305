// Full shading: sky, light, ground, water, plants, fire and the map styles.
#pragma once

#include "gl/frame.h"

typedef struct full_shading full_shading;

/// Returns NULL if memory runs out. Reads a few coarse texels of the source.
full_shading *full_shading_create(const scarp_source *heights, program_store *programs);
void full_shading_destroy(full_shading *self);

/// Optional, before levels are loaded: has GL bake the generated textures meanwhile. It
/// waits for the source, and changes the bound framebuffer and the viewport.
void full_shading_start_early(full_shading *self, const frame *frm);

/// Bakes what the frame's levels, mesh and sun call for: all of it if `wait`, else a share. Call
/// it for every update, whatever the shading. It leaves its own framebuffer bound.
scarp_status full_shading_update(full_shading *self, const frame *frm, bool wait,
                                 scarp_error *error);

/// Whether baking is left over for later updates.
bool full_shading_is_behind(const full_shading *self);

/// The first also clears the view. Each returns the number of draw calls.
int full_shading_draw_opaque(full_shading *self, const frame *frm);
int full_shading_draw_transparent(full_shading *self, const frame *frm);

/// Adds the caller's meshes to the shadow maps. It leaves its own framebuffer bound.
void full_shading_cast_shadows(full_shading *self, void (*draw)(void *user, const float matrix[16]),
                               void *user);

/// Binds what lighting.glsl reads, and connects a caller's program to it.
void full_shading_use_lighting(full_shading *self, GLuint program);
