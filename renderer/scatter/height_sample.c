#include "scatter/height_sample.h"

#include "base/box.h"

/// The window of a level this coarse reaches about as far as trees are drawn.
#define JUDGE_TEXEL_M 6

static scarp_vec2 in_texels(const level *lv, scarp_vec2 at_m) {
    return (scarp_vec2){(at_m.x - lv->origin_m.x) / lv->spacing_m.x,
                        (at_m.z - lv->origin_m.z) / lv->spacing_m.z};
}

bool footing_covers(const level *lv, scarp_box texels, scarp_area area_m) {
    scarp_vec2 min = in_texels(lv, area_m.min);
    scarp_vec2 max = in_texels(lv, area_m.max);
    scarp_box wanted = box_intersect((scarp_box){{texel_floor(min.x), texel_floor(min.z)},
                                                 {texel_floor(max.x) + 2, texel_floor(max.z) + 2}},
                                     lv->extent);
    return lv->active && box_equals(box_intersect(wanted, texels), wanted);
}

int footing_judge(const footing *ground, scarp_area area_m) {
    for (int i = 0; i < ground->map->level_count; i++) {
        const level *lv = &ground->map->levels[i];
        // A small terrain may never need a level that coarse.
        bool holds_all = lv->active && box_equals(lv->valid, lv->extent);
        if (holds_all || fmin(lv->spacing_m.x, lv->spacing_m.z) >= JUDGE_TEXEL_M) {
            return footing_covers(lv, lv->valid, area_m) ? i : -1;
        }
    }
    return -1;
}

static bool holds_cell(const level *lv, int64_t x, int64_t z) {
    return lv->active && box_holds(lv->valid, x, z) && box_holds(lv->valid, x + 1, z + 1);
}

foothold footing_on(const footing *ground, int index, scarp_vec2 at_m) {
    const level *lv = &ground->map->levels[index];
    scarp_vec2 place = in_texels(lv, at_m);
    int64_t x = texel_floor(place.x);
    int64_t z = texel_floor(place.z);
    if (!holds_cell(lv, x, z)) {
        return (foothold){.height_m = NAN};
    }
    double east = place.x - (double)x;
    double south = place.z - (double)z;
    // The triangle's right angle is at this corner of the cell, where both its sides start.
    bool is_even = ((x + z) & 1) == 0;
    int corner_x = is_even ? east > south : east + south > 1;
    int corner_z = is_even ? !corner_x : corner_x;
    const relief *heights = &ground->reliefs[index];
    double corner_m = relief_at(heights, x + corner_x, z + corner_z)->height_m;
    double across_m = relief_at(heights, x + 1 - corner_x, z + corner_z)->height_m - corner_m;
    double down_m = relief_at(heights, x + corner_x, z + 1 - corner_z)->height_m - corner_m;
    across_m = corner_x ? -across_m : across_m;
    down_m = corner_z ? -down_m : down_m;
    return (foothold){corner_m + across_m * (east - corner_x) + down_m * (south - corner_z),
                      {across_m / lv->spacing_m.x, down_m / lv->spacing_m.z}};
}

foothold footing_finest(const footing *ground, int coarsest, scarp_vec2 at_m) {
    int index = coarsest;
    for (; index > 0; index--) {
        const level *finer = &ground->map->levels[index - 1];
        scarp_vec2 place = in_texels(finer, at_m);
        if (!holds_cell(finer, texel_floor(place.x), texel_floor(place.z))) {
            break;
        }
    }
    return footing_on(ground, index, at_m);
}
