// Full shading: brings what its passes share up to date, and runs them from their tables.
#pragma once

#include "shading/pass.h"

typedef struct full_shading full_shading;

/// Starts to build the programs, and to read a few coarse texels. Returns NULL if memory runs out.
full_shading *full_shading_create(const frame *frm);
void full_shading_destroy(full_shading *self, gl_state *gl);

/// Optional, before levels are loaded: has GL bake the generated textures meanwhile. It waits for
/// the source.
void full_shading_start_early(full_shading *self, const frame *frm);

/// Bakes what the frame's levels, mesh and sun call for: all of it if it waits, else a share. Call
/// it for every update, whatever the shading.
bool full_shading_update(full_shading *self, const frame *frm, scarp_error *error);

/// For a worker, between updates.
void full_shading_plan(full_shading *self, const plan_request *next);

/// Adds the triangles of the last update, and what it left over for later ones.
void full_shading_add_stats(const full_shading *self, scarp_stats *stats);

/// How much of the scene's metering to follow, from 0 to 1. Night is to stay dark.
double full_shading_metered_share(const full_shading *self);

/// Sends the light with this many stops of exposure more than the daylight's own.
void full_shading_expose(full_shading *self, gl_state *gl, double stops);

/// What to clear the frame's target to.
const float *full_shading_backdrop(const frame *frm);

void full_shading_draw(const full_shading *self, const frame *frm, pass_stage stage);

/// Adds the caller's meshes to the shadow maps.
void full_shading_cast_shadows(full_shading *self, gl_state *gl,
                               void (*draw)(void *user, const float matrix[16]), void *user);

/// Binds what lighting.glsl reads.
void full_shading_bind_lighting(const full_shading *self, gl_state *gl);
