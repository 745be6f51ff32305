// All that a pass needs to draw the terrain, and the loop over its batches that the passes share.
#pragma once

#include "gl/cover_layer.h"
#include "gl/depth.h"
#include "gl/frame_targets.h"
#include "gl/gpu_timers.h"
#include "gl/land_layer.h"

typedef struct frame {
    gl_state *gl;
    frame_targets *targets;
    gpu_timers *timers; ///< NULL for a draw that is timed as a whole.
    const layer *heights;
    const layer *imagery; ///< NULL if there is none.
    const cover_layer *cover;
    const land_layer *land;
    const layer *overlay;

    int64_t number; ///< Counts the updates.
    bool waits;     ///< The update leaves nothing for later ones.
    /// The view or the sun has changed since the last update, which did not wait. What only lags
    /// behind them then does not count against being loaded.
    bool is_moving;
    projection view;
    scarp_look look;
    depth_slices depth;
    const mesh_selection *mesh; ///< Its eye differs from the view's while the view is frozen.

    vec2 jitter_px;           ///< Each pixel samples this far from its centre.
    bool is_linear, no_clear; ///< Of the bound target, as in `scarp_view`.
    bool has_whole_target;    ///< Nothing lies outside the viewport.
    bool is_multisampled;
} frame;

static inline bool is_map(const scarp_look *look) {
    return look->map > SCARP_MAP_NONE && look->map <= SCARP_MAP_CONTOURS;
}

/// Whether the eye has left the place that a frozen mesh was made for.
static inline bool is_frozen_elsewhere(const frame *frm) {
    scarp_vec3 planned_m = frm->mesh->eye_m;
    scarp_vec3 eye_m = frm->view.eye_m;
    return planned_m.x != eye_m.x || planned_m.y != eye_m.y || planned_m.z != eye_m.z;
}

/// Sends the view block, with any matrix from true metres from the eye.
void frame_send_view(const frame *frm, mat4 to_clip);

/// Sets up the depth test and the view block for a slice.
void frame_use_slice(const frame *frm, int slice, bool writes_depth);

/// The same for what shows only where nothing else was drawn.
void frame_use_background(const frame *frm);

/// What a program that includes shaders/mesh/clip.glsl needs for the world's shape.
static inline unsigned frame_clip_features(const frame *frm) {
    return frm->mesh->curve.is_round ? WITH_ROUND : 0U;
}

typedef struct mesh_pass {
    /// Puts a program in use, binds its textures and fills in its part of the block.
    void (*set_up)(const void *user, const frame *frm, const batch *part,
                   struct batch_block *block);
    const void *user;
} mesh_pass;

/// Fills in where a stage's own level of a layer lies, or with `next` the one that it gives way to,
/// and returns that level's index.
int frame_place_level(const frame *frm, const layer *own, lod_stage stage, bool next,
                      struct batch_block *block);

/// Calls `set_up`, and adds the cover's part.
struct batch_block frame_set_up_batch(const frame *frm, mesh_pass pass, const batch *part);

/// Draws the mesh front to back, in every depth slice.
void frame_draw_mesh(const frame *frm, mesh_pass pass);

/// Clears the viewport's depth, and its colour unless that is NULL. The view may say not to.
void frame_clear(const frame *frm, const float *colour);
