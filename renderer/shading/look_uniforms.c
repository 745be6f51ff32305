#include "shading/look_uniforms.h"

#include "gl/uniforms.h"
#include "shading/detail_constants.h"
#include "shading/look_block.h"
#include "shading/water.h"

/// The detail texture repeats within this at every scale. `DETAIL_STEP_M` splits the eye's position
/// in it into two parts that floats hold exactly enough.
#define DETAIL_PERIOD_M 524288.0
#define DETAIL_STEP_M 64.0

// Dry country has only bushes, and a photo has its own trees.
bool has_canopy(const shading_context *ctx, const frame *frm, const batch *part) {
    return ctx->quality.detail && !frm->imagery && frm->view.orthographic_m == 0 &&
           ctx->land.ground != SCARP_GROUND_DESERT && ctx->land.ground != SCARP_GROUND_BARREN &&
           part->far_m > CANOPY_FROM_M && part->near_m < CANOPY_TO_PIXEL_M * frm->view.focal_px;
}

bool has_billboards(const shading_context *ctx, const frame *frm, const batch *part) {
    return ctx->quality.detail && !is_map(&frm->look) && frm->view.orthographic_m == 0 &&
           part->near_m < BILLBOARD_TO_M;
}

static void put_land(struct look_block *block, const biome *land, scarp_vec3 eye_m) {
    put3(block->u_forest, land->forest_from_m, land->forest_to_m, land->forest_bias);
    put_area(block->u_glade_m, land->glade_m, eye_m);
    put2(block->u_lines_m, land->sea_level_m, land->snow_line_m);
    put3(block->u_rock_m, land->strata_m[0], land->strata_m[1], land->rock_line_m);
    const double *turns = land->region_turns;
    put4(block->u_region_turns, turns[0], turns[1], turns[2], turns[3]);
    put4(block->u_ground_weather, land->wetness, land->fresh_snow, land->leaves.turned,
         land->leaves.fallen);
    block->u_has_regions = land->has_regions;
    block->u_dryness = (float)land->dryness;
    block->u_desert = (float)land->red_rock;
}

static void put_detail(struct look_block *block, const shading_context *ctx, const frame *frm) {
    // The G-buffer is lit from the view's eye, which a frozen mesh does not follow.
    scarp_vec3 eye_m = frm->gl->is_software ? frm->mesh->eye_m : frm->view.eye_m;
    const double axes_m[] = {eye_m.x, eye_m.y, eye_m.z};
    for (int i = 0; i < 3; i++) {
        double rest_m = fmod(axes_m[i], DETAIL_STEP_M);
        block->u_eye_rest_m[i] = (float)rest_m;
        block->u_eye_whole_m[i] = (float)fmod(axes_m[i] - rest_m, DETAIL_PERIOD_M);
    }
    block->u_has_detail = ctx->quality.detail;
    block->u_fineness = ctx->quality.fine;
    for (const batch *part = frm->mesh->batches; part < frm->mesh->batches + frm->mesh->batch_count;
         part++) {
        block->u_has_canopy = has_canopy(ctx, frm, part) ? 1 : block->u_has_canopy;
        block->u_has_billboards = has_billboards(ctx, frm, part) ? 1 : block->u_has_billboards;
    }
}

void look_uniforms_send(shading_context *ctx, const frame *frm) {
    scarp_vec3 eye_m = frm->mesh->eye_m;
    struct look_block block = {.u_steepening = projection_steepening(&frm->view),
                               .u_image_texel_m = 1,
                               .u_clock_s = (float)fmod(finite_or_zero(frm->look.clock_s), 64),
                               .u_image_m = {1, 1, -1, -1}};
    put_land(&block, &ctx->land, eye_m);
    put_detail(&block, ctx, frm);
    put3(block.u_noise_origin_m, fmod(eye_m.x, NOISE_PERIOD_M), eye_m.y,
         fmod(eye_m.z, NOISE_PERIOD_M));

    if (frm->imagery && frm->mesh->imagery.count > 0) {
        const level *finest = &frm->imagery->map.levels[0];
        block.u_image_texel_m = (float)finest->spacing_m.x;
        put_area(block.u_image_m, level_area_m(finest, finest->extent), eye_m);
    }
    // Some drivers clip by every distance that a shader writes, so with no sea it must clip
    // nothing.
    double hidden_m =
        water_hides_ground(ctx, frm) ? ctx->land.sea_level_m - eye_m.y : frm->mesh->low_m;
    put2(block.u_hidden, -3 * water_lift(&frm->view), hidden_m - 1);
    state_send_block(frm->gl, BLOCK_LOOK, &block, sizeof block);
    if (block.u_has_billboards > 0) {
        procedural_textures_bake_billboards(&ctx->textures, frm->gl);
    }
}
