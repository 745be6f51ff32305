// Draws the sea and the lakes over the terrain, as one ring for each level.
#include "shading/water.h"

#include "gl/uniforms.h"
#include "shading/lod_binding.h"
#include "shading/sky.h"
#include "shading/view_sector.h"

static const program_desc WATER_PROGRAM = {"shading/water.vert",
                                           "shading/water.frag",
                                           WITH_DISPLAY | WITH_ROUND | WITH_CLOUDS | WITH_FIRE,
                                           {WITH_LAKE},
                                           {{"u_waves", UNIT_OWN}, {"u_lake_mask", UNIT_DETAIL}}};

/// As in water.vert, with the speed of the longest waves of each tile.
#define SHORT_TILE_M 17.0
#define LONG_TILE_M 140.0
#define SWELL_TILE_M 730.0
#define SHORT_SPEED_M_S 1.3
#define LONG_SPEED_M_S 4.5
#define SWELL_SPEED_M_S 10.0

/// The Earth's seas are never calm: they have the waves of this much wind besides the look's.
#define SEA_BREEZE_M_S 5.0

/// Scales the depth of a lake whose bed the heights do not hold.
#define FLAT_LAKE_DEEPENING 8.0
#define MAPPED_LAKE_DEEPENING 2.0

/// Hills are reflected from the finest level that is this wide.
#define REFLECTED_WIDTH_M 50e3

#define MOST_SAG_PX 0.3
enum { MOST_BANDS = 256 };

double water_lift(const projection *view) {
    return 1.2 * view->error_px / (view->focal_px * view->exaggeration);
}

static bool is_seen_at(const frame *frm, double level_m) {
    double below_m = level_m - frm->view.eye_m.y;
    // The slack is for the float in which the mesh's range is kept.
    return below_m < 0 && frm->mesh->low_m <= below_m * (1 - 1e-6) && !is_map(&frm->look) &&
           !is_frozen_elsewhere(frm);
}

bool water_hides_ground(const shading_context *ctx, const frame *frm) {
    const land_cover_source *land = frm->land->source;
    return is_seen_at(frm, ctx->land.sea_level_m) && !(land && land->has_coast);
}

/// The sea, or a lake.
typedef struct water_body {
    double level_m;
    scarp_area area_m; ///< Relative to the eye, and within the ground that is drawn.
    bool is_lake;
    const lake_texture *outlined; ///< NULL unless it is a lake with a mask of its own.
} water_body;

static int body_count(const frame *frm) {
    return 1 + frm->cover->lake_count + frm->land->near.lake_count;
}

/// Body 0 is the sea. The terrain's own lakes follow, and then the map's.
static water_body body_of(const shading_context *ctx, const frame *frm, int index) {
    scarp_area drawn_m = frm->mesh->drawn_m;
    if (index == 0) {
        return (water_body){ctx->land.sea_level_m, .area_m = drawn_m};
    }
    int mapped = index - 1 - frm->cover->lake_count;
    const lake_texture *outlined = mapped < 0 ? &frm->cover->lakes[index - 1] : NULL;
    mapped_lake lake = outlined ? (mapped_lake){outlined->bounds.area_m, outlined->bounds.level_m}
                                : frm->land->near.lakes[mapped];
    scarp_area own_m = lake.area_m;
    scarp_vec3 eye_m = frm->view.eye_m;
    return (water_body){
        lake.level_m,
        {{fmax(own_m.min.x - eye_m.x, drawn_m.min.x), fmax(own_m.min.z - eye_m.z, drawn_m.min.z)},
         {fmin(own_m.max.x - eye_m.x, drawn_m.max.x), fmin(own_m.max.z - eye_m.z, drawn_m.max.z)}},
        true,
        outlined};
}

static unsigned features_of(const shading_context *ctx, const frame *frm, const water_body *body,
                            double near_m) {
    return frame_clip_features(frm) | (body->is_lake ? WITH_LAKE : 0U) |
           (sky_reflects_clouds(ctx, frm) ? WITH_CLOUDS : 0U) |
           scene_light_fire_features(&ctx->light, near_m);
}

static void set_waves(const frame *frm, bool is_open_sea) {
    gl_state *gl = frm->gl;
    scarp_vec2 wind = {finite_or_zero(frm->look.wind_m_s.x), finite_or_zero(frm->look.wind_m_s.z)};
    double speed_m_s = hypot(wind.x, wind.z);
    // The wave texture turns about the world's origin, so its bearing goes in steps: a wavering
    // wind would otherwise sweep the sea past the eye.
    double bearing = speed_m_s > 0.1 ? round(atan2(wind.z, wind.x) * 8 / PI) * PI / 8 : 0.4;
    scarp_vec2 along = {cos(bearing), sin(bearing)};
    double clock_s = finite_or_zero(frm->look.clock_s);
    speed_m_s = hypot(speed_m_s, is_open_sea ? SEA_BREEZE_M_S : 0);
    // The variance of the sea's slopes is linear in the wind's speed (Cox and Munk 1954).
    set_vec4(gl, "u_wind", along.x, along.z, 3.4 * sqrt(0.003 + 0.003 * fmin(speed_m_s, 20)),
             fmod(1.3 * clock_s, 2 * PI));
    scarp_vec3 eye_m = frm->view.eye_m;
    double downwind_m = eye_m.x * along.x + eye_m.z * along.z;
    double across_m = eye_m.z * along.x - eye_m.x * along.z;
    set_vec4(gl, "u_wave_places", fmod((downwind_m - SHORT_SPEED_M_S * clock_s) / SHORT_TILE_M, 1),
             fmod(across_m / SHORT_TILE_M, 1),
             fmod((downwind_m - LONG_SPEED_M_S * clock_s) / LONG_TILE_M, 1),
             fmod(across_m / LONG_TILE_M, 1));
    set_vec2(gl, "u_swell_place", fmod((downwind_m - SWELL_SPEED_M_S * clock_s) / SWELL_TILE_M, 1),
             fmod(across_m / SWELL_TILE_M, 1));
}

typedef struct sea_ring {
    int level_index;
    double inner_m, outer_m; ///< Horizontal distances from the eye.
} sea_ring;

// With a long lens, a window lies ahead of the eye, and may not hold its ring's part in view.
static bool holds_sector(const level *lv, scarp_vec3 eye_m, view_sector seen,
                         const double radii_m[2]) {
    bool holds = true;
    for (int i = 0; i < 10 && holds; i++) {
        double rad = seen.bearing_rad + seen.half_rad * (0.5 * (i % 5) - 1);
        holds = level_holds(lv, (scarp_vec2){eye_m.x + radii_m[i / 5] * cos(rad),
                                             eye_m.z + radii_m[i / 5] * sin(rad)});
    }
    return holds;
}

/// The bearings of the circle around an area that is relative to the eye.
static view_sector sector_around(scarp_area area_m) {
    scarp_vec2 middle_m = {(area_m.min.x + area_m.max.x) / 2, (area_m.min.z + area_m.max.z) / 2};
    double sine =
        hypot(area_m.max.x - middle_m.x, area_m.max.z - middle_m.z) / hypot(middle_m.x, middle_m.z);
    return sector_make(atan2(middle_m.z, middle_m.x), sine < 1 ? asin(sine) : PI);
}

static bool is_in_sector(scarp_area area_m, view_sector seen) {
    view_sector own = sector_around(area_m);
    return fabs(remainder(own.bearing_rad - seen.bearing_rad, 2 * PI)) <=
           seen.half_rad + own.half_rad;
}

// Lists the rings that reach the water, nearest first, and returns their number.
static int list_rings(const frame *frm, const water_body *body, sea_ring found[MAX_LEVELS]) {
    if (!is_seen_at(frm, body->level_m) ||
        (body->is_lake && !is_in_sector(body->area_m, sector_of(&frm->view, INFINITY)))) {
        return 0;
    }
    const lod_ranges *all = &frm->mesh->heights;
    const level *levels = frm->heights->map.levels;
    scarp_area drawn_m = body->area_m;
    double nearest_m = hypot(fmax(fmax(drawn_m.min.x, -drawn_m.max.x), 0),
                             fmax(fmax(drawn_m.min.z, -drawn_m.max.z), 0));
    double farthest_m =
        1.01 * hypot(fmax(-drawn_m.min.x, drawn_m.max.x), fmax(-drawn_m.min.z, drawn_m.max.z));
    const float *focus_m = all->metric.focus_m;
    double height_m = (frm->view.eye_m.y - body->level_m) * frm->view.exaggeration;
    double below_m = height_m + focus_m[1] * frm->view.exaggeration;
    int count = 0;
    double inner_m = 0;
    for (int i = 0; i < all->count; i++) {
        double end_m = all->ranges[i].end_m;
        double outer_m =
            fmin(hypotf(focus_m[0], focus_m[2]) + sqrt(fmax(end_m * end_m - below_m * below_m, 0)),
                 farthest_m);
        view_sector seen = sector_of(&frm->view, outer_m);
        double radii_m[] = {fmax(inner_m, height_m * seen.nearest_per_height), outer_m};
        int index = all->ranges[i].index;
        if (frm->view.orthographic_m > 0) { // The finest level holds all that is in view.
            found[0] = (sea_ring){index, 0, farthest_m};
            return 1;
        }
        while (index < all->ranges[all->count - 1].index &&
               !holds_sector(&levels[index], frm->view.eye_m, seen, radii_m)) {
            index++;
        }
        if (outer_m > inner_m) {
            found[count] = (sea_ring){index, inner_m, outer_m};
            count += outer_m > fmax(radii_m[0], nearest_m) &&
                     levels[index].heights.min_m <= body->level_m;
            inner_m = outer_m;
        }
    }
    return count;
}

static bool update(void *state, shading_context *ctx, const frame *frm, scarp_error *error) {
    (void)state, (void)error;
    for (int index = 0; index < body_count(frm) && !ctx->has_water; index++) {
        water_body body = body_of(ctx, frm, index);
        ctx->has_water = list_rings(frm, &body, (sea_ring[MAX_LEVELS]){0}) > 0;
    }
    if (ctx->has_water) {
        procedural_textures_bake_waves(&ctx->textures, frm->gl);
    }
    return true;
}

static void set_hills(const shading_context *ctx, const frame *frm) {
    gl_state *gl = frm->gl;
    int index = ctx->materials.finest;
    const level *lv = &frm->heights->map.levels[index];
    while (index < ctx->materials.coarsest &&
           lv->spacing_m.x * lv->bounds.size_texels < REFLECTED_WIDTH_M) {
        lv = &frm->heights->map.levels[++index];
    }
    bind_texture(gl, UNIT_NEXT_HEIGHTS, frm->heights->textures[index].name);
    int top = ctx->materials.coarsest;
    bind_texture(gl, UNIT_NEXT_GROUND, ctx->materials.levels[top].ground);
    bind_texture(gl, UNIT_NEXT_LIGHT, ctx->materials.levels[top].light);
    scarp_vec3 eye_m = frm->view.eye_m;
    float mappings[2][4];
    level_mapping(lv, eye_m, mappings[0]);
    level_mapping(&frm->heights->map.levels[top], eye_m, mappings[1]);
    set_vec4s(gl, "u_hills_places", 2, mappings[0]);
    set_area(gl, "u_hills_m", level_area_m(lv, lv->valid), eye_m);
    set_int(gl, "u_steps", ctx->quality.reflection_steps);
}

static void set_body(const shading_context *ctx, const frame *frm, const water_body *body) {
    gl_state *gl = frm->gl;
    set_hills(ctx, frm);
    sky_bind_clouds(ctx, frm, sky_reflects_clouds(ctx, frm));
    set_waves(frm, !body->is_lake && frm->look.has_place && fabs(ctx->land.sea_level_m) < 2);
    set_vec3(gl, "u_sea", body->level_m, body->level_m - frm->view.eye_m.y, water_lift(&frm->view));
    bind_texture(gl, UNIT_OWN, ctx->textures.waves);
    if (body->outlined) {
        set_float(gl, "u_lake_depth", body->outlined->bounds.is_flat ? FLAT_LAKE_DEEPENING : 1);
        set_area(gl, "u_lake_m", body->outlined->bounds.area_m, frm->view.eye_m);
        bind_texture(gl, UNIT_DETAIL, body->outlined->mask);
    } else if (body->is_lake) {
        set_float(gl, "u_lake_depth", MAPPED_LAKE_DEEPENING);
        set_vec4(gl, "u_lake_m", 0, 0, 0, 0);
        bind_texture(gl, UNIT_DETAIL, ctx->textures.waves); // Any will do.
    }
}

static void draw_ring(const shading_context *ctx, const frame *frm, const water_body *body,
                      sea_ring own) {
    gl_state *gl = frm->gl;
    lod_stage stage = lod_drawable(ctx, (lod_stage){.range.index = own.level_index});
    struct batch_block block = {0};
    int index = frame_place_level(frm, frm->heights, stage, false, &block);
    land_layer_bind(frm->land, &frm->heights->map, index, frm->mesh->eye_m, gl, block.u_places[2]);
    put_area(block.u_drawn_m, body->area_m, (scarp_vec3){0});

    bind_texture(gl, UNIT_GROUND, ctx->materials.levels[index].ground);
    bind_texture(gl, UNIT_LIGHT, ctx->materials.levels[index].light);
    bind_texture(gl, UNIT_HEIGHTS, frm->heights->textures[index].name);

    int fineness = ctx->quality.fine ? 3 : 1;
    int bands = fineness * (own.inner_m == 0 ? 14 : 4);
    // On a round world, the middle of the outermost band must not sink by much of a pixel.
    double span = own.inner_m == 0 ? 8 : log(own.outer_m / own.inner_m);
    double sag_px = frm->view.curve.sag_per_m * own.outer_m * span * span / 4 * frm->view.focal_px *
                    frm->view.exaggeration;
    bands = (int)fmin(fmax(bands, sqrt(sag_px / MOST_SAG_PX)), MOST_BANDS);

    view_sector seen = sector_of(&frm->view, own.outer_m);
    view_sector wet = sector_around(body->area_m);
    int segments = 256 * fineness;
    segment_span drawn = sector_segments(wet.half_rad < seen.half_rad ? wet : seen, 0, segments);
    put4(block.u_ring, own.inner_m, own.outer_m, bands, drawn.first);
    state_send_block(gl, BLOCK_BATCH, &block, sizeof block);
    set_float(gl, "u_segments", segments);
    state_draw(gl, GL_TRIANGLE_STRIP, 0, 2 * (drawn.count + 1), bands);
}

static void draw(const void *state, const shading_context *ctx, const frame *frm) {
    (void)state;
    for (int index = 0; ctx->has_water && index < body_count(frm); index++) {
        water_body body = body_of(ctx, frm, index);
        sea_ring found[MAX_LEVELS];
        int count = list_rings(frm, &body, found);
        for (int slice = 0; count > 0 && slice < frm->depth.count; slice++) {
            state_switch(frm->gl, SWITCH_DEPTH_TEST | SWITCH_BLEND | SWITCH_CLIP_EDGES);
            state_use_arrays(frm->gl, frm->gl->no_arrays);
            frame_use_slice(frm, slice, true);
            for (int i = 0; i < count; i++) {
                const cached_program *before = frm->gl->now.program;
                state_use_program(frm->gl, &WATER_PROGRAM,
                                  features_of(ctx, frm, &body, found[i].inner_m));
                if (i == 0 || frm->gl->now.program != before) {
                    set_body(ctx, frm, &body);
                }
                draw_ring(ctx, frm, &body, found[i]);
            }
        }
    }
}

const render_pass WATER_PASS = {
    SCARP_PASS_WATER, {&WATER_PROGRAM}, .update = update, .draw[STAGE_TRANSPARENT] = draw};
