// The terrain on a software rasteriser. It is lit as it is drawn, and each batch's program has only
// what that batch needs. Its ridges are antialiased by a strip along the silhouette.
#include "base/status.h"
#include "shading/lod_binding.h"
#include "shading/look_uniforms.h"
#include "shading/terrain_pass.h"
#include "software/roam_mesh.h"

/// Past this, a cloud's shadow is read for each pixel.
#define CLOUD_SHADOW_M 700

static unsigned features_of(const shading_context *ctx, const frame *frm, const batch *part) {
    float near_m = terrain_near_m(frm, part);
    bool has_far_clouds = ctx->clouds.opacity > 0 && part->near_m > CLOUD_SHADOW_M;
    return (ctx->quality.detail ? WITH_DETAIL : 0U) | (ctx->quality.fine ? WITH_FINE : 0U) |
           (has_canopy(ctx, frm, part) ? WITH_CANOPY : 0U) |
           (has_billboards(ctx, frm, part) ? WITH_BILLBOARDS : 0U) |
           (lod_has_imagery(frm, part) ? WITH_IMAGERY
            : has_far_clouds           ? WITH_CLOUDS
                                       : 0U) |
           shadow_maps_features(&ctx->light.cast, near_m) |
           scene_light_fire_features(&ctx->light, near_m);
}

static void set_up(const void *user, const frame *frm, const batch *part,
                   struct batch_block *block) {
    terrain_set_up(user, frm, part, is_map(&frm->look) ? 0 : features_of(user, frm, part), block);
}

static void draw_terrain(const void *state, const shading_context *ctx, const frame *frm) {
    (void)state;
    state_switch(frm->gl, terrain_switches(ctx, frm));
    frame_draw_mesh(frm, (mesh_pass){set_up, ctx});
}

const render_pass FORWARD_TERRAIN_PASS = {SCARP_PASS_TERRAIN, .draw[STAGE_GEOMETRY] = draw_terrain};

static bool trace_silhouette(void *state, shading_context *ctx, const frame *frm,
                             scarp_error *error) {
    bool *is_traced = state;
    bool is_tinted = frm->look.overlay != SCARP_OVERLAY_NONE &&
                     frm->look.overlay != SCARP_OVERLAY_CONTOURS; // The strip would not be.
    *is_traced = !is_tinted && ctx->quality.edge_antialiasing && has_ground(ctx) &&
                 !is_frozen_elsewhere(frm) && frm->view.orthographic_m == 0;
    return !*is_traced ||
           roam_mesh_trace_silhouette(frm->heights->mesh, &frm->heights->map, &frm->view) ||
           failed(error, SCARP_NO_MEMORY, "not enough memory for the ridges' outline");
}

static void draw_silhouette(const void *state, const shading_context *ctx, const frame *frm) {
    if (!*(const bool *)state || frm->is_multisampled) {
        return;
    }
    state_switch(frm->gl, SWITCH_DEPTH_TEST | SWITCH_BLEND | SWITCH_CLIP_EDGES);
    for (int slice = frm->depth.count - 1; slice >= 0; slice--) {
        frame_use_slice(frm, slice, false);
        for (int i = frm->mesh->batch_count - 1; i >= 0; i--) {
            if (roam_mesh_has_silhouette(frm->heights->mesh, i)) {
                struct batch_block block =
                    frame_set_up_batch(frm, (mesh_pass){set_up, ctx}, &frm->mesh->batches[i]);
                state_send_block(frm->gl, BLOCK_BATCH, &block, sizeof block);
                roam_mesh_draw_silhouette(frm->heights->mesh, i);
            }
        }
    }
}

const render_pass SILHOUETTE_PASS = {SCARP_PASS_TERRAIN, .state_bytes = sizeof(bool),
                                     trace_silhouette, .draw[STAGE_TRANSPARENT] = draw_silhouette};
