// Slopes are taken at the data's resolution and then reduced: those of a coarse level are too low.
// Aspects and hillshades are those of each level's own heights.
#include "base/angles.h"
#include "base/box.h"
#include "base/provenance.h"
#include "base/simd.h"
#include "base/source_calls.h"

#include <stdlib.h>

enum {
    BLOCK_SAMPLES = 256,
    PICKS_A_SIDE = 4,
    /// How many levels finer the heights may be than their slopes: in a file, to be downloaded, and
    /// to be synthesised.
    FILE_LEVELS = 6,
    REMOTE_LEVELS = 2,
    ENDLESS_LEVELS = 1,
};

/// Downloaded heights further apart than this, and than the data's own, give no slope.
#define WIDEST_REMOTE_M 40.0

/// The level of the heights that a level of slopes is taken from, or -1 if there is none.
static int heights_level(const scarp_source *heights, int level) {
    int most = heights->request ? REMOTE_LEVELS : heights->cols > 0 ? FILE_LEVELS : ENDLESS_LEVELS;
    int from = level > most ? level - most : 0;
    bool is_too_wide =
        heights->request && scarp_source_spacing_m(heights, from).z > WIDEST_REMOTE_M;
    return from > 0 && is_too_wide ? -1 : from;
}

/// The heights that a box of slopes is taken from.
static scarp_box heights_box(const scarp_source *heights, int level, int from, scarp_box box) {
    int64_t step = INT64_C(1) << (level - from);
    scarp_box under = {{box.min.x * step - step, box.min.z * step - step},
                       {box.max.x * step + 1, box.max.z * step + 1}};
    return box_intersect(under, scarp_source_extent(heights, from));
}

typedef enum measure { SLOPE, ASPECT, HILLSHADE } measure;

typedef struct height_block {
    scarp_box box;
    scarp_vec2 spacing_m; ///< On the ground.
    measure wanted;
    float heights_m[(BLOCK_SAMPLES + 65) * (BLOCK_SAMPLES + 65)];
} height_block;

static float height_at(const height_block *block, int64_t x, int64_t z) {
    scarp_box box = block->box;
    return box_holds(box, x, z) ? block->heights_m[(z - box.min.z) * box_width(box) + x - box.min.x]
                                : NAN;
}

/// Of a right triangle, within 0.001 degrees (Abramowitz and Stegun 4.4.47). Unlike `atan2f`, it
/// can be vectorised. NaN if both sides are 0.
static inline float angle_deg(float opposite, float adjacent) {
    float x =
        (opposite < adjacent ? opposite : adjacent) / (opposite > adjacent ? opposite : adjacent);
    float y = x * x;
    float small_deg =
        x *
        (0.9998660F + y * (-0.3302995F + y * (0.1801410F + y * (-0.0851330F + y * 0.0208351F)))) *
        (float)(1 / RADIANS_PER_DEGREE);
    return opposite > adjacent ? 90 - small_deg : small_deg;
}

static inline float slope_deg(float east, float south) {
    float rise = sqrtf(east * east + south * south);
    return angle_deg(rise, 1) + (rise - rise); // NaN stays.
}

static inline float aspect_deg(float east, float south) {
    float east_deg = angle_deg(fabsf(east), fabsf(south)) + (east - east);
    east_deg = south < 0 ? 180 - east_deg : east_deg;
    return east > 0 ? 360 - east_deg : east_deg;
}

/// From 1 to 255, under a sun that is 45 degrees high in the north-west.
static inline float hillshade(float east, float south) {
    float lit = (0.70710678F + 0.5F * (east + south)) / sqrtf(1 + east * east + south * south);
    return 1 + 254 * (lit < 0 ? 0 : lit);
}

/// A missing neighbour continues the line from the opposite one.
static float angle_at(const height_block *block, scarp_texel at) {
    float middle_m = height_at(block, at.x, at.z);
    float rises_m[4]; // Toward the east, the south-east, the south and the south-west.
    for (int i = 0; i < 4; i++) {
        int east = i < 2 ? 1 : 2 - i;
        float ahead_m = height_at(block, at.x + east, at.z + (i > 0)) - middle_m;
        float behind_m = middle_m - height_at(block, at.x - east, at.z - (i > 0));
        rises_m[i] = isnan(ahead_m)    ? 2 * behind_m
                     : isnan(behind_m) ? 2 * ahead_m
                                       : ahead_m + behind_m;
    }
    if (isnan(rises_m[1] + rises_m[3])) { // In a corner.
        rises_m[1] = rises_m[2] + rises_m[0];
        rises_m[3] = rises_m[2] - rises_m[0];
    }
    float east = (2 * rises_m[0] + rises_m[1] - rises_m[3]) / (float)(8 * block->spacing_m.x);
    float south = (2 * rises_m[2] + rises_m[1] + rises_m[3]) / (float)(8 * block->spacing_m.z);
    return block->wanted == HILLSHADE ? hillshade(east, south)
           : block->wanted == ASPECT  ? aspect_deg(east, south)
                                      : slope_deg(east, south);
}

/// The same for a row of samples.
VECTORISED static void fill_row(const height_block *block, scarp_texel first, int count,
                                float *angles_deg) {
    scarp_box inner =
        box_intersect(box_grow(block->box, -1), (scarp_box){first, {first.x + count, first.z + 1}});
    int inner_count = (int)box_area(inner);
    int gaps = 0;
    if (inner_count > 0) {
        const int64_t down = box_width(block->box);
        const float *h =
            block->heights_m + (first.z - block->box.min.z) * down + inner.min.x - block->box.min.x;
        const float per_east = (float)(1 / (8 * block->spacing_m.x));
        const float per_south = (float)(1 / (8 * block->spacing_m.z));
        float easts[BLOCK_SAMPLES], souths[BLOCK_SAMPLES];
#pragma omp simd reduction(| : gaps)
        for (int i = 0; i < inner_count; i++) {
            float falling_m = h[i + down + 1] - h[i - down - 1];
            float rising_m = h[i + down - 1] - h[i - down + 1];
            easts[i] = (2 * (h[i + 1] - h[i - 1]) + falling_m - rising_m) * per_east;
            souths[i] = (2 * (h[i + down] - h[i - down]) + falling_m + rising_m) * per_south;
            float all = easts[i] + souths[i] + h[i];
            gaps |= all != all;
        }
        float *inner_deg = angles_deg + (inner.min.x - first.x);
        int counts[3] = {0};
        counts[block->wanted] = inner_count;
#pragma omp simd
        for (int i = 0; i < counts[SLOPE]; i++) {
            inner_deg[i] = slope_deg(easts[i], souths[i]);
        }
#pragma omp simd
        for (int i = 0; i < counts[ASPECT]; i++) {
            inner_deg[i] = aspect_deg(easts[i], souths[i]);
        }
#pragma omp simd
        for (int i = 0; i < counts[HILLSHADE]; i++) {
            inner_deg[i] = hillshade(easts[i], souths[i]);
        }
    }
    for (int i = 0; i < count && (gaps || inner_count < count); i++) {
        if (gaps || !box_holds(inner, first.x + i, first.z)) {
            angles_deg[i] = angle_at(block, (scarp_texel){first.x + i, first.z});
        }
    }
}

/// Takes samples that are spread over the texel, no two in a row or column where it has enough. The
/// one a little above their median makes up for the filtering that a picture adds.
static float typical_slope_deg(const height_block *block, scarp_texel texel, int64_t step) {
    int64_t side = min_i64(step, PICKS_A_SIDE);
    int64_t stride = step / side;
    float sorted[PICKS_A_SIDE * PICKS_A_SIDE];
    int count = 0;
    for (int64_t i = 0; i < side * side; i++) {
        int64_t col = i % side;
        int64_t row = i / side;
        scarp_texel at = {texel.x * step - step / 2 + col * stride + row * stride / side,
                          texel.z * step - step / 2 + row * stride + col * stride / side};
        float picked_deg = angle_at(block, box_nearest(block->box, at));
        int place = count;
        for (; place > 0 && sorted[place - 1] > picked_deg; place--) {
            sorted[place] = sorted[place - 1];
        }
        sorted[place] = picked_deg;
        count += !isnan(picked_deg);
    }
    return count > 0 ? sorted[5 * count / 8] : NAN;
}

static void read_block(const scarp_source *heights, int from, scarp_box box, height_block *block) {
    block->box = box;
    block->spacing_m = scarp_source_spacing_m(heights, from);
    heights->fill(heights->user, from, box, block->heights_m);
    const scarp_provenance *data = heights->provenance;
    if (data) {
        scarp_vec2 middle_m = {(double)(box.min.x + box.max.x - 1) / 2 * block->spacing_m.x,
                               (double)(box.min.z + box.max.z - 1) / 2 * block->spacing_m.z};
        scarp_vec2 scale = data->ground_scale(data->user, middle_m);
        block->spacing_m = (scarp_vec2){block->spacing_m.x * scale.x, block->spacing_m.z * scale.z};
    }
}

static void fill_block(const height_block *block, scarp_box part, int64_t step, float *angles_deg,
                       int64_t stride) {
    for (int64_t z = part.min.z; z < part.max.z; z++, angles_deg += stride) {
        if (step == 1) {
            fill_row(block, (scarp_texel){part.min.x, z}, (int)box_width(part), angles_deg);
        }
        for (int64_t x = part.min.x; step > 1 && x < part.max.x; x++) {
            angles_deg[x - part.min.x] = typical_slope_deg(block, (scarp_texel){x, z}, step);
        }
    }
}

/// From the heights of level `from`.
static void fill(const scarp_source *heights, measure wanted, int level, int from, scarp_box box,
                 float *angles_deg) {
    height_block *block = from >= 0 ? malloc(sizeof *block) : NULL;
    if (!block) {
        for (int64_t i = 0; i < box_area(box); i++) {
            angles_deg[i] = NAN;
        }
        return;
    }
    block->wanted = wanted;
    int64_t step = INT64_C(1) << (level - from);
    int64_t side = BLOCK_SAMPLES / step;
    for (int64_t top = box.min.z; top < box.max.z; top += side) {
        for (int64_t left = box.min.x; left < box.max.x; left += side) {
            scarp_box part =
                box_intersect(box, (scarp_box){{left, top}, {left + side, top + side}});
            read_block(heights, from, heights_box(heights, level, from, part), block);
            fill_block(block, part, step,
                       angles_deg + (top - box.min.z) * box_width(box) + left - box.min.x,
                       box_width(box));
        }
    }
    free(block);
}

static void fill_slopes(void *user, int level, scarp_box box, void *texels) {
    fill(user, SLOPE, level, heights_level(user, level), box, texels);
}

static void fill_aspects(void *user, int level, scarp_box box, void *texels) {
    fill(user, ASPECT, level, level, box, texels);
}

static void fill_hillshade(void *user, int level, scarp_box box, void *texels) {
    fill(user, HILLSHADE, level, level, box, texels);
}

static scarp_readiness request_slopes(void *user, int level, scarp_box box, scarp_error *error) {
    int from = heights_level(user, level);
    return from < 0 ? SCARP_READY
                    : source_request(user, from, heights_box(user, level, from, box), error);
}

static scarp_readiness request_aspects(void *user, int level, scarp_box box, scarp_error *error) {
    return source_request(user, level, heights_box(user, level, level, box), error);
}

static void cancel_slopes(void *user, int level, scarp_box box) {
    const scarp_source *heights = user;
    int from = heights_level(heights, level);
    if (from >= 0) {
        heights->cancel(heights->user, from, heights_box(heights, level, from, box));
    }
}

static void cancel_aspects(void *user, int level, scarp_box box) {
    const scarp_source *heights = user;
    heights->cancel(heights->user, level, heights_box(heights, level, level, box));
}

static int changed_areas(void *user, uint64_t *revision, scarp_area *areas_m, int capacity) {
    return source_changed_areas(user, revision, areas_m, capacity);
}

scarp_source scarp_slope_source(const scarp_source *heights) {
    return (scarp_source){fill_slopes,
                          (void *)heights,
                          heights->spacing_m,
                          .cols = heights->cols,
                          .rows = heights->rows,
                          .changed_areas = changed_areas,
                          .request = heights->request ? request_slopes : NULL,
                          .cancel = heights->cancel ? cancel_slopes : NULL};
}

scarp_source scarp_aspect_source(const scarp_source *heights) {
    scarp_source aspects = scarp_slope_source(heights);
    aspects.fill = fill_aspects;
    aspects.request = heights->request ? request_aspects : NULL;
    aspects.cancel = heights->cancel ? cancel_aspects : NULL;
    return aspects;
}

scarp_source scarp_hillshade_source(const scarp_source *heights) {
    scarp_source shades = scarp_aspect_source(heights);
    shades.fill = fill_hillshade;
    return shades;
}
