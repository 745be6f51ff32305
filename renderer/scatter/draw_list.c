#include "scatter/draw_list.h"

#include "scatter/scatter_constants.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 1 << 13 };

/// Casters are looked for as far as the shadow of a plant this tall may reach.
#define TALLEST_M 25

typedef struct culler {
    const projection *view;
    vec3 outward[4]; ///< The normals of the view's sides.
    float reach_m, mesh_scale;
} culler;

void list_builder_start(list_builder *self, const projection *view) {
    self->view = *view;
    self->total = 0;
    for (int mesh = 0; mesh < MESH_COUNT; mesh++) {
        self->meshes[mesh].count = 0;
    }
}

static bool reserve(list_builder *self, instance_array *array, int count) {
    if (count > array->capacity) {
        int capacity = count < FIRST_CAPACITY ? FIRST_CAPACITY : 2 * count;
        gpu_instance *grown = realloc(array->items, (size_t)capacity * sizeof *grown);
        self->lacks_memory |= !grown;
        *array = grown ? (instance_array){grown, array->count, capacity} : *array;
    }
    return count <= array->capacity;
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
    radius_m += cull->view->margin_m + cull->view->margin_rad * glm_vec3_norm(shown_m);
    for (int side = 0; side < 4; side++) {
        if (glm_vec3_dot(cull->outward[side], shown_m) > radius_m) {
            return false;
        }
    }
    return true;
}

static void append(list_builder *self, int mesh, gpu_instance own) {
    instance_array *array = &self->meshes[mesh];
    if (self->total < self->limit && reserve(self, array, array->count + 1)) {
        array->items[array->count++] = own;
        self->total++;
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

static void add_instance(list_builder *self, culler *cull, const scatter_instance *own, vec3 foot_m,
                         float growth) {
    gpu_instance made = to_gpu(own, foot_m, growth, cull->reach_m);
    vec3 middle_m = {foot_m[0], foot_m[1] * cull->view->exaggeration + 0.5F * made.height_m,
                     foot_m[2]};
    float distance_m = glm_vec3_norm(middle_m);
    if (distance_m - cull->view->margin_m >= made.reach_m ||
        !in_frustum(cull, middle_m, made.height_m * (0.4F + scatter_radius(own->kind)))) {
        return;
    }
    float mesh_m =
        own->kind < IMPOSTOR_COUNT ? cull->mesh_scale * MESH_REACH_M(made.height_m) : INFINITY;
    if (distance_m - cull->view->margin_m < mesh_m) {
        append(self, own->kind, made);
    }
    if (distance_m + cull->view->margin_m > mesh_m * (1 - CROSS_FADE_SHARE)) {
        append(self, KIND_COUNT + own->kind, made);
    }
}

void list_builder_add(list_builder *self, const cell_grid *grid, cell_filter cells,
                      float mesh_scale) {
    float reach_m = grid->reach_m;
    const projection *view = &self->view;
    culler cull = culler_make(view, reach_m, mesh_scale);
    double cell_m = grid->bounds.metres_per_texel;
    float half_m = (float)cell_m / 2;
    scarp_texel cell;
    const scatter_cell *own = NULL;
    double within_m =
        cells.is_outside ? reach_m : fmin(reach_m, cell_m * (double)box_width(cells.box));
    for (int i = 0; (own = cell_grid_nth(grid, i, within_m, &cell)); i++) {
        if (own->count == 0 || box_holds(cells.box, cell.x, cell.z) == cells.is_outside) {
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
        float least_reach = (glm_vec3_norm(middle_m) - radius_m - view->margin_m) / reach_m;
        for (const scatter_instance *each = own->instances;
             each < own->instances + own->count && each->reach > least_reach; each++) {
            vec3 foot_m = {west_m + each->foot_m[0], (float)(each->foot_m[1] - view->eye_m.y),
                           north_m + each->foot_m[2]};
            add_instance(self, &cull, each, foot_m, own->growth);
        }
    }
}

void list_builder_add_casters(list_builder *self, const cell_grid *grid, caster_request wanted) {
    const projection *view = &self->view;
    double cell_m = grid->bounds.metres_per_texel;
    float radius_m = wanted.radius_m + view->margin_m;
    // The grid is around the eye, and a fire's list may not be.
    double off_m = hypot((double)grid->bounds.centre.x * cell_m - view->eye_m.x,
                         (double)grid->bounds.centre.z * cell_m - view->eye_m.z);
    double within_m = fmin(off_m + radius_m + wanted.shadow_heights * TALLEST_M, grid->reach_m);
    // What has shrunk away where its shadow is seen would leave that behind.
    float least_reach = 0.75F * wanted.radius_m / grid->reach_m;
    scarp_texel cell;
    const scatter_cell *own = NULL;
    for (int i = 0; (own = cell_grid_nth(grid, i, within_m, &cell)); i++) {
        for (const scatter_instance *each = own->instances;
             each < own->instances + own->count && each->reach > least_reach; each++) {
            vec3 foot_m = {(float)((double)cell.x * cell_m - view->eye_m.x) + each->foot_m[0],
                           (float)(each->foot_m[1] - view->eye_m.y),
                           (float)((double)cell.z * cell_m - view->eye_m.z) + each->foot_m[2]};
            vec3 shown_m = {foot_m[0], foot_m[1] * view->exaggeration, foot_m[2]};
            if (glm_vec3_norm(shown_m) < radius_m + wanted.shadow_heights * each->height_m) {
                bool is_impostor = wanted.as_impostors && each->kind < IMPOSTOR_COUNT;
                append(self, (is_impostor ? KIND_COUNT : 0) + each->kind,
                       to_gpu(each, foot_m, own->growth, grid->reach_m));
            }
        }
    }
}

void list_builder_finish(list_builder *self, draw_list *out) {
    bool has_room = reserve(self, &out->instances, self->total);
    int total = 0;
    for (int mesh = 0; mesh < MESH_COUNT; mesh++) {
        const instance_array *from = &self->meshes[mesh];
        out->first[mesh] = total;
        if (has_room && from->count > 0) {
            memcpy(out->instances.items + total, from->items,
                   (size_t)from->count * sizeof *from->items);
            total += from->count;
        }
    }
    out->first[MESH_COUNT] = out->instances.count = total;
    out->view = self->view;
}

void list_builder_free(list_builder *self) {
    for (int mesh = 0; mesh < MESH_COUNT; mesh++) {
        free(self->meshes[mesh].items);
    }
}
