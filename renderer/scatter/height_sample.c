#include "scatter/height_sample.h"

/// The window of a level this coarse reaches about as far as trees are drawn.
#define PLACEMENT_TEXEL_M 6

static scarp_vec2 in_texels(const level *lv, scarp_vec2 at_m) {
    return (scarp_vec2){(at_m.x - lv->origin_m.x) / lv->spacing_m.x,
                        (at_m.z - lv->origin_m.z) / lv->spacing_m.z};
}

bool texels_cover(const level *lv, scarp_box texels, scarp_area area_m) {
    scarp_vec2 min = in_texels(lv, area_m.min);
    scarp_vec2 max = in_texels(lv, area_m.max);
    scarp_box wanted = box_intersect((scarp_box){{texel_floor(min.x), texel_floor(min.z)},
                                                 {texel_floor(max.x) + 2, texel_floor(max.z) + 2}},
                                     lv->extent);
    return lv->active && box_equals(box_intersect(wanted, texels), wanted);
}

int placement_level(const clipmap *ground, scarp_area area_m) {
    for (int i = 0; i < ground->level_count; i++) {
        const level *lv = &ground->levels[i];
        // A small terrain may never need a level that coarse.
        bool holds_all = lv->active && box_equals(lv->valid, lv->extent);
        if (holds_all || fmin(lv->spacing_m.x, lv->spacing_m.z) >= PLACEMENT_TEXEL_M) {
            return texels_cover(lv, lv->valid, area_m) ? i : -1;
        }
    }
    return -1;
}

static bool holds_cell(const level *lv, int64_t x, int64_t z) {
    return lv->active && box_holds(lv->valid, x, z) && box_holds(lv->valid, x + 1, z + 1);
}

height_sample height_sample_at(const clipmap *ground, int index, scarp_vec2 at_m) {
    const level *lv = &ground->levels[index];
    triangle_plane plane = level_surface_at(lv, at_m);
    return (height_sample){plane.height_m,
                           {plane.rise_u_m / lv->spacing_m.x, plane.rise_v_m / lv->spacing_m.z}};
}

height_sample height_sample_finest(const clipmap *ground, int coarsest, scarp_vec2 at_m) {
    int index = coarsest;
    for (; index > 0; index--) {
        const level *finer = &ground->levels[index - 1];
        scarp_vec2 place = in_texels(finer, at_m);
        if (!holds_cell(finer, texel_floor(place.x), texel_floor(place.z))) {
            break;
        }
    }
    return height_sample_at(ground, index, at_m);
}
