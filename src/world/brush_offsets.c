#include "world/brush_offsets.h"

#include "base/status.h"
#include "world/edits/brush.h"
#include "world/edits/path_brush.h"
#include "world/height_boxes.h"

#include <limits.h>
#include <stdlib.h>

static bool fill_own_layer(const dab *stamp, const float *offsets_m, edit_tiles *offsets) {
    scarp_box keys = edit_keys_of(stamp->box);
    for (int64_t z = keys.min.z; z < keys.max.z; z++) {
        for (int64_t x = keys.min.x; x < keys.max.x; x++) {
            edit_tile *tile = edit_tiles_get(offsets, (edit_key){stamp->layer, x, z});
            if (!tile) {
                return false;
            }
            dab_fill_tile(stamp, offsets_m, NULL, tile);
        }
    }
    return true;
}

/// Below level 0, `correct_data` sees to the data's layer.
static bool fade_finer_layers(const edit_tiles *tiles, const dab *stamp, edit_tiles *offsets) {
    for (int layer = edit_tiles_next_layer(tiles, stamp->layer < 0 ? DATA_LAYER : INT_MIN);
         layer < stamp->layer; layer = edit_tiles_next_layer(tiles, layer)) {
        edit_iterator iterator = edit_iterator_begin(
            tiles, layer, box_on_level(stamp->box, stamp->layer, layer_grid(layer)));
        for (const edit_tile *fading; (fading = edit_iterator_next(&iterator));) {
            edit_tile *tile = edit_tiles_get(offsets, fading->key);
            if (!tile) {
                return false;
            }
            dab_fill_tile(stamp, NULL, fading, tile);
        }
    }
    return true;
}

/// Returns false if memory runs out.
static bool find_dab_offsets(scarp_terrain *terrain, const dab *stamp, edit_tiles *offsets) {
    if (!dab_reads_heights(stamp)) {
        return fill_own_layer(stamp, NULL, offsets);
    }
    size_t texels = (size_t)(box_width(stamp->padded_box) * box_height(stamp->padded_box));
    float *heights_m = malloc(2 * texels * sizeof *heights_m);
    if (!heights_m) {
        return false;
    }
    read_padded(&terrain->ground, stamp->layer, stamp->padded_box, heights_m);
    terrain_add_edits(terrain, stamp->layer, stamp->layer, stamp->padded_box, heights_m);
    dab_find_offsets(stamp, heights_m, heights_m + texels);
    bool found = fade_finer_layers(&terrain->tiles, stamp, offsets) &&
                 fill_own_layer(stamp, heights_m, offsets);
    free(heights_m);
    return found;
}

/// Moves a tile of the data's layer, by the brush's weights, toward what `level` invents.
static void correct_tile(const scarp_terrain *terrain, int level, const edit_tile *weights,
                         edit_tile *tile) {
    scarp_box box = edit_tile_box(tile);
    edit_iterator iterator = edit_iterator_begin(&terrain->tiles, DATA_LAYER, box);
    const edit_tile *held = edit_iterator_next(&iterator);
    float data_m[EDIT_TILE_TEXELS];
    read_padded(&terrain->ground, 0, box, data_m);
    for (int i = 0; i < EDIT_TILE_TEXELS; i++) {
        scarp_texel at = {box.min.x + i % EDIT_TILE_SIZE, box.min.z + i / EDIT_TILE_SIZE};
        float fine_m = NAN;
        if (weights->offsets_m[i] > 0) {
            read_padded(&terrain->ground, level,
                        box_on_level((scarp_box){at, {at.x + 1, at.z + 1}}, 0, level), &fine_m);
        }
        float full_m = fine_m - data_m[i] - (held ? held->offsets_m[i] : 0);
        tile->offsets_m[i] = isfinite(full_m) ? weights->offsets_m[i] * full_m : 0;
    }
}

/// Has the data's samples follow a brush that read the heights of `level`, as that level does.
static scarp_status correct_data(const scarp_terrain *terrain, scarp_brush brush, int level,
                                 edit_tiles *offsets, scarp_error *error) {
    scarp_vec3 centre_m = {brush.centre_m.x, 0, brush.centre_m.z};
    if (brush.path_count == 0) {
        brush.path_m = &centre_m;
        brush.path_count = 1;
    }
    brush.kind = SCARP_BRUSH_RAISE; // Its offsets are its weights.
    scarp_source data = terrain->ground;
    data.finest_level = 0;
    edit_tiles weights = {0};
    scarp_status status = path_find_offsets(&brush, &data, &weights, error);
    for (size_t i = 0; i < weights.count && status == SCARP_OK; i++) {
        edit_key key = weights.items[i]->key;
        edit_tile *tile = edit_tiles_get(offsets, (edit_key){DATA_LAYER, key.x, key.z});
        if (tile) {
            correct_tile(terrain, level, weights.items[i], tile);
        }
        status = edit_status(tile != NULL, error);
    }
    edit_tiles_free(&weights);
    return status;
}

scarp_status find_offsets(scarp_terrain *terrain, const scarp_brush *brush, edit_tiles *offsets,
                          scarp_error *error) {
    dab stamp = {.layer = terrain->ground.finest_level};
    scarp_status status = brush->path_count > 0
                              ? path_find_offsets(brush, &terrain->source, offsets, error)
                              : dab_init(&stamp, brush, &terrain->ground, error);
    if (status == SCARP_OK && !box_is_empty(stamp.box)) {
        status = edit_status(find_dab_offsets(terrain, &stamp, offsets), error);
    }
    bool cancels_detail =
        brush->kind > SCARP_BRUSH_LOWER && stamp.layer < 0 && terrain->identity.world_version == 0;
    return status == SCARP_OK && cancels_detail && offsets->count > 0
               ? correct_data(terrain, *brush, stamp.layer, offsets, error)
               : status;
}
