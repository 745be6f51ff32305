#include "shading/material_request.h"

#include "base/angles.h"
#include "base/box.h"
#include "shading/view_sector.h"

/// Plants at the edge of the view read the ground this far outside it.
enum { VIEW_MARGIN_TEXELS = 12 };

/// The near shadows come from a level with texels of about this size, and the far ones from this
/// many levels above it.
#define NEAR_SHADOW_TEXEL_M 1.5
enum { FAR_SHADOW_LEVELS = 4 };

void material_shadow_levels(const clipmap *heights, int finest, int found[2]) {
    int coarsest = clipmap_coarsest(heights);
    found[0] = finest;
    while (found[0] < coarsest && heights->levels[found[0]].spacing_m.x < NEAR_SHADOW_TEXEL_M) {
        found[0]++;
    }
    found[1] = (int)min_i64(found[0] + FAR_SHADOW_LEVELS, coarsest);
}

// Adds the tiles within a distance of the eye that lie at the view's bearings.
static void add_sector(tile_set *tiles, const level *lv, const projection *view, double reach_m) {
    view_sector seen = sector_of(view, reach_m);
    scarp_vec3 eye_m = view->eye_m;
    int64_t side = tiles->tile_texels;
    for (int64_t z = side * floor_div(tiles->box.min.z, side); z < tiles->box.max.z; z += side) {
        scarp_box row = {{tiles->box.min.x, z}, {tiles->box.max.x, z + side}};
        scarp_area row_m = level_area_m(lv, box_grow(row, VIEW_MARGIN_TEXELS));
        double span_m[2];
        if (sector_span(seen, reach_m, row_m.min.z - eye_m.z, row_m.max.z - eye_m.z, span_m)) {
            row.min.x = level_texel_at(lv, (scarp_vec2){eye_m.x + span_m[0], 0}).x;
            row.max.x = level_texel_at(lv, (scarp_vec2){eye_m.x + span_m[1], 0}).x + 1;
            row.min.x -= VIEW_MARGIN_TEXELS;
            row.max.x += VIEW_MARGIN_TEXELS;
            tile_set_add(tiles, row);
        }
    }
}

// How far from the view's eye a range can reach. A frozen mesh has an eye of its own.
static double reach_of(const frame *frm, const lod_range *range) {
    const lod_metric *metric = &frm->mesh->heights.metric;
    scarp_vec3 apart_m = vec3_step(frm->mesh->eye_m, frm->view.eye_m, -1);
    return hypot(apart_m.x + metric->focus_m[0], apart_m.z + metric->focus_m[2]) +
           range->end_m * (1 + hypotf(metric->lead[0], metric->lead[1]));
}

void material_request(material_level levels[MAX_LEVELS], const frame *frm,
                      const material_params *params) {
    const clipmap *map = &frm->heights->map;
    const lod_ranges *all = &frm->mesh->heights;
    int whole[2];
    material_shadow_levels(map, all->ranges[0].index, whole);
    for (int i = 0; i < all->count; i++) {
        int index = all->ranges[i].index;
        const level *lv = &map->levels[index];
        material_level *own = &levels[index];
        own->reach_m = reach_of(frm, &all->ranges[i]);
        tile_set *surface = &own->wanted.surface;
        tile_set *shadow = &own->wanted.shadow;
        *surface = *shadow = tile_set_over(lv->valid, lv->bounds.size_texels);
        // The coarsest level also colours the plain past the data's edge.
        if ((i == all->count - 1 && map->source.cols > 0) || frm->view.orthographic_m > 0) {
            tile_set_add(surface, lv->valid);
        } else {
            add_sector(surface, lv, &frm->view, fmin(own->reach_m, 2 * level_diagonal_m(lv)));
        }
        if (index == whole[0] || index == whole[1]) {
            tile_set_add(shadow, lv->valid);
        }
        tile_set_unite(surface, &own->held.surface);
        tile_set_unite(shadow, &own->held.shadow);
        tile_set_unite(shadow, surface);
        tile_set finer = i > 0 ? own[-1].wanted.shadow : (tile_set){0};
        for (scarp_box box; tile_set_take(&finer, &box);) {
            tile_set_add(shadow, material_shadow_source(params, lv - 1, box));
        }
    }
}
