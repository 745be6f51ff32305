#include "shading/surroundings.h"

#include "shading/view_sector.h"

static const program_desc SURROUNDINGS_PROGRAM = {.vertex = "shading/surroundings.vert",
                                                  .fragment = "shading/surroundings.frag"};

/// As in surroundings.vert.
enum { SEGMENTS = 48, BANDS = 16 };

bool surroundings_are_drawn(const frame *frm) {
    return frm->heights->map.source.cols > 0 && !is_map(&frm->look) &&
           frm->view.orthographic_m == 0;
}

bool surroundings_prepare(shading_context *ctx, const frame *frm, scarp_error *error) {
    return !surroundings_are_drawn(frm) ||
           program_prepare(&ctx->programs, &SURROUNDINGS_PROGRAM, 0, error);
}

// Whether every ray that sinks under the lowest ground within the data has met the terrain.
static bool is_watertight(const frame *frm) {
    const lod_ranges *all = &frm->mesh->heights;
    const level *levels = frm->heights->map.levels;
    bool is_whole = all->count > 0 && !frm->cover->has_holes && !is_frozen_elsewhere(frm);
    for (int i = 0; i < all->count; i++) {
        is_whole = is_whole && !levels[all->ranges[i].index].heights.has_voids;
    }
    scarp_vec3 eye_m = frm->view.eye_m;
    return is_whole &&
           level_surface_at(&levels[all->ranges[0].index], (scarp_vec2){eye_m.x, eye_m.z})
                   .height_m < eye_m.y;
}

// Counts from the horizon, and leaves out those that the terrain is sure to hide.
static int bands_in_sight(const frame *frm) {
    const mesh_selection *mesh = frm->mesh;
    scarp_area drawn_m = mesh->drawn_m;
    double edge_m = 0.9 * mesh->curve.least_scale *
                    fmin(fmin(-drawn_m.min.x, -drawn_m.min.z), fmin(drawn_m.max.x, drawn_m.max.z));
    if (edge_m <= 0 || !is_watertight(frm)) {
        return BANDS;
    }
    double slope = mesh->curve.terms.drop_per_m * edge_m - mesh->low_m / edge_m;
    return (int)fmin(ceil(BANDS * cbrt(slope)), BANDS);
}

int surroundings_draw(shading_context *ctx, const frame *frm) {
    if (!surroundings_are_drawn(frm)) {
        return 0;
    }
    program_cache *programs = &ctx->programs;
    mat4 to_clip;
    depth_use_background(&frm->depth, &frm->view, to_clip);
    program_use(programs, &SURROUNDINGS_PROGRAM, 0, NULL);
    set_mat4(programs, "u_to_clip", to_clip[0]);

    int top = ctx->materials.coarsest;
    const level *lv = &frm->heights->map.levels[top];
    scarp_vec3 eye_m = frm->view.eye_m;
    float mapping[4];
    level_mapping(lv, eye_m, mapping);
    set_vec4s(programs, "u_ground_mapping", 1, mapping);
    set_area(programs, "u_data_m", level_area_m(lv, lv->valid), eye_m);
    bind_texture(programs, UNIT_HEIGHTS, frm->heights->textures[top].name);
    bind_texture(programs, UNIT_GROUND, ctx->materials.levels[top].ground);

    const biome *land = &ctx->land;
    double below_m =
        fmax(eye_m.y - fmax(land->median_m, land->sea_level_m), 0.1 * (land->high_m - land->low_m));
    set_vec2(programs, "u_plain_m", below_m, land->sea_level_m);
    glBindVertexArray(ctx->empty_arrays);
    segment_span span = sector_segments(sector_of(&frm->view, 0), 0, SEGMENTS);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 2 * span.first, 2 * (span.count + 1),
                          bands_in_sight(frm));
    return 1;
}
