#include "mesh/mesh_selection.h"

#include "base/angles.h"

#define SIGHT_MARGIN 1.1

static scarp_area drawn_area_m(const clipmap *map, const level *top, scarp_vec3 eye_m) {
    level data = level_make(&map->source, 0);
    scarp_area all = level_area_m(&data, data.extent);
    scarp_area held = level_area_m(top, top->valid);
    return (scarp_area){
        {fmax(all.min.x, held.min.x) - eye_m.x, fmax(all.min.z, held.min.z) - eye_m.z},
        {fmin(all.max.x, held.max.x) - eye_m.x, fmin(all.max.z, held.max.z) - eye_m.z}};
}

/// Past this, the body hides even the highest ground, behind the lowest or behind the sea's level.
static scarp_area within_sight_m(const mesh_selection *selection, scarp_area area_m) {
    double floor_m = fmin(selection->low_m, -selection->eye_m.y);
    double reach_m =
        SIGHT_MARGIN * (curvature_horizon_m(&selection->curve, -floor_m) +
                        curvature_horizon_m(&selection->curve, selection->high_m - floor_m));
    return (scarp_area){{fmax(area_m.min.x, -reach_m), fmax(area_m.min.z, -reach_m)},
                        {fmin(area_m.max.x, reach_m), fmin(area_m.max.z, reach_m)}};
}

bool mesh_selection_start(mesh_selection *selection, const mesh_input *input) {
    const clipmap *map = input->heights;
    scarp_vec3 eye_m = input->view->eye_m;
    selection->eye_m = eye_m;
    selection->curve = input->view->curve;
    selection->drawn_m = (scarp_area){0};
    selection->low_m = INFINITY;
    selection->high_m = -INFINITY;
    selection->triangle_count = selection->batch_count = 0;
    selection->heights = lod_ranges_for_shading(map, input->view, input->centre);
    selection->imagery.count = 0;
    if (input->imagery) {
        selection->imagery = lod_ranges_for_shading(input->imagery, input->view, input->centre);
    }
    for (int i = 0; i < selection->heights.count; i++) {
        const level *lv = &map->levels[selection->heights.ranges[i].index];
        selection->low_m = fminf(selection->low_m, (float)(lv->heights.min_m - eye_m.y));
        selection->high_m = fmaxf(selection->high_m, (float)(lv->heights.max_m - eye_m.y));
    }
    if (!(selection->low_m <= selection->high_m)) {
        selection->low_m = selection->high_m = 0;
        return false;
    }
    selection->drawn_m =
        within_sight_m(selection, drawn_area_m(map, &map->levels[clipmap_coarsest(map)], eye_m));
    return true;
}

static bool layer_holds(const lod_ranges *used, const clipmap *map, const mesh_input *input) {
    lod_ranges now =
        map ? lod_ranges_for_shading(map, input->view, input->centre) : (lod_ranges){0};
    return now.count == used->count && lod_ranges_hold(used, &now, !input->may_lag);
}

bool mesh_selection_holds(const mesh_selection *selection, const mesh_input *input) {
    return layer_holds(&selection->heights, input->heights, input) &&
           layer_holds(&selection->imagery, input->imagery, input);
}

void mesh_selection_move(mesh_selection *out, const mesh_selection *planned,
                         const mesh_input *input) {
    mesh_selection_start(out, input);
    out->heights = planned->heights;
    out->imagery = planned->imagery;
    lod_ranges_move(&out->heights, planned->eye_m, out->eye_m);
    lod_ranges_move(&out->imagery, planned->eye_m, out->eye_m);
    out->triangle_count = planned->triangle_count;
    out->batch_count = planned->batch_count;
    scarp_vec3 step_m = vec3_step(out->eye_m, planned->eye_m, -1);
    float apart_m = (float)sqrt(vec3_dot(step_m, step_m)) * fmaxf(input->view->exaggeration, 1);
    for (int i = 0; i < out->batch_count; i++) {
        out->batches[i] = planned->batches[i];
        out->batches[i].near_m = fmaxf(out->batches[i].near_m - apart_m, 0);
        out->batches[i].far_m += apart_m;
    }
}
