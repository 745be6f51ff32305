#include "app/viewer/track_flight.h"

#include "app/common/scene/camera_moves.h"

static const double HURRY = 4;
static const double REMOTE_REFRESH_S = 3;

void track_flight_measure(track_flight *self, const track *route, const scene *world) {
    if (self->ground.length_m == 0 ||
        (self->ground_age_s > REMOTE_REFRESH_S && scarp_terrain_source(world->terrain)->request)) {
        self->ground = profile_of(route, world); // Finer ground may have arrived.
        self->ground_age_s = 0;
    }
}

void track_flight_start(track_flight *self, const track *route, const scene *world) {
    *self = (track_flight){.is_flying = true,
                           .shows_profile = true,
                           .along_m = self->along_m < route->length_m ? self->along_m : 0,
                           .ground = profile_of(route, world),
                           .eye_y_m = NAN};
}

void track_flight_step(track_flight *self, const track *route, const scene *world, double dt_s,
                       tick_input *next) {
    self->ground_age_s += dt_s;
    if (self->shows_profile) {
        track_flight_measure(self, route, world);
    }
    const scarp_controls *held = &next->controls;
    bool is_steered = held->forward != 0 || held->strafe != 0 || held->rise != 0 || !held->fly;
    self->is_flying &= isnan(self->eye_y_m) || (!is_steered && self->along_m < route->length_m);
    if (self->is_flying) {
        double speed_m_s = chase_speed_m_s(route);
        double step_s = dt_s * (held->run ? HURRY : 1);
        self->speed_m_s = speed_m_s * (held->run ? HURRY : 1);
        self->along_m = fmin(self->along_m + speed_m_s * step_s, route->length_m);
        scarp_camera camera = {
            .eye_m.y = self->eye_y_m, .yaw_deg = held->yaw_deg, .pitch_deg = held->pitch_deg};
        camera_chase(&camera, route, world, self->along_m, speed_m_s, step_s);
        self->eye_y_m = camera.eye_m.y;
        next->controls.yaw_deg = camera.yaw_deg;
        next->controls.pitch_deg = camera.pitch_deg;
        next->controls.fly = next->teleports = true;
        next->teleport_m = camera.eye_m;
    }
}
