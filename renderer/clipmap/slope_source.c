// Slopes are taken at the data's resolution and then reduced: those of a coarse level are too low.
#include "base/angles.h"
#include "base/box.h"
#include "base/provenance.h"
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

typedef struct height_block {
    scarp_box box;
    scarp_vec2 spacing_m; ///< On the ground.
    float heights_m[(BLOCK_SAMPLES + 65) * (BLOCK_SAMPLES + 65)];
} height_block;

static float height_at(const height_block *block, int64_t x, int64_t z) {
    scarp_box box = block->box;
    return box_holds(box, x, z) ? block->heights_m[(z - box.min.z) * box_width(box) + x - box.min.x]
                                : NAN;
}

/// The square of the gradient. A missing neighbour continues the line from the opposite one.
static float steepness_at(const height_block *block, scarp_texel at) {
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
    return east * east + south * south;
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
        float steepness = steepness_at(block, box_nearest(block->box, at));
        int place = count;
        for (; place > 0 && sorted[place - 1] > steepness; place--) {
            sorted[place] = sorted[place - 1];
        }
        sorted[place] = steepness;
        count += !isnan(steepness);
    }
    return count > 0 ? atanf(sqrtf(sorted[5 * count / 8])) / (float)RADIANS_PER_DEGREE : NAN;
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

static void fill(void *user, int level, scarp_box box, void *texels) {
    const scarp_source *heights = user;
    float *slopes_deg = texels;
    for (int64_t i = 0; i < box_area(box); i++) {
        slopes_deg[i] = NAN;
    }
    int from = heights_level(heights, level);
    height_block *block = from >= 0 ? malloc(sizeof *block) : NULL;
    int64_t step = block ? INT64_C(1) << (level - from) : 1;
    int64_t side = BLOCK_SAMPLES / step;
    for (int64_t top = box.min.z; block && top < box.max.z; top += side) {
        for (int64_t left = box.min.x; left < box.max.x; left += side) {
            scarp_box part =
                box_intersect(box, (scarp_box){{left, top}, {left + side, top + side}});
            read_block(heights, from, heights_box(heights, level, from, part), block);
            for (int64_t z = part.min.z; z < part.max.z; z++) {
                for (int64_t x = part.min.x; x < part.max.x; x++) {
                    slopes_deg[(z - box.min.z) * box_width(box) + x - box.min.x] =
                        typical_slope_deg(block, (scarp_texel){x, z}, step);
                }
            }
        }
    }
    free(block);
}

static scarp_readiness request(void *user, int level, scarp_box box, scarp_error *error) {
    int from = heights_level(user, level);
    return from < 0 ? SCARP_READY
                    : source_request(user, from, heights_box(user, level, from, box), error);
}

static void cancel(void *user, int level, scarp_box box) {
    const scarp_source *heights = user;
    int from = heights_level(heights, level);
    if (from >= 0) {
        heights->cancel(heights->user, from, heights_box(heights, level, from, box));
    }
}

static int changed_areas(void *user, uint64_t *revision, scarp_area *areas_m, int capacity) {
    return source_changed_areas(user, revision, areas_m, capacity);
}

scarp_source scarp_slope_source(const scarp_source *heights) {
    return (scarp_source){fill,
                          (void *)heights,
                          heights->spacing_m,
                          .cols = heights->cols,
                          .rows = heights->rows,
                          .changed_areas = changed_areas,
                          .request = heights->request ? request : NULL,
                          .cancel = heights->cancel ? cancel : NULL};
}
