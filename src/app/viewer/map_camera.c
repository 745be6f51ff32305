#include "app/viewer/map_camera.h"

#include "app/common/scene/camera_moves.h"
#include "app/common/scene/height_grid.h"
#include "app/common/scene/screen_point.h"
#include "app/common/scene/viewpoint.h"
#include "app/viewer/document.h"

static const double GLIDE_S = 1.2;
static const double ZOOM_S = 0.25;
static const double ZOOM_STEP = 0.75; ///< What one notch leaves of the distance.
static const double NEAREST_M = 10;
static const double LEAST_SLOPE = 0.03; ///< Of a ray that pans: a flatter one runs to the horizon.

static double length_of(scarp_vec3 way) {
    return sqrt(vec3_dot(way, way));
}

static double ground_under_m(const map_camera *self, scarp_vec3 at_m) {
    return scene_surface_m(self->world, (scarp_vec2){at_m.x, at_m.z});
}

static void place(map_camera *self, scarp_camera camera) {
    camera.eye_m.y = fmax(camera.eye_m.y, ground_under_m(self, camera.eye_m) + EYE_HEIGHT_M);
    camera.fov_deg = self->view->camera.fov_deg;
    self->view->camera = camera;
    *self->next = flight_at(&camera);
}

static bool pick(const map_camera *self, double x_px, double y_px, scarp_vec3 *at_m) {
    const scarp_view *view = self->view;
    scarp_hit hit = {0};
    bool is_hit = scarp_terrain_pick(self->world->terrain, &view->globe, view->camera.eye_m,
                                     screen_ray(view, x_px, y_px), INFINITY, &hit);
    *at_m = hit.at_m;
    return is_hit;
}

/// Stands in for the ground where a pixel shows none: a point some way along its ray.
static scarp_vec3 beyond_ground_m(const map_camera *self, double x_px, double y_px) {
    scarp_vec3 eye_m = self->view->camera.eye_m;
    scarp_vec3 ray = screen_ray(self->view, x_px, y_px);
    double ground_m = ground_under_m(self, eye_m);
    double height_m = fabs(eye_m.y - (isnan(ground_m) ? self->world->look.low_m : ground_m));
    return vec3_step(eye_m, ray, fmax(height_m, 10 * NEAREST_M) / fmax(-ray.y, 0.3));
}

bool map_camera_grip(map_camera *self, double x_px, double y_px) {
    self->left_s = 0;
    self->has_grip = pick(self, x_px, y_px, &self->grip_m);
    if (!self->has_grip) {
        self->grip_m = beyond_ground_m(self, x_px, y_px);
    }
    return self->has_grip;
}

bool map_camera_pan(map_camera *self, double x_px, double y_px) {
    const scarp_view *view = self->view;
    screen_point grip = screen_point_of(view, self->grip_m);
    scarp_vec3 ray = screen_ray(view, x_px, y_px);
    if (!(-grip.drawn_m.y > LEAST_SLOPE * grip.depth_m)) {
        return false;
    }
    if (-ray.y > LEAST_SLOPE) {
        scarp_vec3 wanted_m = vec3_step((scarp_vec3){0}, ray, grip.drawn_m.y / ray.y);
        scarp_vec3 map_m = scarp_globe_to_map(&view->globe, wanted_m);
        scarp_camera camera = view->camera;
        camera.eye_m.x = self->grip_m.x - map_m.x;
        camera.eye_m.z = self->grip_m.z - map_m.z;
        place(self, camera);
    }
    return true;
}

void map_camera_orbit(map_camera *self, double right_deg, double up_deg) {
    scarp_view view = *self->view;
    double pitch_deg = view.camera.pitch_deg;
    up_deg = clamp(pitch_deg + up_deg, -90, fmax(pitch_deg, 0)) - pitch_deg;
    camera_orbit(&view, self->grip_m, right_deg, up_deg);
    place(self, view.camera);
}

static void start_glide(map_camera *self, scarp_camera to, double glide_s, bool lands) {
    self->from = self->view->camera;
    self->to = to;
    self->glide_s = self->left_s = glide_s;
    self->lands = lands;
}

void map_camera_glide(map_camera *self, scarp_camera to, bool lands) {
    start_glide(self, to, GLIDE_S, lands);
}

/// A terrain never shrinks to a speck.
static double farthest_m(const scene *world) {
    if (scene_is_endless(world)) {
        return world->dataset ? 5e5 : 5e4;
    }
    scarp_vec2 size_m = source_area_m(scarp_terrain_source(world->terrain)).max;
    return 3 * fmax(fmax(size_m.x, size_m.z), NEAREST_M);
}

void map_camera_zoom(map_camera *self, double x_px, double y_px, int notches) {
    scarp_vec3 at_m;
    if (!pick(self, x_px, y_px, &at_m)) {
        at_m = beyond_ground_m(self, x_px, y_px);
    }
    bool is_zooming = self->left_s > 0 && self->glide_s == ZOOM_S;
    scarp_camera to = is_zooming ? self->to : self->view->camera;
    scarp_vec3 away_m = vec3_step(to.eye_m, at_m, -1);
    double before_m = length_of(away_m);
    double after_m = clamp(before_m * pow(ZOOM_STEP, notches), fmin(before_m, NEAREST_M),
                           fmax(before_m, farthest_m(self->world)));
    to.eye_m = vec3_step(at_m, away_m, before_m > 0 ? after_m / before_m : 1);
    if (after_m > before_m) { // Backing away from a level view would scrape along the ground.
        to.eye_m.y = fmax(to.eye_m.y, ground_under_m(self, to.eye_m) + 0.3 * (after_m - before_m));
    }
    start_glide(self, to, ZOOM_S, false);
}

void map_camera_fly_to(map_camera *self, scarp_vec3 at_m) {
    scarp_camera to = self->view->camera;
    double distance_m = fmax(length_of(vec3_step(to.eye_m, at_m, -1)) / 3, 5 * NEAREST_M);
    to.pitch_deg = fmin(to.pitch_deg, -25);
    scarp_vec3 ahead = axes_of(to.yaw_deg, to.pitch_deg).ahead;
    ahead.y /= self->view->exaggeration;
    to.eye_m = vec3_step(at_m, ahead, -distance_m);
    map_camera_glide(self, to, false);
}

bool map_camera_stand_at(map_camera *self, scarp_vec2 at_m) {
    if (!scene_is_endless(self->world)) {
        scarp_vec2 size_m = source_area_m(scarp_terrain_source(self->world->terrain)).max;
        at_m = (scarp_vec2){clamp(at_m.x, 0, size_m.x), clamp(at_m.z, 0, size_m.z)};
    }
    scarp_camera to = self->view->camera;
    to.eye_m = (scarp_vec3){at_m.x, scene_surface_m(self->world, at_m) + EYE_HEIGHT_M, at_m.z};
    to.pitch_deg = to.pitch_deg < -10 ? 0 : to.pitch_deg;
    scarp_vec3 ahead_m = vec3_step(to.eye_m, axes_of(to.yaw_deg, 0).ahead, 2 * NEAREST_M);
    if (ground_under_m(self, ahead_m) > to.eye_m.y + NEAREST_M / 2) {
        to.yaw_deg = wrap_deg(to.yaw_deg + 180); // The view is behind one who faces a slope.
    }
    if (!isnan(to.eye_m.y)) {
        map_camera_glide(self, to, true);
    }
    return !isnan(to.eye_m.y);
}

bool map_camera_step(map_camera *self, double dt_s) {
    const scarp_controls *held = &self->next->controls;
    if (!self->lands && (held->forward != 0 || held->strafe != 0 || held->rise != 0)) {
        self->left_s = 0;
    }
    if (self->left_s <= 0) {
        return false;
    }
    self->left_s -= dt_s;
    double left = pow(fmax(self->left_s / self->glide_s, 0), 3);
    scarp_camera camera = self->to;
    camera.eye_m = vec3_step(camera.eye_m, vec3_step(self->from.eye_m, camera.eye_m, -1), left);
    camera.yaw_deg =
        wrap_deg(camera.yaw_deg + left * remainder(self->from.yaw_deg - camera.yaw_deg, 360));
    camera.pitch_deg += left * (self->from.pitch_deg - camera.pitch_deg);
    place(self, camera);
    if (self->lands && self->left_s <= 0) {
        self->next->controls.fly = false;
        self->next->teleport_m.y = NAN;
    }
    return !self->next->controls.fly;
}
