#include "shading/terrain_pass.h"

#include "base/status.h"
#include "shading/detail_constants.h"
#include "shading/lod_binding.h"
#include "shading/water.h"

static const program_desc SURFACE_PROGRAM = {.vertex = "shading/terrain.vert",
                                             .fragment = "shading/terrain.frag"};
static const program_desc LONG_LENS_PROGRAM = {.vertex = "shading/terrain.vert",
                                               .fragment = "shading/terrain_long_lens.frag"};
static const program_desc MAP_PROGRAM = {.vertex = "shading/terrain.vert",
                                         .fragment = "shading/map.frag"};

/// The detail texture repeats within this at every scale. `DETAIL_STEP_M` splits the eye's position
/// in it into two parts that floats hold exactly enough.
#define DETAIL_PERIOD_M 524288.0
#define DETAIL_STEP_M 64.0

// Dry country has only bushes, and a photo has its own trees.
static bool has_canopy(const shading_context *ctx, const frame *frm, const batch *part) {
    return ctx->quality.detail && !frm->imagery && frm->view.orthographic_m == 0 &&
           ctx->land.ground != SCARP_GROUND_DESERT && ctx->land.ground != SCARP_GROUND_BARREN &&
           part->far_m > CANOPY_FROM_M && part->near_m < CANOPY_TO_PIXEL_M * frm->view.focal_px;
}

static bool has_billboards(const shading_context *ctx, const frame *frm, const batch *part) {
    return ctx->quality.detail && !is_map(&frm->look) && frm->view.orthographic_m == 0 &&
           part->near_m < BILLBOARD_TO_M;
}

bool terrain_has_billboard_detail(const shading_context *ctx, const frame *frm) {
    bool found = false;
    for (int i = 0; i < frm->mesh->batch_count; i++) {
        found = found || has_billboards(ctx, frm, &frm->mesh->batches[i]);
    }
    return found;
}

static unsigned features_of(const shading_context *ctx, const frame *frm, const batch *part) {
    bool draped = lod_has_imagery(frm, part);
    bool blends = lod_drawable(ctx, part->heights).blends || (draped && part->imagery.blends);
    unsigned features = frame_mesh_features(frm) | (blends ? WITH_BLEND : 0U);
    // A batch can come nearer than its nearest vertex.
    float near_m = part == frm->mesh->batches ? 0 : 0.95F * part->near_m;
    features |= cover_layer_features(frm->cover, 0.7 * near_m, part->far_m);
    if (is_map(&frm->look)) {
        return features;
    }
    features |= ctx->quality.detail ? WITH_DETAIL : 0;
    features |= has_canopy(ctx, frm, part) ? WITH_CANOPY : 0;
    features |= has_billboards(ctx, frm, part) ? WITH_BILLBOARDS : 0;
    features |= draped ? WITH_IMAGERY : 0;
    features |= ctx->quality.fine ? WITH_FINE : 0;
    features |= shadow_maps_features(&ctx->light.cast, near_m);
    return features | scene_light_fire_features(&ctx->light, near_m);
}

static const program_desc *program_of(const shading_context *ctx, const frame *frm) {
    return is_map(&frm->look)        ? &MAP_PROGRAM
           : has_long_lens(ctx, frm) ? &LONG_LENS_PROGRAM
                                     : &SURFACE_PROGRAM;
}

static void set_map(shading_context *ctx, const frame *frm) {
    scarp_look ranged = frm->look;
    ranged.low_m = ctx->land.low_m;
    ranged.high_m = ctx->land.high_m;
    scarp_legend legend = scarp_look_legend(&ranged);
    float colours[SCARP_LEGEND_COLOURS][3];
    for (int i = 0; i < 3 * SCARP_LEGEND_COLOURS; i++) {
        uint8_t part = legend.colours[i / 3][i % 3];
        colours[i / 3][i % 3] = (float)part / 255;
    }
    program_cache *programs = &ctx->programs;
    set_vec3s(programs, "u_colours", SCARP_LEGEND_COLOURS, colours[0]);
    double per_unit = legend.high > legend.low ? 1 / (legend.high - legend.low) : 0;
    bool by_slope = ranged.map == SCARP_MAP_SLOPE;
    set_vec3(programs, "u_scale", by_slope ? 0 : per_unit, by_slope ? per_unit * 180 / PI : 0,
             -legend.low * per_unit);
    static const double hillshades[] = {[SCARP_MAP_HEIGHT] = 0.65,
                                        [SCARP_MAP_HILLSHADE] = 1,
                                        [SCARP_MAP_SLOPE] = 0,
                                        [SCARP_MAP_CONTOURS] = 0.3};
    set_float(programs, "u_hillshade", hillshades[ranged.map]);
    set_float(programs, "u_per_contour", legend.contour_m > 0 ? 1 / legend.contour_m : 0);
    set_float(programs, "u_line_px", fmin(fmax(frm->view.height_px / 720.0, 1), 4));
    set_float(programs, "u_sea_m", ctx->land.sea_level_m);
}

static void set_landscape(shading_context *ctx, const frame *frm) {
    program_cache *programs = &ctx->programs;
    scarp_vec3 eye_m = frm->mesh->eye_m;
    scarp_vec3 rest_m = {fmod(eye_m.x, DETAIL_STEP_M), fmod(eye_m.y, DETAIL_STEP_M),
                         fmod(eye_m.z, DETAIL_STEP_M)};
    set_vec3(programs, "u_eye_rest_m", rest_m.x, rest_m.y, rest_m.z);
    set_vec3(programs, "u_eye_whole_m", fmod(eye_m.x - rest_m.x, DETAIL_PERIOD_M),
             fmod(eye_m.y - rest_m.y, DETAIL_PERIOD_M), fmod(eye_m.z - rest_m.z, DETAIL_PERIOD_M));
    if (has_long_lens(ctx, frm)) {
        material_set_ground(programs, &ctx->land, (scarp_vec2){eye_m.x, eye_m.z});
        cloud_layer_set_shadow(programs, ctx->clouds, ctx->light.day.key, eye_m);
        set_vec4(programs, "u_origin_m", fmod(eye_m.x, NOISE_PERIOD_M), eye_m.y,
                 fmod(eye_m.z, NOISE_PERIOD_M), projection_steepening(&frm->view));
    }
    if (frm->imagery) {
        const level *finest = &frm->imagery->map.levels[0];
        set_float(programs, "u_image_texel_m", finest->spacing_m.x);
        set_area(programs, "u_image_m", level_area_m(finest, finest->extent), eye_m);
    }
}

static void set_frame_uniforms(shading_context *ctx, const frame *frm) {
    (is_map(&frm->look) ? set_map : set_landscape)(ctx, frm);
    // Some drivers clip by every distance that a shader writes, so with no sea it must clip
    // nothing.
    double hidden_m =
        water_is_drawn(ctx, frm) ? ctx->land.sea_level_m - frm->mesh->eye_m.y : frm->mesh->low_m;
    set_vec2(&ctx->programs, "u_hidden", -3 * water_lift(&frm->view), hidden_m - 1);
}

// Binds the shadow textures in place of the ground's. Their texels are twice as wide, and centred
// on the first of the two that they cover.
static void bind_shadows(shading_context *ctx, const frame *frm, lod_stage stage) {
    const material_level *own = &ctx->materials.levels[stage.range.index];
    const material_level *next = own + stage.blends;
    bind_texture(&ctx->programs, UNIT_GROUND, own->shadow);
    bind_texture(&ctx->programs, UNIT_NEXT_GROUND, next->shadow);
    set_vec4(&ctx->programs, "u_level", 0.5 / own->size_texels, 0.5 / next->size_texels,
             frm->heights->map.levels[stage.range.index].spacing_m.x, 0);
}

static void set_up(void *user, const frame *frm, const batch *part) {
    shading_context *ctx = user;
    program_use(&ctx->programs, program_of(ctx, frm), features_of(ctx, frm, part), NULL);
    lod_bind_levels(ctx, frm, part, is_map(&frm->look));
    if (has_long_lens(ctx, frm)) {
        bind_shadows(ctx, frm, lod_drawable(ctx, part->heights));
    }
    if (program_needs_frame_uniforms(&ctx->programs)) {
        set_frame_uniforms(ctx, frm);
        bind_texture_to(&ctx->programs, UNIT_DETAIL, GL_TEXTURE_2D_ARRAY, ctx->textures.detail);
    }
}

static bool has_silhouette(const shading_context *ctx, const frame *frm) {
    return ctx->quality.edge_antialiasing && !is_frozen_elsewhere(frm) &&
           frm->view.orthographic_m == 0;
}

bool terrain_prepare(shading_context *ctx, const frame *frm, scarp_error *error) {
    for (int i = 0; i < frm->mesh->batch_count; i++) {
        if (!program_prepare(&ctx->programs, program_of(ctx, frm),
                             features_of(ctx, frm, &frm->mesh->batches[i]), error)) {
            return false;
        }
    }
    if (has_silhouette(ctx, frm) && !frame_trace_silhouette(frm)) {
        fail(error, SCARP_NO_MEMORY, "not enough memory for the ridges' outline");
        return false;
    }
    return true;
}

int terrain_draw(shading_context *ctx, const frame *frm) {
    if (water_is_drawn(ctx, frm)) {
        glEnable(GL_CLIP_DISTANCE4);
    }
    int calls = frame_draw_mesh(frm, (mesh_pass){&ctx->programs, set_up, ctx});
    glDisable(GL_CLIP_DISTANCE4);
    return calls;
}

int terrain_draw_silhouette(shading_context *ctx, const frame *frm) {
    return has_silhouette(ctx, frm)
               ? frame_draw_silhouette(frm, (mesh_pass){&ctx->programs, set_up, ctx})
               : 0;
}
