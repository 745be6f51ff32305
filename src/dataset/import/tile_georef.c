// Places tiles by their georeferencing.
#include "dataset/import/tile_layout.h"

#include "base/box.h"
#include "base/status.h"
#include "dataset/import/warp.h"

/// How far from the mosaic's grid a tile's samples may be and still be copied, in samples.
static const double ALIGNMENT_TOLERANCE = 0.1;

enum { FOOTPRINT_STEPS = 16 };

/// The box is that of the mosaic's samples which lie within the tile's cells.
static void find_footprint(mosaic_tile *tile, const grid_map *map) {
    scarp_vec2 size = {(double)tile->cols, (double)tile->rows};
    scarp_vec2 centre = grid_map_apply(map, (scarp_vec2){size.x / 2 - 0.5, size.z / 2 - 0.5});
    scarp_vec2 offset = {round(centre.x - size.x / 2 + 0.5), round(centre.z - size.z / 2 + 0.5)};
    scarp_vec2 low = {INFINITY, INFINITY};
    scarp_vec2 high = {-INFINITY, -INFINITY};
    for (int z = 0; z <= FOOTPRINT_STEPS; z++) {
        for (int x = 0; x <= FOOTPRINT_STEPS; x++) {
            scarp_vec2 own = {size.x * x / FOOTPRINT_STEPS - 0.5,
                              size.z * z / FOOTPRINT_STEPS - 0.5};
            scarp_vec2 at = grid_map_apply(map, own);
            if (map->transform && map->period_cols > 0) {
                at.x = centre.x + remainder(at.x - centre.x, map->period_cols);
            }
            tile->warped |=
                !(hypot(at.x - own.x - offset.x, at.z - own.z - offset.z) < ALIGNMENT_TOLERANCE);
            low = (scarp_vec2){fmin(low.x, at.x), fmin(low.z, at.z)};
            high = (scarp_vec2){fmax(high.x, at.x), fmax(high.z, at.z)};
        }
    }
    // A sample on the very edge of a tile belongs to the next.
    const double edge = 1e-6;
    if (low.x <= high.x) {
        tile->box = (scarp_box){{texel_ceil(low.x - edge), texel_ceil(low.z - edge)},
                                {texel_ceil(high.x - edge), texel_ceil(high.z - edge)}};
    }
}

/// The tile's box, moved by whole turns so that its centre lies in the turn that starts at `cut`.
static scarp_box wrap_box(scarp_box box, double cut, double period) {
    double turns = floor(((double)(box.min.x + box.max.x) / 2 - cut) / period);
    return box_shift(box, (scarp_texel){-llround(turns * period), 0});
}

/// Cuts the globe at 180 degrees, or else at 0, if that brings the tiles closer together.
static void close_up_longitudes(tile_layout *set, double period) {
    double greenwich = -set->georef.transform[0] / set->georef.transform[1];
    for (int half_turns = -1; half_turns <= 0; half_turns++) {
        double cut = greenwich + half_turns * period / 2;
        scarp_box before = {0};
        scarp_box after = {0};
        for (int i = 0; i < set->count; i++) {
            before = box_enclose(before, set->tiles[i].box);
            after = box_enclose(after, wrap_box(set->tiles[i].box, cut, period));
        }
        for (int i = 0; box_width(after) + 1 < box_width(before) && i < set->count; i++) {
            set->tiles[i].box = wrap_box(set->tiles[i].box, cut, period);
        }
    }
}

scarp_status tiles_place_by_georef(tile_layout *set, scarp_error *error) {
    const mosaic_tile *first = set->tiles;
    double period = 0;
    set->georef = first->georef;
    for (mosaic_tile *tile = set->tiles; tile < set->tiles + set->count; tile++) {
        grid_map map;
        if (tile->georef.known && grid_map_open(&map, &tile->georef, &set->georef, 0)) {
            find_footprint(tile, &map);
            period = map.period_cols;
            grid_map_close(&map);
        }
        if (box_is_empty(tile->box) && tile->doubt <= first->doubt) {
            return fail(error, SCARP_BAD_INPUT,
                        tile->georef.known
                            ? "%s: its coordinate system cannot be converted to that of %s"
                            : "%s: it has no georeferencing, unlike %s",
                        tile->path, first->path);
        }
    }
    if (period > 1 && period < 1e12) {
        close_up_longitudes(set, period);
    }
    return SCARP_OK;
}
