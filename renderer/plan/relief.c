#include "plan/relief.h"

#include "box.h"

#include <stdlib.h>

/// Rows are a little longer than a power of two, so that a column does not fill one cache set.
enum { ROW_PADDING_CELLS = 8 };

/// A height beyond this is taken as no data, which keeps all arithmetic on heights finite.
#define MAX_HEIGHT_M 1e9F

/// The error is at least this share of the thickness, which bounds how wrong any one pixel can be.
#define LEAST_ERROR_PER_THICKNESS 0.15F

/// A diamond's hypotenuse, from its centre to one end, in cells of its tier.
typedef scarp_texel diamond_shape;

/// The rating of one tier. Boxes are in its own cells.
typedef struct tier_job {
    relief_tier own, finer; ///< `finer` has no cells for the first tier.
    int number;
    scarp_box held;       ///< The cells that are in the window.
    float border_error_m; ///< For a diamond on the border of the data.

    // In texels.
    const relief *ground;
    scarp_box extent, held_texels;
} tier_job;

bool relief_allocate(relief *ground, int size_texels) {
    relief_free(ground);
    *ground = (relief){.min_m = INFINITY, .max_m = -INFINITY};
    for (int t = 0; INT64_C(1) << t <= level_block_texels(size_texels); t++) {
        int64_t size = size_texels >> t;
        int64_t pitch = size + ROW_PADDING_CELLS;
        relief_cell *cells = calloc((size_t)(pitch * size), sizeof *cells);
        if (!cells) {
            return false;
        }
        ground->tiers[ground->tier_count++] = (relief_tier){cells, size - 1, pitch};
    }
    return true;
}

void relief_free(relief *ground) {
    while (ground->tier_count > 0) {
        free(ground->tiers[--ground->tier_count].cells);
    }
}

static inline short_float rounded_up(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (short_float)((bits + 0xffff) >> 16);
}

static inline short_float larger(short_float a, short_float b) {
    return a > b ? a : b;
}

/// What a diamond takes from its children.
typedef struct inheritance {
    float error_sum; ///< Of fourth powers.
    short_float thickness_m;
} inheritance;

static inline float fourth_power(float value) {
    return value * value * (value * value);
}

static inline void inherit(inheritance *from, const relief_cell *child) {
    from->error_sum += fourth_power(short_float_value(child->error_m));
    from->thickness_m = larger(from->thickness_m, child->thickness_m);
}

/// Sets a diamond from the heights on its hypotenuse and from its children. Its error is a mean of
/// fourth powers, which follows a high percentile: a cliff counts, but one spike does not refine
/// all that is around it.
static inline void rate(relief_cell *cell, float end_m, float centre_m, float other_end_m,
                        inheritance from, float border_error_m) {
    float off_m = fabsf(centre_m - 0.5F * (end_m + other_end_m));
    float thickness_m = off_m + short_float_value(from.thickness_m);
    float least_m = LEAST_ERROR_PER_THICKNESS * thickness_m;
    if (!(thickness_m < INFINITY)) {
        bool empty = isnan(end_m) && isnan(centre_m) && isnan(other_end_m) && from.thickness_m == 0;
        off_m = isnan(off_m) ? 0 : off_m;
        least_m = empty ? 0 : border_error_m;
        thickness_m = empty ? 0 : INFINITY;
    }
    float error_m = sqrtf(sqrtf(fourth_power(off_m) + 0.25F * from.error_sum));
    cell->error_m = rounded_up(error_m > least_m ? error_m : least_m);
    cell->thickness_m = rounded_up(thickness_m);
}

/// The hypotenuse of a square diamond runs toward the centre of the square twice its size.
static inline int64_t end_z_of(diamond_shape shape, int64_t x, int64_t z) {
    return shape.x && ((x ^ z) & 2) ? -shape.z : shape.z;
}

static inline bool is_square(diamond_shape shape) {
    return shape.x && shape.z;
}

/// For a diamond whose ends or children may lie beyond the window or the extent.
static void rate_near_edge(const tier_job *job, diamond_shape shape, int64_t x, int64_t z) {
    int64_t scale = INT64_C(1) << job->number;
    int64_t end_z = end_z_of(shape, x, z);
    float heights_m[3];
    bool whole = true;
    for (int64_t i = -1; i <= 1; i++) {
        int64_t at_x =
            clamp_i64((x + i * shape.x) * scale, job->extent.min.x, job->extent.max.x - 1);
        int64_t at_z = clamp_i64((z + i * end_z) * scale, job->extent.min.z, job->extent.max.z - 1);
        whole = whole && box_holds(job->held_texels, at_x, at_z);
        heights_m[i + 1] = relief_at(job->ground, at_x, at_z)->height_m;
    }
    if (!whole) { // It is rated again when the window has moved over its ends.
        heights_m[0] = heights_m[2] = heights_m[1];
    }
    inheritance from = {0};
    for (int child = 0; child < 4; child++) {
        int64_t dx = child % 2 * 2 - 1;
        int64_t dz = child / 2 * 2 - 1;
        if (is_square(shape)) {
            scarp_texel at = {x + (dx + dz) / 2, z + (dx - dz) / 2};
            if (box_holds(job->held, at.x, at.z)) {
                inherit(&from, tier_at(&job->own, at.x, at.z));
            }
        } else if (job->finer.cells && box_holds(job->held_texels, (2 * x + dx) * (scale / 2),
                                                 (2 * z + dz) * (scale / 2))) {
            inherit(&from, tier_at(&job->finer, 2 * x + dx, 2 * z + dz));
        }
    }
    rate(tier_at(&job->own, x, z), heights_m[0], heights_m[1], heights_m[2], from,
         job->border_error_m);
}

/// Rates every other cell of row `z`, from `x` up to `end_x`, whose neighbours are all at hand.
static void rate_inside(const tier_job *job, diamond_shape shape, int64_t x, int64_t end_x,
                        int64_t z) {
    int64_t mask = job->own.mask;
    float border_m = job->border_error_m;
    relief_cell *row = tier_at(&job->own, 0, z);
    const relief_cell *north = tier_at(&job->own, 0, z - shape.z);
    const relief_cell *south = tier_at(&job->own, 0, z + shape.z);
    for (; is_square(shape) && x < end_x; x += 2) {
        inheritance from = {0};
        inherit(&from, &north[x & mask]);
        inherit(&from, &row[(x - 1) & mask]);
        inherit(&from, &row[(x + 1) & mask]);
        inherit(&from, &south[x & mask]);
        int64_t lean = end_z_of(shape, x, z);
        rate(&row[x & mask], north[(x - lean) & mask].height_m, row[x & mask].height_m,
             south[(x + lean) & mask].height_m, from, border_m);
    }
    for (; x < end_x; x += 2) {
        inheritance from = {0};
        if (job->finer.cells) {
            inherit(&from, tier_at(&job->finer, 2 * x - 1, 2 * z - 1));
            inherit(&from, tier_at(&job->finer, 2 * x + 1, 2 * z - 1));
            inherit(&from, tier_at(&job->finer, 2 * x - 1, 2 * z + 1));
            inherit(&from, tier_at(&job->finer, 2 * x + 1, 2 * z + 1));
        }
        rate(&row[x & mask], north[(x - shape.x) & mask].height_m, row[x & mask].height_m,
             south[(x + shape.x) & mask].height_m, from, border_m);
    }
}

/// The first coordinate from `min` on that is odd or even, as asked.
static int64_t first_from(int64_t min, int64_t odd) {
    return min + ((min ^ odd) & 1);
}

/// The cells of a tier that lie in a box of texels.
static scarp_box cells_in(scarp_box texels, int tier) {
    int64_t scale = INT64_C(1) << tier;
    return (scarp_box){{ceil_div(texels.min.x, scale), ceil_div(texels.min.z, scale)},
                       {ceil_div(texels.max.x, scale), ceil_div(texels.max.z, scale)}};
}

/// Rates the diamonds of one shape within `reach_texels` of a box.
static void rate_shape(const tier_job *job, diamond_shape shape, scarp_box texels,
                       int64_t reach_texels) {
    scarp_box box = box_intersect(cells_in(box_grow(texels, reach_texels), job->number), job->held);
    scarp_box inside =
        box_grow(cells_in(box_intersect(job->held_texels, job->extent), job->number), -1);
    int64_t inside_end = min_i64(inside.max.x, box.max.x);
    for (int64_t z = first_from(box.min.z, shape.z); z < box.max.z; z += 2) {
        for (int64_t x = first_from(box.min.x, shape.x); x < box.max.x;) {
            if (box_holds(inside, x, z)) {
                rate_inside(job, shape, x, inside_end, z);
                x = first_from(inside_end, shape.x);
            } else {
                rate_near_edge(job, shape, x, z);
                x += 2;
            }
        }
    }
}

static void store(relief *ground, scarp_box texture, const float *heights_m) {
    float min_m = ground->min_m;
    float max_m = ground->max_m;
    for (int64_t z = texture.min.z; z < texture.max.z; z++) {
        relief_cell *row = relief_at(ground, 0, z);
        for (int64_t x = texture.min.x; x < texture.max.x; x++, heights_m++) {
            float height_m = fabsf(*heights_m) < MAX_HEIGHT_M ? *heights_m : NAN;
            row[x].height_m = height_m;
            min_m = height_m < min_m ? height_m : min_m;
            max_m = height_m > max_m ? height_m : max_m;
        }
    }
    ground->min_m = min_m;
    ground->max_m = max_m;
}

static void copy_heights(const tier_job *job, scarp_box texels) {
    scarp_box box = cells_in(texels, job->number);
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            tier_at(&job->own, x, z)->height_m = tier_at(&job->finer, 2 * x, 2 * z)->height_m;
        }
    }
}

void relief_write(relief *ground, const level *lv, scarp_region region, const float *heights_m) {
    store(ground, region.texture, heights_m);

    // The padding beyond the extent repeats its edge, and so changes with it.
    scarp_box padded = level_padded_extent(lv);
    scarp_box changed = region.world;
    changed.max.x = changed.max.x == lv->extent.max.x ? padded.max.x : changed.max.x;
    changed.max.z = changed.max.z == lv->extent.max.z ? padded.max.z : changed.max.z;

    tier_job job = {.ground = ground,
                    .extent = lv->extent,
                    .held_texels = box_intersect(scarp_bounds_window(&lv->bounds), padded)};
    for (int t = 0; t < ground->tier_count; t++) {
        int64_t half = INT64_C(1) << t;
        job.number = t;
        job.finer = job.own;
        job.own = ground->tiers[t];
        job.held = cells_in(job.held_texels, t);
        // A border is refined as if it were a step of this height, down to a few pixels.
        job.border_error_m = 0.5F * (float)((double)half * lv->bounds.metres_per_texel);
        if (t > 0) {
            copy_heights(&job, region.world);
        }
        rate_shape(&job, (diamond_shape){1, 0}, changed, 2 * half - 1);
        rate_shape(&job, (diamond_shape){0, 1}, changed, 2 * half - 1);
        rate_shape(&job, (diamond_shape){1, 1}, changed, 3 * half - 1);
    }
}
