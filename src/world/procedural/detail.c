#include "world/procedural/detail.h"

#include "base/box.h"
#include "base/source_calls.h"
#include "world/height_boxes.h"

#include <string.h>

enum {
    /// A fill works in blocks that fit two buffers of this size, on the stack and in the cache.
    BUFFER_TEXELS = 16384,
    /// What a block's columns and rows can grow by on the way, with the kernels' overrun.
    SPARE_COLS = 32,
    SPARE_ROWS = 12,
    /// How many of the base's texels away a change can be felt.
    REACH_TEXELS = 4,
};

/// The cells of the level above that cover `box` and one more texel on every side.
static scarp_box cells_above(scarp_box box) {
    return (scarp_box){{floor_div(box.min.x - 1, 2), floor_div(box.min.z - 1, 2)},
                       {floor_div(box.max.x, 2) + 1, floor_div(box.max.z, 2) + 1}};
}

/// The texels of the level above that `box` is made from.
static scarp_box texels_above(scarp_box box) {
    scarp_box cells = cells_above(box);
    return (scarp_box){{cells.min.x - 1, cells.min.z - 1}, {cells.max.x + 2, cells.max.z + 2}};
}

/// The base's texels that `box` is made from.
static scarp_box base_texels(const detail *self, int level, scarp_box box) {
    int top = self->base.finest_level;
    for (; level < top; level++) {
        box = texels_above(box);
    }
    return box_intersect(box, scarp_source_extent(&self->base, top));
}

/// Kernels read a little past their data. What they find there is dropped, but must not be slow.
static void clear_overrun(float *end) {
    memset(end, 0, sizeof(float[2 * MAX_LANES]));
}

/// Leaves `box` of `level` in `heights_m`.
static void synthesise(const detail *self, int level, scarp_box box, float *heights_m,
                       float *scratch) {
    if (level == self->base.finest_level) {
        read_padded(&self->base, level, box, heights_m);
        return;
    }
    scarp_box cells = cells_above(box);
    scarp_box coarse = texels_above(box);
    synthesise(self, level + 1, coarse, heights_m, scratch);
    const detail_level *params = &self->levels[-level];
    float *between = heights_m + box_area(coarse) + MAX_LANES;
    clear_overrun(heights_m + box_area(coarse));
    clear_overrun(between + box_width(coarse) * box_height(cells));
    clear_overrun(scratch + 4 * box_area(cells));
    self->kernels->upsample(&(upsample_job){.coarse = heights_m,
                                            .cols = (int)box_width(cells),
                                            .rows = (int)box_height(cells),
                                            .parity = (int)((cells.min.x + cells.min.z) & 1),
                                            .limit_m = params->bend_m,
                                            .between = between,
                                            .fine = scratch});

    ptrdiff_t stride = 2 * box_width(cells);
    scarp_vec2 spacing_m = scarp_source_spacing_m(&self->base, level);
    self->kernels->displace(&(displace_job){
        .smooth = scratch + (box.min.z - 2 * cells.min.z) * stride + (box.min.x - 2 * cells.min.x),
        .stride = stride,
        .cols = (int)box_width(box),
        .rows = (int)box_height(box),
        .x = (uint32_t)box.min.x,
        .z = (uint32_t)box.min.z,
        .grid = params->grid,
        .per_two_x_m = (float)(0.5 / spacing_m.x),
        .per_two_z_m = (float)(0.5 / spacing_m.z),
        .relief_m = params->relief_m,
        .rough = heights_m});
}

static void fill(void *user, int level, scarp_box box, void *texels) {
    const detail *self = user;
    if (level >= self->base.finest_level) {
        self->base.fill(self->base.user, level, box, texels);
        return;
    }
    float heights_m[BUFFER_TEXELS];
    float scratch[BUFFER_TEXELS];
    int64_t cols = clamp_i64(box_width(box), 1, box_height(box) <= 16 ? 512 : 128);
    int64_t rows = BUFFER_TEXELS / (cols + SPARE_COLS) - SPARE_ROWS;
    for (int64_t z = box.min.z; z < box.max.z; z += rows) {
        for (int64_t x = box.min.x; x < box.max.x; x += cols) {
            scarp_box block = box_intersect(box, (scarp_box){{x, z}, {x + cols, z + rows}});
            synthesise(self, level, block, heights_m, scratch);
            if (self->features) {
                features_shape(self->features, level, block, heights_m);
            }
            copy_heights(texels, box, heights_m, block);
        }
    }
}

static bool range(void *user, int level, scarp_box box, scarp_range *found) {
    const detail *self = user;
    const scarp_source *base = &self->base;
    int top = base->finest_level;
    if (!base->range(base->user, level < top ? top : level,
                     level < top ? base_texels(self, level, box) : box, found)) {
        return false;
    }
    if (found->min_m <= found->max_m) {
        // The last term covers rounding, which can add up to a few steps of a float.
        float rounding_m = fmaxf(fabsf(found->min_m), fabsf(found->max_m)) * 0x1p-20F;
        float shift_m = self->features ? FEATURE_SHIFT_M : 0;
        float margin_m = self->levels[-top].error_m + rounding_m + shift_m;
        found->min_m -= margin_m;
        found->max_m += margin_m;
        found->error_m = level < top ? self->levels[-level].error_m + rounding_m + 2 * shift_m
                                     : found->error_m + margin_m;
    }
    return true;
}

/// Turns a box of any level into the base's box that it is made from, and returns that one's level.
static int to_base(const detail *self, int level, scarp_box *box) {
    int top = self->base.finest_level;
    *box = level < top ? base_texels(self, level, *box) : *box;
    return level < top ? top : level;
}

static void prefetch(void *user, int level, scarp_box box) {
    const detail *self = user;
    level = to_base(self, level, &box);
    self->base.prefetch(self->base.user, level, box);
}

static scarp_readiness request(void *user, int level, scarp_box box, scarp_error *error) {
    const detail *self = user;
    feature_grid grid = {box, scarp_source_spacing_m(&self->base, level)};
    bool is_mapped = !self->features || level >= self->base.finest_level ||
                     features_are_ready(self->features, grid_query(&grid, 0, FEATURE_REACH_M));
    level = to_base(self, level, &box);
    scarp_readiness readiness = source_request(&self->base, level, box, error);
    return readiness == SCARP_READY && !is_mapped ? SCARP_LATER : readiness;
}

static void cancel(void *user, int level, scarp_box box) {
    const detail *self = user;
    level = to_base(self, level, &box);
    self->base.cancel(self->base.user, level, box);
}

static int changed_areas(void *user, uint64_t *revision, scarp_area *areas_m, int capacity) {
    const scarp_source *base = &((const detail *)user)->base;
    int count = source_changed_areas(base, revision, areas_m, capacity);
    for (int i = 0; i < count; i++) {
        areas_m[i] =
            area_grow(areas_m[i], scarp_source_spacing_m(base, base->finest_level), REACH_TEXELS);
    }
    return count;
}

detail detail_make(const scarp_source *base, uint64_t seed, double amount,
                   const synthesis_kernels *kernels) {
    detail self = {.kernels = kernels, .base = *base, .finest_level = base->finest_level};
    double spacing_m = sqrt(base->spacing_m.x * base->spacing_m.z);
    while (ldexp(spacing_m, self.finest_level) >= 0.5 && self.finest_level > FINEST_LEVEL) {
        self.finest_level--;
    }
    rng_state rng = {~seed}; // Not the lattices that the procedural world draws from the same seed.
    for (int level = self.finest_level; level < base->finest_level; level++) {
        detail_level *params = &self.levels[-level];
        double texel_m = ldexp(spacing_m, level);
        params->grid = lattice_make(&rng, 6.5, 1);
        params->bend_m = (float)(texel_m * (0.15 + ldexp(1.5, level - base->finest_level)));
        params->relief_m = (float)(texel_m * amount * 1.6);
        self.levels[-level - 1].error_m = params->error_m + params->bend_m + params->relief_m;
    }
    return self;
}

scarp_source detail_source(detail *self) {
    scarp_source source = self->base;
    source.user = self;
    source.finest_level = self->finest_level;
    source.fill = fill;
    source.range = source.range ? range : NULL;
    source.prefetch = source.prefetch ? prefetch : NULL;
    source.changed_areas = source.changed || source.changed_areas ? changed_areas : NULL;
    source.changed = NULL;
    bool is_slow = source.request || (self->features && self->features->source.is_slow);
    source.request = is_slow ? request : NULL;
    source.cancel = source.cancel ? cancel : NULL;
    return source;
}
