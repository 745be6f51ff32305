// A pass of full shading, and what the passes share. renderer/pass_tables.c lists them.
#pragma once

#include "shading/cloud_layer.h"
#include "shading/cloud_panorama.h"
#include "shading/procedural_textures.h"
#include "shading/quality.h"
#include "shading/scene_light.h"

#include <stdatomic.h>

typedef struct shading_context {
    quality_settings quality;
    biome land;
    cloud_layer clouds; ///< Zeros if there are none.
    air_drift drift;
    cloud_panorama panorama;
    noise_table noise;
    procedural_textures textures;
    material_cache materials;
    scene_light light;
    bool has_water; ///< In view, so the clouds may be reflected.
    bool is_behind; ///< Some work is left for later updates.
    int scatter_triangles;
} shading_context;

/// A stage of a frame runs every pass that draws in it, in the order of their table.
typedef enum pass_stage {
    STAGE_GEOMETRY,    ///< Into the G-buffer. In software, straight into the frame.
    STAGE_OPAQUE,      ///< Into the frame.
    STAGE_TRANSPARENT, ///< After the caller's meshes.
    STAGE_COUNT,
} pass_stage;

typedef struct plan_request {
    const projection *view;        ///< That the next update may have.
    const atomic_bool *is_awaited; ///< That update has begun, so leave what can wait.
} plan_request;

enum { PASS_PROGRAMS = 4 };

/// Only `timer` is required. Each function gets `state_bytes` of its own, which start as zeros.
typedef struct render_pass {
    scarp_pass timer;
    const program_desc *programs[PASS_PROGRAMS]; ///< A GPU builds them before the first frame.
    size_t state_bytes;

    /// May bake through a framebuffer of its own. Returns false with an error.
    bool (*update)(void *state, shading_context *ctx, const frame *frm, scarp_error *error);

    /// Runs on a worker, between two updates and beside the draws. It may read what is resident.
    void (*plan)(void *state, const plan_request *next);

    /// Each sets the switches and the depth test that it needs.
    void (*draw[STAGE_COUNT])(const void *state, const shading_context *ctx, const frame *frm);

    void (*free)(void *state, gl_state *gl);
    bool draws_without_ground; ///< The others neither update nor draw until a level is baked.
} render_pass;

static inline bool has_ground(const shading_context *ctx) {
    return ctx->materials.finest <= ctx->materials.coarsest;
}

static inline bool is_block(const frame *frm) {
    return frm->look.block_m > 0 && frm->look.block_m < 1e12 && !is_map(&frm->look) &&
           frm->heights->map.source.cols > 0 && frm->view.orthographic_m == 0;
}

/// Below a field of view of 24 degrees, a landscape's ground is worked out for each pixel.
static inline bool has_long_lens(const shading_context *ctx, const frame *frm) {
    return frm->view.height_px < 0.425 * frm->view.focal_px && frm->view.orthographic_m == 0 &&
           ctx->quality.detail && !frm->imagery && !is_map(&frm->look);
}
