#include "software/screen_slice.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 1 << 16, MAX_CAPACITY = 1 << 21 };

/// A triangle this thin may face either way once the rasteriser has rounded its corners.
#define EDGE_ON_PX 0.05F

void screen_slice_free(screen_slice *slice) {
    free(slice->set.all);
    free(slice->vertices);
    free(slice->triangles);
}

static bool reserve(screen_slice *slice, uint32_t capacity) {
    screen_slice_free(slice);
    slice->set.all = malloc(capacity * sizeof *slice->set.all);
    slice->vertices = malloc(capacity * sizeof *slice->vertices);
    slice->triangles = malloc((size_t)capacity * TRIANGLES_PER_DIAMOND * sizeof *slice->triangles);
    bool got = slice->set.all && slice->vertices && slice->triangles;
    slice->set.capacity = got ? capacity : 0;
    return got;
}

/// Like `frustum_test`. Near no data, the triangle may be anywhere between the resident heights.
static int test_limits(const screen_slice *slice, const diamond *const corners[3], float bound_m,
                       int crosses) {
    vec3 at_m[3];
    for (int i = 0; i < 3; i++) {
        memcpy(at_m[i], corners[i]->at_m, sizeof at_m[i]);
    }
    if (!isfinite(at_m[0][1] + at_m[1][1] + at_m[2][1] + bound_m)) {
        const mesh_selection *selection = slice->ground->selection;
        at_m[0][1] = at_m[1][1] = at_m[2][1] = 0.5F * (selection->low_m + selection->high_m);
        bound_m = 0.5F * (selection->high_m - selection->low_m);
    }
    return frustum_test(&slice->limits, (const vec3 *)at_m, bound_m, crosses);
}

static inline uint32_t vertex_of(screen_slice *slice, diamond *corner) {
    if (corner->vertex == 0) {
        glm_vec3_copy(corner->at_m, slice->vertices[slice->vertex_count]);
        corner->vertex = ++slice->vertex_count;
    }
    return corner->vertex - 1;
}

/// Takes a triangle that is not split, counter-clockwise from above.
static inline void add_leaf(screen_slice *slice, diamond *a, diamond *b, diamond *c, int crosses) {
    if (horizon_hides(&slice->skyline, &a->seen, &b->seen, &c->seen, 0)) {
        return;
    }
    vec3 room_m[3];
    float *a_m = (float *)curvature_drawn(&slice->limits.curve, a->at_m, room_m[0]);
    float *b_m = (float *)curvature_drawn(&slice->limits.curve, b->at_m, room_m[1]);
    float *c_m = (float *)curvature_drawn(&slice->limits.curve, c->at_m, room_m[2]);
    vec3 ab;
    vec3 ac;
    vec3 normal;
    glm_vec3_sub(b_m, a_m, ab);
    glm_vec3_sub(c_m, a_m, ac);
    glm_vec3_cross(ab, ac, normal);
    float away = glm_vec3_dot(normal, a_m);
    if (!(away < 0)) {
        // Ground only starts to hide things where it turns away from the eye.
        if (!(crosses & CROSSES_EDGE)) {
            horizon_raise(&slice->skyline, &a->seen, &b->seen);
            horizon_raise(&slice->skyline, &b->seen, &c->seen);
            horizon_raise(&slice->skyline, &c->seen, &a->seen);
        }
        float thin = slice->edge_on_rad * glm_vec3_norm2(a_m) *
                     sqrtf(glm_vec3_norm2(ab) + glm_vec3_norm2(ac));
        if (!(away < thin)) {
            return; // It faces away, or a corner has no data.
        }
    }
    if (crosses && test_limits(slice, (const diamond *[]){a, b, c}, 0, crosses) == CULLED) {
        return;
    }
    slice_triangle *added = &slice->triangles[slice->triangle_count++];
    added->corners[0] = vertex_of(slice, a);
    added->corners[1] = vertex_of(slice, b);
    added->corners[2] = vertex_of(slice, c);
    added->batch = batcher_add(&slice->sorting, min_of_3(a->lod_m, b->lod_m, c->lod_m),
                               max_of_3(a->lod_m, b->lod_m, c->lod_m), 0);
}

/// Positive if the eye makes a counter-clockwise turn with `a` and `b`, as seen from above.
static inline double turn_to_eye(const screen_slice *slice, const diamond *a, const diamond *b) {
    scarp_vec2 eye = slice->ground->eye;
    return (b->z - a->z) * (eye.x - a->x) - (b->x - a->x) * (eye.z - a->z);
}

/// Visits the half of a split diamond whose apex is its parent `side`. `clockwise` tells how the
/// apex and the two ends run.
static void visit(screen_slice *slice, diamond_id id, int side, int clockwise, int crosses) {
    diamond *all = slice->set.all;
    diamond *centre = &all[id];
    diamond *apex = &all[centre->parents[side]];
    diamond *ends[] = {&all[centre->ends[0]], &all[centre->ends[1]]};
    if (crosses) {
        crosses = test_limits(slice, (const diamond *[]){apex, ends[0], ends[1]}, centre->bound_m,
                              crosses);
    }
    if (crosses == CULLED || horizon_hides(&slice->skyline, &apex->seen, &ends[0]->seen,
                                           &ends[1]->seen, centre->bound_m)) {
        return;
    }
    int nearer = (turn_to_eye(slice, centre, apex) < 0) ^ clockwise;
    for (int step = 0; step < 2; step++) {
        int end = nearer ^ step;
        int turned = clockwise ^ end;
        diamond_id child = diamonds_child(&slice->set, id, 2 * side + end);
        if (child == DIAMOND_UNSPLIT) {
            add_leaf(slice, centre, turned ? ends[end] : apex, turned ? apex : ends[end], crosses);
        } else {
            visit(slice, child, all[child].parents[0] != id, turned, crosses);
        }
    }
}

/// Hidden ground is found along rays from the eye, which an orthographic view does not have.
static bool keeps_hidden(const screen_slice_input *input) {
    return input->keep_hidden || input->view->orthographic_m > 0;
}

static void walk(screen_slice *slice, const screen_slice_input *input) {
    slice->vertex_count = slice->triangle_count = 0;
    batcher_start(&slice->sorting, slice->ground->selection);
    horizon_init(&slice->skyline, input->view,
                 !keeps_hidden(input) && surface_is_below_eye(slice->ground));
    if (input->has_holes) {
        horizon_open(&slice->skyline, input->holes_m);
    }
    diamond_id root = diamonds_start(&slice->set, slice->ground, &slice->skyline, input->view);
    const diamond *all = slice->set.all;
    int nearer = turn_to_eye(slice, &all[all[root].ends[0]], &all[all[root].ends[1]]) < 0;
    visit(slice, root, nearer, nearer, CROSSES_ALL);
    visit(slice, root, !nearer, !nearer, CROSSES_ALL);
}

bool screen_slice_select(screen_slice *slice, const screen_slice_input *input, int index) {
    const projection *view = input->view;
    slice->ground = input->ground;
    slice->edge_on_rad = keeps_hidden(input)
                             ? INFINITY
                             : EDGE_ON_PX / (view->focal_px * fminf(view->exaggeration, 1));
    slice->limits =
        frustum_make(view, input->ground->selection->drawn_m, index, input->slice_count);
    if (slice->set.capacity == 0 && !reserve(slice, FIRST_CAPACITY)) {
        return false;
    }
    walk(slice, input);
    while (slice->set.count == slice->set.capacity && slice->set.capacity < MAX_CAPACITY) {
        if (!reserve(slice, 2 * slice->set.capacity)) {
            return false;
        }
        walk(slice, input);
    }
    return true;
}
