// Draws the terrain's mesh: into the G-buffer, or as a map.
#include "shading/terrain_pass.h"

#include "gl/uniforms.h"
#include "shading/lod_binding.h"
#include "shading/water.h"

#define TERRAIN_PROGRAM(file)                                                \
    {                                                                        \
        "shading/terrain.vert", file, WITH_ROUND | WITH_BLEND, .variants = { \
            WITH_COVER | WITH_HOLES                                          \
        }                                                                    \
    }

static const program_desc SURFACE_PROGRAM = TERRAIN_PROGRAM("shading/terrain.frag");
static const program_desc LONG_LENS_PROGRAM = TERRAIN_PROGRAM("shading/terrain_long_lens.frag");
static const program_desc MAP_PROGRAM = {"shading/terrain.vert",
                                         "shading/map.frag",
                                         WITH_ROUND | WITH_BLEND,
                                         {WITH_COVER | WITH_HOLES},
                                         {{"u_slope", UNIT_SKY}, {"u_next_slope", UNIT_PANORAMA}}};

/// Imagery is filtered with at least this many taps, on any quality.
enum { LEAST_IMAGE_ANISOTROPY = 4 };

bool terrain_bind_overlay(const shading_context *ctx, const frame *frm, const batch *part,
                          texture_unit first, struct batch_block *block) {
    lod_stage stage = lod_drawable(ctx, part->heights);
    GLuint textures[2];
    for (int next = 0; next < 2; next++) {
        textures[next] = follower_texture(frm->overlay, &frm->heights->map,
                                          stage.range.index + (next && stage.blends),
                                          frm->mesh->eye_m, block->u_places[2 + next]);
        bind_texture(frm->gl, next ? first + 1 : first, textures[next]);
    }
    return textures[0] && textures[1];
}

scarp_legend terrain_legend(const shading_context *ctx, const frame *frm) {
    scarp_look ranged = frm->look;
    ranged.low_m = ctx->land.low_m;
    ranged.high_m = ctx->land.high_m;
    return scarp_look_legend(&ranged);
}

void terrain_set_contours(const frame *frm, double contour_m) {
    set_vec2(frm->gl, "u_contours", contour_m > 0 ? 1 / contour_m : 0,
             fmin(fmax(frm->view.height_px / 720.0, 1), 4));
}

static void set_map(const shading_context *ctx, const frame *frm, const batch *part,
                    struct batch_block *block) {
    scarp_legend legend = terrain_legend(ctx, frm);
    float colours[SCARP_LEGEND_COLOURS][3];
    for (int i = 0; i < 3 * SCARP_LEGEND_COLOURS; i++) {
        uint8_t byte = legend.colours[i / 3][i % 3];
        colours[i / 3][i % 3] = (float)byte / 255;
    }
    gl_state *gl = frm->gl;
    set_vec3s(gl, "u_colours", SCARP_LEGEND_COLOURS, colours[0]);
    double per_unit = legend.high > legend.low ? 1 / (legend.high - legend.low) : 0;
    float land_mapping[4];
    land_layer_bind(frm->land, &frm->heights->map, lod_drawable(ctx, part->heights).range.index,
                    frm->mesh->eye_m, gl, land_mapping);
    set_vec4s(gl, "u_land_mapping", 1, land_mapping);
    bool by_slope = frm->look.map == SCARP_MAP_SLOPE;
    set_vec2(gl, "u_scale", per_unit, -legend.low * per_unit);
    set_vec2(gl, "u_slopes", by_slope,
             by_slope && terrain_bind_overlay(ctx, frm, part, UNIT_SKY, block));
    static const double hillshades[] = {[SCARP_MAP_HEIGHT] = 0.65,
                                        [SCARP_MAP_HILLSHADE] = 1,
                                        [SCARP_MAP_SLOPE] = 0,
                                        [SCARP_MAP_CONTOURS] = 0.3};
    set_float(gl, "u_hillshade", hillshades[frm->look.map]);
    terrain_set_contours(frm, frm->look.map == SCARP_MAP_CONTOURS ? legend.contour_m : 0);
}

void terrain_set_up(const shading_context *ctx, const frame *frm, const batch *part,
                    unsigned features, struct batch_block *block) {
    gl_state *gl = frm->gl;
    features |= lod_bind_levels(ctx, frm, part, is_map(&frm->look), block) |
                frame_clip_features(frm) |
                cover_layer_features(frm->cover, 0.7 * terrain_near_m(frm, part), part->far_m);
    if (is_map(&frm->look)) {
        state_use_program(gl, &MAP_PROGRAM, features);
        set_map(ctx, frm, part, block);
    } else if (has_long_lens(ctx, frm)) {
        state_use_program(gl, &LONG_LENS_PROGRAM, features);
        lod_stage stage = lod_drawable(ctx, part->heights);
        const material_level *own = &ctx->materials.levels[stage.range.index];
        land_layer_bind(frm->land, &frm->heights->map, stage.range.index, frm->mesh->eye_m, gl,
                        block->u_places[2]);
        bind_texture(gl, UNIT_GROUND, own->shadow);
        bind_texture(gl, UNIT_NEXT_GROUND, own[stage.blends].shadow);
    } else {
        state_use_program(gl, &SURFACE_PROGRAM, features);
    }
}

unsigned terrain_switches(const shading_context *ctx, const frame *frm) {
    return SWITCH_DEPTH_TEST | SWITCH_CULL | SWITCH_CLIP_EDGES |
           (water_hides_ground(ctx, frm) ? SWITCH_CLIP_SEA : 0U);
}

static void set_up(const void *user, const frame *frm, const batch *part,
                   struct batch_block *block) {
    terrain_set_up(user, frm, part, 0, block);
}

static void draw_mesh(const void *state, const shading_context *ctx, const frame *frm) {
    (void)state;
    state_switch(frm->gl, terrain_switches(ctx, frm));
    frame_draw_mesh(frm, (mesh_pass){set_up, ctx});
}

static void draw_surface(const void *state, const shading_context *ctx, const frame *frm) {
    int taps = has_long_lens(ctx, frm) ? 0 : ctx->quality.anisotropy;
    texture_unit first = taps ? UNIT_GROUND : UNIT_IMAGE;
    int count = (frm->imagery ? UNIT_NEXT_IMAGE + 1 : UNIT_IMAGE) - (int)first;
    state_filter(frm->gl, first, count, taps ? taps : LEAST_IMAGE_ANISOTROPY);
    draw_mesh(state, ctx, frm);
    state_filter(frm->gl, first, count, 0);
}

const render_pass TERRAIN_PASS = {SCARP_PASS_TERRAIN,
                                  {&SURFACE_PROGRAM, &LONG_LENS_PROGRAM},
                                  .draw[STAGE_GEOMETRY] = draw_surface};

const render_pass MAP_PASS = {SCARP_PASS_TERRAIN, {&MAP_PROGRAM}, .draw[STAGE_OPAQUE] = draw_mesh};
