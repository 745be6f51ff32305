#include "world/edits/compositing.h"

#include "base/box.h"
#include "world/height_boxes.h"

#include <limits.h>

enum { PATCH_SIZE = COMPOSITE_BLOCK / 2 + 5 };

/// The texels of `layer` that affect `box`.
static scarp_box support_of(scarp_box box, int level, int layer) {
    return box_grow(box_on_level(box, level, layer_grid(layer)), 2);
}

static void add_point_sampled(const edit_tiles *tiles, int layer, int level, scarp_box block,
                              scarp_box box, float *heights_m) {
    int grid = layer_grid(layer);
    int64_t step = INT64_C(1) << (level - grid);
    edit_iterator iterator = edit_iterator_begin(tiles, layer, box_on_level(block, level, grid));
    for (const edit_tile *tile; (tile = edit_iterator_next(&iterator));) {
        scarp_box held = edit_tile_box(tile);
        scarp_box hit = box_intersect(
            block, (scarp_box){{ceil_div(held.min.x, step), ceil_div(held.min.z, step)},
                               {ceil_div(held.max.x, step), ceil_div(held.max.z, step)}});
        for (int64_t z = hit.min.z; z < hit.max.z; z++) {
            for (int64_t x = hit.min.x; x < hit.max.x; x++) {
                heights_m[index_in(box, x, z)] +=
                    tile->offsets_m[index_in(held, x * step, z * step)];
            }
        }
    }
}

/// The weights of four texels of a layer, from `first` on.
typedef struct taps {
    int64_t first;
    float weights[4];
} taps;

static taps catmull_rom_taps(int64_t texel, int64_t step) {
    float t = (float)floor_mod(texel, step) / (float)step;
    float s = 1 - t;
    return (taps){floor_div(texel, step) - 1,
                  {-0.5F * t * s * s, s * (1 + t * (1 - 1.5F * t)), t * (1 + s * (1 - 1.5F * s)),
                   -0.5F * s * t * t}};
}

static float apply_taps(const taps *tap, const float *values, ptrdiff_t stride) {
    return (tap->weights[0] * values[0] + tap->weights[1] * values[stride]) +
           (tap->weights[2] * values[2 * stride] + tap->weights[3] * values[3 * stride]);
}

static void add_interpolated(const edit_tiles *tiles, int layer, int level, scarp_box block,
                             scarp_box box, float *heights_m) {
    scarp_box support = support_of(block, level, layer);
    edit_iterator iterator = edit_iterator_begin(tiles, layer, support);
    const edit_tile *tile = edit_iterator_next(&iterator);
    if (!tile) {
        return;
    }
    float patch_m[PATCH_SIZE * PATCH_SIZE] = {0};
    for (; tile; tile = edit_iterator_next(&iterator)) {
        copy_heights(patch_m, support, tile->offsets_m, edit_tile_box(tile));
    }
    int64_t step = INT64_C(1) << (layer - level);
    float rows_m[PATCH_SIZE * COMPOSITE_BLOCK] = {0};
    for (int64_t x = 0; x < box_width(block); x++) {
        taps tap = catmull_rom_taps(block.min.x + x, step);
        for (int64_t z = 0; z < box_height(support); z++) {
            rows_m[z * COMPOSITE_BLOCK + x] =
                apply_taps(&tap, patch_m + index_in(support, tap.first, support.min.z + z), 1);
        }
    }
    for (int64_t z = block.min.z; z < block.max.z; z++) {
        taps tap = catmull_rom_taps(z, step);
        const float *north_m = rows_m + (tap.first - support.min.z) * COMPOSITE_BLOCK;
        float *row_m = heights_m + index_in(box, block.min.x, z);
        for (int64_t x = 0; x < box_width(block); x++) {
            row_m[x] += apply_taps(&tap, north_m + x, COMPOSITE_BLOCK);
        }
    }
}

void composite_edits(const edit_tiles *tiles, int first_layer, int level, scarp_box block,
                     scarp_box box, float *heights_m) {
    for (int layer = edit_tiles_next_layer(tiles, first_layer - 1); layer != INT_MAX;
         layer = edit_tiles_next_layer(tiles, layer)) {
        if (layer_grid(layer) <= level) {
            add_point_sampled(tiles, layer, level, block, box, heights_m);
        } else if (layer != DATA_LAYER) {
            add_interpolated(tiles, layer, level, block, box, heights_m);
        }
    }
}

void composite_range(const edit_tiles *tiles, int level, scarp_box box, scarp_range *range) {
    for (int layer = edit_tiles_next_layer(tiles, INT_MIN); layer != INT_MAX;
         layer = edit_tiles_next_layer(tiles, layer)) {
        float min_m = 0;
        float max_m = 0;
        edit_iterator iterator =
            edit_iterator_begin(tiles, layer, support_of(box_grow(box, 1), level, layer));
        for (const edit_tile *tile; (tile = edit_iterator_next(&iterator));) {
            min_m = fminf(min_m, tile->min_m);
            max_m = fmaxf(max_m, tile->max_m);
        }
        // In two dimensions, Catmull-Rom overshoots by at most 9/32 of the values' span, and its
        // slope along an axis is under twice the span per texel.
        float span_m = max_m - min_m;
        range->min_m += min_m - 0.3F * span_m;
        range->max_m += max_m + 0.3F * span_m;
        range->error_m += span_m * fminf(1.6F, ldexpf(2, level - layer_grid(layer)));
    }
}

scarp_area composite_footprint_m(const scarp_source *ground, int layer, scarp_box texels) {
    return area_of_box(box_grow(texels, 2), scarp_source_spacing_m(ground, layer_grid(layer)));
}
