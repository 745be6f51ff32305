// Edit files. The checksums are mended first, so that mutations reach what lies behind them.
#include "fuzz/fuzz.h"
#include "support/grounds.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

enum { HEADER_BYTES = 64, TILE_BYTES = 4120 };

static void mend_checksum(uint8_t *bytes, size_t size) {
    unsigned long sum = crc32(0, bytes, (unsigned)(size - 4));
    for (size_t i = 0; i < 4; i++) {
        bytes[size - 4 + i] = (uint8_t)(sum >> (8 * i));
    }
}

/// Whatever follows the last whole tile is taken for the cover.
static void mend_checksums(uint8_t *bytes, size_t size) {
    size_t start = 0;
    for (size_t end = HEADER_BYTES; end <= size; start = end, end += TILE_BYTES) {
        mend_checksum(bytes + start, end - start);
    }
    if (size - start > 4) {
        mend_checksum(bytes + start, size - start);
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
    scarp_terrain_cover(terrain, (scarp_vec2){0, 0});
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
