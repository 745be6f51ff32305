// A diamond's error is a mean of fourth powers, which follows a high percentile of how far its
// triangles are from the ground: a cliff counts, but one spike does not refine all around it. Its
// error bound adds up the worst of every finer step (the "wedgie" thickness of ROAM).
#include "software/geometric_error.h"

#include "base/simd.h"

#include <math.h>

/// The error is at least this share of the bound, which limits how wrong any one pixel can be.
#define LEAST_ERROR_PER_BOUND 0.15F

static inline bfloat16 rounded_up(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bfloat16)((bits + 0xffff) >> 16);
}

static inline float fourth_power(float value) {
    return value * value * (value * value);
}

void measure_diamond(error_cell *cell, const float heights_m[3],
                     const error_cell *const children[4], float border_error_m) {
    float child_errors = 0;
    bfloat16 greatest_bound = 0;
    for (int i = 0; i < 4; i++) {
        if (children[i]) {
            child_errors += fourth_power(bfloat16_value(children[i]->error_m));
            greatest_bound =
                children[i]->bound_m > greatest_bound ? children[i]->bound_m : greatest_bound;
        }
    }
    float off_m = fabsf(heights_m[1] - 0.5F * (heights_m[0] + heights_m[2]));
    float bound_m = off_m + bfloat16_value(greatest_bound);
    float least_m = LEAST_ERROR_PER_BOUND * bound_m;
    if (!(bound_m < INFINITY)) {
        bool empty =
            isnan(heights_m[0]) && isnan(heights_m[1]) && isnan(heights_m[2]) && !greatest_bound;
        off_m = isnan(off_m) ? 0 : off_m;
        least_m = empty ? 0 : border_error_m;
        bound_m = empty ? 0 : INFINITY;
    }
    float error_m = sqrtf(sqrtf(fourth_power(off_m) + 0.25F * child_errors));
    cell->error_m = rounded_up(error_m > least_m ? error_m : least_m);
    cell->bound_m = rounded_up(bound_m);
}

static void measure_columns(const diamond_row *row, int32_t x, int32_t end_x) {
    for (; x < end_x; x += 2) {
        int32_t lean = (x ^ row->z) & row->flip ? -row->lean : row->lean;
        error_cell *cell = &row->cells[x & row->mask];
        float heights_m[] = {row->north[(x - lean) & row->mask].height_m, cell->height_m,
                             row->south[(x + lean) & row->mask].height_m};
        const error_cell *children[4] = {0};
        for (int i = 0; i < 4 && row->children[0]; i++) {
            children[i] = &row->children[i][((x << row->child_shift) + row->child_offsets[i]) &
                                            row->child_mask];
        }
        measure_diamond(cell, heights_m, children, row->border_error_m);
    }
}

void measure_row_scalar(const diamond_row *row) {
    measure_columns(row, row->x, row->end_x);
}

#if HAVE_AVX2_KERNELS

/// One half of the cells at eight columns: 0 for the heights, 1 for the error and the bound.
AVX2_KERNEL static inline __m256 gather(const error_cell *cells, __m256i columns, int32_t mask,
                                        int half) {
    return _mm256_i32gather_ps((const float *)cells + half,
                               _mm256_and_si256(columns, _mm256_set1_epi32(mask)), sizeof *cells);
}

AVX2_KERNEL static inline __m256 fourth_powers(__m256 values) {
    return values * values * (values * values);
}

/// Leaves the bfloat16 in the high half of each lane.
AVX2_KERNEL static inline __m256i all_rounded_up(__m256 values) {
    return _mm256_add_epi32(_mm256_castps_si256(values), _mm256_set1_epi32(0xffff));
}

/// Measures `count` diamonds from column `x`, at most eight. Returns false if one is near no data.
AVX2_KERNEL static inline bool measure_eight(const diamond_row *row, int32_t x, int32_t count) {
    // Spare lanes repeat the last diamond.
    __m256i lanes =
        _mm256_min_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32(count - 1));
    __m256i columns = _mm256_add_epi32(_mm256_set1_epi32(x), _mm256_add_epi32(lanes, lanes));
    __m256 child_errors = _mm256_setzero_ps();
    __m256i greatest_bound = _mm256_setzero_si256();
    for (int i = 0; i < 4 && row->children[0]; i++) {
        __m256i at = _mm256_add_epi32(_mm256_slli_epi32(columns, row->child_shift),
                                      _mm256_set1_epi32(row->child_offsets[i]));
        __m256i both = _mm256_castps_si256(gather(row->children[i], at, row->child_mask, 1));
        child_errors += fourth_powers(_mm256_castsi256_ps(_mm256_slli_epi32(both, 16)));
        greatest_bound = _mm256_max_epu32(greatest_bound, _mm256_srli_epi32(both, 16));
    }
    __m256i flipped = _mm256_and_si256(_mm256_xor_si256(columns, _mm256_set1_epi32(row->z)),
                                       _mm256_set1_epi32(row->flip));
    __m256i lean = _mm256_blendv_epi8(_mm256_set1_epi32(-row->lean), _mm256_set1_epi32(row->lean),
                                      _mm256_cmpeq_epi32(flipped, _mm256_setzero_si256()));
    __m256 ends_m = gather(row->north, _mm256_sub_epi32(columns, lean), row->mask, 0) +
                    gather(row->south, _mm256_add_epi32(columns, lean), row->mask, 0);
    __m256 off_m = _mm256_andnot_ps(_mm256_set1_ps(-0.0F),
                                    gather(row->cells, columns, row->mask, 0) - 0.5F * ends_m);
    __m256 bound_m = off_m + _mm256_castsi256_ps(_mm256_slli_epi32(greatest_bound, 16));
    if (_mm256_movemask_ps(_mm256_cmp_ps(bound_m, _mm256_set1_ps(INFINITY), _CMP_NLT_UQ))) {
        return false;
    }
    __m256 error_m = _mm256_sqrt_ps(_mm256_sqrt_ps(fourth_powers(off_m) + 0.25F * child_errors));
    error_m = _mm256_max_ps(error_m, LEAST_ERROR_PER_BOUND * bound_m);
    bfloat16 pairs[8][2];
    _mm256_storeu_si256((__m256i *)pairs,
                        _mm256_blend_epi16(_mm256_srli_epi32(all_rounded_up(error_m), 16),
                                           all_rounded_up(bound_m), 0xaa));
    for (int32_t i = 0; i < count; i++) {
        error_cell *cell = &row->cells[(x + 2 * i) & row->mask];
        cell->error_m = pairs[i][0];
        cell->bound_m = pairs[i][1];
    }
    return true;
}

AVX2_KERNEL static void measure_row_avx2(const diamond_row *row) {
    for (int32_t x = row->x; x < row->end_x; x += 16) {
        int32_t end_x = x + 16 < row->end_x ? x + 16 : row->end_x;
        if (end_x - x < 4 || !measure_eight(row, x, (end_x - x + 1) / 2)) {
            measure_columns(row, x, end_x);
        }
    }
}

#elif HAVE_NEON_KERNELS

/// NEON cannot gather, so the cells at four columns are loaded one by one. Returns the heights, and
/// then the errors with the bounds.
static inline uint32x4x2_t gather(const error_cell *cells, int32x4_t columns, int32_t mask) {
    int32x4_t at = columns & mask;
    error_cell four[] = {cells[at[0]], cells[at[1]], cells[at[2]], cells[at[3]]};
    uint32_t words[8];
    memcpy(words, four, sizeof words);
    return vld2q_u32(words);
}

static inline float32x4_t heights_at(const error_cell *cells, int32x4_t columns, int32_t mask) {
    return vreinterpretq_f32_u32(gather(cells, columns, mask).val[0]);
}

static inline float32x4_t fourth_powers(float32x4_t values) {
    return values * values * (values * values);
}

/// Measures four diamonds from column `x`. Returns false if one is near no data.
static inline bool measure_four(const diamond_row *row, int32_t x) {
    int32x4_t columns = (int32x4_t){0, 2, 4, 6} + x;
    float32x4_t child_errors = vdupq_n_f32(0);
    uint32x4_t greatest_bound = vdupq_n_u32(0);
    for (int i = 0; i < 4 && row->children[0]; i++) {
        int32x4_t at = vshlq_s32(columns, vdupq_n_s32(row->child_shift)) + row->child_offsets[i];
        uint32x4_t both = gather(row->children[i], at, row->child_mask).val[1];
        child_errors += fourth_powers(vreinterpretq_f32_u32(both << 16));
        greatest_bound = vmaxq_u32(greatest_bound, both >> 16);
    }
    int32x4_t lean = vbslq_s32(vtstq_s32(columns ^ row->z, vdupq_n_s32(row->flip)),
                               vdupq_n_s32(-row->lean), vdupq_n_s32(row->lean));
    float32x4_t ends_m = heights_at(row->north, columns - lean, row->mask) +
                         heights_at(row->south, columns + lean, row->mask);
    float32x4_t off_m = vabsq_f32(heights_at(row->cells, columns, row->mask) - 0.5F * ends_m);
    float32x4_t bound_m = off_m + vreinterpretq_f32_u32(greatest_bound << 16);
    if (!vminvq_u32(vcltq_f32(bound_m, vdupq_n_f32(INFINITY)))) {
        return false;
    }
    float32x4_t error_m = vsqrtq_f32(vsqrtq_f32(fourth_powers(off_m) + 0.25F * child_errors));
    error_m = vmaxq_f32(error_m, LEAST_ERROR_PER_BOUND * bound_m);
    for (int i = 0; i < 4; i++) {
        error_cell *cell = &row->cells[(x + 2 * i) & row->mask];
        cell->error_m = rounded_up(error_m[i]);
        cell->bound_m = rounded_up(bound_m[i]);
    }
    return true;
}

static void measure_row_neon(const diamond_row *row) {
    int32_t x = row->x;
    for (; x + 6 < row->end_x; x += 8) {
        if (!measure_four(row, x)) {
            measure_columns(row, x, x + 8);
        }
    }
    measure_columns(row, x, row->end_x);
}

#endif

row_kernel *fastest_row_kernel(void) {
#if HAVE_AVX2_KERNELS
    return cpu_has_avx2() ? measure_row_avx2 : measure_row_scalar;
#elif HAVE_NEON_KERNELS
    return measure_row_neon;
#else
    return measure_row_scalar;
#endif
}
