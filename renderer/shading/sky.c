#include "shading/sky.h"

#include "base/angles.h"
#include "shading/cloud_constants.h"
#include "shading/ramp.h"
#include "shading/surroundings.h"
#include "shading/view_sector.h"

static const program_desc SKY_PROGRAM = {.vertex = "shading/sky.vert",
                                         .fragment = "shading/sky.frag"};
static const program_desc OVERLAY_PROGRAM = {.vertex = "shading/sky.vert",
                                             .fragment = "shading/cloud_overlay.frag"};

enum { SEGMENTS = 48, BANDS = SKY_ROWS + 1 };

/// These reach 6 degrees under the horizon, which is past the start of the surroundings.
enum { UPPER_BANDS = 43 };

/// As in sky.frag.
#define GLOW_RADIUS 0.2F

/// Unless the eye may go among the clouds, they keep this far above it.
#define LEAST_CLEARANCE_KM 1.0

/// What is nearer than this is drawn in front of clouds that the eye is among.
#define NEAREST_CLOUD_M 1000.0

static bool wants_clouds(const shading_context *ctx, const frame *frm) {
    return ctx->quality.cloud_rows > 0 && !frm->look.no_clouds && !is_map(&frm->look) &&
           !is_block(frm) && frm->view.orthographic_m == 0;
}

// Clouds that keep above the eye thin out as it rises past the peaks. The others do where their
// tiles would be seen to repeat.
static double cloud_opacity(const shading_context *ctx, const frame *frm) {
    double above_m = frm->view.eye_m.y - ctx->land.high_m;
    return ctx->quality.among_clouds ? ramp(90e3, 45e3, above_m)
                                     : clamp((4000 - above_m) / 2500, 0, 1);
}

bool sky_has_clouds(const shading_context *ctx, const frame *frm) {
    return wants_clouds(ctx, frm) && cloud_opacity(ctx, frm) > 0;
}

// Their shadows fade in steps, as each has the materials baked again.
cloud_layer sky_cloud_layer(const shading_context *ctx, const frame *frm) {
    return wants_clouds(ctx, frm)
               ? cloud_layer_over(&ctx->land, round(4 * cloud_opacity(ctx, frm)) / 4)
               : (cloud_layer){0};
}

static bool has_near_clouds(const shading_context *ctx, const frame *frm) {
    return sky_has_clouds(ctx, frm) && ctx->panorama.latest.eye_km.y >= 0;
}

static bool update_panorama(shading_context *ctx, const frame *frm, bool is_reflected,
                            scarp_error *error) {
    scarp_vec3 eye_m = frm->view.eye_m;
    double unit_m = ctx->clouds.unit_m;
    double height_km = (eye_m.y - ctx->clouds.base_m) / unit_m;
    bool is_free = ctx->quality.among_clouds;
    double dip_sine = ctx->light.block.horizon[0];
    panorama_request wanted = {
        .view = &frm->view,
        .clouds = {{eye_m.x / unit_m, is_free ? height_km : fmin(height_km, -LEAST_CLEARANCE_KM),
                    eye_m.z / unit_m},
                   atan2(ctx->light.day.sun.z, ctx->light.day.sun.x)},
        .dip_sine = is_free ? round(dip_sine * 1e4) / 1e4 : 0,
        .shown_dip_sine = dip_sine,
        .error_px = ctx->quality.cloud_error_px,
        .is_reflected = is_reflected,
        .most_rows = ctx->quality.cloud_rows,
        .weather = ctx->textures.weather};
    return cloud_panorama_update(&ctx->panorama, &ctx->programs, &wanted, error);
}

static bool is_moonlit(const time_of_day *day) {
    return day->key.y != day->sun.y;
}

static unsigned features_of(const shading_context *ctx, const frame *frm) {
    return (sky_has_clouds(ctx, frm) && !has_near_clouds(ctx, frm) ? WITH_CLOUDS : 0U) |
           (is_moonlit(&ctx->light.day) ? WITH_NIGHT : 0U);
}

bool sky_prepare(shading_context *ctx, const frame *frm, bool is_reflected, scarp_error *error) {
    if ((sky_has_clouds(ctx, frm) && !update_panorama(ctx, frm, is_reflected, error)) ||
        (has_near_clouds(ctx, frm) &&
         !program_prepare(&ctx->programs, &OVERLAY_PROGRAM, 0, error))) {
        return false;
    }
    unsigned features = features_of(ctx, frm);
    return is_map(&frm->look) ||
           (program_prepare(&ctx->programs, &SKY_PROGRAM, features, error) &&
            program_prepare(&ctx->programs, &SKY_PROGRAM, features | WITH_DISC, error));
}

static void set_colour(program_cache *programs, const char *name, rgb colour, double last) {
    set_vec4(programs, name, colour[0], colour[1], colour[2], last);
}

void sky_bind_clouds(shading_context *ctx, const frame *frm) {
    double low_share = fmin(fmax(1.1 - 2.2 * ctx->light.day.key.y, 0), 1);
    double opacity = cloud_opacity(ctx, frm);
    set_vec3(&ctx->programs, "u_cloud_mix", opacity * (1 - low_share), opacity * low_share,
             opacity);
    cloud_panorama_bind(&ctx->panorama, &ctx->programs);
}

// Sets the frame that turns with the stars, and the sun and the moon in it.
static void set_stars(program_cache *programs, const ephemeris *heavens) {
    vec3 axes[3];
    vec3 bodies[2];
    for (int i = 0; i < 3; i++) {
        scarp_vec3 axis = heavens->star_axes[i];
        glm_vec3_copy((vec3){(float)axis.x, (float)axis.y, (float)axis.z}, axes[i]);
        bodies[0][i] = (float)vec3_dot(axis, heavens->sky.sun);
        bodies[1][i] = (float)vec3_dot(axis, heavens->sky.moon);
    }
    set_vec3s(programs, "u_star_axes", 3, axes[0]);
    set_vec3s(programs, "u_sun", 1, bodies[0]);
    set_vec3s(programs, "u_moon", 1, bodies[1]);
}

static void draw_dome(shading_context *ctx, const frame *frm, const program_desc *desc,
                      unsigned features, mat4 to_clip) {
    program_cache *programs = &ctx->programs;
    const scene_light *light = &ctx->light;
    const time_of_day *day = &light->day;
    program_use(programs, desc, features, NULL);
    set_mat4(programs, "u_to_clip", to_clip[0]);
    set_stars(programs, &light->heavens);
    // The moon's face is as bright in any phase.
    rgb disc = daylight_key(day, &light->air, light->table_height_m + 300);
    set_colour(programs, "u_disc",
               is_moonlit(day) ? disc / fmaxf(day->moon_strength, 1e-12F) : disc,
               1 / frm->view.focal_px);
    // Taken low while the sun is up, for its colour, and higher as it sets, for the afterglow.
    double cloud_height_m = 500 + 6000 * fmin(fmax(0.5 - 12 * day->sun.y, 0), 1);
    set_colour(programs, "u_cloud_light", daylight_key(day, &light->air, cloud_height_m),
               day->night * day->night);
    sky_bind_clouds(ctx, frm);
    scarp_vec2 zoom = ctx->panorama.layout.zoom;
    set_vec3(programs, "u_dome", zoom.x, zoom.z, desc == &OVERLAY_PROGRAM ? NEAREST_CLOUD_M : 0);
    bool is_covered = desc == &SKY_PROGRAM && surroundings_are_drawn(frm) && has_ground(ctx) &&
                      frm->view.exaggeration <= 1;
    const float *dust = light->block.dust;
    segment_span span =
        sector_segments(sector_of(&frm->view, 0), atan2f(dust[3], dust[2]), SEGMENTS);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 2 * span.first, 2 * (span.count + 1),
                          is_covered ? UPPER_BANDS : BANDS);
}

// Cuts drawing down to the pixels around the sun or moon. Returns false if none are in view.
static bool scissor_to_glow(scarp_vec3 body, const projection *view, mat4 to_clip) {
    vec4 clip;
    glm_mat4_mulv(to_clip, (vec4){(float)body.x, (float)body.y, (float)body.z, 0}, clip);
    if (clip[3] <= GLOW_RADIUS) {
        return false;
    }
    // A cone's picture grows as it nears the side of the view.
    float radius_px = 1.05F * view->focal_px * GLOW_RADIUS / (clip[3] * (clip[3] - GLOW_RADIUS));
    GLint box[2][2];
    for (int axis = 0; axis < 2; axis++) {
        float size_px = (float)(axis ? view->viewport.height_px : view->viewport.width_px);
        float middle_px = (0.5F + 0.5F * clip[axis] / clip[3]) * size_px;
        box[axis][0] = (GLint)glm_clamp(middle_px - radius_px, 0, size_px);
        box[axis][1] = (GLint)glm_clamp(middle_px + radius_px, 0, size_px) - box[axis][0];
    }
    glScissor(view->viewport.x_px + box[0][0], view->viewport.y_px + box[1][0], box[0][1],
              box[1][1]);
    return box[0][1] > 0 && box[1][1] > 0;
}

int sky_draw(shading_context *ctx, const frame *frm) {
    if (is_map(&frm->look) || frm->view.orthographic_m > 0) {
        return 0;
    }
    mat4 to_clip;
    depth_use_background(&frm->depth, &frm->view, to_clip);
    glm_scale(to_clip, (vec3){1, 1 / frm->view.exaggeration, 1});
    bind_texture(&ctx->programs, UNIT_NOISE, ctx->textures.noise);
    glBindVertexArray(ctx->empty_arrays);
    draw_dome(ctx, frm, &SKY_PROGRAM, features_of(ctx, frm), to_clip);
    int calls = 1;
    const time_of_day *day = &ctx->light.day;
    const scarp_vec3 bodies[] = {day->moon, day->sun};
    glEnable(GL_SCISSOR_TEST);
    for (int i = 0; i < (is_moonlit(day) ? 1 : 2); i++) {
        bool is_up = bodies[i].y + ctx->light.block.horizon[0] > -GLOW_RADIUS;
        if (is_up && scissor_to_glow(bodies[i], &frm->view, to_clip)) {
            draw_dome(ctx, frm, &SKY_PROGRAM, features_of(ctx, frm) | WITH_DISC, to_clip);
            calls++;
        }
    }
    glDisable(GL_SCISSOR_TEST);
    return calls;
}

int sky_draw_near_clouds(shading_context *ctx, const frame *frm) {
    if (!has_near_clouds(ctx, frm)) {
        return 0;
    }
    mat4 to_clip;
    depth_use(&frm->depth, frm->depth.count - 1, &frm->view, to_clip);
    glm_scale(to_clip, (vec3){1, 1 / frm->view.exaggeration, 1});
    glDepthMask(GL_FALSE);
    glEnable(GL_DEPTH_CLAMP);
    glBindVertexArray(ctx->empty_arrays);
    draw_dome(ctx, frm, &OVERLAY_PROGRAM, 0, to_clip);
    glDisable(GL_DEPTH_CLAMP);
    return 1;
}
