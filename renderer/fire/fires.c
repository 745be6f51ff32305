#include "fire/fires.h"

#include "base/status.h"
#include "fire/fuel.h"
#include "gl/object_transform.h"
#include "shading/shading_context.h"

#include <stdlib.h>

static const program_desc FUEL_PROGRAM = {.vertex = "fire/fuel.vert", .fragment = "fire/fuel.frag"};
static const program_desc GLOW_PROGRAM = {.vertex = "fire/glow.vert", .fragment = "fire/glow.frag"};
static const program_desc FLAME_PROGRAM = {.vertex = "fire/flame.vert",
                                           .fragment = "fire/flame.frag"};

/// A smaller fire with no handle has nothing under it, so that a game can draw its own lamp.
#define PILE_FROM_M 0.3F

/// Every rate in the shaders is a whole number of turns in this many puffs.
#define PHASE_PERIOD 1024.0

enum { TORCH_EMBERS = 14, PILE_EMBERS = 60, QUAD_VERTICES = 6 };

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

static bool make_room(fires *all, int count) {
    if (count > all->capacity) {
        seen_fire *grown = realloc(all->seen, (size_t)count * sizeof *grown);
        if (!grown) {
            return false;
        }
        all->seen = grown;
        all->capacity = count;
    }
    if (!all->empty_arrays) {
        glGenVertexArrays(1, &all->empty_arrays);
    }
    return (all->torch.arrays || model_generate(&all->torch, fuel_add_torch)) &&
           (all->pile.arrays || model_generate(&all->pile, fuel_add_pile));
}

bool fires_prepare(fires *all, program_cache *programs, const frame *frm, scarp_error *error) {
    const scarp_look *look = &frm->look;
    all->count = 0;
    if (!look->fires || look->fire_count <= 0) {
        return true;
    }
    if (!make_room(all, look->fire_count)) {
        fail(error, SCARP_NO_MEMORY, "not enough memory for %d fires", look->fire_count);
        return false;
    }
    for (int i = 0; i < look->fire_count; i++) {
        all->count += make_drawable(&all->seen[all->count], &look->fires[i], frm);
    }
    qsort(all->seen, (size_t)all->count, sizeof *all->seen, farthest_first);
    return program_prepare(programs, &FUEL_PROGRAM, 0, error) &&
           program_prepare(programs, &GLOW_PROGRAM, 0, error) &&
           program_prepare(programs, &FLAME_PROGRAM, 0, error);
}

void fires_free(fires *all) {
    model_free(&all->torch);
    model_free(&all->pile);
    glDeleteVertexArrays(1, &all->empty_arrays);
    free(all->seen);
}

static float width_px(const seen_fire *fire, const frame *frm) {
    return fire->diameter_m * frm->view.focal_px / fmaxf(fire->distance_m, 1e-3F);
}

// Sets the uniforms of shaders/fire/fire.glsl.
static void use_fire(program_cache *programs, const program_desc *program, const seen_fire *fire,
                     const frame *frm, mat4 to_clip) {
    program_use(programs, program, 0, NULL);
    set_object_transform(programs, &frm->view, to_clip);
    set_vec3s(programs, "u_foot_m", 1, fire->foot_m);
    set_vec3s(programs, "u_axis", 1, fire->axis);
    set_vec3s(programs, "u_downwind", 1, fire->downwind);
    set_vec3(programs, "u_size_m", fire->diameter_m, fire->height_m, fire->handle_m);
    set_float(programs, "u_brightness", fire->brightness);
    set_float(programs, "u_phase", fire->phase);
    set_float(programs, "u_pixel", 1 / frm->view.focal_px);
}

int fires_draw_fuel(const fires *all, program_cache *programs, const frame *frm) {
    if (all->count == 0) {
        return 0;
    }
    int calls = 0;
    glEnable(GL_CULL_FACE);
    for (int slice = 0; slice < frm->depth.count; slice++) {
        mat4 to_clip;
        depth_use(&frm->depth, slice, &frm->view, to_clip);
        for (int i = 0; i < all->count; i++) {
            const seen_fire *fire = &all->seen[i];
            bool has_fuel = fire->handle_m > 0 || fire->diameter_m >= PILE_FROM_M;
            if (has_fuel && width_px(fire, frm) > 0.5F) {
                use_fire(programs, &FUEL_PROGRAM, fire, frm, to_clip);
                set_vec3s(programs, "u_upright", 1, fire->upright);
                model_draw(fire->handle_m > 0 ? &all->torch : &all->pile, 1, 1);
                calls++;
            }
        }
    }
    glDisable(GL_CULL_FACE);
    return calls;
}

static int draw_flame(program_cache *programs, const seen_fire *fire, const frame *frm,
                      mat4 to_clip) {
    float wide_px = width_px(fire, frm);
    int embers = fire->diameter_m >= PILE_FROM_M ? PILE_EMBERS : TORCH_EMBERS;
    use_fire(programs, &GLOW_PROGRAM, fire, frm, to_clip);
    glDrawArrays(GL_TRIANGLES, 0, QUAD_VERTICES * (1 + (wide_px > 3 ? embers : 0)));
    if (wide_px < 0.7F) {
        return 1;
    }
    use_fire(programs, &FLAME_PROGRAM, fire, frm, to_clip);
    set_int(programs, "u_steps", quality_of(frm->look.quality).flame_steps);
    glDrawArrays(GL_TRIANGLES, 0, QUAD_VERTICES);
    return 2;
}

int fires_draw_flames(const fires *all, program_cache *programs, const frame *frm) {
    if (all->count == 0) {
        return 0;
    }
    int calls = 0;
    glBindVertexArray(all->empty_arrays);
    glEnable(GL_BLEND);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    for (int slice = frm->depth.count - 1; slice >= 0; slice--) {
        mat4 to_clip;
        depth_use(&frm->depth, slice, &frm->view, to_clip);
        glDepthMask(GL_FALSE);
        for (int i = 0; i < all->count; i++) {
            const seen_fire *fire = &all->seen[i];
            calls += fire->brightness > 0 ? draw_flame(programs, fire, frm, to_clip) : 0;
        }
    }
    glDisable(GL_BLEND);
    return calls;
}
