// The plain that lies past the edge of the data, in the colours of the ground along that edge.
#include "gl/uniforms.h"
#include "shading/sky.h"

#include "shading/view_sector.h"

static const program_desc SURROUNDINGS_PROGRAM = {.vertex = "shading/surroundings.vert",
                                                  .fragment = "shading/surroundings.frag"};

/// As in surroundings.vert.
enum { SEGMENTS = 48, BANDS = 16 };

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

static void draw(const void *state, const shading_context *ctx, const frame *frm) {
    (void)state;
    if (!has_surroundings(frm)) {
        return;
    }
    gl_state *gl = frm->gl;
    state_switch(gl, SWITCH_DEPTH_TEST);
    frame_use_background(frm);
    state_use_program(gl, &SURROUNDINGS_PROGRAM, 0);

    int top = ctx->materials.coarsest;
    const level *lv = &frm->heights->map.levels[top];
    scarp_vec3 eye_m = frm->view.eye_m;
    float mapping[4];
    level_mapping(lv, eye_m, mapping);
    set_vec4s(gl, "u_ground_mapping", 1, mapping);
    set_area(gl, "u_data_m", level_area_m(lv, lv->valid), eye_m);
    bind_texture(gl, UNIT_HEIGHTS, frm->heights->textures[top].name);
    bind_texture(gl, UNIT_GROUND, ctx->materials.levels[top].ground);

    const biome *land = &ctx->land;
    double below_m =
        fmax(eye_m.y - fmax(land->median_m, land->sea_level_m), 0.1 * (land->high_m - land->low_m));
    set_vec2(gl, "u_plain_m", below_m, land->sea_level_m);
    state_use_arrays(gl, gl->no_arrays);
    segment_span span = sector_segments(sector_of(&frm->view, 0), 0, SEGMENTS);
    state_draw(gl, GL_TRIANGLE_STRIP, 2 * span.first, 2 * (span.count + 1), bands_in_sight(frm));
}

const render_pass SURROUNDINGS_PASS = {
    SCARP_PASS_SKY, {&SURROUNDINGS_PROGRAM}, .draw[STAGE_OPAQUE] = draw};
