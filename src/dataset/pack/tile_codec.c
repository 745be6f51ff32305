#include "dataset/pack/tile_codec.h"

#include "dataset/grid/stats.h"
#include "dataset/grid/voids.h"

#include <string.h>

/// How a tile's heights become numbers.
typedef struct height_coding {
    quantization quantum; ///< With no step, the floats' own bits are used.
    uint8_t has_kinds;
    uint32_t filler; ///< Stands in for NaN. Only stored with the kinds.
} height_coding;

/// Floats are often whole metres or short decimals, which pack far better as what they are.
static const double COMMON_STEPS_M[] = {1, 0.1, 0.01, 1.0 / 256, 0.001};

/// Adding this rounds a double to a whole number, and leaves that in its low bits.
static const double ROUNDER = 0x1.8p52;

static void serialize_coding(byte_cursor *cursor, height_coding *coding) {
    CURSOR_FIELD(cursor, coding->quantum.step_m);
    CURSOR_FIELD(cursor, coding->quantum.base_m);
    CURSOR_FIELD(cursor, coding->has_kinds);
    if (coding->has_kinds) {
        CURSOR_FIELD(cursor, coding->filler);
    }
}

/// Makes a float's bits sort as a signed number does. It is its own inverse.
static inline uint32_t order_bits(uint32_t bits) {
    return bits ^ ((0 - (bits >> 31)) >> 1);
}

float quantize(quantization quantum, float height_m, double limit_m) {
    double steps = (height_m - quantum.base_m) / quantum.step_m + ROUNDER - ROUNDER;
    float snapped_m = (float)(steps * quantum.step_m + quantum.base_m);
    return fabs((double)snapped_m - height_m) <= limit_m ? snapped_m : height_m;
}

static void to_numbers(const height_coding *coding, const float *heights_m, int count,
                       uint32_t *numbers) {
    if (coding->quantum.step_m == 0) {
        memcpy(numbers, heights_m, (size_t)count * sizeof *numbers);
        for (int i = 0; i < count; i++) {
            numbers[i] = order_bits(numbers[i]);
        }
    } else {
        double steps_per_m = 1 / coding->quantum.step_m;
        double base_m = coding->quantum.base_m;
#pragma omp simd
        for (int i = 0; i < count; i++) {
            double rounded = (heights_m[i] - base_m) * steps_per_m + ROUNDER;
            uint64_t bits;
            memcpy(&bits, &rounded, sizeof bits);
            numbers[i] = (uint32_t)bits;
        }
    }
    for (int i = 0; coding->has_kinds && i < count; i++) {
        numbers[i] = isnan(heights_m[i]) ? coding->filler : numbers[i];
    }
}

/// Sets the coder's numbers, unless a height would not come back bit for bit.
static bool try_coding(tile_coder *coder, height_coding *coding, const float *heights_m,
                       float filler_m) {
    to_numbers(coding, &filler_m, 1, &coding->filler);
    for (int first = 0; first < TILE_SAMPLES; first += TILE_SIDE) {
        to_numbers(coding, heights_m + first, TILE_SIDE, coder->numbers + first);
        if (coding->quantum.step_m == 0) {
            continue;
        }
        float back_m[TILE_SIDE];
        tile_coder_kernels(coder)->dequantize(coder->numbers + first, coding->quantum, TILE_SIDE,
                                              back_m);
        for (int x = 0; coding->has_kinds && x < TILE_SIDE; x++) {
            back_m[x] = isnan(heights_m[first + x]) ? heights_m[first + x] : back_m[x];
        }
        if (memcmp((void *)back_m, (const void *)(heights_m + first), sizeof back_m) != 0) {
            return false;
        }
    }
    return true;
}

static height_coding choose_coding(tile_coder *coder, const height_tile *tile) {
    scarp_dataset_info stats = EMPTY_STATS;
    stats_add_heights(tile->heights_m, TILE_SAMPLES, &stats);
    height_coding coding = {.quantum = tile->likely,
                            .has_kinds =
                                stats.nodata_count > 0 ||
                                (tile->kinds && memchr(tile->kinds, SAMPLE_FILLED, TILE_SAMPLES))};
    float filler_m = stats.nodata_count < TILE_SAMPLES ? (float)stats.min_m : 0;
    if (coding.quantum.step_m > 0 && try_coding(coder, &coding, tile->heights_m, filler_m)) {
        return coding;
    }
    for (size_t i = 0; i < sizeof COMMON_STEPS_M / sizeof *COMMON_STEPS_M; i++) {
        coding.quantum = (quantization){COMMON_STEPS_M[i], 0};
        if (try_coding(coder, &coding, tile->heights_m, filler_m)) {
            return coding;
        }
    }
    coding.quantum = (quantization){0};
    try_coding(coder, &coding, tile->heights_m, filler_m);
    return coding;
}

size_t tile_encode_heights(tile_coder *coder, const height_tile *tile, uint8_t *bytes) {
    byte_cursor out = cursor_to_write(bytes, TILE_BYTES_LIMIT);
    height_coding coding = choose_coding(coder, tile);
    serialize_coding(&out, &coding);
    plane_encode(coder, tile->dependent, &out);
    if (coding.has_kinds) {
        for (int i = 0; i < TILE_SAMPLES; i++) {
            bool filled = tile->kinds && tile->kinds[i] == SAMPLE_FILLED;
            coder->bytes[i] = isnan(tile->heights_m[i]) ? SAMPLE_ABSENT : filled;
        }
        stream_encode(coder, TILE_SAMPLES, &out);
    }
    return out.failed ? 0 : (size_t)(out.at - bytes);
}

static void to_heights(tile_coder *coder, quantization quantum, float *heights_m) {
    if (quantum.step_m != 0) {
        tile_coder_kernels(coder)->dequantize(coder->numbers, quantum, TILE_SAMPLES, heights_m);
        return;
    }
    uint32_t *numbers = coder->numbers;
#pragma omp simd
    for (int i = 0; i < TILE_SAMPLES; i++) {
        numbers[i] = order_bits(numbers[i]);
    }
    memcpy(heights_m, numbers, sizeof coder->numbers);
}

bool tile_decode_heights(tile_coder *coder, const uint8_t *bytes, size_t size,
                         const float *parent_m, decoded_tile *tile) {
    byte_cursor in = cursor_to_read(bytes, size);
    height_coding coding = {0};
    serialize_coding(&in, &coding);
    if (!(fabs(coding.quantum.step_m) < 1e28 && fabs(coding.quantum.base_m) < 1e28)) {
        return false;
    }
    for (ptrdiff_t z = 0; parent_m && z < HALF_SIDE; z++) {
        to_numbers(&coding, parent_m + z * TILE_SIDE, HALF_SIDE, coder->halved + z * HALF_SIDE);
    }
    plane_decode(coder, parent_m != NULL, &in);
    to_heights(coder, coding.quantum, tile->heights_m);
    memset(tile->filled_bits, 0, sizeof tile->filled_bits);
    tile->has_voids = coding.has_kinds;
    if (coding.has_kinds) {
        stream_decode(coder, TILE_SAMPLES, &in);
        for (int i = 0; i < TILE_SAMPLES; i++) {
            tile->heights_m[i] = coder->bytes[i] == SAMPLE_ABSENT ? NAN : tile->heights_m[i];
            tile->filled_bits[i / 8] |= (uint8_t)((coder->bytes[i] == SAMPLE_FILLED) << i % 8);
        }
    }
    return !in.failed && in.left == 0;
}

/// Green goes first, since red and blue are stored as their differences from it.
static const int CHANNEL_ORDER[4] = {1, 0, 2, 3};

size_t tile_encode_imagery(tile_coder *coder, const uint8_t *rgba, uint8_t *bytes) {
    byte_cursor out = cursor_to_write(bytes, TILE_BYTES_LIMIT);
    for (int n = 0; n < 4; n++) {
        int channel = CHANNEL_ORDER[n];
        for (ptrdiff_t i = 0; i < TILE_SAMPLES; i++) {
            coder->numbers[i] =
                (uint32_t)(rgba[4 * i + channel] - (channel % 2 ? 0 : rgba[4 * i + 1]));
        }
        plane_encode(coder, false, &out);
    }
    return out.failed ? 0 : (size_t)(out.at - bytes);
}

bool tile_decode_imagery(tile_coder *coder, const uint8_t *bytes, size_t size, decoded_tile *tile) {
    byte_cursor in = cursor_to_read(bytes, size);
    for (int n = 0; n < 4; n++) {
        int channel = CHANNEL_ORDER[n];
        plane_decode(coder, false, &in);
        for (int i = 0; i < TILE_SAMPLES; i++) {
            tile->rgba[i][channel] =
                (uint8_t)(coder->numbers[i] + (channel % 2 ? 0 : tile->rgba[i][1]));
        }
    }
    return !in.failed && in.left == 0;
}
