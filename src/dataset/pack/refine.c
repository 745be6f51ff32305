#include "dataset/pack/refine.h"

#include "base/simd.h"

static void widen(const uint8_t *bytes, int shift, int count, uint32_t *numbers) {
    for (int i = 0; i < count; i++) {
        numbers[i] = (shift ? numbers[i] : 0) | (uint32_t)bytes[i] << shift;
    }
}

static inline uint32_t restored(neighbours around, const uint32_t *residuals, int i) {
    return predict(around, i) + ((residuals[i] >> 1) ^ (0 - (residuals[i] & 1)));
}

static void restore(neighbours around, const uint32_t *residuals, int count, uint32_t *numbers) {
    for (int i = 0; i < count; i++) {
        numbers[i] = restored(around, residuals, i);
    }
}

static void interleave(const uint32_t *even, const uint32_t *odd, int count, uint32_t *numbers) {
    for (ptrdiff_t i = 0; i < count; i++) {
        numbers[2 * i] = even[i];
        numbers[2 * i + 1] = odd[i];
    }
}

static void dequantize(const uint32_t *numbers, quantization quantum, int count, float *heights_m) {
    for (int i = 0; i < count; i++) {
        heights_m[i] = (float)((int32_t)numbers[i] * quantum.step_m + quantum.base_m);
    }
}

const refine_kernels REFINE_SCALAR = {widen, restore, interleave, dequantize};

#if HAVE_AVX2_KERNELS
AVX2_KERNEL static inline __m256i load(const uint32_t *numbers) {
    return _mm256_loadu_si256((const __m256i *)numbers);
}

AVX2_KERNEL static inline void store(uint32_t *numbers, __m256i lanes) {
    _mm256_storeu_si256((__m256i *)numbers, lanes);
}

AVX2_KERNEL static void widen_avx2(const uint8_t *bytes, int shift, int count, uint32_t *numbers) {
    int i = 0;
    for (; i + 8 <= count; i += 8) {
        __m256i lanes = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(bytes + i)));
        store(numbers + i,
              shift ? _mm256_or_si256(load(numbers + i), _mm256_slli_epi32(lanes, shift)) : lanes);
    }
    _mm256_zeroupper();
    widen(bytes + i, shift, count - i, numbers + i);
}

AVX2_KERNEL static void restore_avx2(neighbours around, const uint32_t *residuals, int count,
                                     uint32_t *numbers) {
    int i = 0;
    for (; i + 8 <= count; i += 8) {
        __m256i start = load(around.near[0] + i);
        __m256i end = load(around.near[1] + i);
        __m256i far = _mm256_add_epi32(load(around.far[0] + i), load(around.far[1] + i));
        __m256i bend = _mm256_sub_epi32(_mm256_add_epi32(start, end), far);
        __m256i rise = _mm256_add_epi32(_mm256_sub_epi32(end, start), _mm256_set1_epi32(1));
        __m256i offset = _mm256_srai_epi32(_mm256_add_epi32(_mm256_slli_epi32(rise, 3), bend), 4);
        __m256i code = load(residuals + i);
        __m256i sign = _mm256_srai_epi32(_mm256_slli_epi32(code, 31), 31);
        __m256i residual = _mm256_xor_si256(_mm256_srli_epi32(code, 1), sign);
        store(numbers + i, _mm256_add_epi32(_mm256_add_epi32(start, offset), residual));
    }
    for (; i < count; i++) {
        numbers[i] = restored(around, residuals, i);
    }
}

AVX2_KERNEL static void interleave_avx2(const uint32_t *even, const uint32_t *odd, int count,
                                        uint32_t *numbers) {
    ptrdiff_t i = 0;
    for (; i + 8 <= count; i += 8) {
        __m256i low = _mm256_unpacklo_epi32(load(even + i), load(odd + i));
        __m256i high = _mm256_unpackhi_epi32(load(even + i), load(odd + i));
        store(numbers + 2 * i, _mm256_permute2x128_si256(low, high, 0x20));
        store(numbers + 2 * i + 8, _mm256_permute2x128_si256(low, high, 0x31));
    }
    _mm256_zeroupper();
    interleave(even + i, odd + i, count - (int)i, numbers + 2 * i);
}

AVX2_KERNEL static void dequantize_avx2(const uint32_t *numbers, quantization quantum, int count,
                                        float *heights_m) {
    __m256d step_m = _mm256_set1_pd(quantum.step_m);
    __m256d base_m = _mm256_set1_pd(quantum.base_m);
    int i = 0;
    for (; i + 4 <= count; i += 4) {
        __m256d steps = _mm256_cvtepi32_pd(_mm_loadu_si128((const __m128i *)(numbers + i)));
        _mm_storeu_ps(heights_m + i,
                      _mm256_cvtpd_ps(_mm256_add_pd(_mm256_mul_pd(steps, step_m), base_m)));
    }
    _mm256_zeroupper();
    dequantize(numbers + i, quantum, count - i, heights_m + i);
}
#elif HAVE_NEON_KERNELS
static void widen_neon(const uint8_t *bytes, int shift, int count, uint32_t *numbers) {
    int i = 0;
    for (; i + 8 <= count; i += 8) {
        uint16x8_t halves = vmovl_u8(vld1_u8(bytes + i));
        uint32x4x2_t lanes = {{vmovl_u16(vget_low_u16(halves)), vmovl_high_u16(halves)}};
        if (shift) {
            uint32x4x2_t earlier = vld1q_u32_x2(numbers + i);
            lanes.val[0] = earlier.val[0] | lanes.val[0] << shift;
            lanes.val[1] = earlier.val[1] | lanes.val[1] << shift;
        }
        vst1q_u32_x2(numbers + i, lanes);
    }
    widen(bytes + i, shift, count - i, numbers + i);
}

static void restore_neon(neighbours around, const uint32_t *residuals, int count,
                         uint32_t *numbers) {
    int i = 0;
    for (; i + 4 <= count; i += 4) {
        uint32x4_t start = vld1q_u32(around.near[0] + i);
        uint32x4_t far = vld1q_u32(around.far[0] + i) + vld1q_u32(around.far[1] + i);
        uint32x4_t sixteenths = 9 * vld1q_u32(around.near[1] + i) - far - 7 * start + 8;
        uint32x4_t offset = vreinterpretq_u32_s32(vreinterpretq_s32_u32(sixteenths) >> 4);
        uint32x4_t code = vld1q_u32(residuals + i);
        vst1q_u32(numbers + i, start + offset + ((code >> 1) ^ (0 - (code & 1))));
    }
    for (; i < count; i++) {
        numbers[i] = restored(around, residuals, i);
    }
}

static void interleave_neon(const uint32_t *even, const uint32_t *odd, int count,
                            uint32_t *numbers) {
    ptrdiff_t i = 0;
    for (; i + 4 <= count; i += 4) {
        uint32x4x2_t both = {{vld1q_u32(even + i), vld1q_u32(odd + i)}};
        vst2q_u32(numbers + 2 * i, both);
    }
    interleave(even + i, odd + i, count - (int)i, numbers + 2 * i);
}

static void dequantize_neon(const uint32_t *numbers, quantization quantum, int count,
                            float *heights_m) {
    int i = 0;
    for (; i + 2 <= count; i += 2) {
        float64x2_t steps = vcvtq_f64_s64(vmovl_s32(vreinterpret_s32_u32(vld1_u32(numbers + i))));
        vst1_f32(heights_m + i, vcvt_f32_f64(steps * quantum.step_m + quantum.base_m));
    }
    dequantize(numbers + i, quantum, count - i, heights_m + i);
}
#endif

const refine_kernels *refine_fastest(void) {
#if HAVE_AVX2_KERNELS
    static const refine_kernels AVX2 = {widen_avx2, restore_avx2, interleave_avx2, dequantize_avx2};
    return cpu_has_avx2() ? &AVX2 : &REFINE_SCALAR;
#elif HAVE_NEON_KERNELS
    static const refine_kernels NEON = {widen_neon, restore_neon, interleave_neon, dequantize_neon};
    return &NEON;
#else
    return &REFINE_SCALAR;
#endif
}
