#include "mesh/roam/screen_slice.h"

#include <stdlib.h>

enum {
    FIRST_CAPACITY = 1 << 16,
    MAX_CAPACITY = 1 << 21,
    /// Bits above those of the frustum's sides, in a mask of the limits that a triangle may cross.
    CROSSES_EDGE = 1 << FRUSTUM_SIDES,
    CROSSES_ALL = 2 * CROSSES_EDGE - 1,
    CULLED = -1,
};

/// A triangle this thin may face either way once the rasteriser has rounded its corners.
#define EDGE_ON_PX 0.05F

void sector_free(sector *band) {
    free(band->set.all);
    free(band->vertices);
    free(band->sorter.found);
    free(band->sorter.found_in);
}

static bool reserve(sector *band, uint32_t capacity) {
    sector_free(band);
    size_t triangles = (size_t)capacity * TRIANGLES_PER_DIAMOND;
    band->set.all = malloc(capacity * sizeof *band->set.all);
    band->vertices = malloc(capacity * sizeof *band->vertices);
    band->sorter.found = malloc(triangles * sizeof *band->sorter.found);
    band->sorter.found_in = malloc(triangles);
    bool got = band->set.all && band->vertices && band->sorter.found && band->sorter.found_in;
    band->set.capacity = got ? capacity : 0;
    return got;
}

static int test_edge(const sector *band, const diamond *const corners[3], int crosses) {
    scarp_area drawn = band->ground->drawn_m;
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
static int test_limits(const sector *band, const diamond *const corners[3], float thickness_m,
                       int crosses) {
    if (crosses & CROSSES_EDGE) {
        crosses = test_edge(band, corners, crosses);
    }
    float y_m[] = {corners[0]->at_m[1], corners[1]->at_m[1], corners[2]->at_m[1]};
    if (!isfinite(y_m[0] + y_m[1] + y_m[2] + thickness_m)) {
        y_m[0] = y_m[1] = y_m[2] = 0.5F * (band->ground->low_m + band->ground->high_m);
        thickness_m = 0.5F * (band->ground->high_m - band->ground->low_m);
    }
    for (int side = 0; side < FRUSTUM_SIDES && crosses != CULLED; side++) {
        if (crosses & 1 << side) {
            const float *normal = band->sides[side];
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

static inline uint32_t vertex_of(sector *band, diamond *corner) {
    if (corner->vertex == 0) {
        glm_vec3_copy(corner->at_m, band->vertices[band->vertex_count]);
        corner->vertex = ++band->vertex_count;
    }
    return corner->vertex - 1;
}

/// Takes a triangle that is not split, counter-clockwise from above.
static inline void add_leaf(sector *band, diamond *a, diamond *b, diamond *c, int crosses) {
    if (horizon_hides(&band->sky, &a->seen, &b->seen, &c->seen, 0)) {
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
            horizon_raise(&band->sky, &a->seen, &b->seen);
            horizon_raise(&band->sky, &b->seen, &c->seen);
            horizon_raise(&band->sky, &c->seen, &a->seen);
        }
        float thin = band->edge_on_rad * glm_vec3_norm2(a->at_m) *
                     sqrtf(glm_vec3_norm2(ab) + glm_vec3_norm2(ac));
        if (!(away < thin)) {
            return; // It faces away, or a corner has no data.
        }
    }
    if (crosses && test_limits(band, (const diamond *[]){a, b, c}, 0, crosses) == CULLED) {
        return;
    }
    uint32_t vertices[] = {vertex_of(band, a), vertex_of(band, b), vertex_of(band, c)};
    batcher_add(&band->sorter, vertices, min_of_3(a->distance_m, b->distance_m, c->distance_m),
                max_of_3(a->distance_m, b->distance_m, c->distance_m));
}

/// Positive if the eye makes a counter-clockwise turn with `a` and `b`, as seen from above.
static inline double turn_to_eye(const sector *band, const diamond *a, const diamond *b) {
    scarp_vec2 eye = band->ground->eye;
    return (b->z - a->z) * (eye.x - a->x) - (b->x - a->x) * (eye.z - a->z);
}

/// Visits the half of a split diamond whose apex is its parent `side`. `clockwise` tells how the
/// apex and the two ends run.
static void visit(sector *band, diamond_id id, int side, int clockwise, int crosses) {
    diamond *all = band->set.all;
    diamond *centre = &all[id];
    diamond *apex = &all[centre->parents[side]];
    diamond *ends[] = {&all[centre->ends[0]], &all[centre->ends[1]]};
    if (crosses) {
        crosses = test_limits(band, (const diamond *[]){apex, ends[0], ends[1]},
                              centre->thickness_m, crosses);
    }
    if (crosses == CULLED || horizon_hides(&band->sky, &apex->seen, &ends[0]->seen, &ends[1]->seen,
                                           centre->thickness_m)) {
        return;
    }
    int nearer = (turn_to_eye(band, centre, apex) < 0) ^ clockwise;
    for (int step = 0; step < 2; step++) {
        int end = nearer ^ step;
        int turned = clockwise ^ end;
        diamond_id child = diamonds_child(&band->set, id, 2 * side + end);
        if (child == DIAMOND_UNSPLIT) {
            add_leaf(band, centre, turned ? ends[end] : apex, turned ? apex : ends[end], crosses);
        } else {
            visit(band, child, all[child].parents[0] != id, turned, crosses);
        }
    }
}

static void set_frustum(sector *band, const sector_input *input, int index) {
    const projection *view = input->view;
    vec3 rows[3];
    projection_rows(view, rows);
    // Each side's tangent, measured outward: right, left, top and bottom.
    float width = 2 * view->tan_half_x / (float)input->band_count;
    float left = view->tan_half_x - width * (float)index;
    float tangents[] = {width - left, left, view->tan_half_y, view->tan_half_y};
    for (int side = 0; side < FRUSTUM_SIDES; side++) {
        // A pixel wider, so that rounding cannot cull what just shows.
        glm_vec3_scale(rows[2], tangents[side] + 1 / view->focal_px, band->sides[side]);
        glm_vec3_muladds(rows[side / 2], side % 2 ? 1 : -1, band->sides[side]);
    }
}

static void walk(sector *band, const sector_input *input) {
    band->vertex_count = 0;
    batcher_start(&band->sorter, input->heights, input->imagery);
    horizon_init(&band->sky, input->view,
                 !input->keep_hidden && surface_is_below_eye(band->ground));
    diamond_id root = diamonds_start(&band->set, band->ground, &band->sky, input->view);
    const diamond *all = band->set.all;
    int nearer = turn_to_eye(band, &all[all[root].ends[0]], &all[all[root].ends[1]]) < 0;
    visit(band, root, nearer, nearer, CROSSES_ALL);
    visit(band, root, !nearer, !nearer, CROSSES_ALL);
}

bool sector_plan(sector *band, const sector_input *input, int index) {
    const projection *view = input->view;
    band->ground = input->ground;
    band->edge_on_rad = input->keep_hidden
                            ? INFINITY
                            : EDGE_ON_PX / (view->focal_px * fminf(view->exaggeration, 1));
    set_frustum(band, input, index);
    if (band->set.capacity == 0 && !reserve(band, FIRST_CAPACITY)) {
        return false;
    }
    walk(band, input);
    while (band->set.count == band->set.capacity && band->set.capacity < MAX_CAPACITY) {
        if (!reserve(band, 2 * band->set.capacity)) {
            return false;
        }
        walk(band, input);
    }
    return true;
}
