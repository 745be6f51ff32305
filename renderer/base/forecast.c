#include "base/forecast.h"

#include "base/angles.h"

#include <math.h>

#define LEAST_MARGIN_M 0.01
#define LEAST_MARGIN_RAD 0.002
#define MOST_MARGIN_RAD 0.05

/// The margin for the eye is at most this, and a share of its step.
#define MOST_MARGIN_M 0.1
#define MOST_MARGIN_STEPS 0.3

/// The share of a margin that is kept from one frame to the next.
#define MARGIN_DECAY 0.9

static double length_of(scarp_vec3 v) {
    return sqrt(vec3_dot(v, v));
}

void forecast_update(forecast *self, const scarp_view *view, const projection *now) {
    const scarp_camera *last = self->cameras;
    scarp_view next = *view;
    scarp_camera *camera = &next.camera;
    scarp_vec3 step_m = vec3_step(camera->eye_m, last->eye_m, -1);
    double last_step_m = length_of(vec3_step(last->eye_m, last[1].eye_m, -1));
    // A step that is far longer than the one before is a jump, and will not be repeated.
    if (length_of(step_m) < 4 * last_step_m + 1) {
        camera->eye_m = vec3_step(camera->eye_m, step_m, 1);
        camera->yaw_deg += remainder(camera->yaw_deg - last->yaw_deg, 360);
        camera->pitch_deg += camera->pitch_deg - last->pitch_deg;
        camera->roll_deg += remainder(camera->roll_deg - last->roll_deg, 360);
    }
    self->cameras[1] = self->cameras[0];
    self->cameras[0] = view->camera;

    const projection *missed = &self->next;
    double margin_m = fmax(2 * projection_apart_m(missed, now), MARGIN_DECAY * missed->margin_m);
    double margin_rad =
        fmax(2 * projection_apart_rad(missed, now), MARGIN_DECAY * missed->margin_rad);
    if (projection_make(&self->next, &next, NULL) != SCARP_OK) {
        self->next = *now;
    }
    double stride_m = projection_apart_m(&self->next, now);
    if (stride_m > 0 || projection_apart_rad(&self->next, now) > 0) {
        self->next.margin_m =
            (float)clamp(margin_m, LEAST_MARGIN_M, MOST_MARGIN_M + MOST_MARGIN_STEPS * stride_m);
        self->next.margin_rad = (float)clamp(margin_rad, LEAST_MARGIN_RAD, MOST_MARGIN_RAD);
    }
}
