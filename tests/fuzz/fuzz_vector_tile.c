// A vector tile, and the rasterising of what it holds.
#include "dataset/features/vector_tile.h"
#include "fuzz/fuzz.h"
#include "world/features/feature_raster.h"

static scarp_vec2 to_metres(const void *user, scarp_vec2 in_tile) {
    (void)user;
    return (scarp_vec2){1000 * in_tile.x, 1000 * in_tile.z};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    vector_tile tile;
    if (vector_tile_decode(data, size, &(tile_frame){.to_metres = to_metres}, &tile) == SCARP_OK) {
        feature_grid grid = {{{0, 0}, {16, 16}}, {50, 50}};
        for (int i = 0; i < tile.first[SCARP_FEATURE_KINDS]; i++) {
            accumulate_edges(&grid, &tile.features[i], (float[16 * 16]){0});
        }
    }
    vector_tile_free(&tile);
    return 0;
}
