// Edit files. The checksums are mended first, so that mutations reach what lies behind them.
#include "fuzz/fuzz.h"
#include "support/grounds.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

enum { HEADER_BYTES = 64, TILE_BYTES = 4120 };

static void mend_checksums(uint8_t *bytes, size_t size) {
    for (size_t start = 0, end = HEADER_BYTES; end <= size; start = end, end += TILE_BYTES) {
        unsigned long sum = crc32(0, bytes + start, (unsigned)(end - start - 4));
        for (int i = 0; i < 4; i++) {
            bytes[end - 4 + (size_t)i] = (uint8_t)(sum >> (8 * i));
        }
    }
}

/// Reads and edits the ground where the file's first tile is.
static void visit(scarp_terrain *terrain, const uint8_t *tile) {
    int32_t layer;
    int64_t key[2];
    memcpy(&layer, tile, sizeof layer);
    memcpy(key, tile + 4, sizeof key);
    scarp_vec2 at_m = {ldexp((double)key[0] * 32, layer), ldexp((double)key[1] * 32, layer)};
    if (isinf(scarp_terrain_height_m(terrain, at_m))) {
        abort();
    }
    for (int level = -2; level <= 30; level += 8) {
        float heights_m[16];
        scarp_terrain_read(terrain, level, (scarp_box){{-2, -2}, {2, 2}}, heights_m, NULL);
    }
    scarp_terrain_edit(terrain, &(scarp_brush){SCARP_BRUSH_SMOOTH, at_m, .radius_m = 2}, NULL);
    scarp_terrain_undo(terrain);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static plane ground = {.spacing_m = {1, 1}};
    static scarp_terrain *terrain;
    if (!terrain) {
        scarp_source base = plane_source(&ground);
        terrain = terrain_on(&base, 1);
    }
    uint8_t *bytes = malloc(size + 1);
    if (!bytes) {
        abort();
    }
    memcpy(bytes, data, size);
    mend_checksums(bytes, size);
    const char *path = fuzz_file("input.edits", bytes, size);
    if (scarp_terrain_load_edits(terrain, path, NULL) == SCARP_OK && size > HEADER_BYTES) {
        visit(terrain, bytes + HEADER_BYTES);
    }
    free(bytes);
    return 0;
}
