#include "mesh/lod_ranges.h"

#include "base/box.h"

#define BLEND_START 0.8F

/// How far from the eye a level is valid in every direction in which it has any ground.
static double valid_reach_m(const level *lv, scarp_vec3 eye_m) {
    scarp_area held = level_area_m(lv, box_grow(lv->valid, -1));
    double reach_m = INFINITY;
    reach_m = lv->valid.min.x > lv->extent.min.x ? fmin(reach_m, eye_m.x - held.min.x) : reach_m;
    reach_m = lv->valid.min.z > lv->extent.min.z ? fmin(reach_m, eye_m.z - held.min.z) : reach_m;
    reach_m = lv->valid.max.x < lv->extent.max.x ? fmin(reach_m, held.max.x - eye_m.x) : reach_m;
    reach_m = lv->valid.max.z < lv->extent.max.z ? fmin(reach_m, held.max.z - eye_m.z) : reach_m;
    return reach_m;
}

static bool is_drawable(const level *lv) {
    return lv->active && !box_is_empty(lv->valid);
}

rings lod_ranges_make(const clipmap *map, const projection *view) {
    int top = map->level_count - 1;
    while (top >= 0 && !is_drawable(&map->levels[top])) {
        top--;
    }
    int finest = top;
    while (finest > 0 && is_drawable(&map->levels[finest - 1])) {
        finest--;
    }
    rings made = {.count = top < 0 ? 0 : top - finest + 1};
    double end_m = INFINITY;
    for (int i = made.count - 1; i >= 0; i--) {
        const level *lv = &map->levels[finest + i];
        if (i < made.count - 1) {
            double texels = view->focal_px;
            if (!box_equals(lv->valid, lv->extent)) {
                texels = fmin(texels, lv->bounds.size_texels * (0.5 - LEVEL_SLACK));
            }
            // Rings at least double, so that no triangle spans two blends.
            end_m = fmin(end_m / 2, texels * lv->bounds.metres_per_texel);
            end_m = fmax(fmin(end_m, valid_reach_m(lv, view->eye_m)), 0);
        }
        made.rings[i] = (ring){finest + i, BLEND_START * (float)end_m, (float)end_m};
    }
    return made;
}

int lod_stage_of(const rings *all, float near_m, float far_m, float same_m[2]) {
    if (all->count == 0) {
        return 0;
    }
    int i = 0;
    while (i < all->count - 1 && far_m > all->rings[i].end_m) {
        i++;
    }
    const ring *own = &all->rings[i];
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
