#include "scatter/draw_list.h"

#include <string.h>

/// Things grow from nothing over this last share of their distance, and change form over this.
#define GROWING 0.25F
#define CHANGING 0.12F

typedef struct culler {
    const projection *view;
    vec3 outward[4]; ///< The normals of the view's sides.
    float reach_m, near_scale;
} culler;

void draw_list_clear(draw_list *seen) {
    memset(seen->counts, 0, sizeof seen->counts);
    seen->total = 0;
}

static culler culler_make(const projection *view, float reach_m, float near_scale) {
    culler made = {view, .reach_m = reach_m, .near_scale = near_scale};
    for (int side = 0; side < 4; side++) {
        for (int i = 0; i < 3; i++) {
            float across = side & 2 ? view->up[i] : view->right[i];
            float tangent = side & 2 ? view->tan_half_y : view->tan_half_x;
            made.outward[side][i] = (side & 1 ? across : -across) - tangent * view->ahead[i];
        }
        glm_vec3_normalize(made.outward[side]);
    }
    return made;
}

static bool in_frustum(culler *cull, vec3 shown_m, float radius_m) {
    for (int side = 0; side < 4; side++) {
        if (glm_vec3_dot(cull->outward[side], shown_m) > radius_m) {
            return false;
        }
    }
    return true;
}

static void append(draw_list *seen, int list, gpu_instance own) {
    if (seen->total < MOST_INSTANCES) {
        seen->lists[list][seen->counts[list]++] = own;
        seen->total++;
    }
}

static void add_instance(draw_list *seen, culler *cull, const scatter_instance *own, vec3 foot_m,
                         float growth) {
    vec3 middle_m = {foot_m[0], foot_m[1] * cull->view->exaggeration + 0.5F * own->height_m,
                     foot_m[2]};
    float distance_m = glm_vec3_norm(middle_m);
    float room = 1 - distance_m / (own->reach * cull->reach_m);
    if (room <= 0 ||
        !in_frustum(cull, middle_m, own->height_m * (0.4F + scatter_radius(own->kind)))) {
        return;
    }
    gpu_instance made = {.foot_m = {foot_m[0], foot_m[1], foot_m[2]},
                         .height_m = own->height_m * growth * glm_smoothstep(0, GROWING, room),
                         .turn = own->turn,
                         .nearness = 1,
                         .rise = {(float)own->rise[0] / 64, (float)own->rise[1] / 64}};
    if (own->kind < IMPOSTOR_COUNT) {
        float near_m = cull->near_scale * (10 + 1.7F * own->height_m);
        made.nearness = glm_clamp_zo((1 - distance_m / near_m) / CHANGING);
    }
    if (made.nearness > 0) {
        append(seen, own->kind, made);
    }
    if (made.nearness < 1) {
        append(seen, KIND_COUNT + own->kind, made);
    }
}

void draw_list_add(draw_list *seen, const cell_grid *grid, const projection *view, float reach_m,
                   float near_scale) {
    culler cull = culler_make(view, reach_m, near_scale);
    double cell_m = grid->bounds.metres_per_texel;
    float half_m = (float)cell_m / 2;
    scarp_texel cell;
    const scatter_cell *own = NULL;
    for (int i = 0; (own = cell_grid_nth(grid, i, reach_m, &cell)); i++) {
        if (own->count == 0) {
            continue;
        }
        float west_m = (float)((double)cell.x * cell_m - view->eye_m.x);
        float north_m = (float)((double)cell.z * cell_m - view->eye_m.z);
        float half_height_m = 0.5F * (own->high_m - own->low_m);
        vec3 middle_m = {west_m + half_m,
                         (float)(own->low_m + half_height_m - view->eye_m.y) * view->exaggeration,
                         north_m + half_m};
        float radius_m = 2 * half_m + half_height_m * fmaxf(view->exaggeration, 1);
        if (!in_frustum(&cull, middle_m, radius_m)) {
            continue;
        }
        float least_reach = (glm_vec3_norm(middle_m) - radius_m) / reach_m;
        for (const scatter_instance *each = own->instances;
             each < own->instances + own->count && each->reach > least_reach; each++) {
            vec3 foot_m = {west_m + each->foot_m[0], (float)(each->foot_m[1] - view->eye_m.y),
                           north_m + each->foot_m[2]};
            add_instance(seen, &cull, each, foot_m, own->growth);
        }
    }
}
