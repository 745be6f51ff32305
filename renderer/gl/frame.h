// All that a pass needs to draw the terrain, and the loop over its batches that the passes share.
#pragma once

#include "gl/depth.h"
#include "gl/layer.h"
#include "mesh/roam/roam.h"

typedef struct frame {
    projection view;
    scarp_look look;
    depth_slices depth;
    const layer *heights;
    const layer *imagery; ///< NULL if there is none.
    const plan *mesh;     ///< Its eye differs from the view's while the view is frozen.
    GLuint mesh_arrays;   ///< Attribute 0 is a vertex of `mesh`. See shaders/mesh/mesh.glsl.
} frame;

/// The uniforms of shaders/mesh/mesh.glsl in one program.
typedef struct mesh_uniforms {
    GLint to_clip, drawn_m;
} mesh_uniforms;

mesh_uniforms mesh_uniforms_find(GLuint program);
void frame_set_uniforms(const frame *now, mesh_uniforms uniforms, mat4 to_clip);

/// Turns the clip distances of shaders/mesh/mesh.glsl on or off.
void frame_clip_to_edges(bool enabled);

/// Puts a program in use, binds the textures for a batch, and returns the program's uniforms.
typedef mesh_uniforms batch_setup(void *user, const frame *now, const batch *part);

/// Draws the mesh front to back, in every depth slice, and returns the number of draw calls.
int frame_draw_mesh(const frame *now, batch_setup *set_up, void *user);

/// Clears the colour and the depth of the view.
void frame_clear(const frame *now, const float colour[4]);
