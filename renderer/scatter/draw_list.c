#include "scatter/draw_list.h"

#include "scatter/scatter_constants.h"

#include <string.h>

/// A wider margin is culled less often, but sends more unseen vertices through the shader.
#define MARGIN_M 0.4F
#define MARGIN_RAD 0.035F

/// Casters are looked for as far as the shadow of a plant this tall may reach.
#define TALLEST_M 25

typedef struct culler {
    const projection *view;
    vec3 outward[4]; ///< The normals of the view's sides.
    float reach_m, mesh_scale;
} culler;

void draw_list_reset(draw_list *seen, const projection *view) {
    seen->view = *view;
    memset(seen->counts, 0, sizeof seen->counts);
    seen->total = 0;
}

static culler culler_make(const projection *view, float reach_m, float mesh_scale) {
    culler made = {view, .reach_m = reach_m, .mesh_scale = mesh_scale};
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

// Whether a sphere may be in any view that is within the margin.
static bool in_frustum(culler *cull, const vec3 middle_m, float radius_m) {
    const curvature *curve = &cull->view->curve;
    vec3 shown_m = {middle_m[0], 0, middle_m[2]};
    if (curve->is_round) {
        curvature_to_drawn(curve, shown_m, shown_m);
        radius_m *= curve->most_scale;
    }
    shown_m[1] = shown_m[1] * cull->view->exaggeration + middle_m[1];
    radius_m += MARGIN_M + MARGIN_RAD * glm_vec3_norm(shown_m);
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

static gpu_instance to_gpu(const scatter_instance *own, const vec3 foot_m, float growth,
                           float reach_m) {
    return (gpu_instance){.foot_m = {foot_m[0], foot_m[1], foot_m[2]},
                          .height_m = own->height_m * growth,
                          .turn = own->turn,
                          .reach_m = own->reach * reach_m,
                          .rise = {(float)own->rise[0] / 64, (float)own->rise[1] / 64}};
}

static void add_instance(draw_list *seen, culler *cull, const scatter_instance *own, vec3 foot_m,
                         float growth) {
    gpu_instance made = to_gpu(own, foot_m, growth, cull->reach_m);
    vec3 middle_m = {foot_m[0], foot_m[1] * cull->view->exaggeration + 0.5F * made.height_m,
                     foot_m[2]};
    float distance_m = glm_vec3_norm(middle_m);
    if (distance_m - MARGIN_M >= made.reach_m ||
        !in_frustum(cull, middle_m, made.height_m * (0.4F + scatter_radius(own->kind)))) {
        return;
    }
    float mesh_m =
        own->kind < IMPOSTOR_COUNT ? cull->mesh_scale * MESH_REACH_M(made.height_m) : INFINITY;
    if (distance_m - MARGIN_M < mesh_m) {
        append(seen, own->kind, made);
    }
    if (distance_m + MARGIN_M > mesh_m * (1 - CROSS_FADE_SHARE)) {
        append(seen, KIND_COUNT + own->kind, made);
    }
}

void draw_list_add(draw_list *seen, const cell_grid *grid, float reach_m, float mesh_scale) {
    const projection *view = &seen->view;
    culler cull = culler_make(view, reach_m, mesh_scale);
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
        float least_reach = (glm_vec3_norm(middle_m) - radius_m - MARGIN_M) / reach_m;
        for (const scatter_instance *each = own->instances;
             each < own->instances + own->count && each->reach > least_reach; each++) {
            vec3 foot_m = {west_m + each->foot_m[0], (float)(each->foot_m[1] - view->eye_m.y),
                           north_m + each->foot_m[2]};
            add_instance(seen, &cull, each, foot_m, own->growth);
        }
    }
}

/// `sides` are the planes around the target, in true metres.
static bool may_cast(const gpu_instance *own, const shadow_view *target, vec4 sides[4],
                     float exaggeration) {
    vec3 shown_m = {own->foot_m[0], own->foot_m[1] * exaggeration, own->foot_m[2]};
    bool casts = glm_vec3_distance(shown_m, (float *)target->centre_m) <
                 target->held_m + target->shadow_heights * own->height_m;
    float radius_m = 1.5F * own->height_m / fminf(exaggeration, 1);
    for (int side = 0; side < 4 && casts; side++) {
        casts = glm_vec3_dot(sides[side], (float *)own->foot_m) + sides[side][3] > -radius_m;
    }
    return casts;
}

static uint64_t hash_of(const scatter_instance *own, float growth) {
    uint32_t words[3];
    memcpy(words, (float[]){own->turn, own->foot_m[1], own->height_m * growth}, sizeof words);
    return (words[0] | (uint64_t)own->kind << 32) * UINT64_C(0x9e3779b97f4a7c15) ^
           ((uint64_t)words[1] << 32 | words[2]);
}

uint64_t draw_list_add_casters(draw_list *seen, const cell_grid *grid, float reach_m,
                               const shadow_view *target, bool as_impostors) {
    scarp_vec3 eye_m = seen->view.eye_m;
    double cell_m = grid->bounds.metres_per_texel;
    vec4 planes[6];
    glm_frustum_planes((vec4 *)target->to_clip, planes);
    float within_m = fminf(glm_vec3_norm((float *)target->centre_m) + target->held_m +
                               target->shadow_heights * TALLEST_M,
                           reach_m);
    // What has shrunk away where the target is seen would leave its shadow behind.
    float least_reach = 0.75F * target->radius_m / reach_m;
    uint64_t hash = 0;
    scarp_texel cell;
    const scatter_cell *own = NULL;
    for (int i = 0; (own = cell_grid_nth(grid, i, within_m, &cell)); i++) {
        for (const scatter_instance *each = own->instances;
             each < own->instances + own->count && each->reach > least_reach; each++) {
            vec3 foot_m = {(float)((double)cell.x * cell_m - eye_m.x) + each->foot_m[0],
                           (float)(each->foot_m[1] - eye_m.y),
                           (float)((double)cell.z * cell_m - eye_m.z) + each->foot_m[2]};
            gpu_instance made = to_gpu(each, foot_m, own->growth, reach_m);
            if (may_cast(&made, target, planes, seen->view.exaggeration)) {
                bool is_impostor = as_impostors && each->kind < IMPOSTOR_COUNT;
                append(seen, (is_impostor ? KIND_COUNT : 0) + each->kind, made);
                hash += hash_of(each, own->growth);
            }
        }
    }
    return hash;
}

bool draw_list_covers(const draw_list *seen, const projection *view) {
    const projection *own = &seen->view;
    // The trace of the rotation from one view to the other is 1 + 2 cos(angle).
    float trace = 0;
    for (int i = 0; i < 3; i++) {
        trace += own->right[i] * view->right[i] + own->up[i] * view->up[i] +
                 own->ahead[i] * view->ahead[i];
    }
    double moved_m = hypot(hypot(view->eye_m.x - own->eye_m.x, view->eye_m.z - own->eye_m.z),
                           (view->eye_m.y - own->eye_m.y) * view->exaggeration);
    return moved_m < MARGIN_M && trace > 1 + 2 * cosf(MARGIN_RAD) &&
           view->tan_half_x <= own->tan_half_x && view->tan_half_y <= own->tan_half_y &&
           view->exaggeration == own->exaggeration;
}
