#include "mesh/roam/error_pyramid.h"

#include "base/box.h"
#include "mesh/roam/geometric_error.h"

#include <stdlib.h>

/// Rows are a little longer than a power of two, so that a column does not fill one cache set.
enum { ROW_PADDING_CELLS = 8 };

/// A height beyond this is taken as no data, which keeps all arithmetic on heights finite.
#define MAX_HEIGHT_M 1e9F

/// A square diamond's hypotenuse runs toward the centre of the square twice its size: from the
/// north-west, unless this bit of `x ^ z` is set.
enum { SQUARE_FLIP = 2 };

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
    *ground = (relief){.rate_row = fastest_row_rater(), .min_m = INFINITY, .max_m = -INFINITY};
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

static inline bool is_square(diamond_shape shape) {
    return shape.x && shape.z;
}

/// Where a child is from its parent: in the same tier for a square, and else in the finer one.
static scarp_texel child_offset(diamond_shape shape, int child) {
    int64_t x = child % 2 * 2 - 1;
    int64_t z = child / 2 * 2 - 1;
    return is_square(shape) ? (scarp_texel){(x + z) / 2, (x - z) / 2} : (scarp_texel){x, z};
}

/// For a diamond whose ends or children may lie beyond the window or the extent.
static void rate_near_edge(const tier_job *job, diamond_shape shape, int64_t x, int64_t z) {
    int64_t scale = INT64_C(1) << job->number;
    int64_t end_z = is_square(shape) && ((x ^ z) & SQUARE_FLIP) ? -1 : shape.z;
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
    const relief_cell *children[4] = {0};
    for (int i = 0; i < 4; i++) {
        scarp_texel by = child_offset(shape, i);
        if (is_square(shape)) {
            bool held = box_holds(job->held, x + by.x, z + by.z);
            children[i] = held ? tier_at(&job->own, x + by.x, z + by.z) : NULL;
        } else if (job->finer.cells && box_holds(job->held_texels, (2 * x + by.x) * (scale / 2),
                                                 (2 * z + by.z) * (scale / 2))) {
            children[i] = tier_at(&job->finer, 2 * x + by.x, 2 * z + by.z);
        }
    }
    rate_diamond(tier_at(&job->own, x, z), heights_m, children, job->border_error_m);
}

/// Rates every other cell of row `z`, from `x` up to `end_x`, whose neighbours are all at hand.
static void rate_inside(const tier_job *job, diamond_shape shape, int64_t x, int64_t end_x,
                        int64_t z) {
    bool square = is_square(shape);
    const relief_tier *below = square ? &job->own : &job->finer;
    diamond_row row = {.cells = tier_at(&job->own, 0, z),
                       .x = (int32_t)(x & job->own.mask),
                       .end_x = (int32_t)((x & job->own.mask) + (end_x - x)),
                       .mask = (int32_t)job->own.mask,
                       .north = tier_at(&job->own, 0, z - shape.z),
                       .south = tier_at(&job->own, 0, z + shape.z),
                       .lean = (int32_t)shape.x,
                       .z = (int32_t)(z & job->own.mask),
                       .flip = square ? SQUARE_FLIP : 0,
                       .child_shift = !square,
                       .child_mask = (int32_t)below->mask,
                       .border_error_m = job->border_error_m};
    for (int i = 0; i < 4 && below->cells; i++) {
        scarp_texel by = child_offset(shape, i);
        row.children[i] = tier_at(below, 0, (square ? z : 2 * z) + by.z);
        row.child_offsets[i] = (int32_t)by.x;
    }
    job->ground->rate_row(&row);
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
