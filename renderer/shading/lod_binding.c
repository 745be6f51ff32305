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

unsigned lod_bind_levels(const shading_context *ctx, const frame *frm, const batch *part,
                         bool with_heights, struct batch_block *block) {
    gl_state *gl = frm->gl;
    lod_stage ground = lod_drawable(ctx, part->heights);
    int data_index = -frm->heights->map.source.finest_level;
    if (with_heights && ground.range.index < data_index && data_index <= ctx->materials.coarsest) {
        ground = (lod_stage){{data_index, INFINITY, INFINITY},
                             false}; // Maps and overlays show the data.
    }
    bool has_imagery = !with_heights && lod_has_imagery(frm, part);
    for (int next = 0; next < 2; next++) {
        int index = frame_place_level(frm, frm->heights, ground, next, block);
        bind_texture(gl, next ? UNIT_NEXT_GROUND : UNIT_GROUND,
                     ctx->materials.levels[index].ground);
        bind_texture(gl, next ? UNIT_NEXT_LIGHT : UNIT_LIGHT, ctx->materials.levels[index].light);
        if (with_heights) {
            bind_texture(gl, next ? UNIT_NEXT_HEIGHTS : UNIT_HEIGHTS,
                         frm->heights->textures[index].name);
        } else if (frm->imagery) {
            index =
                has_imagery ? frame_place_level(frm, frm->imagery, part->imagery, next, block) : -1;
            bind_texture(gl, next ? UNIT_NEXT_IMAGE : UNIT_IMAGE,
                         index < 0 ? 0 : frm->imagery->textures[index].name);
        }
    }
    return ground.blends || (has_imagery && part->imagery.blends) ? WITH_BLEND : 0U;
}
