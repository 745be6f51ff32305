// A diamond's error is a mean of fourth powers, which follows a high percentile of how far its
// triangles are from the ground: a cliff counts, but one spike does not refine all around it. Its
// thickness adds up the worst of every finer step, and so is a true bound.
#include "mesh/roam/geometric_error.h"

#include "base/simd.h"

#include <math.h>

/// The error is at least this share of the thickness, which bounds how wrong any one pixel can be.
#define LEAST_ERROR_PER_THICKNESS 0.15F

static inline short_float rounded_up(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (short_float)((bits + 0xffff) >> 16);
}

static inline float fourth_power(float value) {
    return value * value * (value * value);
}

void rate_diamond(relief_cell *cell, const float heights_m[3], const relief_cell *const children[4],
                  float border_error_m) {
    float child_errors = 0;
    short_float thickest = 0;
    for (int i = 0; i < 4; i++) {
        if (children[i]) {
            child_errors += fourth_power(short_float_value(children[i]->error_m));
            thickest = children[i]->thickness_m > thickest ? children[i]->thickness_m : thickest;
        }
    }
    float off_m = fabsf(heights_m[1] - 0.5F * (heights_m[0] + heights_m[2]));
    float thickness_m = off_m + short_float_value(thickest);
    float least_m = LEAST_ERROR_PER_THICKNESS * thickness_m;
    if (!(thickness_m < INFINITY)) {
        bool empty = isnan(heights_m[0]) && isnan(heights_m[1]) && isnan(heights_m[2]) && !thickest;
        off_m = isnan(off_m) ? 0 : off_m;
        least_m = empty ? 0 : border_error_m;
        thickness_m = empty ? 0 : INFINITY;
    }
    float error_m = sqrtf(sqrtf(fourth_power(off_m) + 0.25F * child_errors));
    cell->error_m = rounded_up(error_m > least_m ? error_m : least_m);
    cell->thickness_m = rounded_up(thickness_m);
}

static void rate_columns(const diamond_row *row, int32_t x, int32_t end_x) {
    for (; x < end_x; x += 2) {
        int32_t lean = (x ^ row->z) & row->flip ? -row->lean : row->lean;
        relief_cell *cell = &row->cells[x & row->mask];
        float heights_m[] = {row->north[(x - lean) & row->mask].height_m, cell->height_m,
                             row->south[(x + lean) & row->mask].height_m};
        const relief_cell *children[4] = {0};
        for (int i = 0; i < 4 && row->children[0]; i++) {
            children[i] = &row->children[i][((x << row->child_shift) + row->child_offsets[i]) &
                                            row->child_mask];
        }
        rate_diamond(cell, heights_m, children, row->border_error_m);
    }
}

void rate_row_scalar(const diamond_row *row) {
    rate_columns(row, row->x, row->end_x);
}

#if HAVE_AVX2_KERNELS

/// One half of the cells at eight columns: 0 for the heights, 1 for the two short floats.
AVX2_KERNEL static inline __m256 gather(const relief_cell *cells, __m256i columns, int32_t mask,
                                        int half) {
    return _mm256_i32gather_ps((const float *)cells + half,
                               _mm256_and_si256(columns, _mm256_set1_epi32(mask)), sizeof *cells);
}

AVX2_KERNEL static inline __m256 fourth_powers(__m256 values) {
    return values * values * (values * values);
}

/// Leaves the short float in the high half of each lane.
AVX2_KERNEL static inline __m256i all_rounded_up(__m256 values) {
    return _mm256_add_epi32(_mm256_castps_si256(values), _mm256_set1_epi32(0xffff));
}

/// Rates `count` diamonds from column `x`, at most eight. Returns false if one is near no data.
AVX2_KERNEL static inline bool rate_eight(const diamond_row *row, int32_t x, int32_t count) {
    // Spare lanes repeat the last diamond.
    __m256i lanes =
        _mm256_min_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32(count - 1));
    __m256i columns = _mm256_add_epi32(_mm256_set1_epi32(x), _mm256_add_epi32(lanes, lanes));
    __m256 child_errors = _mm256_setzero_ps();
    __m256i thickest = _mm256_setzero_si256();
    for (int i = 0; i < 4 && row->children[0]; i++) {
        __m256i at = _mm256_add_epi32(_mm256_slli_epi32(columns, row->child_shift),
                                      _mm256_set1_epi32(row->child_offsets[i]));
        __m256i both = _mm256_castps_si256(gather(row->children[i], at, row->child_mask, 1));
        child_errors += fourth_powers(_mm256_castsi256_ps(_mm256_slli_epi32(both, 16)));
        thickest = _mm256_max_epu32(thickest, _mm256_srli_epi32(both, 16));
    }
    __m256i flipped = _mm256_and_si256(_mm256_xor_si256(columns, _mm256_set1_epi32(row->z)),
                                       _mm256_set1_epi32(row->flip));
    __m256i lean = _mm256_blendv_epi8(_mm256_set1_epi32(-row->lean), _mm256_set1_epi32(row->lean),
                                      _mm256_cmpeq_epi32(flipped, _mm256_setzero_si256()));
    __m256 ends_m = gather(row->north, _mm256_sub_epi32(columns, lean), row->mask, 0) +
                    gather(row->south, _mm256_add_epi32(columns, lean), row->mask, 0);
    __m256 off_m = _mm256_andnot_ps(_mm256_set1_ps(-0.0F),
                                    gather(row->cells, columns, row->mask, 0) - 0.5F * ends_m);
    __m256 thickness_m = off_m + _mm256_castsi256_ps(_mm256_slli_epi32(thickest, 16));
    if (_mm256_movemask_ps(_mm256_cmp_ps(thickness_m, _mm256_set1_ps(INFINITY), _CMP_NLT_UQ))) {
        return false;
    }
    __m256 error_m = _mm256_sqrt_ps(_mm256_sqrt_ps(fourth_powers(off_m) + 0.25F * child_errors));
    error_m = _mm256_max_ps(error_m, LEAST_ERROR_PER_THICKNESS * thickness_m);
    short_float pairs[8][2];
    _mm256_storeu_si256((__m256i *)pairs,
                        _mm256_blend_epi16(_mm256_srli_epi32(all_rounded_up(error_m), 16),
                                           all_rounded_up(thickness_m), 0xaa));
    for (int32_t i = 0; i < count; i++) {
        relief_cell *cell = &row->cells[(x + 2 * i) & row->mask];
        cell->error_m = pairs[i][0];
        cell->thickness_m = pairs[i][1];
    }
    return true;
}

AVX2_KERNEL static void rate_row_avx2(const diamond_row *row) {
    for (int32_t x = row->x; x < row->end_x; x += 16) {
        int32_t end_x = x + 16 < row->end_x ? x + 16 : row->end_x;
        if (end_x - x < 4 || !rate_eight(row, x, (end_x - x + 1) / 2)) {
            rate_columns(row, x, end_x);
        }
    }
}

#endif

row_rater *fastest_row_rater(void) {
#if HAVE_AVX2_KERNELS
    if (cpu_has_avx2()) {
        return rate_row_avx2;
    }
#endif
    return rate_row_scalar;
}
