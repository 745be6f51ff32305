#include "app/common/scene/camera_moves.h"

#include "app/common/scene/height_grid.h"
#include "app/common/scene/screen_point.h"
#include "base/status.h"

static const double ORBIT_S = 20;
static const double CHASE_S = 60;
static const double SLOWEST_M_S = 25;
static const double FASTEST_M_S = 600;
static const double BEHIND_S = 4; ///< The eye is as far back as the point goes in this time.
static const double TURN_S = 1.5; ///< The time constants of the heading and of the eye's height.
static const double RISE_S = 0.7;

void camera_orbit(scarp_view *view, scarp_vec3 pivot_m, double right_deg, double up_deg) {
    scarp_camera *camera = &view->camera;
    scarp_vec3 to_m = screen_point_of(view, pivot_m).drawn_m;
    to_m.y *= view->exaggeration;
    frame_axes before = axes_of(camera->yaw_deg, camera->pitch_deg);
    camera->yaw_deg = wrap_deg(camera->yaw_deg + right_deg);
    camera->pitch_deg += up_deg;
    frame_axes after = axes_of(camera->yaw_deg, camera->pitch_deg);
    scarp_vec3 turned_m = vec3_step((scarp_vec3){0}, after.ahead, vec3_dot(to_m, before.ahead));
    turned_m = vec3_step(turned_m, after.right, vec3_dot(to_m, before.right));
    turned_m = vec3_step(turned_m, after.up, vec3_dot(to_m, before.up));
    turned_m.y /= view->exaggeration;
    camera->eye_m = vec3_step(pivot_m, scarp_globe_to_map(&view->globe, turned_m), -1);
}

double chase_speed_m_s(const track *route) {
    return clamp(route->length_m / CHASE_S, SLOWEST_M_S, FASTEST_M_S);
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

void camera_chase(scarp_camera *camera, const track *route, const scene *world, double along_m,
                  double speed_m_s, double dt_s) {
    double behind_m = speed_m_s * BEHIND_S;
    bool is_first = isnan(camera->eye_m.y);
    double turn = is_first ? 1 : -expm1(-dt_s / TURN_S);
    scarp_vec3 target_m = smoothed_m(route, along_m, behind_m / 2);
    scarp_vec3 way_m = vec3_step(smoothed_m(route, along_m + behind_m / 2, behind_m),
                                 smoothed_m(route, along_m - behind_m / 2, behind_m), -1);
    double heading_deg = atan2(way_m.x, 0 - way_m.z) / RADIANS_PER_DEGREE;
    camera->yaw_deg =
        wrap_deg(camera->yaw_deg + turn * remainder(heading_deg - camera->yaw_deg, 360));

    scarp_vec3 eye_m = vec3_step(target_m, axes_of(camera->yaw_deg, 0).ahead, -behind_m);
    target_m.y = height_under_m(world, target_m);
    target_m.y = isnan(target_m.y) ? world->look.high_m : target_m.y;
    double ground_m = height_under_m(world, eye_m);
    double wanted_m = fmax(target_m.y + 0.5 * behind_m, ground_m + 0.3 * behind_m);
    eye_m.y = is_first ? wanted_m : wanted_m + (camera->eye_m.y - wanted_m) * exp(-dt_s / RISE_S);
    eye_m.y = fmax(eye_m.y, ground_m + 0.1 * behind_m);
    camera->eye_m = eye_m;

    // The point stays below the middle, to leave room for what lies ahead.
    double drop_m = (eye_m.y - target_m.y) * world->view.exaggeration;
    camera->pitch_deg +=
        turn * (-0.7 * atan2(drop_m, behind_m) / RADIANS_PER_DEGREE - camera->pitch_deg);
}

/// Moves the eye to where it sees the whole block from every side. Returns the block's middle.
static scarp_vec3 frame_block(const scene *world, scarp_view *view) {
    const scarp_look *look = &world->look;
    scarp_vec2 size_m = source_area_m(scarp_terrain_source(world->terrain)).max;
    double half_height_m = (look->high_m - look->low_m + look->block_m) / 2;
    scarp_vec3 middle_m = {size_m.x / 2, look->high_m - half_height_m, size_m.z / 2};
    double radius_m = hypot(size_m.x, size_m.z) / 2;
    frame_axes axes = axes_of(view->camera.yaw_deg, view->camera.pitch_deg);
    double tan_y = tan(view->camera.fov_deg / 2 * RADIANS_PER_DEGREE);
    // The cylinder around the block must fit across the picture, and its near rim must be in it.
    double across_m = radius_m / sin(atan(tan_y * view->width_px / view->height_px));
    double rim_m = radius_m * fabs(axes.ahead.y) + half_height_m * view->exaggeration * axes.up.y;
    axes.ahead.y /= view->exaggeration;
    view->camera.eye_m =
        vec3_step(middle_m, axes.ahead, -fmax(across_m, rim_m / tan_y + radius_m * axes.up.y));
    return middle_m;
}

/// The ground in the middle of the picture, or the eye itself if that is sky.
static scarp_vec3 find_pivot_m(const scene *world, const scarp_view *view) {
    scarp_hit hit;
    scarp_vec3 ahead = screen_ray(view, view->width_px / 2.0, view->height_px / 2.0);
    return scarp_terrain_pick(world->terrain, &view->globe, view->camera.eye_m, ahead, INFINITY,
                              &hit)
               ? hit.at_m
               : view->camera.eye_m;
}

bool camera_move_path(table *path, camera_move move, const scene *world, const track *route,
                      double length_s, double fps, scarp_error *error) {
    if (move == MOVE_TRACK && route->length_m == 0) {
        return failed(error, SCARP_BAD_INPUT, "the track has no line to fly along");
    }
    if (length_s == 0) {
        length_s = move == MOVE_TRACK ? route->length_m / chase_speed_m_s(route) : ORBIT_S;
    }
    if (!path_make_frames(path, "the flight", length_s, fps, error)) {
        return false;
    }
    scarp_view start = world->view;
    scarp_look look = world->look;
    scene_locate(world, &start, &look);
    bool is_block = look.block_m > 0 && !scene_is_endless(world);
    scarp_vec3 pivot_m = is_block ? frame_block(world, &start) : find_pivot_m(world, &start);
    scarp_view view = {.camera.eye_m.y = NAN};
    for (size_t row = 0; row < path->row_count; row++) {
        double *cells = path->values + row * (size_t)path->column_count;
        double share = cells[PATH_T] / length_s;
        if (move == MOVE_TRACK) {
            double speed_m_s = chase_speed_m_s(route);
            double step_s = route->length_m / speed_m_s / (length_s * fps);
            camera_chase(&view.camera, route, world, share * route->length_m, speed_m_s, step_s);
        } else {
            view = start;
            camera_orbit(&view, pivot_m, 360 * share, 0);
        }
        cells[PATH_X] = view.camera.eye_m.x;
        cells[PATH_Y] = view.camera.eye_m.y;
        cells[PATH_Z] = view.camera.eye_m.z;
        cells[PATH_YAW] = view.camera.yaw_deg;
        cells[PATH_PITCH] = view.camera.pitch_deg;
    }
    return path_clear_ground(path, "the flight", fps, world->terrain, &(scarp_reporter){0}, error);
}
