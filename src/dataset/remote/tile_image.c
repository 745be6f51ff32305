#include "dataset/remote/tile_image.h"

#include "dataset/import/readers.h"

#include <spng.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>
#include <webp/decode.h>

/// Of text, colour profiles and the like, which a PNG may hold compressed.
enum { CHUNK_BYTES_LIMIT = 1 << 20 };

static bool is_png(const uint8_t *bytes, size_t size) {
    return size > 8 && memcmp(bytes, PNG_MAGIC, 8) == 0;
}

static bool is_jpeg(const uint8_t *bytes, size_t size) {
    return size > 3 && memcmp(bytes, "\xff\xd8\xff", 3) == 0;
}

/// 0 unless it is a square. Only the header is read.
static int read_side_px(const uint8_t *bytes, size_t size) {
    int width = 0;
    int height = 0;
    bool read = is_png(bytes, size) || is_jpeg(bytes, size)
                    ? stbi_info_from_memory(bytes, (int)size, &width, &height, &(int){0})
                    : WebPGetInfo(bytes, size, &width, &height);
    return read && width == height ? width : 0;
}

/// Unlike stb_image, libspng checks the checksums.
static bool decode_png(const uint8_t *bytes, size_t size, void *rgba, size_t rgba_bytes) {
    spng_ctx *png = spng_ctx_new(0);
    bool done = png && !spng_set_chunk_limits(png, CHUNK_BYTES_LIMIT, CHUNK_BYTES_LIMIT) &&
                !spng_set_png_buffer(png, bytes, size) &&
                !spng_decode_image(png, rgba, rgba_bytes, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    spng_ctx_free(png);
    return done;
}

static bool decode_jpeg(const uint8_t *bytes, size_t size, void *rgba, size_t rgba_bytes) {
    int unused[3];
    uint8_t *pixels = stbi_load_from_memory(bytes, (int)size, unused, unused + 1, unused + 2, 4);
    if (!pixels) {
        return false;
    }
    memcpy(rgba, pixels, rgba_bytes);
    stbi_image_free(pixels);
    return true;
}

static int rim_px(int side_px) {
    for (int rim = 1; rim <= 2; rim++) {
        int inner = side_px - 2 * rim;
        if (inner >= 64 && (inner & (inner - 1)) == 0) {
            return rim;
        }
    }
    return 0;
}

tile_image tile_image_decode(const uint8_t *bytes, size_t size) {
    int whole_px = read_side_px(bytes, size);
    int rim = rim_px(whole_px);
    int side_px = whole_px - 2 * rim;
    size_t rgba_bytes = 4 * (size_t)whole_px * (size_t)whole_px;
    uint8_t *rgba = side_px > 0 && side_px <= TILE_PX_LIMIT ? malloc(rgba_bytes) : NULL;
    if (!rgba || !(is_png(bytes, size) ? decode_png(bytes, size, rgba, rgba_bytes)
                   : is_jpeg(bytes, size)
                       ? decode_jpeg(bytes, size, rgba, rgba_bytes)
                       : WebPDecodeRGBAInto(bytes, size, rgba, rgba_bytes, 4 * whole_px) != NULL)) {
        free(rgba);
        return (tile_image){0};
    }
    for (ptrdiff_t row = 0; rim > 0 && row < side_px; row++) {
        memmove(rgba + 4 * row * side_px, rgba + 4 * ((row + rim) * whole_px + rim),
                4 * (size_t)side_px);
    }
    return (tile_image){rgba, side_px};
}
