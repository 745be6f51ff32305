#include "dataset/pack/plane.h"

#include <string.h>

/// The residuals of the coarser steps come first. They are larger, so they get their own streams.
enum { COARSE_COUNT = HALF_SIDE * HALF_SIDE, FINE_COUNT = TILE_SAMPLES - COARSE_COUNT };

void tile_coder_release(tile_coder *coder) {
    ZSTD_freeCCtx(coder->compressor);
    ZSTD_freeDCtx(coder->decompressor);
    coder->compressor = NULL;
    coder->decompressor = NULL;
}

const refine_kernels *tile_coder_kernels(const tile_coder *coder) {
    return coder->kernels ? coder->kernels : refine_fastest();
}

static ZSTD_CCtx *make_compressor(void) {
    ZSTD_CCtx *compressor = ZSTD_createCCtx();
    if (compressor) {
        // Residuals are close to noise: Huffman coding does the work, and short matches only cost.
        ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, 1);
        ZSTD_CCtx_setParameter(compressor, ZSTD_c_minMatch, 7);
        ZSTD_CCtx_setParameter(compressor, ZSTD_c_hashLog, 6);
    }
    return compressor;
}

void stream_encode(tile_coder *coder, int count, byte_cursor *out) {
    if (!coder->compressor) {
        coder->compressor = make_compressor();
    }
    byte_cursor length_field = *out;
    out->failed |= !cursor_take(out, sizeof(uint16_t)) || !coder->compressor;
    if (!out->failed) {
        size_t size =
            ZSTD_compress2(coder->compressor, out->at, out->left, coder->bytes, (size_t)count);
        uint16_t length = (uint16_t)size;
        CURSOR_FIELD(&length_field, length);
        cursor_take(out, ZSTD_isError(size) ? SIZE_MAX : size);
    }
}

void stream_decode(tile_coder *coder, int count, byte_cursor *in) {
    if (!coder->decompressor) {
        coder->decompressor = ZSTD_createDCtx();
    }
    uint16_t length = 0;
    CURSOR_FIELD(in, length);
    const uint8_t *frame = cursor_take(in, length);
    in->failed |= !frame || !coder->decompressor ||
                  ZSTD_decompressDCtx(coder->decompressor, coder->bytes, (size_t)count, frame,
                                      length) != (size_t)count;
}

static void encode_residuals(tile_coder *coder, const uint32_t *residuals, int count,
                             byte_cursor *out) {
    uint32_t bits = 0;
#pragma omp simd reduction(| : bits)
    for (int i = 0; i < count; i++) {
        bits |= residuals[i];
    }
    uint8_t width = (uint8_t)((bits > 0) + (bits > 0xff) + (bits > 0xffff) + (bits > 0xffffff));
    CURSOR_FIELD(out, width);
    uint8_t *bytes = coder->bytes;
    for (int shift = 0; shift < 8 * width; shift += 8) {
#pragma omp simd
        for (int i = 0; i < count; i++) {
            bytes[i] = (uint8_t)(residuals[i] >> shift);
        }
        stream_encode(coder, count, out);
    }
}

static void decode_residuals(tile_coder *coder, uint32_t *residuals, int count, byte_cursor *in) {
    uint8_t width = 0;
    CURSOR_FIELD(in, width);
    in->failed |= width > 4;
    if (width == 0) {
        memset(residuals, 0, (size_t)count * sizeof *residuals);
    }
    for (int shift = 0; !in->failed && shift < 8 * width; shift += 8) {
        stream_decode(coder, count, in);
        tile_coder_kernels(coder)->widen(coder->bytes, shift, count, residuals);
    }
}

/// A row of `cells + 1` numbers that starts at `padded + 1` gets its ends repeated.
static neighbours along_row(uint32_t *padded, int cells) {
    padded[0] = padded[1];
    padded[cells + 2] = padded[cells + 1];
    return (neighbours){{padded + 1, padded + 2}, {padded, padded + 3}};
}

/// The even rows around the odd row `z` of a square of `side`.
static neighbours across_rows(const uint32_t *square, ptrdiff_t side, ptrdiff_t z) {
    const uint32_t *above = square + (z - 1) * side;
    const uint32_t *below = square + (z + 1) * side;
    return (neighbours){
        {above, below},
        {z > 1 ? above - 2 * side : above, z + 2 < side ? below + 2 * side : below}};
}

static void subtract(neighbours around, const uint32_t *numbers, int count, uint32_t *residuals) {
#pragma omp simd
    for (int i = 0; i < count; i++) {
        uint32_t miss = numbers[i] - predict(around, i);
        residuals[i] = (miss << 1) ^ (0 - (miss >> 31));
    }
}

/// Takes a square of `2 * cells` apart, in place, into one of `cells` and the residuals.
static void halve(uint32_t *square, int cells, uint32_t *residuals) {
    ptrdiff_t side = 2 * cells + 1;
    uint32_t *of_odd_rows = residuals + (ptrdiff_t)cells * (cells + 1);
    for (ptrdiff_t z = 1; z < side; z += 2) {
        subtract(across_rows(square, side, z), square + z * side, (int)side,
                 of_odd_rows + z / 2 * side);
    }
    for (ptrdiff_t z = 0; z <= cells; z++) {
        const uint32_t *row = square + 2 * z * side;
        uint32_t even[HALF_SIDE + 2];
        uint32_t odd[HALF_SIDE];
#pragma omp simd
        for (ptrdiff_t x = 0; x < cells; x++) {
            even[x + 1] = row[2 * x];
            odd[x] = row[2 * x + 1];
        }
        even[cells + 1] = row[side - 1];
        subtract(along_row(even, cells), odd, cells, residuals + z * cells);
        memcpy(square + z * (cells + 1), even + 1, (size_t)(cells + 1) * sizeof *even);
    }
}

/// The reverse: `halved` has `cells` a side, and `numbers` gets twice as many.
static void refine(tile_coder *coder, int cells, const uint32_t *residuals) {
    const refine_kernels *kernels = tile_coder_kernels(coder);
    ptrdiff_t side = 2 * cells + 1;
    for (ptrdiff_t z = 0; z <= cells; z++, residuals += cells) {
        uint32_t *row = coder->numbers + 2 * z * side;
        uint32_t even[HALF_SIDE + 2];
        uint32_t odd[HALF_SIDE];
        memcpy(even + 1, coder->halved + z * (cells + 1), (size_t)(cells + 1) * sizeof *even);
        kernels->restore(along_row(even, cells), residuals, cells, odd);
        kernels->interleave(even + 1, odd, cells, row);
        row[side - 1] = even[cells + 1];
    }
    for (ptrdiff_t z = 1; z < side; z += 2, residuals += side) {
        kernels->restore(across_rows(coder->numbers, side, z), residuals, (int)side,
                         coder->numbers + z * side);
    }
}

/// A step's residuals start after as many as the square before it has numbers.
static uint32_t *residuals_of(tile_coder *coder, ptrdiff_t cells) {
    return coder->residuals + (cells + 1) * (cells + 1);
}

void plane_encode(tile_coder *coder, bool dependent, byte_cursor *out) {
    for (int cells = TILE_CELLS / 2; cells >= (dependent ? TILE_CELLS / 2 : 1); cells /= 2) {
        halve(coder->numbers, cells, residuals_of(coder, cells));
    }
    if (!dependent) {
        for (int corner = 0; corner < 4; corner++) {
            CURSOR_FIELD(out, coder->numbers[corner]);
        }
        encode_residuals(coder, residuals_of(coder, 1), COARSE_COUNT - 4, out);
    }
    encode_residuals(coder, coder->residuals + COARSE_COUNT, FINE_COUNT, out);
}

void plane_decode(tile_coder *coder, bool dependent, byte_cursor *in) {
    if (!dependent) {
        for (int corner = 0; corner < 4; corner++) {
            CURSOR_FIELD(in, coder->halved[corner]);
        }
        decode_residuals(coder, residuals_of(coder, 1), COARSE_COUNT - 4, in);
        for (int cells = 1; cells < TILE_CELLS / 2; cells *= 2) {
            refine(coder, cells, residuals_of(coder, cells));
            size_t side = 2 * (size_t)cells + 1;
            memcpy(coder->halved, coder->numbers, side * side * sizeof *coder->halved);
        }
    }
    decode_residuals(coder, coder->residuals + COARSE_COUNT, FINE_COUNT, in);
    refine(coder, TILE_CELLS / 2, coder->residuals + COARSE_COUNT);
}
