// Compresses a tile of 32-bit numbers without loss.
//
// The tile is built up from its corners, doubling its cells at each step. New numbers are predicted
// from those around them, so nothing in a step waits for its neighbour, and the residuals
// go through zstd one byte plane at a time.
#pragma once

#include "dataset/grid/pyramid.h"
#include "dataset/pack/refine.h"
#include "system/byte_cursor.h"

#include <zstd.h>

enum { HALF_SIDE = TILE_CELLS / 2 + 1 };

/// One thread's working memory. It starts as zeros.
typedef struct tile_coder {
    const refine_kernels *kernels; ///< NULL for the fastest.
    ZSTD_CCtx *compressor;
    ZSTD_DCtx *decompressor;
    uint32_t numbers[TILE_SAMPLES];         ///< The tile, by rows.
    uint32_t halved[HALF_SIDE * HALF_SIDE]; ///< Every other number of every other row.
    uint32_t residuals[TILE_SAMPLES];
    uint8_t bytes[TILE_SAMPLES];
} tile_coder;

/// Frees what the coder owns, but not the coder.
void tile_coder_release(tile_coder *coder);

const refine_kernels *tile_coder_kernels(const tile_coder *coder);

/// Writes `numbers`, and spoils them. If `dependent`, it leaves out what `halved` would hold.
void plane_encode(tile_coder *coder, bool dependent, byte_cursor *out);

/// Reads `numbers`. If `dependent`, `halved` must be set.
void plane_decode(tile_coder *coder, bool dependent, byte_cursor *in);

/// Write and read the first `count` of `bytes`.
void stream_encode(tile_coder *coder, int count, byte_cursor *out);
void stream_decode(tile_coder *coder, int count, byte_cursor *in);
