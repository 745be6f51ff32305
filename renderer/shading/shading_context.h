// What the passes of full shading read. full_shading.c brings it up to date before they run.
//
// Each pass has a `_prepare` that builds its programs during the update, where a failure can be
// reported, and a `_draw` that returns the number of draw calls.
#pragma once

#include "shading/cloud_panorama.h"
#include "shading/procedural_textures.h"
#include "shading/quality.h"
#include "shading/scene_light.h"

typedef struct shading_context {
    quality_settings quality;
    biome land;
    cloud_layer clouds; ///< Zeros if there are none.
    cloud_panorama panorama;
    noise_table noise;
    procedural_textures textures;
    material_cache materials;
    scene_light light;
    GLuint empty_arrays; ///< For draws whose vertex shader needs no attributes.
    program_cache programs;
} shading_context;

static inline bool has_ground(const shading_context *ctx) {
    return ctx->materials.finest <= ctx->materials.coarsest;
}

static inline bool is_map(const scarp_look *look) {
    return look->map > SCARP_MAP_NONE && look->map <= SCARP_MAP_CONTOURS;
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

/// Whether the eye has left the place that a frozen mesh was made for.
static inline bool is_frozen_elsewhere(const frame *frm) {
    scarp_vec3 planned_m = frm->mesh->eye_m;
    scarp_vec3 eye_m = frm->view.eye_m;
    return planned_m.x != eye_m.x || planned_m.y != eye_m.y || planned_m.z != eye_m.z;
}

/// For the look's wind and clock. An absurdly large value counts as infinite.
static inline double finite_or_zero(double value) {
    return fabs(value) < 1e12 ? value : 0;
}
