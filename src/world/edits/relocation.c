#include "world/edits/relocation.h"

#include "world/height_boxes.h"

/// Adds a share of a tile, moved by whole texels. Returns false if there is no room.
static bool add_moved(const edit_tile *tile, scarp_texel by, float share, edit_tiles *to) {
    scarp_box box = box_shift(edit_tile_box(tile), by);
    scarp_box keys = edit_keys_of(box);
    for (int64_t i = 0; i < box_area(keys) && share > 0; i++) {
        edit_key key = {tile->key.layer, keys.min.x + i % box_width(keys),
                        keys.min.z + i / box_width(keys)};
        bool fits = to->count < EDIT_TILE_LIMIT &&
                    box_holds(box_grow((scarp_box){0}, EDIT_KEY_LIMIT), key.x, key.z);
        edit_tile *target = fits ? edit_tiles_get(to, key) : NULL;
        if (!target) {
            return false;
        }
        scarp_box held = edit_tile_box(target);
        scarp_box hit = box_intersect(held, box);
        for (int64_t z = hit.min.z; z < hit.max.z; z++) {
            for (int64_t x = hit.min.x; x < hit.max.x; x++) {
                float *sum_m = &target->offsets_m[index_in(held, x, z)];
                *sum_m = limited_offset_m(*sum_m + share * tile->offsets_m[index_in(box, x, z)]);
            }
        }
        edit_tile_update_range(target);
    }
    return true;
}

scarp_status relocate_tiles(edit_tiles *tiles, const edit_placement *placement,
                            scarp_error *error) {
    if (placement->shift.x == 0 && placement->shift.z == 0) {
        return SCARP_OK;
    }
    edit_tiles moved = {0};
    bool has_room = true;
    for (size_t i = 0; i < 4 * tiles->count && has_room; i++) {
        const edit_tile *tile = tiles->items[i / 4];
        int grid = layer_grid(tile->key.layer);
        scarp_vec2 shift = {ldexp(placement->shift.x, -grid), ldexp(placement->shift.z, -grid)};
        scarp_texel by = {texel_floor(shift.x) + (int)(i % 2),
                          texel_floor(shift.z) + (int)(i / 2 % 2)};
        double share =
            fmax(1 - fabs(shift.x - (double)by.x), 0) * (1 - fabs(shift.z - (double)by.z));
        has_room = add_moved(tile, by, (float)share, &moved);
    }
    edit_tiles_free(tiles);
    *tiles = moved;
    return edit_status(has_room, error);
}

scarp_status relocate_decals(const decal_list *from, const edit_placement *placement,
                             decal_list *to, scarp_error *error) {
    scarp_vec2 spacing_m = placement->to_spacing_m;
    scarp_vec2 scale = {spacing_m.x / placement->from_spacing_m.x,
                        spacing_m.z / placement->from_spacing_m.z};
    for (size_t i = 0; i < from->count; i++) {
        decal own = from->items[i];
        scarp_status status = decals_reserve(to, &own, error);
        if (status != SCARP_OK) {
            return status;
        }
        scarp_vec2 *points_m = decals_next_points(to);
        for (size_t j = 0; j < own.point_count; j++) {
            scarp_vec2 at_m = from->points_m[own.first_point + j];
            points_m[j] = (scarp_vec2){at_m.x * scale.x + placement->shift.x * spacing_m.x,
                                       at_m.z * scale.z + placement->shift.z * spacing_m.z};
        }
        own.radius_m = fmin(own.radius_m * scale.z, RADIUS_LIMIT_M);
        decals_add(to, own);
    }
    return SCARP_OK;
}
