#include "app/viewer/track_flight.h"

#include "base/angles.h"

static const double DURATION_S = 60;
static const double SLOWEST_M_S = 25;
static const double FASTEST_M_S = 600;
static const double HURRY = 4;
static const double BEHIND_S = 4; ///< The eye is as far back as the point goes in this time.
static const double TURN_S = 1.5; ///< The time constants of the heading and of the eye's height.
static const double RISE_S = 0.7;
static const double REMOTE_REFRESH_S = 3;

void track_flight_start(track_flight *self, const track *route, const scene *world) {
    *self = (track_flight){.is_flying = true,
                           .shows_profile = true,
                           .along_m = self->along_m < route->length_m ? self->along_m : 0,
                           .ground = profile_of(route, world),
                           .eye_y_m = NAN};
}

/// A moving average, which rounds off hairpins and the receiver's jitter.
static scarp_vec3 smoothed_m(const track *route, double along_m, double reach_m) {
    enum { TAPS = 8 };
    scarp_vec3 sum_m = {0};
    for (int i = -TAPS; i <= TAPS; i++) {
        scarp_vec2 at_m = track_at_m(route, along_m + reach_m * i / TAPS);
        sum_m = vec3_step(sum_m, (scarp_vec3){at_m.x, 0, at_m.z}, 1.0 / (2 * TAPS + 1));
    }
    return sum_m;
}

static double height_under_m(const scene *world, scarp_vec3 at_m) {
    return scene_surface_m(world, (scarp_vec2){at_m.x, at_m.z});
}

static void place_eye(track_flight *self, const track *route, const scene *world, double behind_m,
                      double dt_s, tick_input *next) {
    bool is_first = isnan(self->eye_y_m);
    double turn = is_first ? 1 : -expm1(-dt_s / TURN_S);
    scarp_controls *controls = &next->controls;
    scarp_vec3 target_m = smoothed_m(route, self->along_m, behind_m / 2);
    scarp_vec3 way_m = vec3_step(smoothed_m(route, self->along_m + behind_m / 2, behind_m),
                                 smoothed_m(route, self->along_m - behind_m / 2, behind_m), -1);
    double heading_deg = atan2(way_m.x, 0 - way_m.z) / RADIANS_PER_DEGREE;
    controls->yaw_deg =
        wrap_deg(controls->yaw_deg + turn * remainder(heading_deg - controls->yaw_deg, 360));

    scarp_vec3 eye_m = vec3_step(target_m, axes_of(controls->yaw_deg, 0).ahead, -behind_m);
    target_m.y = height_under_m(world, target_m);
    target_m.y = isnan(target_m.y) ? world->look.high_m : target_m.y;
    double ground_m = height_under_m(world, eye_m);
    double wanted_m = fmax(target_m.y + 0.5 * behind_m, ground_m + 0.3 * behind_m);
    eye_m.y = is_first ? wanted_m : wanted_m + (self->eye_y_m - wanted_m) * exp(-dt_s / RISE_S);
    eye_m.y = self->eye_y_m = fmax(eye_m.y, ground_m + 0.1 * behind_m);

    // The point stays below the middle, to leave room for what lies ahead.
    double drop_m = (eye_m.y - target_m.y) * world->view.exaggeration;
    controls->pitch_deg +=
        turn * (-0.7 * atan2(drop_m, behind_m) / RADIANS_PER_DEGREE - controls->pitch_deg);
    controls->fly = next->teleports = true;
    next->teleport_m = eye_m;
}

void track_flight_step(track_flight *self, const track *route, const scene *world, double dt_s,
                       tick_input *next) {
    self->ground_age_s += dt_s;
    if (self->shows_profile && self->ground_age_s > REMOTE_REFRESH_S &&
        scarp_terrain_source(world->terrain)->request) {
        self->ground = profile_of(route, world); // Finer ground may have arrived.
        self->ground_age_s = 0;
    }
    const scarp_controls *held = &next->controls;
    bool is_steered = held->forward != 0 || held->strafe != 0 || held->rise != 0 || !held->fly;
    self->is_flying &= isnan(self->eye_y_m) || (!is_steered && self->along_m < route->length_m);
    if (self->is_flying) {
        double speed_m_s = clamp(route->length_m / DURATION_S, SLOWEST_M_S, FASTEST_M_S);
        double step_s = dt_s * (held->run ? HURRY : 1);
        self->speed_m_s = speed_m_s * (held->run ? HURRY : 1);
        self->along_m = fmin(self->along_m + speed_m_s * step_s, route->length_m);
        place_eye(self, route, world, speed_m_s * BEHIND_S, step_s, next);
    }
}
