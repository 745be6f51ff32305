#include "app/bench/visit.h"

#include "app/common/scene/time_of_day.h"
#include "base/angles.h"

typedef enum activity { ZOOM, NIGHT, PAINT, RESIZE, ACTIVITY_COUNT } activity;

static activity activity_at(double share) {
    return share < 1 ? (activity)(share * (int)ACTIVITY_COUNT) : RESIZE;
}

const char *visit_activity(double share) {
    static const char *const names[] = {"zooming", "passing through the night", "painting",
                                        "resizing"};
    return names[activity_at(share)];
}

/// One dab of a stroke from left to right, ahead of the eye.
static bool paint(scene *world, double along, scarp_error *error) {
    const scarp_camera *camera = &world->view.camera;
    frame_axes axes = axes_of(camera->yaw_deg + 40 * (along - 0.5), 0);
    scarp_vec3 at_m = vec3_step(camera->eye_m, axes.ahead, 120);
    scarp_brush dab = {SCARP_BRUSH_PAINT, {at_m.x, at_m.z}, .radius_m = 10};
    return scarp_terrain_edit(world->terrain, &dab, error) == SCARP_OK;
}

bool visit_act(scene *world, const drawing_options *drawing, double share, scarp_error *error) {
    const double most_zoom = 12;
    activity now = activity_at(share);
    double along = share * (int)ACTIVITY_COUNT - (int)now;
    double there_and_back = 1 - fabs(2 * along - 1);

    scarp_view *view = &world->view;
    double zoom = now == ZOOM ? pow(most_zoom, there_and_back) : 1;
    view->camera.fov_deg = fmax(drawing->view.camera.fov_deg / zoom, 0.1);
    double scale = now == RESIZE ? 1 - there_and_back / 2 : 1;
    view->width_px = (int)ceil(drawing->view.width_px * scale);
    view->height_px = (int)ceil(drawing->view.height_px * scale);

    scarp_look *look = &world->look;
    look->time_h = drawing->look.time_h;
    look->utc_s = drawing->look.utc_s;
    if (now == NIGHT) {
        look_set_hour(look, 0, look_hour(look, 0) + 24 * along);
    }
    return now != PAINT || paint(world, along, error);
}
