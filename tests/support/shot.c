#include "support/shot.h"

#include "support/gl.h"

#include <math.h>
#include <stdlib.h>

#define RADIANS_PER_DEG 0.017453292519943295

typedef struct axes {
    scarp_vec3 right, up, ahead;
} axes;

static axes axes_of(const scarp_camera *camera) {
    double yaw = camera->yaw_deg * RADIANS_PER_DEG;
    double pitch = camera->pitch_deg * RADIANS_PER_DEG;
    return (axes){{cos(yaw), 0, sin(yaw)},
                  {-sin(yaw) * sin(pitch), cos(pitch), cos(yaw) * sin(pitch)},
                  {sin(yaw) * cos(pitch), sin(pitch), -cos(yaw) * cos(pitch)}};
}

static double focal_px(const shot *taken) {
    double fov_deg = taken->camera.fov_deg;
    return fov_deg > 0 ? 0.5 * SHOT_HEIGHT_PX / tan(0.5 * fov_deg * RADIANS_PER_DEG)
                       : SHOT_FOCAL_PX;
}

static double dot(scarp_vec3 a, scarp_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

scarp_renderer *shot_renderer(const scarp_source *heights, int size_texels) {
    scarp_error error = {0};
    scarp_renderer *renderer = gl_test_renderer(
        (scarp_renderer_desc){.heights = heights, .size_texels = size_texels}, &error);
    if (!renderer) {
        fail_msg("%s", error.message);
    }
    gl_test_target(SHOT_WIDTH_PX, SHOT_HEIGHT_PX);
    return renderer;
}

void shot_take(shot *taken, scarp_renderer *renderer, scarp_view view) {
    shot_take_with(taken, renderer, view, &(scarp_look){.shading = SCARP_SHADING_PLAIN});
}

void shot_take_with(shot *taken, scarp_renderer *renderer, scarp_view view,
                    const scarp_look *look) {
    view.width_px = SHOT_WIDTH_PX;
    view.height_px = SHOT_HEIGHT_PX;
    scarp_error error = {0};
    if (scarp_renderer_load(renderer, &view, look, &error) != SCARP_OK) {
        fail_msg("%s", error.message);
    }
    scarp_renderer_draw(renderer);
    taken->camera = view.camera;
    shot_read(taken, renderer);
}

void shot_read(shot *taken, scarp_renderer *renderer) {
    scarp_renderer_read_depth(renderer, taken->depth_m);
    glReadPixels(0, 0, SHOT_WIDTH_PX, SHOT_HEIGHT_PX, GL_RGBA, GL_UNSIGNED_BYTE, taken->colours);
}

scarp_vec3 shot_point_m(const shot *taken, int pixel, double depth_m) {
    axes view = axes_of(&taken->camera);
    int row = pixel / SHOT_WIDTH_PX;
    double a = (pixel % SHOT_WIDTH_PX + 0.5 - 0.5 * SHOT_WIDTH_PX) / focal_px(taken);
    double b = (row + 0.5 - 0.5 * SHOT_HEIGHT_PX) / focal_px(taken);
    scarp_vec3 eye = taken->camera.eye_m;
    return (scarp_vec3){eye.x + depth_m * (view.ahead.x + a * view.right.x + b * view.up.x),
                        eye.y + depth_m * (view.ahead.y + b * view.up.y),
                        eye.z + depth_m * (view.ahead.z + a * view.right.z + b * view.up.z)};
}

scarp_vec3 shot_project(const shot *taken, scarp_vec3 at_m) {
    axes view = axes_of(&taken->camera);
    scarp_vec3 eye = taken->camera.eye_m;
    scarp_vec3 from_eye = {at_m.x - eye.x, at_m.y - eye.y, at_m.z - eye.z};
    double depth_m = dot(from_eye, view.ahead);
    return (scarp_vec3){0.5 * SHOT_WIDTH_PX + focal_px(taken) * dot(from_eye, view.right) / depth_m,
                        0.5 * SHOT_HEIGHT_PX + focal_px(taken) * dot(from_eye, view.up) / depth_m,
                        depth_m};
}

double shot_difference(const shot *a, const shot *b) {
    double sum = 0;
    for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
        sum += abs(a->colours[pixel][0] - b->colours[pixel][0]);
    }
    return sum / SHOT_PIXELS;
}

shot_contrast shot_contrast_of(const shot *taken, int first_row, int end_row) {
    shot_contrast found = {0};
    double share = 1.0 / ((end_row - first_row) * (SHOT_WIDTH_PX - 1));
    for (int row = first_row; row < end_row; row++) {
        for (int pixel = row * SHOT_WIDTH_PX + 1; pixel < (row + 1) * SHOT_WIDTH_PX; pixel++) {
            int green = taken->colours[pixel][1];
            found.mean += share * green;
            found.across += share * abs(green - taken->colours[pixel - 1][1]);
            found.upward += share * abs(green - taken->colours[pixel + SHOT_WIDTH_PX][1]);
        }
    }
    return found;
}
