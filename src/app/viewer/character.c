#include "app/viewer/character.h"

#include "app/common/scene/viewpoint.h"
#include "base/angles.h"

static const double ARM_M = 0.95;
static const double NEAREST_M = 0.25;
static const double WADING_M = 0.7; // Any deeper, and the flame would dip under.
static const double HANDLE_M = 0.5;
/// Where the flame's foot is on screen, from -1 to 1: the flame can lean any way and stay in view.
static const double TORCH_RIGHT = 0.46;
static const double TORCH_UP = -0.5;

static void teleport(character *self, scarp_vec3 feet_at_m) {
    double ground_m = scarp_terrain_height_m(self->terrain, (scarp_vec2){feet_at_m.x, feet_at_m.z});
    bool airborne = !isnan(feet_at_m.y) && !(feet_at_m.y <= ground_m);
    feet_at_m.y = airborne ? feet_at_m.y : isnan(ground_m) ? 0 : ground_m;
    self->player.feet_m = feet_at_m;
    self->player.on_ground = !isnan(ground_m) && !airborne;
    self->player.velocity_m_s = (scarp_vec3){0};
    self->before_m = self->player.feet_m;
    self->holds_torch = false;
}

character character_make(scarp_terrain *terrain, scarp_vec3 feet_at_m, scarp_braking braking) {
    character self = {.terrain = terrain,
                      .player = scarp_player_make(terrain, (scarp_vec2){feet_at_m.x, feet_at_m.z}),
                      .flame = scarp_flame_make()};
    self.player.braking = braking;
    self.player.swim_depth_m = INFINITY; // A tick brings its own water, so that it replays.
    teleport(&self, feet_at_m);
    return self;
}

double character_time_s(const character *self) {
    return (double)self->ticks / TICKS_PER_S;
}

bool character_is_behind(const character *self, double time_s) {
    return character_time_s(self) < time_s - 1e-6;
}

/// Ground that arrives late may lie far below its stand-in, which is no reason for a fall.
static void follow_late_ground(character *self) {
    scarp_vec3 *feet_m = &self->player.feet_m;
    if (self->player.on_ground && scarp_terrain_source(self->terrain)->request) {
        double ground_m = scarp_terrain_height_m(self->terrain, (scarp_vec2){feet_m->x, feet_m->z});
        feet_m->y = isnan(ground_m) ? feet_m->y : fmax(ground_m, self->player.floor_m);
    }
}

void character_tick(character *self, const tick_input *input) {
    if (input->teleports) {
        teleport(self, input->teleport_m);
    }
    follow_late_ground(self);
    self->before_m = self->player.feet_m;
    self->player.floor_m = input->swims ? input->water_m - WADING_M : -INFINITY;
    double max_slope_deg = self->player.max_slope_deg;
    self->player.max_slope_deg = input->is_anchored ? 90 : max_slope_deg;
    self->player.obstacles = &input->obstacle;
    self->player.obstacle_count = input->obstacle.radius_m > 0;
    scarp_player_step(&self->player, &input->controls, self->terrain, 1.0 / TICKS_PER_S);
    self->player.max_slope_deg = max_slope_deg;
    self->player.obstacle_count = 0;
    self->ticks++;
}

void character_place_eye(character *self, double time_s, scarp_view *view) {
    scarp_vec3 feet_m = self->player.feet_m;
    double early = clamp((character_time_s(self) - time_s) * TICKS_PER_S, 0, 1);
    self->shown_m = vec3_step(feet_m, vec3_step(self->before_m, feet_m, -1), early);
    view->camera.eye_m = self->shown_m;
    view->camera.eye_m.y += EYE_HEIGHT_M;
}

static bool is_clear(const character *self, scarp_vec3 foot_m) {
    double ground_m = scarp_terrain_height_m(self->terrain, (scarp_vec2){foot_m.x, foot_m.z});
    return foot_m.y - HANDLE_M >= fmax(ground_m, self->player.floor_m + WADING_M);
}

/// Pulls the torch toward the eye until it clears the ground, by bisection. That keeps its place on
/// screen.
static scarp_vec3 torch_position(const character *self, scarp_vec3 eye_m, scarp_vec3 arm_m) {
    double clear = 1;
    if (!is_clear(self, vec3_step(eye_m, arm_m, clear))) {
        double nearest = NEAREST_M / sqrt(vec3_dot(arm_m, arm_m));
        clear = nearest;
        for (int halving = 1; halving <= 10; halving++) {
            double tried = clear + ldexp(1 - nearest, -halving);
            clear = is_clear(self, vec3_step(eye_m, arm_m, tried)) ? tried : clear;
        }
    }
    return vec3_step(eye_m, arm_m, clear);
}

void character_carry_torch(character *self, const scarp_view *view, const scarp_look *look,
                           double dt_s) {
    const scarp_camera *camera = &view->camera;
    frame_axes axes = axes_of(camera->yaw_deg, camera->pitch_deg);
    double tan_y = tan(camera->fov_deg / 2 * RADIANS_PER_DEGREE);
    // In a narrow view the torch is held further out, and then made smaller, so that it keeps its
    // size on screen.
    double wanted_m = ARM_M * tan(30 * RADIANS_PER_DEGREE) / tan_y;
    double ahead_m = clamp(wanted_m, 0.3, 3);
    float scale = (float)fmin(ahead_m / wanted_m, 1);
    double aspect = fmin((double)view->width_px / view->height_px, 2);
    scarp_vec3 arm_m = vec3_step((scarp_vec3){0}, axes.ahead, ahead_m);
    arm_m = vec3_step(arm_m, axes.right, TORCH_RIGHT * ahead_m * tan_y * aspect);
    arm_m = vec3_step(arm_m, axes.up, TORCH_UP * ahead_m * tan_y);

    scarp_vec3 velocity = self->player.velocity_m_s;
    double speed_share =
        self->player.on_ground ? fmin(hypot(velocity.x, velocity.z) / 2.5, 1.5) : 0;
    self->bob_phase += 12 * speed_share * dt_s;
    arm_m.y += 0.02 * ahead_m * tan_y * speed_share * sin(self->bob_phase);
    arm_m.y /= view->exaggeration; // The renderer stretches it again.
    arm_m = scarp_globe_to_map(&view->globe, arm_m);

    scarp_vec3 foot_m = torch_position(self, camera->eye_m, arm_m);
    if (self->holds_torch) {
        scarp_vec3 step_m = vec3_step(foot_m, self->torch.foot_m, -1);
        scarp_flame_step(&self->flame, (scarp_vec2){step_m.x, step_m.z}, dt_s);
    }
    self->holds_torch = true;
    self->torch = scarp_flame_fire(&self->flame, foot_m, look->wind_m_s, look->clock_s);
    self->torch.handle_m = scale * (float)HANDLE_M;
    self->torch.diameter_m *= scale;
    self->torch.height_m *= scale;
    // Toward a hand below the picture, wherever the eye looks.
    self->torch.handle_way = vec3_step(vec3_step((scarp_vec3){0}, axes.up, -1), axes.ahead, -0.3);
}
