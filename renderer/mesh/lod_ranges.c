#include "mesh/lod_ranges.h"

/// Where a range starts to blend, as a share of its end.
#define SHADING_BLEND_START 0.8F
#define HEIGHTS_BLEND_START 0.92F
#define ORTHOGRAPHIC_BLEND_START 0.98F

float lod_most_change_m(const lod_metric *metric, scarp_vec2 step_m) {
    return (float)fmax(step_m.x * metric->scale[0], step_m.z * metric->scale[2]) *
           (1 + hypotf(metric->lead[0], metric->lead[1]));
}

static lod_metric metric_of(const projection *view, const focus *centre, scarp_vec3 scale) {
    scarp_vec3 from_m = view->eye_m;
    double stretch = 1 / (1 - centre->lead.x * centre->lead.x - centre->lead.z * centre->lead.z);
    return (lod_metric){
        {(float)(centre->at_m.x - from_m.x), (float)(centre->at_m.y - from_m.y),
         (float)(centre->at_m.z - from_m.z)},
        {(float)(stretch * scale.x), (float)(stretch * scale.y), (float)(stretch * scale.z)},
        {(float)centre->lead.x, (float)centre->lead.z}};
}

/// The largest range that a level's valid texels hold, wherever it has any ground.
static double valid_reach_m(const level *lv, const focus *centre, scarp_vec3 scale) {
    scarp_area held = level_area_m(lv, box_grow(lv->valid, -1));
    scarp_vec3 at_m = centre->at_m;
    scarp_vec2 lead = centre->lead;
    const double reaches_m[] = {
        lv->valid.min.x > lv->extent.min.x ? (at_m.x - held.min.x) / (1 - lead.x) : INFINITY,
        lv->valid.max.x < lv->extent.max.x ? (held.max.x - at_m.x) / (1 + lead.x) : INFINITY,
        lv->valid.min.z > lv->extent.min.z ? (at_m.z - held.min.z) / (1 - lead.z) : INFINITY,
        lv->valid.max.z < lv->extent.max.z ? (held.max.z - at_m.z) / (1 + lead.z) : INFINITY};
    double reach_m = fmin(scale.x * fmin(reaches_m[0], reaches_m[1]),
                          scale.z * fmin(reaches_m[2], reaches_m[3]));
    // The nominal radius keeps the range still while the window steps.
    return box_equals(lv->valid, lv->extent)
               ? reach_m
               : fmin(reach_m, LEVEL_RADIUS * lv->bounds.size_texels * lv->bounds.metres_per_texel);
}

/// `alias_px` is the focal length, or infinity to let ranges go on where their texels alias.
static lod_ranges make(const clipmap *map, const projection *view, const focus *centre,
                       scarp_vec3 scale, double alias_px, float blend_start) {
    int top = clipmap_coarsest(map);
    int finest = top;
    while (finest > 0 && level_is_drawable(&map->levels[finest - 1])) {
        finest--;
    }
    lod_ranges made = {metric_of(view, centre, scale), .count = top < 0 ? 0 : top - finest + 1};
    double slid_m = glm_vec3_norm(made.metric.focus_m);
    double forward = 1 + hypot(centre->lead.x, centre->lead.z);
    double end_m = INFINITY;
    for (int i = made.count - 1; i >= 0; i--) {
        const level *lv = &map->levels[finest + i];
        if (i < made.count - 1) {
            end_m = fmin(end_m / 2, (alias_px * lv->bounds.metres_per_texel - slid_m) / forward);
            end_m = fmax(fmin(end_m, valid_reach_m(lv, centre, scale)), 0);
        }
        made.ranges[i] = (lod_range){finest + i, blend_start * (float)end_m, (float)end_m};
    }
    return made;
}

lod_ranges lod_ranges_for_shading(const clipmap *map, const projection *view, const focus *centre) {
    if (view->orthographic_m > 0) { // The finest level is selected to suit the whole viewport.
        return make(map, view, centre, (scarp_vec3){1, 0, 1}, INFINITY, ORTHOGRAPHIC_BLEND_START);
    }
    return make(map, view, centre, (scarp_vec3){1, view->exaggeration, 1}, view->focal_px,
                SHADING_BLEND_START);
}

lod_ranges lod_ranges_for_heights(const clipmap *map, const projection *view, const focus *centre) {
    scarp_vec2 spacing_m = map->levels[0].spacing_m;
    double least_m = fmin(spacing_m.x, spacing_m.z);
    return make(map, view, centre, (scarp_vec3){least_m / spacing_m.x, 0, least_m / spacing_m.z},
                INFINITY, HEIGHTS_BLEND_START);
}

bool lod_ranges_hold(const lod_ranges *used, const lod_ranges *now, bool exactly) {
    bool holds = used->count <= now->count;
    for (int i = 1; i <= used->count && holds; i++) {
        const lod_range *own = &used->ranges[used->count - i];
        const lod_range *found = &now->ranges[now->count - i];
        holds = own->index == found->index &&
                (exactly ? own->end_m == found->end_m : own->end_m <= found->end_m);
    }
    return holds;
}

void lod_ranges_move(lod_ranges *all, scarp_vec3 from_m, scarp_vec3 to_m) {
    all->metric.focus_m[0] += (float)(from_m.x - to_m.x);
    all->metric.focus_m[1] += (float)(from_m.y - to_m.y);
    all->metric.focus_m[2] += (float)(from_m.z - to_m.z);
}

int lod_stage_of(const lod_ranges *all, float near_m, float far_m, float same_m[2]) {
    if (all->count == 0) {
        return 0;
    }
    int i = 0;
    while (i < all->count - 1 && far_m > all->ranges[i].end_m) {
        i++;
    }
    const lod_range *own = &all->ranges[i];
    float start_m = i > 0 ? own[-1].end_m : 0;
    bool blends = far_m > own->blend_m;
    same_m[0] = fmaxf(same_m[0], blends ? own->blend_m : start_m);
    same_m[1] = fminf(same_m[1], blends ? own->end_m : own->blend_m);
    if (!blends && near_m < start_m) {
        same_m[1] = 0;
        return 2 * i - 1;
    }
    return 2 * i + blends;
}
