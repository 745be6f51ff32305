#include "app/bench/stream_case.h"

#include "base/box.h"

/// The circle's turn in a frame, which makes a lap of about 50 frames.
#define TURN_RAD 0.125

uint64_t stream_hash(uint64_t bits) {
    bits += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/// From `-reach` up to `reach`, which is left out.
static int64_t random_offset(stream_walk *walk, int64_t reach) {
    walk->seed = stream_hash(walk->seed);
    return (int64_t)(walk->seed % (uint64_t)(2 * reach)) - reach;
}

/// Minsky's circle needs no sine, whose last bit differs between C libraries.
static void turn(stream_walk *walk, int speed_texels) {
    double radius_texels = speed_texels / TURN_RAD;
    walk->turned.x += TURN_RAD * (radius_texels - walk->turned.z);
    walk->turned.z += TURN_RAD * walk->turned.x;
    walk->at = (scarp_texel){texel_floor(walk->turned.x), texel_floor(walk->turned.z)};
}

void stream_walk_step(stream_walk *walk, const stream_case *config) {
    int64_t coarsest_texels = (int64_t)(config->size_texels + 2 * config->multiple_texels)
                              << config->levels;
    switch (config->motion) {
    case MOTION_CIRCLE:
        turn(walk, config->speed_texels);
        break;
    case MOTION_JITTER:
        walk->at.x = random_offset(walk, config->multiple_texels);
        walk->at.z = random_offset(walk, config->multiple_texels);
        break;
    case MOTION_TELEPORT:
        walk->at.x -= 2 * coarsest_texels + random_offset(walk, coarsest_texels);
        walk->at.z = random_offset(walk, 64 * coarsest_texels);
        break;
    default:
        walk->at.x += config->motion == MOTION_Z ? 0 : config->speed_texels;
        walk->at.z += config->motion == MOTION_X ? 0 : config->speed_texels;
    }
}

static uint32_t texel_bits(uint32_t row_key, uint32_t x) {
    uint32_t bits = (row_key + x) * 0x9e3779b1U;
    return bits ^ (bits >> 15);
}

/// A driver may change the bits of a NaN or a subnormal, so floats stay within [1, 2).
static void fill_row_32(uint32_t *row, uint32_t width, uint32_t key, bool is_float) {
    uint32_t kept = is_float ? 0x007fffffU : UINT32_MAX;
    uint32_t set = is_float ? 0x3f800000U : 0;
#pragma omp simd
    for (uint32_t x = 0; x < width; x++) {
        row[x] = (texel_bits(key, x) & kept) | set;
    }
}

static void fill_row_16(uint16_t *row, uint32_t width, uint32_t key) {
#pragma omp simd
    for (uint32_t x = 0; x < width; x++) {
        row[x] = (uint16_t)texel_bits(key, x);
    }
}

void stream_fill(texel_format format, uint64_t seed, scarp_box box, void *texels) {
    uint32_t width = (uint32_t)box_width(box);
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        uint32_t key = (uint32_t)(stream_hash(seed ^ (uint64_t)z) + (uint64_t)box.min.x);
        size_t first = (size_t)(z - box.min.z) * width;
        if (texel_format_bytes(format) == sizeof(uint16_t)) {
            fill_row_16((uint16_t *)texels + first, width, key);
        } else {
            fill_row_32((uint32_t *)texels + first, width, key, format == TEXEL_R32F);
        }
    }
}
