// The types that the synthesis kernels compute with: AVX2 or NEON vectors if the including file
// defines WITH_SIMD_LANES, and otherwise scalars. All round every operation alike, so a kernel that
// is written once gives the same bits on each.
#pragma once

#include "base/simd.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#if defined(WITH_SIMD_LANES) && HAVE_AVX2_KERNELS

#define LANES 8
#define LANE_KERNEL static AVX2_KERNEL
#define LANE_INLINE static inline __attribute__((always_inline)) AVX2_KERNEL

typedef float floats __attribute__((vector_size(32)));
typedef uint32_t uints __attribute__((vector_size(32)));

LANE_INLINE floats splat(float value) {
    return _mm256_set1_ps(value);
}

LANE_INLINE uints lane_indices(void) {
    return (uints){0, 1, 2, 3, 4, 5, 6, 7};
}

LANE_INLINE floats from_signed(uints value) {
    return _mm256_cvtepi32_ps((__m256i)value);
}

LANE_INLINE uints to_signed(floats value) {
    return (uints)_mm256_cvttps_epi32(value);
}

LANE_INLINE floats lane_min(floats a, floats b) {
    return _mm256_min_ps(a, b);
}

LANE_INLINE floats lane_max(floats a, floats b) {
    return _mm256_max_ps(a, b);
}

LANE_INLINE floats lane_abs(floats value) {
    return (floats)((uints)value & 0x7fffffffU);
}

LANE_INLINE floats lane_sqrt(floats value) {
    return _mm256_sqrt_ps(value);
}

LANE_INLINE floats select_equal(floats a, floats b, floats then, floats otherwise) {
    return _mm256_blendv_ps(otherwise, then, _mm256_cmp_ps(a, b, _CMP_EQ_OQ));
}

LANE_INLINE void store_interleaved(float *to, floats even, floats odd) {
    floats low = _mm256_unpacklo_ps(even, odd);
    floats high = _mm256_unpackhi_ps(even, odd);
    _mm256_storeu_ps(to, _mm256_permute2f128_ps(low, high, 0x20));
    _mm256_storeu_ps(to + 8, _mm256_permute2f128_ps(low, high, 0x31));
}

#elif defined(WITH_SIMD_LANES) && HAVE_NEON_KERNELS

#define LANES 4
#define LANE_KERNEL static
#define LANE_INLINE static inline __attribute__((always_inline))

typedef float32x4_t floats;
typedef uint32x4_t uints;

LANE_INLINE floats splat(float value) {
    return vdupq_n_f32(value);
}

LANE_INLINE uints lane_indices(void) {
    return (uints){0, 1, 2, 3};
}

LANE_INLINE floats from_signed(uints value) {
    return vcvtq_f32_s32(vreinterpretq_s32_u32(value));
}

LANE_INLINE uints to_signed(floats value) {
    return vreinterpretq_u32_s32(vcvtq_s32_f32(value));
}

// NEON's own minimum and maximum treat NaN and signed zeros differently from the scalar twin.
LANE_INLINE floats lane_min(floats a, floats b) {
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

LANE_INLINE floats lane_max(floats a, floats b) {
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

LANE_INLINE floats lane_abs(floats value) {
    return vabsq_f32(value);
}

LANE_INLINE floats lane_sqrt(floats value) {
    return vsqrtq_f32(value);
}

LANE_INLINE floats select_equal(floats a, floats b, floats then, floats otherwise) {
    return vbslq_f32(vceqq_f32(a, b), then, otherwise);
}

LANE_INLINE void store_interleaved(float *to, floats even, floats odd) {
    vst1q_f32(to, vzip1q_f32(even, odd));
    vst1q_f32(to + 4, vzip2q_f32(even, odd));
}

#else

#define LANES 1
#define LANE_KERNEL static
#define LANE_INLINE static inline

typedef float floats;
typedef uint32_t uints;

LANE_INLINE floats splat(float value) {
    return value;
}

LANE_INLINE uints lane_indices(void) {
    return 0;
}

/// Reads the bits as a two's complement number.
LANE_INLINE floats from_signed(uints value) {
    return (float)(int32_t)value;
}

/// Rounds toward zero. The value must fit 32 bits.
LANE_INLINE uints to_signed(floats value) {
    return (uint32_t)(int32_t)value;
}

/// `b` if either is NaN.
LANE_INLINE floats lane_min(floats a, floats b) {
    return a < b ? a : b;
}

/// `b` if either is NaN.
LANE_INLINE floats lane_max(floats a, floats b) {
    return a > b ? a : b;
}

LANE_INLINE floats lane_abs(floats value) {
    return fabsf(value);
}

LANE_INLINE floats lane_sqrt(floats value) {
    return sqrtf(value);
}

LANE_INLINE floats select_equal(floats a, floats b, floats then, floats otherwise) {
    return a == b ? then : otherwise;
}

LANE_INLINE void store_interleaved(float *to, floats even, floats odd) {
    to[0] = even;
    to[1] = odd;
}

#endif

LANE_INLINE floats load(const float *from) {
    floats value;
    memcpy(&value, from, sizeof value);
    return value;
}

LANE_INLINE uints load_uints(const uint32_t *from) {
    uints value;
    memcpy(&value, from, sizeof value);
    return value;
}

LANE_INLINE void store(float *to, floats value) {
    memcpy(to, &value, sizeof value);
}

/// NaN gives `low`.
LANE_INLINE floats clamp(floats value, float low, float high) {
    return lane_min(lane_max(value, splat(low)), splat(high));
}

LANE_INLINE floats mix(floats a, floats b, floats share) {
    return a + (b - a) * share;
}
