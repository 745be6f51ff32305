// Walks the bisection from the eye outward, splitting only what can be seen.
#include "plan/plan.h"

#include "plan/batches.h"
#include "plan/diamonds.h"

#include <stdlib.h>

enum {
    FIRST_CAPACITY = 1 << 17,
    MAX_CAPACITY = 1 << 22,
    TRIANGLES_PER_DIAMOND = 4,
    FRUSTUM_SIDES = 4,
    /// Bits above those of the frustum's sides, in a mask of the limits that a triangle may cross.
    CROSSES_EDGE = 1 << FRUSTUM_SIDES,
    CROSSES_ALL = 2 * CROSSES_EDGE - 1,
    CULLED = -1,
};

/// A triangle this thin may face either way once the rasteriser has rounded its corners.
#define EDGE_ON_PX 0.05F

struct planner {
    diamonds set;
    vec3 *vertices;
    uint32_t (*sorted)[3];
    batcher sorter;
    surface ground;
    horizon sky;
    vec3 sides[FRUSTUM_SIDES]; ///< Normals that point into the view.
    float edge_on_rad;
    plan made;
};

static void free_arrays(planner *maker) {
    free(maker->set.all);
    free(maker->vertices);
    free(maker->sorted);
    free(maker->sorter.found);
    free(maker->sorter.found_in);
}

static bool reserve(planner *maker, uint32_t capacity) {
    free_arrays(maker);
    size_t triangles = (size_t)capacity * TRIANGLES_PER_DIAMOND;
    maker->set.all = malloc(capacity * sizeof *maker->set.all);
    maker->vertices = malloc(capacity * sizeof *maker->vertices);
    maker->sorted = malloc(triangles * sizeof *maker->sorted);
    maker->sorter.found = malloc(triangles * sizeof *maker->sorter.found);
    maker->sorter.found_in = malloc(triangles);
    bool got = maker->set.all && maker->vertices && maker->sorted && maker->sorter.found &&
               maker->sorter.found_in;
    maker->set.capacity = got ? capacity : 0;
    return got;
}

planner *planner_create(void) {
    return calloc(1, sizeof(planner));
}

void planner_destroy(planner *maker) {
    if (maker) {
        free_arrays(maker);
        free(maker);
    }
}

static int test_edge(const planner *maker, const diamond *const corners[3], int crosses) {
    scarp_area drawn = maker->ground.drawn_m;
    float min_x = min_of_3(corners[0]->at_m[0], corners[1]->at_m[0], corners[2]->at_m[0]);
    float max_x = max_of_3(corners[0]->at_m[0], corners[1]->at_m[0], corners[2]->at_m[0]);
    float min_z = min_of_3(corners[0]->at_m[2], corners[1]->at_m[2], corners[2]->at_m[2]);
    float max_z = max_of_3(corners[0]->at_m[2], corners[1]->at_m[2], corners[2]->at_m[2]);
    if (min_x >= (float)drawn.max.x || max_x <= (float)drawn.min.x || min_z >= (float)drawn.max.z ||
        max_z <= (float)drawn.min.z) {
        return CULLED;
    }
    bool inside = min_x >= (float)drawn.min.x && max_x <= (float)drawn.max.x &&
                  min_z >= (float)drawn.min.z && max_z <= (float)drawn.max.z;
    return inside ? crosses & ~CROSSES_EDGE : crosses;
}

/// Tests a triangle, with all within `thickness_m` of it, against the limits that its parent
/// crosses. Returns those that it crosses too, or CULLED.
static int test_limits(const planner *maker, const diamond *const corners[3], float thickness_m,
                       int crosses) {
    if (crosses & CROSSES_EDGE) {
        crosses = test_edge(maker, corners, crosses);
    }
    float y_m[] = {corners[0]->at_m[1], corners[1]->at_m[1], corners[2]->at_m[1]};
    if (!isfinite(y_m[0] + y_m[1] + y_m[2] + thickness_m)) {
        y_m[0] = y_m[1] = y_m[2] = 0.5F * (maker->ground.low_m + maker->ground.high_m);
        thickness_m = 0.5F * (maker->ground.high_m - maker->ground.low_m);
    }
    for (int side = 0; side < FRUSTUM_SIDES && crosses != CULLED; side++) {
        if (crosses & 1 << side) {
            const float *normal = maker->sides[side];
            float in_m[3];
            for (int i = 0; i < 3; i++) {
                in_m[i] = normal[0] * corners[i]->at_m[0] + normal[1] * y_m[i] +
                          normal[2] * corners[i]->at_m[2];
            }
            float slack_m = fabsf(normal[1]) * thickness_m;
            if (max_of_3(in_m[0], in_m[1], in_m[2]) < -slack_m) {
                crosses = CULLED;
            } else if (min_of_3(in_m[0], in_m[1], in_m[2]) > slack_m) {
                crosses &= ~(1 << side);
            }
        }
    }
    return crosses;
}

static inline uint32_t vertex_of(planner *maker, diamond *corner) {
    if (corner->vertex == 0) {
        glm_vec3_copy(corner->at_m, maker->vertices[maker->made.vertex_count]);
        corner->vertex = ++maker->made.vertex_count;
    }
    return corner->vertex - 1;
}

/// Takes a triangle that is not split, counter-clockwise from above.
static inline void add_leaf(planner *maker, diamond *a, diamond *b, diamond *c, int crosses) {
    if (horizon_hides(&maker->sky, &a->seen, &b->seen, &c->seen, 0)) {
        return;
    }
    vec3 ab;
    vec3 ac;
    vec3 normal;
    glm_vec3_sub(b->at_m, a->at_m, ab);
    glm_vec3_sub(c->at_m, a->at_m, ac);
    glm_vec3_cross(ab, ac, normal);
    float away = glm_vec3_dot(normal, a->at_m);
    if (!(away < 0)) {
        // Ground only starts to hide things where it turns away from the eye.
        if (!(crosses & CROSSES_EDGE)) {
            horizon_raise(&maker->sky, &a->seen, &b->seen);
            horizon_raise(&maker->sky, &b->seen, &c->seen);
            horizon_raise(&maker->sky, &c->seen, &a->seen);
        }
        float thin = maker->edge_on_rad * glm_vec3_norm2(a->at_m) *
                     sqrtf(glm_vec3_norm2(ab) + glm_vec3_norm2(ac));
        if (!(away < thin)) {
            return; // It faces away, or a corner has no data.
        }
    }
    if (crosses && test_limits(maker, (const diamond *[]){a, b, c}, 0, crosses) == CULLED) {
        return;
    }
    uint32_t vertices[] = {vertex_of(maker, a), vertex_of(maker, b), vertex_of(maker, c)};
    batcher_add(&maker->sorter, vertices, min_of_3(a->distance_m, b->distance_m, c->distance_m),
                max_of_3(a->distance_m, b->distance_m, c->distance_m));
}

/// Positive if the eye makes a counter-clockwise turn with `a` and `b`, as seen from above.
static inline double turn_to_eye(const planner *maker, const diamond *a, const diamond *b) {
    scarp_vec2 eye = maker->ground.eye;
    return (b->z - a->z) * (eye.x - a->x) - (b->x - a->x) * (eye.z - a->z);
}

/// Visits the half of a split diamond whose apex is its parent `side`. `clockwise` tells how the
/// apex and the two ends run.
static void visit(planner *maker, diamond_id id, int side, int clockwise, int crosses) {
    diamond *all = maker->set.all;
    diamond *centre = &all[id];
    diamond *apex = &all[centre->parents[side]];
    diamond *ends[] = {&all[centre->ends[0]], &all[centre->ends[1]]};
    if (crosses) {
        crosses = test_limits(maker, (const diamond *[]){apex, ends[0], ends[1]},
                              centre->thickness_m, crosses);
    }
    if (crosses == CULLED || horizon_hides(&maker->sky, &apex->seen, &ends[0]->seen, &ends[1]->seen,
                                           centre->thickness_m)) {
        return;
    }
    int nearer = (turn_to_eye(maker, centre, apex) < 0) ^ clockwise;
    for (int step = 0; step < 2; step++) {
        int end = nearer ^ step;
        int turned = clockwise ^ end;
        diamond_id child = diamonds_child(&maker->set, id, 2 * side + end);
        if (child == DIAMOND_UNSPLIT) {
            add_leaf(maker, centre, turned ? ends[end] : apex, turned ? apex : ends[end], crosses);
        } else {
            visit(maker, child, all[child].parents[0] != id, turned, crosses);
        }
    }
}

static void set_frustum(planner *maker, const lens *view) {
    vec3 rows[3];
    lens_rows(view, rows);
    // A pixel wider than the view, so that rounding cannot cull what just shows.
    float spread[] = {view->tan_half_x + 1 / view->focal_px, view->tan_half_y + 1 / view->focal_px};
    for (int side = 0; side < FRUSTUM_SIDES; side++) {
        glm_vec3_scale(rows[2], spread[side / 2], maker->sides[side]);
        glm_vec3_muladds(rows[side / 2], side % 2 ? 1 : -1, maker->sides[side]);
    }
}

static void walk(planner *maker, const plan_input *input) {
    const lens *view = input->view;
    maker->made.vertex_count = 0;
    maker->set.count = 0;
    batcher_start(&maker->sorter, input);
    if (maker->sorter.heights.count == 0) {
        return;
    }
    surface_init(&maker->ground, input->heights, input->reliefs, &maker->sorter.heights, view);
    if (!(maker->ground.low_m <= maker->ground.high_m)) {
        return;
    }
    maker->made.drawn_m = maker->ground.drawn_m;
    maker->made.low_m = maker->ground.low_m;
    maker->made.high_m = maker->ground.high_m;
    maker->edge_on_rad = input->keep_hidden
                             ? INFINITY
                             : EDGE_ON_PX / (view->focal_px * fminf(view->exaggeration, 1));
    set_frustum(maker, view);
    horizon_init(&maker->sky, view, !input->keep_hidden && surface_is_below_eye(&maker->ground));

    diamond_id root = diamonds_start(&maker->set, &maker->ground, &maker->sky, view);
    const diamond *all = maker->set.all;
    int nearer = turn_to_eye(maker, &all[all[root].ends[0]], &all[all[root].ends[1]]) < 0;
    visit(maker, root, nearer, nearer, CROSSES_ALL);
    visit(maker, root, !nearer, !nearer, CROSSES_ALL);
}

const plan *planner_plan(planner *maker, const plan_input *input) {
    maker->made = (plan){.eye_m = input->view->eye_m};
    if (maker->set.capacity == 0 && !reserve(maker, FIRST_CAPACITY)) {
        return NULL;
    }
    walk(maker, input);
    while (maker->set.count == maker->set.capacity && maker->set.capacity < MAX_CAPACITY) {
        if (!reserve(maker, 2 * maker->set.capacity)) {
            return NULL;
        }
        walk(maker, input);
    }
    maker->made.vertices = (const vec3 *)maker->vertices;
    batcher_finish(&maker->sorter, maker->sorted, &maker->made);
    return &maker->made;
}
