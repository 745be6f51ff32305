#include "gl/frame.h"

#include "gl/uniforms.h"
#include "gl/view_block.h"

#include <string.h>

_Static_assert(sizeof(curvature_terms) == SCARP_CURVATURE_VEC4S * sizeof(vec4), "As in shaders");

void frame_send_view(const frame *frm, mat4 to_clip) {
    const projection *view = &frm->view;
    struct view_block block = {.u_stretch = {1, view->exaggeration, 1},
                               .u_pixel = 1 / view->focal_px,
                               .u_is_linear = frm->is_linear};
    glm_mat4_copy(to_clip, block.u_to_clip);
    memcpy(block.u_curvature, &frm->mesh->curve.terms, sizeof block.u_curvature);
    memcpy(block.u_lod_metric, &frm->mesh->heights.metric, sizeof block.u_lod_metric);
    for (int i = 0; i < 2; i++) {
        const double *part = view->edges[i];
        const double *whole = view->picture_edges[i];
        double per_width = 1 / (whole[1] - whole[0]);
        block.u_to_picture[i] = (float)(0.5 * (part[1] - part[0]) * per_width);
        block.u_to_picture[2 + i] = (float)((0.5 * (part[0] + part[1]) - whole[0]) * per_width);
    }
    state_send_block(frm->gl, BLOCK_VIEW, &block, sizeof block);
}

/// For positions that count from `origin_m`.
static void use_depth(const frame *frm, int slice, depth_state test, scarp_vec3 origin_m) {
    mat4 to_clip;
    depth_matrix(&frm->depth.slices[slice], &frm->view, frm->jitter_px, to_clip);
    scarp_vec3 eye_m = frm->view.eye_m;
    vec3 shift_m;
    put3(shift_m, origin_m.x - eye_m.x, origin_m.y - eye_m.y, origin_m.z - eye_m.z);
    glm_translate(to_clip, shift_m);
    frame_send_view(frm, to_clip);
    state_use_depth(frm->gl, test);
}

void frame_use_slice(const frame *frm, int slice, bool writes_depth) {
    use_depth(frm, slice, depth_test_of(&frm->depth.slices[slice], writes_depth), frm->view.eye_m);
}

void frame_use_background(const frame *frm) {
    use_depth(frm, 0, (depth_state){.test = GL_GEQUAL}, frm->view.eye_m);
}

int frame_place_level(const frame *frm, const layer *own, lod_stage stage, bool next,
                      struct batch_block *block) {
    int index = stage.range.index + (next && stage.blends);
    const level *lv = &own->map.levels[index];
    int pair = own == frm->heights ? 0 : 2;
    level_mapping(lv, frm->mesh->eye_m, block->u_places[pair + next]);
    if (stage.blends) {
        float per_m = 1 / fmaxf(stage.range.end_m - stage.range.blend_m, 1e-6F);
        put2(block->u_blends + pair, per_m, -stage.range.blend_m * per_m);
    }
    if (own == frm->heights) {
        block->u_level_sizes[next] = (float)lv->bounds.size_texels;
        block->u_level_texel_m = (float)own->map.levels[stage.range.index].spacing_m.x;
    }
    return index;
}

struct batch_block frame_set_up_batch(const frame *frm, mesh_pass pass, const batch *part) {
    struct batch_block block = {0};
    put_area(block.u_drawn_m, frm->mesh->drawn_m, (scarp_vec3){0});
    pass.set_up(pass.user, frm, part, &block);
    if (cover_layer_is_used(frm->cover)) {
        cover_layer_bind(frm->cover, &frm->heights->map, part->heights, frm->mesh->eye_m, frm->gl,
                         &block);
    }
    return block;
}

/// Depth is less than distance, most of all in the view's corners. The finest level's triangles can
/// be far wider than their distance, so its batches may come nearer than any of their vertices.
static bool may_reach(const batch *part, bool is_nearest, const depth_slice *slice,
                      const projection *view) {
    float edge_secant = hypotf(1, hypotf(view->tan_half_x, view->tan_half_y));
    return part->far_m >= slice->near_m &&
           (is_nearest || 0.5F * part->near_m <= slice->far_m * edge_secant);
}

void frame_draw_mesh(const frame *frm, mesh_pass pass) {
    terrain_mesh *geometry = frm->heights->mesh;
    const mesh_selection *mesh = frm->mesh;
    for (int slice = 0; slice < frm->depth.count; slice++) {
        const depth_slice *own = &frm->depth.slices[slice];
        use_depth(frm, slice, depth_test_of(own, true), mesh->eye_m);
        for (int i = 0; i < mesh->batch_count; i++) {
            const batch *part = &mesh->batches[i];
            if (is_frozen_elsewhere(frm) || may_reach(part, i == 0, own, &frm->view)) {
                struct batch_block block = frame_set_up_batch(frm, pass, part);
                geometry->ops->draw(geometry, part, &block);
            }
        }
    }
}

void frame_clear(const frame *frm, const float *colour) {
    if (frm->no_clear) {
        return;
    }
    scarp_rect rect = frm->view.viewport;
    if (!frm->has_whole_target) {
        glScissor(rect.x_px, rect.y_px, rect.width_px, rect.height_px);
    }
    state_switch(frm->gl, SWITCH_DEPTH_TEST | (frm->has_whole_target ? 0U : SWITCH_SCISSOR));
    state_use_depth(frm->gl, depth_test_of(frm->depth.slices, true));
    if (colour) {
        glClearColor(colour[0], colour[1], colour[2], 1);
    }
    glClearDepth(0);
    glClear((colour ? GL_COLOR_BUFFER_BIT : 0U) | GL_DEPTH_BUFFER_BIT);
}
