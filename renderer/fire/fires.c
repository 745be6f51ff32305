// Draws the look's fires: what they burn on, their glow and embers, and their flames.

#include "base/status.h"
#include "fire/fuel.h"
#include "gl/model.h"
#include "gl/uniforms.h"
#include "shading/pass.h"

#include <stdlib.h>

static const program_desc FUEL_PROGRAM = {.vertex = "fire/fuel.vert", .fragment = "fire/fuel.frag"};
static const program_desc GLOW_PROGRAM = {
    .vertex = "fire/glow.vert", .fragment = "fire/glow.frag", .always = WITH_DISPLAY};
static const program_desc FLAME_PROGRAM = {
    .vertex = "fire/flame.vert", .fragment = "fire/flame.frag", .always = WITH_DISPLAY};

/// A smaller fire with no handle has nothing under it, so that a game can draw its own lamp.
#define PILE_FROM_M 0.3F

/// Every rate in the shaders is a whole number of turns in this many puffs.
#define PHASE_PERIOD 1024.0

enum { TORCH_EMBERS = 14, PILE_EMBERS = 60, QUAD_VERTICES = 6 };

/// A fire in view, made safe to draw. Its foot is in true metres from the eye.
typedef struct seen_fire {
    vec3 foot_m;
    vec3 axis;     ///< Of the flame.
    vec3 downwind; ///< At right angles to the axis.
    vec3 upright;  ///< Of what it burns on.
    float diameter_m, height_m, handle_m, brightness;
    float distance_m;
    float phase; ///< Counts its puffs, and wraps where the shaders repeat.
} seen_fire;

typedef struct fires {
    model torch, pile;
    seen_fire *seen; ///< Farthest first. The caller may free the look's own before the draw.
    int count, capacity;
} fires;

static bool make_drawable(seen_fire *out, const scarp_fire *fire, const frame *frm) {
    scarp_vec3 eye_m = frm->view.eye_m;
    scarp_vec3 foot_m = {fire->foot_m.x - eye_m.x, fire->foot_m.y - eye_m.y,
                         fire->foot_m.z - eye_m.z};
    double distance_m = hypot(hypot(foot_m.x, foot_m.z), foot_m.y * frm->view.exaggeration);
    if (!(distance_m < 1e7 && fire->diameter_m >= 1e-4F && fire->diameter_m <= 1e4F)) {
        return false;
    }
    float tilt = glm_rad(fminf(fmaxf(fire->tilt_deg, 0), 90));
    float heading = glm_rad(isfinite(fire->heading_deg) ? fmodf(fire->heading_deg, 360) : 0);
    float east = sinf(heading);
    float south = -cosf(heading);
    double puffs = finite_or_zero(frm->look.clock_s) * 1.5 / sqrt((double)fire->diameter_m);
    *out = (seen_fire){
        .foot_m = {(float)foot_m.x, (float)foot_m.y, (float)foot_m.z},
        .axis = {east * sinf(tilt), cosf(tilt), south * sinf(tilt)},
        .downwind = {east * cosf(tilt), -sinf(tilt), south * cosf(tilt)},
        .upright = {0, 1, 0},
        .diameter_m = fire->diameter_m,
        .height_m = fminf(fmaxf(fire->height_m, 0.1F * fire->diameter_m), 100 * fire->diameter_m),
        .handle_m = fminf(fmaxf(fire->handle_m, 0), 1e4F),
        .brightness = fire->height_m > 0 ? fminf(fmaxf(fire->brightness, 0), 100) : 0,
        .distance_m = (float)distance_m,
        .phase = (float)remainder(puffs + 37.3 * (double)(fire - frm->look.fires), PHASE_PERIOD)};
    scarp_vec3 way = fire->handle_way;
    double length = hypot(hypot(way.x, way.z), way.y);
    if (out->handle_m > 0 && length > 0 && isfinite(length)) {
        glm_vec3_negate_to(
            (vec3){(float)(way.x / length), (float)(way.y / length), (float)(way.z / length)},
            out->upright);
    }
    return true;
}

static int farthest_first(const void *a, const void *b) {
    float first = ((const seen_fire *)a)->distance_m;
    float second = ((const seen_fire *)b)->distance_m;
    return (first < second) - (first > second);
}

static bool make_room(fires *all, gl_state *gl, int count) {
    if (count > all->capacity) {
        seen_fire *grown = realloc(all->seen, (size_t)count * sizeof *grown);
        if (!grown) {
            return false;
        }
        all->seen = grown;
        all->capacity = count;
    }

    return (all->torch.arrays || model_generate(&all->torch, gl, fuel_add_torch)) &&
           (all->pile.arrays || model_generate(&all->pile, gl, fuel_add_pile));
}

static bool update(void *state, shading_context *ctx, const frame *frm, scarp_error *error) {
    (void)ctx;
    fires *all = state;
    const scarp_look *look = &frm->look;
    all->count = 0;
    if (!look->fires || look->fire_count <= 0) {
        return true;
    }
    if (!make_room(all, frm->gl, look->fire_count)) {
        return failed(error, SCARP_NO_MEMORY, "not enough memory for %d fires", look->fire_count);
    }
    for (int i = 0; i < look->fire_count; i++) {
        all->count += make_drawable(&all->seen[all->count], &look->fires[i], frm);
    }
    qsort(all->seen, (size_t)all->count, sizeof *all->seen, farthest_first);
    return true;
}

static void free_fires(void *state, gl_state *gl) {
    (void)gl;
    fires *all = state;
    model_free(&all->torch);
    model_free(&all->pile);

    free(all->seen);
}

static float width_px(const seen_fire *fire, const frame *frm) {
    return fire->diameter_m * frm->view.focal_px / fmaxf(fire->distance_m, 1e-3F);
}

// Sets the uniforms of shaders/fire/fire.glsl.
static void use_fire(gl_state *gl, const program_desc *program, const seen_fire *fire) {
    state_use_program(gl, program, 0);
    set_vec3s(gl, "u_foot_m", 1, fire->foot_m);
    set_vec3s(gl, "u_axis", 1, fire->axis);
    set_vec3s(gl, "u_downwind", 1, fire->downwind);
    set_vec3(gl, "u_size_m", fire->diameter_m, fire->height_m, fire->handle_m);
    set_float(gl, "u_brightness", fire->brightness);
    set_float(gl, "u_phase", fire->phase);
}

static void draw_fuel(const void *state, const shading_context *ctx, const frame *frm) {
    (void)ctx;
    const fires *all = state;
    gl_state *gl = frm->gl;
    for (int slice = 0; all->count > 0 && slice < frm->depth.count; slice++) {
        state_switch(gl, SWITCH_DEPTH_TEST | SWITCH_CULL);
        frame_use_slice(frm, slice, true);
        for (const seen_fire *fire = all->seen; fire < all->seen + all->count; fire++) {
            bool has_fuel = fire->handle_m > 0 || fire->diameter_m >= PILE_FROM_M;
            if (has_fuel && width_px(fire, frm) > 0.5F) {
                use_fire(gl, &FUEL_PROGRAM, fire);
                set_vec3s(gl, "u_upright", 1, fire->upright);
                model_draw(fire->handle_m > 0 ? &all->torch : &all->pile, gl, 1, 1);
            }
        }
    }
}

static void draw_flame(const seen_fire *fire, const frame *frm, int steps) {
    gl_state *gl = frm->gl;
    float wide_px = width_px(fire, frm);
    int embers = fire->diameter_m >= PILE_FROM_M ? PILE_EMBERS : TORCH_EMBERS;
    use_fire(gl, &GLOW_PROGRAM, fire);
    state_draw(gl, GL_TRIANGLES, 0, QUAD_VERTICES * (1 + (wide_px > 3 ? embers : 0)), 1);
    if (wide_px >= 0.7F) {
        use_fire(gl, &FLAME_PROGRAM, fire);
        set_int(gl, "u_steps", steps);
        state_draw(gl, GL_TRIANGLES, 0, QUAD_VERTICES, 1);
    }
}

static void draw_flames(const void *state, const shading_context *ctx, const frame *frm) {
    const fires *all = state;
    for (int slice = frm->depth.count - 1; all->count > 0 && slice >= 0; slice--) {
        state_switch(frm->gl, SWITCH_DEPTH_TEST | SWITCH_BLEND);
        state_use_arrays(frm->gl, frm->gl->no_arrays);
        frame_use_slice(frm, slice, false);
        for (const seen_fire *fire = all->seen; fire < all->seen + all->count; fire++) {
            if (fire->brightness > 0) {
                draw_flame(fire, frm, ctx->quality.flame_steps);
            }
        }
    }
}

const render_pass FIRE_PASS = {
    SCARP_PASS_FIRE,
    {&FUEL_PROGRAM, &GLOW_PROGRAM, &FLAME_PROGRAM},
    sizeof(fires),
    update,
    .draw = {[STAGE_OPAQUE] = draw_fuel, [STAGE_TRANSPARENT] = draw_flames},
    .free = free_fires};
