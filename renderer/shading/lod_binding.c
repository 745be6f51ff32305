#include "shading/lod_binding.h"

bool lod_has_imagery(const frame *frm, const batch *part) {
    return frm->imagery && part->imagery.range.index >= 0 && !is_map(&frm->look);
}

lod_stage lod_drawable(const shading_context *ctx, lod_stage wanted) {
    if (wanted.range.index < ctx->materials.finest) {
        return (lod_stage){{ctx->materials.finest, INFINITY, INFINITY}, false};
    }
    return wanted;
}

// The next level's weight, as a line over distance: its slope, then its intercept.
static void put_blend(lod_stage levels, float line[2]) {
    line[0] = levels.blends ? 1 / fmaxf(levels.range.end_m - levels.range.blend_m, 1e-6F) : 0;
    line[1] = levels.blends ? -levels.range.blend_m * line[0] : 0;
}

void lod_bind_levels(shading_context *ctx, const frame *frm, const batch *part, bool with_heights) {
    lod_stage ground = lod_drawable(ctx, part->heights);
    bool has_next = ground.blends || (lod_has_imagery(frm, part) && part->imagery.blends);
    float places[4][4] = {{0}};
    float blends[4] = {0};
    for (int next = 0; next <= has_next; next++) {
        int index = ground.range.index + (next && ground.blends);
        level_mapping(&frm->heights->map.levels[index], frm->mesh->eye_m, places[next]);
        bind_texture(&ctx->programs, next ? UNIT_NEXT_GROUND : UNIT_GROUND,
                     ctx->materials.levels[index].ground);
        bind_texture(&ctx->programs, next ? UNIT_NEXT_LIGHT : UNIT_LIGHT,
                     ctx->materials.levels[index].light);
        if (with_heights) {
            bind_texture(&ctx->programs, next ? UNIT_NEXT_HEIGHTS : UNIT_HEIGHTS,
                         frm->heights->textures[index].name);
        }
        if (lod_has_imagery(frm, part)) {
            index = part->imagery.range.index + (next && part->imagery.blends);
            level_mapping(&frm->imagery->map.levels[index], frm->mesh->eye_m, places[2 + next]);
            bind_texture(&ctx->programs, next ? UNIT_NEXT_IMAGE : UNIT_IMAGE,
                         frm->imagery->textures[index].name);
        }
    }
    put_blend(ground, blends);
    put_blend(part->imagery, blends + 2);
    set_vec4s(&ctx->programs, "u_places", 4, places[0]);
    set_vec4s(&ctx->programs, "u_blends", 1, blends);
    frame_set_lod_metric(frm, &ctx->programs);
    set_float(&ctx->programs, "u_exaggeration", frm->view.exaggeration);
    set_float(&ctx->programs, "u_pixel", 1 / frm->view.focal_px);
}
