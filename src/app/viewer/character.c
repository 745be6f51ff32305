#include "app/viewer/character.h"

#include "app/viewpoint.h"
#include "base/angles.h"

static const double ARM_M = 0.95;
static const double NEAREST_M = 0.25;
static const double WADING_M = 0.7; // Any deeper, and the flame would dip under.
static const double HANDLE_M = 0.5;
/// Where the flame's foot is on screen, from -1 to 1: the flame can lean any way and stay in view.
static const double TORCH_RIGHT = 0.46;
static const double TORCH_UP = -0.5;

static void place(walker *hero, scarp_vec3 place_m) {
    scarp_player standing = scarp_player_make(hero->terrain, (scarp_vec2){place_m.x, place_m.z});
    bool airborne = !isnan(place_m.y) && (!standing.on_ground || place_m.y > standing.feet_m.y);
    hero->player.feet_m = airborne ? place_m : standing.feet_m;
    hero->player.on_ground = standing.on_ground && !airborne;
    hero->player.velocity_m_s = (scarp_vec3){0};
    hero->before_m = hero->player.feet_m;
    hero->holds_torch = false;
}

walker walker_make(scarp_terrain *terrain, scarp_vec3 place_m, scarp_braking braking) {
    walker hero = {.terrain = terrain,
                   .player = scarp_player_make(terrain, (scarp_vec2){place_m.x, place_m.z}),
                   .flame = scarp_flame_make()};
    hero.player.braking = braking;
    place(&hero, place_m);
    return hero;
}

double walker_time_s(const walker *hero) {
    return (double)hero->ticks / TICKS_PER_S;
}

bool walker_is_behind(const walker *hero, double time_s) {
    return walker_time_s(hero) < time_s - 1e-6;
}

void walker_tick(walker *hero, const orders *given) {
    if (given->places) {
        place(hero, given->place_m);
    }
    hero->before_m = hero->player.feet_m;
    hero->player.floor_m = given->swims ? given->water_m - WADING_M : -INFINITY;
    scarp_player_step(&hero->player, &given->controls, hero->terrain, 1.0 / TICKS_PER_S);
    hero->ticks++;
}

void walker_place_eye(walker *hero, double time_s, scarp_view *view) {
    scarp_vec3 feet_m = hero->player.feet_m;
    double early = clamp((walker_time_s(hero) - time_s) * TICKS_PER_S, 0, 1);
    hero->shown_m = vec3_step(feet_m, vec3_step(hero->before_m, feet_m, -1), early);
    view->camera.eye_m = hero->shown_m;
    view->camera.eye_m.y += EYE_HEIGHT_M;
}

static bool is_clear(const walker *hero, scarp_vec3 foot_m) {
    double ground_m = scarp_terrain_height_m(hero->terrain, (scarp_vec2){foot_m.x, foot_m.z});
    return foot_m.y - HANDLE_M >= fmax(ground_m, hero->player.floor_m + WADING_M);
}

/// Draws the hand back along the line of sight, which keeps the torch's place on screen.
static scarp_vec3 reach_out(const walker *hero, scarp_vec3 eye_m, scarp_vec3 arm_m) {
    double clear = 1;
    if (!is_clear(hero, vec3_step(eye_m, arm_m, clear))) {
        double nearest = NEAREST_M / sqrt(vec3_dot(arm_m, arm_m));
        clear = nearest;
        for (int halving = 1; halving <= 10; halving++) {
            double tried = clear + ldexp(1 - nearest, -halving);
            clear = is_clear(hero, vec3_step(eye_m, arm_m, tried)) ? tried : clear;
        }
    }
    return vec3_step(eye_m, arm_m, clear);
}

void walker_carry_torch(walker *hero, const scarp_view *view, const scarp_look *look, double dt_s) {
    const scarp_camera *camera = &view->camera;
    frame_axes axes = axes_of(camera->yaw_deg, camera->pitch_deg);
    double tan_y = tan(camera->fov_deg / 2 * RADIANS_PER_DEGREE);
    // In a narrow view the torch is held further out, so that it keeps its size on screen.
    double ahead_m = clamp(ARM_M * tan(30 * RADIANS_PER_DEGREE) / tan_y, 0.5, 3);
    double aspect = fmin((double)view->width_px / view->height_px, 2);
    scarp_vec3 arm_m = vec3_step((scarp_vec3){0}, axes.ahead, ahead_m);
    arm_m = vec3_step(arm_m, axes.right, TORCH_RIGHT * ahead_m * tan_y * aspect);
    arm_m = vec3_step(arm_m, axes.up, TORCH_UP * ahead_m * tan_y);

    scarp_vec3 velocity = hero->player.velocity_m_s;
    double pace = hero->player.on_ground ? fmin(hypot(velocity.x, velocity.z) / 2.5, 1.5) : 0;
    hero->stride += 12 * pace * dt_s;
    arm_m.y += 0.02 * ahead_m * tan_y * pace * sin(hero->stride);
    arm_m.y /= view->exaggeration; // The renderer stretches it again.

    scarp_vec3 foot_m = reach_out(hero, camera->eye_m, arm_m);
    if (hero->holds_torch) {
        scarp_vec3 step_m = vec3_step(foot_m, hero->torch.foot_m, -1);
        scarp_flame_step(&hero->flame, (scarp_vec2){step_m.x, step_m.z}, dt_s);
    }
    hero->holds_torch = true;
    hero->torch = scarp_flame_fire(&hero->flame, foot_m, look->wind_m_s, look->clock_s);
    hero->torch.handle_m = (float)HANDLE_M;
    // Toward a hand below the picture, wherever the eye looks.
    hero->torch.handle_way = vec3_step(vec3_step((scarp_vec3){0}, axes.up, -1), axes.ahead, -0.3);
}
