#include "base/projection.h"

#include "base/status.h"

#include <string.h>

enum { MAX_SIDE_PX = 32768 };
#define MAX_COORDINATE_M 1e12
#define MIN_ERROR_PX 0.05

/// Nothing but a scale and an offset in x and y, over the depth along -z.
static bool is_perspective(const float m[16]) {
    bool is_aligned = m[1] == 0 && m[3] == 0 && m[4] == 0 && m[7] == 0 && m[11] == -1 &&
                      m[12] == 0 && m[13] == 0 && m[15] == 0;
    return is_aligned && m[0] > 1e-3F && m[0] < 1e4F && m[5] > 1e-3F && m[5] < 1e4F &&
           fabsf(m[8]) < 100 * m[0] && fabsf(m[9]) < 100 * m[5];
}

static bool is_within(int value, int least, int most) {
    return value >= least && value <= most;
}

static bool is_whole(scarp_rect tile) {
    return (tile.x_px | tile.y_px | tile.width_px | tile.height_px) == 0;
}

static const char *framing_problem(const scarp_view *view) {
    scarp_rect tile = view->tile;
    if (!is_within(view->x_px, 0, MAX_SIDE_PX) || !is_within(view->y_px, 0, MAX_SIDE_PX)) {
        return "x_px and y_px must be from 0 to 32768";
    }
    if (!is_whole(tile) &&
        !(is_within(tile.width_px, 1, MAX_SIDE_PX) && is_within(tile.height_px, 1, MAX_SIDE_PX) &&
          is_within(tile.x_px, 1 - tile.width_px, view->width_px - 1) &&
          is_within(tile.y_px, 1 - tile.height_px, view->height_px - 1))) {
        return "tile must overlap the picture, and be from 1 to 32768 pixels a side";
    }
    if (view->projection && !is_perspective(view->projection)) {
        return "projection must be a column-major perspective matrix that looks along -z; "
               "for parallel rays, set orthographic_m";
    }
    if (view->orthographic_m != 0 && !(view->orthographic_m >= 1 && view->orthographic_m <= 1e9)) {
        return "orthographic_m must be from 1 to 1e9";
    }
    return NULL;
}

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
    } else if (!curvature_is_valid(&view->globe)) {
        problem = "globe.radius_m must be from 1000 to 1e12, and its terms must keep the map's "
                  "scale from 0.01 to 100";
    } else {
        problem = framing_problem(view);
    }
    return problem ? fail(error, SCARP_BAD_ARGUMENT, "scarp_view: %s", problem) : SCARP_OK;
}

static float radians(double degrees) {
    return (float)(remainder(degrees, 360) * (GLM_PI / 180));
}

/// Sets the field of view, and the viewport's part of it.
static void set_frustum(projection *out, const scarp_view *view) {
    const float *own = view->projection;
    float tan_half = tanf(radians(view->camera.fov_deg > 0 ? view->camera.fov_deg : 60) / 2);
    vec2 half = {tan_half * (float)view->width_px / (float)view->height_px, tan_half};
    vec2 centre = {0};
    if (own) {
        glm_vec2_copy((vec2){1 / own[0], 1 / own[5]}, half);
        glm_vec2_copy((vec2){own[8] / own[0], own[9] / own[5]}, centre);
    }
    out->tan_half_x = half[0] + fabsf(centre[0]);
    out->tan_half_y = half[1] + fabsf(centre[1]);
    out->focal_px = (float)view->height_px / (2 * half[1]);

    scarp_rect tile =
        is_whole(view->tile) ? (scarp_rect){0, 0, view->width_px, view->height_px} : view->tile;
    out->viewport = (scarp_rect){view->x_px, view->y_px, tile.width_px, tile.height_px};
    for (int side = 0; side < 2; side++) {
        double across = (double)(tile.x_px + side * tile.width_px) / view->width_px;
        double upward = (double)(tile.y_px + side * tile.height_px) / view->height_px;
        out->edges[0][side] = centre[0] + half[0] * (2 * across - 1);
        out->edges[1][side] = centre[1] + half[1] * (2 * upward - 1);
        for (int axis = 0; axis < 2; axis++) {
            out->picture_edges[axis][side] = centre[axis] + half[axis] * (2.0 * side - 1);
        }
    }
}

scarp_status projection_make(projection *out, const scarp_view *view, scarp_error *error) {
    scarp_status status = check(view, error);
    if (status != SCARP_OK) {
        return status;
    }
    const scarp_camera *camera = &view->camera;
    float yaw = radians(camera->yaw_deg);
    float pitch = radians(camera->pitch_deg);
    *out = (projection){
        .eye_m = camera->eye_m,
        .right = {cosf(yaw), 0, sinf(yaw)},
        .ahead = {sinf(yaw) * cosf(pitch), sinf(pitch), -cosf(yaw) * cosf(pitch)},
        .heading = {sinf(yaw), -cosf(yaw)},
        .exaggeration = view->exaggeration > 0 ? (float)view->exaggeration : 1,
        .error_px = view->error_px > 0 ? (float)fmax(view->error_px, MIN_ERROR_PX) : 1,
        .width_px = view->width_px,
        .height_px = view->height_px,
        .orthographic_m = (float)view->orthographic_m,
        .curve = curvature_of(view->orthographic_m > 0 ? &(scarp_globe){0} : &view->globe),
    };
    set_frustum(out, view);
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

void projection_ray(const projection *view, float x, float y, vec3 toward) {
    for (int i = 0; i < 3; i++) {
        toward[i] = view->ahead[i] + x * view->tan_half_x * view->right[i] +
                    y * view->tan_half_y * view->up[i];
    }
    toward[1] /= view->exaggeration;
    glm_vec3_normalize(toward);
}

projection projection_thumbnail(const projection *view, int width_px, int height_px) {
    projection small = *view;
    memcpy(small.edges, view->picture_edges, sizeof small.edges);
    small.viewport = (scarp_rect){0, 0, width_px, height_px};
    small.error_px = (float)view->height_px / (float)height_px;
    return small;
}

double projection_apart_m(const projection *a, const projection *b) {
    return hypot(hypot(a->eye_m.x - b->eye_m.x, a->eye_m.z - b->eye_m.z),
                 (a->eye_m.y - b->eye_m.y) * b->exaggeration);
}

// The squared chords that the three axes turn through add up to twice that of the angle.
double projection_apart_rad(const projection *a, const projection *b) {
    return sqrt(0.5 * (glm_vec3_distance2((float *)a->right, (float *)b->right) +
                       glm_vec3_distance2((float *)a->up, (float *)b->up) +
                       glm_vec3_distance2((float *)a->ahead, (float *)b->ahead)));
}

bool projection_is_near(const projection *planned, const projection *view, double share) {
    bool is_alike = planned->focal_px == view->focal_px && planned->error_px == view->error_px &&
                    planned->exaggeration == view->exaggeration &&
                    planned->orthographic_m == view->orthographic_m &&
                    planned->curve.terms.drop_per_m == view->curve.terms.drop_per_m &&
                    fabsf(planned->curve.shear_rad - view->curve.shear_rad) < 1e-3F &&
                    fabsf(planned->curve.most_scale - view->curve.most_scale) < 1e-3F &&
                    fabsf(planned->curve.least_scale - view->curve.least_scale) < 1e-3F;
    for (int i = 0; i < 4; i++) {
        is_alike = is_alike && planned->edges[i / 2][i % 2] == view->edges[i / 2][i % 2];
    }
    return is_alike && projection_apart_m(planned, view) <= share * planned->margin_m &&
           projection_apart_rad(planned, view) <= share * planned->margin_rad;
}

void projection_rays(const projection *view, const vec2 jitter_px, mat3 rays) {
    glm_vec3_copy((float *)view->ahead, rays[2]);
    for (int i = 0; i < 2; i++) {
        const double *edges = view->edges[i];
        float *axis = (float *)(i ? view->up : view->right);
        double middle = 0.5 * (edges[0] + edges[1]) + jitter_px[i] * projection_pixel(view, i);
        glm_vec3_scale(axis, (float)(0.5 * (edges[1] - edges[0])), rays[i]);
        glm_vec3_muladds(axis, (float)middle, rays[2]);
    }
    for (int i = 0; i < 3; i++) {
        rays[i][1] /= view->exaggeration;
    }
}
