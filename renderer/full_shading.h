// Full shading: sky, light, ground, water and the map styles.
#pragma once

#include "gl/frame.h"
#include "shading/biome.h"

typedef struct full_look full_look;

/// Returns NULL if memory runs out. Reads a few coarse texels of the source.
full_look *look_create(const scarp_source *heights);
void look_destroy(full_look *self);

/// Bakes what the frame's levels, mesh and sun call for: all of it if `wait`, else a share. Call
/// it for every update, whatever the shading. It leaves its own framebuffer bound.
scarp_status look_update(full_look *self, const frame *now, bool wait, scarp_error *error);

/// Whether baking is left over for later updates.
bool look_is_behind(const full_look *self);

/// Clears the view, draws it, and returns the number of draw calls.
int look_draw(full_look *self, const frame *now);

/// Connects a program that includes lighting.glsl, once: to uniform block binding 0, and to
/// texture units 13 to 15.
void look_attach(GLuint program);

/// Binds what such programs read. `look_draw` leaves it bound.
void look_bind(const full_look *self);
