// Draws the sky wherever nothing else was drawn, and the clouds that the eye is among.
#include "shading/sky.h"

#include "base/angles.h"
#include "gl/uniforms.h"
#include "shading/ramp.h"
#include "shading/view_sector.h"

static const program_desc SKY_PROGRAM = {"shading/sky.vert", "shading/sky.frag", WITH_CLOUDS,
                                         .variants = {WITH_NIGHT, WITH_NIGHT | WITH_DISC}};
static const program_desc OVERLAY_PROGRAM = {"shading/sky.vert", "shading/cloud_overlay.frag",
                                             .always = WITH_DISPLAY};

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

cloud_layer sky_cloud_layer(const shading_context *ctx, const frame *frm) {
    return wants_clouds(ctx, frm)
               ? cloud_layer_over(&ctx->land, cloud_opacity(ctx, frm),
                                  ctx->light.sky.now.conditions.amounts.cloud_cover,
                                  ctx->drift.moved_m)
               : (cloud_layer){0};
}

static bool has_near_clouds(const shading_context *ctx, const frame *frm) {
    return sky_has_clouds(ctx, frm) && ctx->panorama.latest.eye_km.y >= 0;
}

static bool update(void *state, shading_context *ctx, const frame *frm, scarp_error *error) {
    (void)state, (void)error;
    if (!sky_has_clouds(ctx, frm)) {
        return true;
    }

    scarp_vec3 eye_m = frm->view.eye_m;
    double unit_m = ctx->clouds.unit_m;
    double height_km = (eye_m.y - ctx->clouds.base_m) / unit_m;
    bool is_free = ctx->quality.among_clouds;
    double dip_sine = ctx->light.block.scarp_dip;
    panorama_request wanted = {
        .view = &frm->view,
        .clouds = {{(eye_m.x - ctx->clouds.drift_m.x) / unit_m,
                    is_free ? height_km : fmin(height_km, -LEAST_CLEARANCE_KM),
                    (eye_m.z - ctx->clouds.drift_m.z) / unit_m},
                   atan2(ctx->light.sky.now.day.sun.z, ctx->light.sky.now.day.sun.x),
                   ctx->clouds.growth},
        .dip_sine = is_free ? round(dip_sine * 1e4) / 1e4 : 0,
        .shown_dip_sine = dip_sine,
        .error_px = ctx->quality.cloud_error_px,
        .is_reflected = ctx->has_water,
        .most_rows = ctx->quality.cloud_rows,
        .weather = ctx->textures.weather};
    cloud_panorama_update(&ctx->panorama, frm->gl, &wanted);
    return true;
}

static bool is_moonlit(const time_of_day *day) {
    return day->key.y != day->sun.y;
}

void sky_bind_clouds(const shading_context *ctx, const frame *frm, bool shows) {
    double low_share = fmin(fmax(1.1 - 2.2 * ctx->light.sky.now.day.key.y, 0), 1);
    double opacity = shows ? cloud_opacity(ctx, frm) : 0;

    set_vec3(frm->gl, "u_cloud_mix", opacity * (1 - low_share), opacity * low_share, opacity);
    if (shows) {
        cloud_panorama_bind(&ctx->panorama, frm->gl);
    }
}

// Sets the frame that turns with the stars, and the sun and the moon in it.
static void set_stars(gl_state *gl, const ephemeris *heavens) {
    vec3 axes[3];
    vec3 bodies[2];
    for (int i = 0; i < 3; i++) {
        scarp_vec3 axis = heavens->star_axes[i];
        glm_vec3_copy((vec3){(float)axis.x, (float)axis.y, (float)axis.z}, axes[i]);
        bodies[0][i] = (float)vec3_dot(axis, heavens->sky.sun);
        bodies[1][i] = (float)vec3_dot(axis, heavens->sky.moon);
    }
    set_vec3s(gl, "u_star_axes", 3, axes[0]);
    set_vec3s(gl, "u_sun", 1, bodies[0]);
    set_vec3s(gl, "u_moon", 1, bodies[1]);
}

static void draw_dome(const shading_context *ctx, const frame *frm, const program_desc *desc,
                      unsigned features) {
    gl_state *gl = frm->gl;
    const scene_light *light = &ctx->light;
    const time_of_day *day = &light->sky.now.day;
    bool is_overlay = desc == &OVERLAY_PROGRAM;
    bool has_clouds = sky_has_clouds(ctx, frm) && has_near_clouds(ctx, frm) == is_overlay;
    state_use_program(gl, desc, features | (has_clouds ? WITH_CLOUDS : 0U));
    state_use_arrays(gl, gl->no_arrays);
    set_stars(gl, &light->sky.now.heavens);
    // The moon's face is as bright in any phase.
    rgb disc = scene_light_key(light, light->sky.now.height_m + 300);
    disc /= is_moonlit(day) ? fmaxf(day->moon_strength, 1e-12F) : 1;
    set_vec4(gl, "u_disc", disc[0], disc[1], disc[2],
             day->night * day->night * pow(1 - day->gloom, 2));
    set_float(gl, "u_is_moonlit", is_moonlit(day));
    // Taken low while the sun is up, for its colour, and higher as it sets, for the afterglow.
    rgb lit = scene_light_key(light, 500 + 6000 * fmin(fmax(0.5 - 12 * day->sun.y, 0), 1));
    set_vec4(gl, "u_cloud_light", lit[0], lit[1], lit[2], day->gloom);
    sky_bind_clouds(ctx, frm, has_clouds);
    set_vec2(gl, "u_cloud_zoom", ctx->panorama.layout.zoom.x, ctx->panorama.layout.zoom.z);
    set_float(gl, "u_radius_m", is_overlay ? NEAREST_CLOUD_M : 0);

    bool is_covered =
        !is_overlay && has_surroundings(frm) && has_ground(ctx) && frm->view.exaggeration <= 1;
    const float *dust = light->block.scarp_dust;
    segment_span span =
        sector_segments(sector_of(&frm->view, 0), atan2f(dust[3], dust[2]), SEGMENTS);
    state_draw(gl, GL_TRIANGLE_STRIP, 2 * span.first, 2 * (span.count + 1),
               is_covered ? UPPER_BANDS : BANDS);
}

// Cuts drawing down to the pixels around the sun or moon. Returns false if none are in view.
static bool scissor_to_glow(scarp_vec3 body, const frame *frm) {
    const projection *view = &frm->view;
    mat4 to_clip;
    depth_matrix(frm->depth.slices, view, frm->jitter_px, to_clip);
    vec4 clip;
    put4(clip, body.x, body.y / view->exaggeration, body.z, 0);
    glm_mat4_mulv(to_clip, clip, clip);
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

static void draw_sky(const void *state, const shading_context *ctx, const frame *frm) {
    (void)state;
    if (frm->view.orthographic_m > 0) {
        return;
    }
    const time_of_day *day = &ctx->light.sky.now.day;
    unsigned features = is_moonlit(day) ? WITH_NIGHT : 0U;
    state_switch(frm->gl, SWITCH_DEPTH_TEST);
    frame_use_background(frm);
    draw_dome(ctx, frm, &SKY_PROGRAM, features);
    const scarp_vec3 bodies[] = {day->moon, day->sun};
    for (int i = 0; i < (is_moonlit(day) ? 1 : 2) && day->gloom < 0.99F; i++) {
        if (bodies[i].y + ctx->light.block.scarp_dip > -GLOW_RADIUS &&
            scissor_to_glow(bodies[i], frm)) {
            state_switch(frm->gl, SWITCH_DEPTH_TEST | SWITCH_SCISSOR);
            draw_dome(ctx, frm, &SKY_PROGRAM, features | WITH_DISC);
        }
    }
}

static void draw_near_clouds(const void *state, const shading_context *ctx, const frame *frm) {
    (void)state;
    if (has_near_clouds(ctx, frm)) {
        state_switch(frm->gl, SWITCH_DEPTH_TEST | SWITCH_BLEND | SWITCH_DEPTH_CLAMP);
        frame_use_slice(frm, frm->depth.count - 1, false);
        draw_dome(ctx, frm, &OVERLAY_PROGRAM, 0);
    }
}

const render_pass SKY_PASS = {
    SCARP_PASS_SKY,
    {&SKY_PROGRAM, &OVERLAY_PROGRAM, &CLOUDS_PROGRAM},
    .update = update,
    .draw = {[STAGE_OPAQUE] = draw_sky, [STAGE_TRANSPARENT] = draw_near_clouds},
    .draws_without_ground = true};
