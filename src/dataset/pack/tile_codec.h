// Compresses a tile of heights or of imagery without loss.
#pragma once

#include "dataset/pack/plane.h"

/// More than any tile takes: four planes of two bytes a texel, with their headers.
enum { TILE_BYTES_LIMIT = 8 * TILE_SAMPLES + 2048 };

typedef struct decoded_tile {
    union {
        float heights_m[TILE_SAMPLES];
        uint8_t rgba[TILE_SAMPLES][4];
    };
    uint8_t filled_bits[TILE_SAMPLES / 8 + 1]; ///< The heights that were made up to fill a void.
    bool has_voids;
} decoded_tile;

typedef struct height_tile {
    const float *heights_m; ///< `TILE_SAMPLES` of them, NaN where there are none.
    const uint8_t *kinds;   ///< Optional `sample_kind`s, to tell which are filled.
    quantization likely;    ///< Tried first, if it has a step.
    bool dependent;         ///< Leaves out the samples that the parent has.
} height_tile;

/// Writes at most `TILE_BYTES_LIMIT` and returns how many, or 0 for lack of memory.
size_t tile_encode_heights(tile_coder *coder, const height_tile *tile, uint8_t *bytes);
size_t tile_encode_imagery(tile_coder *coder, const uint8_t *rgba, uint8_t *bytes);

/// For a dependent tile, `parent_m` is where its quarter starts among its parent's heights, and
/// otherwise NULL. False if the bytes are not a tile.
bool tile_decode_heights(tile_coder *coder, const uint8_t *bytes, size_t size,
                         const float *parent_m, decoded_tile *tile);
bool tile_decode_imagery(tile_coder *coder, const uint8_t *bytes, size_t size, decoded_tile *tile);

/// Rounds a height to the nearest step, unless that is more than `limit_m` away.
float quantize(quantization quantum, float height_m, double limit_m);
