#include "app/bench/stream_case.h"

#include "base/box.h"
#include "base/random.h"

/// The circle's turn in a frame.
#define TURN_RAD 0.125
#define LAP_FRAMES 50

uint64_t stream_hash(uint64_t bits) {
    return rng_next(&(rng_state){bits});
}

static int greatest_common_divisor(int a, int b) {
    return b == 0 ? a : greatest_common_divisor(b, a % b);
}

int stream_case_period(const stream_case *config) {
    int period = config->motion == MOTION_CIRCLE ? LAP_FRAMES : 1;
    for (int level = 0; config->motion <= MOTION_DIAGONAL && level < config->levels; level++) {
        int step_texels = config->multiple_texels << level;
        int frames = step_texels / greatest_common_divisor(step_texels, config->speed_texels);
        period = frames <= STREAM_MAX_PERIOD ? frames : period;
    }
    return period;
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

/// A row's words come from a Weyl sequence, which vectorises with no multiplication.
#define WEYL_STEP 0x9e3779b1U

static uint32_t mix(uint32_t bits) {
    return bits ^ (bits >> 15);
}

static void fill_row_32(uint32_t *row, uint32_t width, uint32_t key, stream_format format) {
    // A driver may change the bits of a NaN or a subnormal, so floats stay within [1, 2).
    uint32_t kept = format == FORMAT_R32F ? 0x007fffffU : UINT32_MAX;
    // A BC7 block whose first byte is 0 is reserved.
    uint32_t set = format == FORMAT_R32F ? 0x3f800000U : format == FORMAT_BC7 ? 0x40404040U : 0;
    uint32_t bits = key * WEYL_STEP;
#pragma omp simd linear(bits : WEYL_STEP)
    for (uint32_t x = 0; x < width; x++) {
        row[x] = (mix(bits) & kept) | set;
        bits += WEYL_STEP;
    }
}

static void fill_row_16(uint16_t *row, uint32_t width, uint32_t key) {
    uint32_t bits = key * WEYL_STEP;
#pragma omp simd linear(bits : WEYL_STEP)
    for (uint32_t x = 0; x < width; x++) {
        row[x] = (uint16_t)mix(bits);
        bits += WEYL_STEP;
    }
}

void stream_fill(stream_format format, uint64_t seed, scarp_box box, void *texels) {
    int block = STREAM_FORMATS[format].block;
    int64_t words = max_i64((int64_t)STREAM_FORMATS[format].bytes / 4, 1); // In a block.
    uint32_t width = (uint32_t)(box_width(box) / block * words);
    for (int64_t z = box.min.z; z < box.max.z; z += block) {
        uint32_t key =
            (uint32_t)(stream_hash(seed ^ (uint64_t)z) + (uint64_t)(box.min.x / block * words));
        size_t first = (size_t)((z - box.min.z) / block) * width;
        if (STREAM_FORMATS[format].bytes == sizeof(uint16_t)) {
            fill_row_16((uint16_t *)texels + first, width, key);
        } else {
            fill_row_32((uint32_t *)texels + first, width, key, format);
        }
    }
}
