#include "mesh/frustum.h"

frustum frustum_make(const projection *view, scarp_area drawn_m, int index, int count) {
    frustum made = {.min_m = {(float)drawn_m.min.x, (float)drawn_m.min.z},
                    .max_m = {(float)drawn_m.max.x, (float)drawn_m.max.z},
                    .curve = view->curve};
    vec3 rows[3];
    projection_rows(view, rows);
    // Each side's tangent, measured outward: right, left, top and bottom.
    double width = (view->edges[0][1] - view->edges[0][0]) / count;
    double left = view->edges[0][0] + width * index;
    double tangents[] = {left + width, -left, view->edges[1][1], -view->edges[1][0]};
    float secant2 = 1 + view->tan_half_x * view->tan_half_x + view->tan_half_y * view->tan_half_y;
    for (int side = 0; side < FRUSTUM_SIDES; side++) {
        // A pixel wider, so that rounding and jitter cannot cull what just shows.
        float tangent = (float)tangents[side] + 1 / view->focal_px + view->margin_rad * secant2;
        made.offsets_m[side] = tangent * view->orthographic_m + view->margin_m * sqrtf(secant2);
        glm_vec3_scale(rows[2], view->orthographic_m > 0 ? 0 : tangent, made.normals[side]);
        glm_vec3_muladds(rows[side / 2], side % 2 ? 1 : -1, made.normals[side]);
    }
    return made;
}

static int test_edge(const frustum *limits, const vec3 corners_m[3], int crosses) {
    bool inside = true;
    for (int axis = 0; axis < 2; axis++) {
        int along = 2 * axis;
        float min_m = min_of_3(corners_m[0][along], corners_m[1][along], corners_m[2][along]);
        float max_m = max_of_3(corners_m[0][along], corners_m[1][along], corners_m[2][along]);
        if (min_m >= limits->max_m[axis] || max_m <= limits->min_m[axis]) {
            return CULLED;
        }
        inside = inside && min_m >= limits->min_m[axis] && max_m <= limits->max_m[axis];
    }
    return inside ? crosses & ~CROSSES_EDGE : crosses;
}

static inline int test_sides(const frustum *limits, const vec3 corners_m[3], float slack_m,
                             float sideways_m, int crosses) {
    for (int side = 0; side < FRUSTUM_SIDES && crosses != CULLED; side++) {
        if (crosses & 1 << side) {
            float *normal = (float *)limits->normals[side];
            float a_m = glm_vec3_dot(normal, (float *)corners_m[0]);
            float b_m = glm_vec3_dot(normal, (float *)corners_m[1]);
            float c_m = glm_vec3_dot(normal, (float *)corners_m[2]);
            float reach_m = fabsf(normal[1]) * slack_m;
            if (sideways_m > 0) {
                reach_m += (fabsf(normal[0]) + fabsf(normal[2])) * sideways_m;
            }
            if (max_of_3(a_m, b_m, c_m) + limits->offsets_m[side] < -reach_m) {
                crosses = CULLED;
            } else if (min_of_3(a_m, b_m, c_m) + limits->offsets_m[side] > reach_m) {
                crosses &= ~(1 << side);
            }
        }
    }
    return crosses;
}

/// The drawn triangle bulges between its corners, and has a kink where the curvature's terms stop.
static int test_sides_as_drawn(const frustum *limits, const vec3 corners_m[3], float slack_m,
                               int crosses) {
    vec3 drawn_m[3];
    for (int i = 0; i < 3; i++) {
        curvature_to_drawn(&limits->curve, corners_m[i], drawn_m[i]);
    }
    float radius_m = 0.5F * (fabsf(corners_m[1][0] - corners_m[2][0]) +
                             fabsf(corners_m[1][2] - corners_m[2][2]));
    float away_m = fabsf(corners_m[0][0]) + fabsf(corners_m[0][2]) + radius_m;
    const curvature *curve = &limits->curve;
    float sideways_m = curve->skew_per_m * radius_m * away_m;
    slack_m += curve->sag_per_m * (radius_m * radius_m + 2 * away_m * sideways_m);
    return test_sides(limits, (const vec3 *)drawn_m, slack_m, sideways_m, crosses);
}

int frustum_test(const frustum *limits, const vec3 corners_m[3], float slack_m, int crosses) {
    if (crosses & CROSSES_EDGE) {
        crosses = test_edge(limits, corners_m, crosses);
    }
    return limits->curve.is_round ? test_sides_as_drawn(limits, corners_m, slack_m, crosses)
                                  : test_sides(limits, corners_m, slack_m, 0, crosses);
}
