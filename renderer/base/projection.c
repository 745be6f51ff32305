#include "base/projection.h"

#include "base/status.h"

enum { MAX_SIDE_PX = 32768 };
#define MAX_COORDINATE_M 1e12
#define MIN_ERROR_PX 0.05

static scarp_status check(const scarp_view *view, scarp_error *error) {
    const scarp_camera *camera = &view->camera;
    const char *problem = NULL;
    if (!(fabs(camera->eye_m.x) + fabs(camera->eye_m.y) + fabs(camera->eye_m.z) <=
          MAX_COORDINATE_M)) {
        problem = "camera.eye_m must be within 1e12 m of the origin";
    } else if (!isfinite(camera->yaw_deg + camera->pitch_deg + camera->roll_deg)) {
        problem = "camera.yaw_deg, pitch_deg and roll_deg must be finite";
    } else if (camera->fov_deg != 0 && !(camera->fov_deg >= 0.1 && camera->fov_deg <= 179)) {
        problem = "camera.fov_deg must be from 0.1 to 179";
    } else if (view->width_px < 1 || view->height_px < 1 || view->width_px > MAX_SIDE_PX ||
               view->height_px > MAX_SIDE_PX) {
        problem = "width_px and height_px must be from 1 to 32768";
    } else if (!(view->error_px >= 0 && view->error_px <= MAX_SIDE_PX)) {
        problem = "error_px must be from 0 to 32768";
    } else if (view->exaggeration != 0 &&
               !(view->exaggeration >= 1e-3 && view->exaggeration <= 1e3)) {
        problem = "exaggeration must be from 0.001 to 1000";
    }
    return problem ? fail(error, SCARP_BAD_ARGUMENT, "scarp_view: %s", problem) : SCARP_OK;
}

static float radians(double degrees) {
    return (float)(remainder(degrees, 360) * (GLM_PI / 180));
}

scarp_status projection_make(projection *out, const scarp_view *view, scarp_error *error) {
    scarp_status status = check(view, error);
    if (status != SCARP_OK) {
        return status;
    }
    const scarp_camera *camera = &view->camera;
    float yaw = radians(camera->yaw_deg);
    float pitch = radians(camera->pitch_deg);
    float tan_half_y = tanf(radians(camera->fov_deg > 0 ? camera->fov_deg : 60) / 2);
    *out = (projection){
        .eye_m = camera->eye_m,
        .right = {cosf(yaw), 0, sinf(yaw)},
        .ahead = {sinf(yaw) * cosf(pitch), sinf(pitch), -cosf(yaw) * cosf(pitch)},
        .heading = {sinf(yaw), -cosf(yaw)},
        .tan_half_x = tan_half_y * (float)view->width_px / (float)view->height_px,
        .tan_half_y = tan_half_y,
        .focal_px = (float)view->height_px / (2 * tan_half_y),
        .exaggeration = view->exaggeration > 0 ? (float)view->exaggeration : 1,
        .error_px = view->error_px > 0 ? (float)fmax(view->error_px, MIN_ERROR_PX) : 1,
        .width_px = view->width_px,
        .height_px = view->height_px,
    };
    glm_vec3_rotate(out->right, radians(camera->roll_deg), out->ahead);
    glm_vec3_cross(out->right, out->ahead, out->up);
    return SCARP_OK;
}

void projection_rows(const projection *view, vec3 rows[3]) {
    const float *axes[] = {view->right, view->up, view->ahead};
    for (int i = 0; i < 3; i++) {
        glm_vec3_copy((vec3){axes[i][0], axes[i][1] * view->exaggeration, axes[i][2]}, rows[i]);
    }
}
