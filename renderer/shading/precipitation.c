// Draws the rain and the snow that fall near the eye. Further off, they are haze.
#include "gl/uniforms.h"
#include "shading/pass.h"
#include "shading/precipitation_constants.h"

static const program_desc PROGRAM = {.vertex = "shading/precipitation.vert",
                                     .fragment = "shading/precipitation.frag",
                                     .always = WITH_DISPLAY};

enum { MOST_DROPS = 24000, QUAD_VERTICES = 6 };

typedef struct drop_kind {
    double fall_m_s, seen_s, radius_m, opacity, flutter_m;
} drop_kind;

static const drop_kind RAIN = {8, 0.018, 0.001, 0.2, 0};
static const drop_kind SNOW = {1, 0.004, 0.008, 0.9, 0.15};

static void draw_drops(const shading_context *ctx, const frame *frm, const drop_kind *kind,
                       double amount) {
    if (amount == 0) {
        return;
    }
    gl_state *gl = frm->gl;
    scarp_vec3 eye_m = frm->view.eye_m;
    state_switch(gl, SWITCH_DEPTH_TEST | SWITCH_BLEND);
    frame_use_slice(frm, 0, false);
    state_use_program(gl, &PROGRAM, 0);
    state_use_arrays(gl, gl->no_arrays);
    set_vec3(gl, "u_moved_m", fmod(ctx->drift.moved_m.x - eye_m.x, PRECIPITATION_M),
             fmod(-kind->fall_m_s * ctx->drift.clock_s - eye_m.y, PRECIPITATION_M),
             fmod(ctx->drift.moved_m.z - eye_m.z, PRECIPITATION_M));
    set_vec3(gl, "u_streak_m", kind->seen_s * finite_or_zero(frm->look.wind_m_s.x),
             -kind->seen_s * kind->fall_m_s, kind->seen_s * finite_or_zero(frm->look.wind_m_s.z));
    set_vec3(gl, "u_drop", kind->radius_m, kind->opacity, kind->flutter_m);
    state_draw(gl, GL_TRIANGLES, 0, QUAD_VERTICES * (int)(MOST_DROPS * amount), 1);
}

static void draw(const void *state, const shading_context *ctx, const frame *frm) {
    (void)state;
    if (ctx->light.block.scarp_fog[3] > 0) {
        scarp_weather amounts = ctx->light.sky.now.conditions.amounts;
        draw_drops(ctx, frm, &RAIN, amounts.rain);
        draw_drops(ctx, frm, &SNOW, amounts.snow);
    }
}

const render_pass PRECIPITATION_PASS = {
    SCARP_PASS_SKY, {&PROGRAM}, .draw[STAGE_TRANSPARENT] = draw};
