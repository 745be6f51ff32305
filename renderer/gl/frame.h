// All that a pass needs to draw the terrain, and the loops over its batches that the passes share.
// They are the only way from a pass to the mesh.
#pragma once

#include "gl/cover_layer.h"
#include "gl/depth.h"
#include "gl/gpu_timers.h"

typedef struct frame {
    projection view;
    scarp_look look;
    depth_slices depth;
    const layer *heights;
    const layer *imagery; ///< NULL if there is none.
    const cover_layer *cover;
    const mesh_selection *mesh; ///< Its eye differs from the view's while the view is frozen.
    gpu_timers *timers;
    /// Passes should spend memory to save filtering, as suits a software rasteriser.
    bool avoids_filtering;
    bool is_linear, no_clear; ///< As in `scarp_view`.
} frame;

/// What to add to the features of a program that includes shaders/mesh/mesh.glsl.
unsigned frame_mesh_features(const frame *frm);

/// The same for one that only includes shaders/mesh/clip.glsl.
unsigned frame_clip_features(const frame *frm);

/// Sets the uniforms of shaders/mesh/clip.glsl in the current program.
void frame_set_clip(const frame *frm, program_cache *programs, mat4 to_clip);

/// Turns its clip distances on or off.
void frame_clip_to_edges(bool enabled);

/// Sets a `vec4[2]` for shaders/mesh/lod_distance.glsl, to the metric of the ranges that shade.
void frame_set_lod_metric(const frame *frm, program_cache *programs);

typedef struct mesh_pass {
    program_cache *programs;
    /// Puts a program in use, and binds the textures for a batch.
    void (*set_up)(void *user, const frame *frm, const batch *part);
    void *user;
} mesh_pass;

/// Draws the mesh front to back, in every depth slice, and returns the number of draw calls.
int frame_draw_mesh(const frame *frm, mesh_pass pass);

/// Whether the bound framebuffer is.
bool frame_is_multisampled(void);

/// Edge antialiasing, where the mesh has it and the framebuffer is not multisampled: a strip one
/// pixel wide along the silhouette, to be blended. Trace it in the update; that returns false if
/// memory runs out.
bool frame_trace_silhouette(const frame *frm);
int frame_draw_silhouette(const frame *frm, mesh_pass pass);

/// Clears the viewport's depth, and its colour to one that is given in sRGB, unless the view says
/// not to.
void frame_clear(const frame *frm, const float colour[4]);
