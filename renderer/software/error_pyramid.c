#include "software/error_pyramid.h"

#include "base/box.h"
#include "base/platform.h"

#include <stdlib.h>

/// Rows are a little longer than a power of two, so that a column does not fill one cache set.
enum { ROW_PADDING_CELLS = 8 };

/// A square diamond's hypotenuse runs toward the centre of the square twice its size: from the
/// north-west, unless this bit of `x ^ z` is set.
enum { SQUARE_FLIP = 2 };

/// A diamond's hypotenuse, from its centre to one end, in cells of its mip.
typedef scarp_texel diamond_shape;

/// The work on one mip. Boxes are in its own cells.
typedef struct pyramid_job {
    error_mip own, finer; ///< `finer` has no cells for the first mip.
    int number;
    scarp_box held;       ///< The cells that are in the window.
    float border_error_m; ///< For a diamond on the border of the data.

    // In texels.
    const error_pyramid *pyramid;
    scarp_box extent, held_texels;
} pyramid_job;

bool error_pyramid_allocate(error_pyramid *pyramid, level *lv) {
    int size_texels = lv->bounds.size_texels;
    error_pyramid_free(pyramid);
    *pyramid = (error_pyramid){.measure_row = fastest_row_kernel()};
    for (int t = 0; INT64_C(1) << t <= level_block_texels(size_texels); t++) {
        int64_t size = size_texels >> t;
        int64_t pitch = size + ROW_PADDING_CELLS;
        error_cell *cells = huge_calloc((size_t)(pitch * size), sizeof *cells);
        if (!cells) {
            return false;
        }
        pyramid->mips[pyramid->mip_count++] = (error_mip){cells, size - 1, pitch};
    }
    lv->heights.texels = (float *)pyramid->mips[0].cells;
    lv->heights.stride = sizeof(error_cell) / sizeof(float);
    lv->heights.pitch = lv->heights.stride * pyramid->mips[0].pitch;
    return true;
}

void error_pyramid_free(error_pyramid *pyramid) {
    while (pyramid->mip_count > 0) {
        free(pyramid->mips[--pyramid->mip_count].cells);
    }
}

static inline bool is_square(diamond_shape shape) {
    return shape.x && shape.z;
}

/// Where a child is from its parent: in the same mip for a square, and else in the finer one.
static scarp_texel child_offset(diamond_shape shape, int child) {
    int64_t x = child % 2 * 2 - 1;
    int64_t z = child / 2 * 2 - 1;
    return is_square(shape) ? (scarp_texel){(x + z) / 2, (x - z) / 2} : (scarp_texel){x, z};
}

/// For a diamond whose ends or children may lie beyond the window or the extent.
static void measure_near_edge(const pyramid_job *job, diamond_shape shape, int64_t x, int64_t z) {
    int64_t scale = INT64_C(1) << job->number;
    int64_t end_z = is_square(shape) && ((x ^ z) & SQUARE_FLIP) ? -1 : shape.z;
    float heights_m[3];
    bool whole = true;
    for (int64_t i = -1; i <= 1; i++) {
        int64_t at_x =
            clamp_i64((x + i * shape.x) * scale, job->extent.min.x, job->extent.max.x - 1);
        int64_t at_z = clamp_i64((z + i * end_z) * scale, job->extent.min.z, job->extent.max.z - 1);
        whole = whole && box_holds(job->held_texels, at_x, at_z);
        heights_m[i + 1] = error_pyramid_at(job->pyramid, at_x, at_z)->height_m;
    }
    if (!whole) { // It is measured again when the window has moved over its ends.
        heights_m[0] = heights_m[2] = heights_m[1];
    }
    const error_cell *children[4] = {0};
    for (int i = 0; i < 4; i++) {
        scarp_texel by = child_offset(shape, i);
        if (is_square(shape)) {
            bool held = box_holds(job->held, x + by.x, z + by.z);
            children[i] = held ? mip_at(&job->own, x + by.x, z + by.z) : NULL;
        } else if (job->finer.cells && box_holds(job->held_texels, (2 * x + by.x) * (scale / 2),
                                                 (2 * z + by.z) * (scale / 2))) {
            children[i] = mip_at(&job->finer, 2 * x + by.x, 2 * z + by.z);
        }
    }
    measure_diamond(mip_at(&job->own, x, z), heights_m, children, job->border_error_m);
}

/// Measures every other cell of row `z`, from `x` up to `end_x`, whose neighbours are all at hand.
static void measure_inside(const pyramid_job *job, diamond_shape shape, int64_t x, int64_t end_x,
                           int64_t z) {
    bool square = is_square(shape);
    const error_mip *below = square ? &job->own : &job->finer;
    diamond_row row = {.cells = mip_at(&job->own, 0, z),
                       .x = (int32_t)(x & job->own.mask),
                       .end_x = (int32_t)((x & job->own.mask) + (end_x - x)),
                       .mask = (int32_t)job->own.mask,
                       .north = mip_at(&job->own, 0, z - shape.z),
                       .south = mip_at(&job->own, 0, z + shape.z),
                       .lean = (int32_t)shape.x,
                       .z = (int32_t)(z & job->own.mask),
                       .flip = square ? SQUARE_FLIP : 0,
                       .child_shift = !square,
                       .child_mask = (int32_t)below->mask,
                       .border_error_m = job->border_error_m};
    for (int i = 0; i < 4 && below->cells; i++) {
        scarp_texel by = child_offset(shape, i);
        row.children[i] = mip_at(below, 0, (square ? z : 2 * z) + by.z);
        row.child_offsets[i] = (int32_t)by.x;
    }
    job->pyramid->measure_row(&row);
}

/// The first coordinate from `min` on that is odd or even, as asked.
static int64_t first_from(int64_t min, int64_t odd) {
    return min + ((min ^ odd) & 1);
}

/// The cells of a mip that lie in a box of texels.
static scarp_box cells_in(scarp_box texels, int mip) {
    int64_t scale = INT64_C(1) << mip;
    return (scarp_box){{ceil_div(texels.min.x, scale), ceil_div(texels.min.z, scale)},
                       {ceil_div(texels.max.x, scale), ceil_div(texels.max.z, scale)}};
}

/// Measures the diamonds of one shape within `reach_texels` of a box.
static void measure_shape(const pyramid_job *job, diamond_shape shape, scarp_box texels,
                          int64_t reach_texels) {
    scarp_box box = box_intersect(cells_in(box_grow(texels, reach_texels), job->number), job->held);
    scarp_box inside =
        box_grow(cells_in(box_intersect(job->held_texels, job->extent), job->number), -1);
    int64_t inside_end = min_i64(inside.max.x, box.max.x);
    for (int64_t z = first_from(box.min.z, shape.z); z < box.max.z; z += 2) {
        for (int64_t x = first_from(box.min.x, shape.x); x < box.max.x;) {
            if (box_holds(inside, x, z)) {
                measure_inside(job, shape, x, inside_end, z);
                x = first_from(inside_end, shape.x);
            } else {
                measure_near_edge(job, shape, x, z);
                x += 2;
            }
        }
    }
}

static void copy_heights(const pyramid_job *job, scarp_box texels) {
    scarp_box box = cells_in(texels, job->number);
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            mip_at(&job->own, x, z)->height_m = mip_at(&job->finer, 2 * x, 2 * z)->height_m;
        }
    }
}

void error_pyramid_update(error_pyramid *pyramid, const level *lv, scarp_box written) {
    // The padding beyond the extent repeats its edge, and so changes with it.
    scarp_box padded = level_padded_extent(lv);
    scarp_box changed = written;
    changed.max.x = changed.max.x == lv->extent.max.x ? padded.max.x : changed.max.x;
    changed.max.z = changed.max.z == lv->extent.max.z ? padded.max.z : changed.max.z;

    pyramid_job job = {.pyramid = pyramid,
                       .extent = lv->extent,
                       .held_texels = box_intersect(scarp_bounds_window(&lv->bounds), padded)};
    for (int t = 0; t < pyramid->mip_count; t++) {
        int64_t half = INT64_C(1) << t;
        job.number = t;
        job.finer = job.own;
        job.own = pyramid->mips[t];
        job.held = cells_in(job.held_texels, t);
        // A border is refined as if it were a step of this height, down to a few pixels.
        job.border_error_m = 0.5F * (float)((double)half * lv->bounds.metres_per_texel);
        if (t > 0) {
            copy_heights(&job, written);
        }
        measure_shape(&job, (diamond_shape){1, 0}, changed, 2 * half - 1);
        measure_shape(&job, (diamond_shape){0, 1}, changed, 2 * half - 1);
        measure_shape(&job, (diamond_shape){1, 1}, changed, 3 * half - 1);
    }
}
