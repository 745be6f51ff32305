// Where a point of the map lies in a view's picture.
#pragma once

#include "base/angles.h"

#include <scarp/renderer.h>

typedef struct screen_point {
    double x_px, y_px;  ///< From the top left corner of the whole picture.
    double depth_m;     ///< Along the view axis. The pixel means nothing unless it is positive.
    scarp_vec3 drawn_m; ///< From the eye: bent over the globe, but not exaggerated.
} screen_point;

/// A view with this field stands for an equirectangular picture, in which depth is distance.
#define PANORAMA_FOV_DEG 180

static inline bool is_panorama(const scarp_view *view) {
    return view->camera.fov_deg == PANORAMA_FOV_DEG;
}

/// What lines and labels are measured in: a pixel of a picture that is 720 high.
static inline double picture_unit_px(const scarp_view *view) {
    return is_panorama(view) ? view->width_px / 3072.0
                             : fmin(view->height_px / 720.0, view->width_px / 960.0);
}

static inline double focal_length_px(const scarp_view *view) {
    return view->height_px / 2.0 / tan(view->camera.fov_deg / 2 * RADIANS_PER_DEGREE);
}

/// Half the height of the 35 mm film frame that has the picture's shape. Focal lengths are
/// equivalent by the diagonal, which is that of 36 by 24 mm.
static inline double half_height_mm(const scarp_view *view) {
    return 21.633 * view->height_px / hypot(view->width_px, view->height_px);
}

/// The 35 mm-equivalent focal length of a view.
static inline double camera_lens_mm(const scarp_view *view) {
    return half_height_mm(view) / tan(view->camera.fov_deg / 2 * RADIANS_PER_DEGREE);
}

static inline void camera_set_lens(scarp_view *view, double lens_mm) {
    view->camera.fov_deg = fmax(2 * atan(half_height_mm(view) / lens_mm) / RADIANS_PER_DEGREE, 0.1);
}

/// The width of a pixel at a depth.
static inline double pixel_width_m(const scarp_view *view, double depth_m) {
    return (view->orthographic_m > 0 ? view->orthographic_m : depth_m) / focal_length_px(view);
}

/// How many times wider than high a square is drawn. A map stretches a grid of degrees.
static inline double picture_stretch(const scarp_view *view) {
    const float *own = view->projection;
    return own ? (double)own[0] * view->width_px / ((double)own[5] * view->height_px) : 1;
}

static inline screen_point screen_point_drawn(const scarp_view *view, scarp_vec3 drawn_m) {
    scarp_vec3 shown_m = {drawn_m.x, drawn_m.y * view->exaggeration, drawn_m.z};
    if (is_panorama(view)) {
        double pixel_deg = 360.0 / view->width_px;
        return (screen_point){
            wrap_deg(yaw_deg_of(shown_m) - view->camera.yaw_deg + 180) / pixel_deg,
            (90 - pitch_deg_of(shown_m)) / pixel_deg, sqrt(vec3_dot(shown_m, shown_m)), drawn_m};
    }
    frame_axes axes = axes_of(view->camera.yaw_deg, view->camera.pitch_deg);
    double depth_m = vec3_dot(shown_m, axes.ahead);
    double pixel_m = pixel_width_m(view, depth_m);
    double right_m = vec3_dot(shown_m, axes.right) * picture_stretch(view);
    return (screen_point){view->width_px / 2.0 + right_m / pixel_m,
                          view->height_px / 2.0 - vec3_dot(shown_m, axes.up) / pixel_m, depth_m,
                          drawn_m};
}

static inline screen_point screen_point_of(const scarp_view *view, scarp_vec3 map_m) {
    scarp_vec3 from_eye_m = vec3_step(map_m, view->camera.eye_m, -1);
    return screen_point_drawn(view, view->orthographic_m > 0
                                        ? from_eye_m
                                        : scarp_globe_to_drawn(&view->globe, from_eye_m));
}

/// The way from the eye through a pixel of a perspective view, as `drawn_m` is, for 1 m of depth.
static inline scarp_vec3 screen_ray(const scarp_view *view, double x_px, double y_px) {
    frame_axes axes = axes_of(view->camera.yaw_deg, view->camera.pitch_deg);
    double focal_px = focal_length_px(view);
    scarp_vec3 ray = vec3_step(axes.ahead, axes.right, (x_px - view->width_px / 2.0) / focal_px);
    ray = vec3_step(ray, axes.up, (view->height_px / 2.0 - y_px) / focal_px);
    ray.y /= view->exaggeration;
    return ray;
}

/// Whether the point is ahead of the eye, and at most `margin_px` outside the picture.
static inline bool screen_point_is_seen(const scarp_view *view, screen_point at, double margin_px) {
    return at.depth_m > 0.1 &&
           fabs(at.x_px - view->width_px / 2.0) <= view->width_px / 2.0 + margin_px &&
           fabs(at.y_px - view->height_px / 2.0) <= view->height_px / 2.0 + margin_px;
}
