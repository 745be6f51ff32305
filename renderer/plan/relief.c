#include "plan/relief.h"

#include "box.h"

#include <stdlib.h>

/// Rows are a little longer than a power of two, so that a column does not fill one cache set.
enum { ROW_PADDING_CELLS = 8 };

/// A height beyond this is taken as no data, which keeps all arithmetic on heights finite.
#define MAX_HEIGHT_M 1e9F

/// The diamonds of one size and shape on a row, and where their ends and children lie.
typedef struct diamond_shape {
    int64_t half; ///< From the centre to an end, on each axis that the hypotenuse runs along.
    int64_t end_x, end_z;
    scarp_texel children[4];
    int child_count;
    float border_error_m; ///< For a diamond on the border of the data.
} diamond_shape;

typedef struct update {
    relief *ground;
    scarp_box extent; ///< Heights beyond it repeat its edge.
    scarp_box held;   ///< The cells that are in the window.
} update;

bool relief_allocate(relief *ground, int size_texels) {
    relief_free(ground);
    int64_t pitch = size_texels + ROW_PADDING_CELLS;
    *ground = (relief){.cells = calloc((size_t)(pitch * size_texels), sizeof(relief_cell)),
                       .mask = size_texels - 1,
                       .pitch = pitch,
                       .min_m = INFINITY,
                       .max_m = -INFINITY};
    return ground->cells != NULL;
}

void relief_free(relief *ground) {
    free(ground->cells);
    ground->cells = NULL;
}

static short_float rounded_up(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (short_float)((bits + 0xffff) >> 16);
}

static inline short_float larger(short_float a, short_float b) {
    return a > b ? a : b;
}

/// Sets a diamond from the heights on its hypotenuse and the worst of its children.
static inline void rate(relief_cell *cell, const float heights_m[3], relief_cell worst,
                        float border_error_m) {
    float off_m = fabsf(heights_m[1] - 0.5F * (heights_m[0] + heights_m[2]));
    float thickness_m = off_m + short_float_value(worst.thickness_m);
    if (!(thickness_m < INFINITY)) {
        bool empty = isnan(heights_m[0]) && isnan(heights_m[1]) && isnan(heights_m[2]) &&
                     worst.thickness_m == 0;
        off_m = empty ? 0 : fmaxf(off_m, border_error_m);
        thickness_m = empty ? 0 : INFINITY;
    }
    cell->error_m = larger(rounded_up(off_m), worst.error_m);
    cell->thickness_m = rounded_up(thickness_m);
}

static inline relief_cell worse(relief_cell a, const relief_cell *b) {
    return (relief_cell){0, larger(a.error_m, b->error_m), larger(a.thickness_m, b->thickness_m)};
}

/// The hypotenuse of a square diamond runs toward the centre of the square twice its size.
static inline int64_t end_z_of(const diamond_shape *shape, int64_t x, int64_t z) {
    return shape->end_x && ((x ^ z) & 2 * shape->half) ? -shape->end_z : shape->end_z;
}

static void rate_near_edge(const update *job, const diamond_shape *shape, int64_t x, int64_t z) {
    int64_t end_z = end_z_of(shape, x, z);
    float heights_m[3];
    bool whole = true;
    for (int64_t i = -1; i <= 1; i++) {
        int64_t at_x = clamp_i64(x + i * shape->end_x, job->extent.min.x, job->extent.max.x - 1);
        int64_t at_z = clamp_i64(z + i * end_z, job->extent.min.z, job->extent.max.z - 1);
        whole = whole && box_holds(job->held, at_x, at_z);
        heights_m[i + 1] = relief_at(job->ground, at_x, at_z)->height_m;
    }
    if (!whole) { // It is rated again when the window has moved over its ends.
        heights_m[0] = heights_m[2] = heights_m[1];
    }
    relief_cell worst = {0};
    for (int i = 0; i < shape->child_count; i++) {
        scarp_texel child = {x + shape->children[i].x, z + shape->children[i].z};
        if (box_holds(job->held, child.x, child.z)) {
            worst = worse(worst, relief_at(job->ground, child.x, child.z));
        }
    }
    rate(relief_at(job->ground, x, z), heights_m, worst, shape->border_error_m);
}

static inline void rate_inside(const relief *ground, const diamond_shape *shape, int64_t x,
                               int64_t z) {
    int64_t end_z = end_z_of(shape, x, z);
    relief_cell *cell = relief_at(ground, x, z);
    float heights_m[] = {relief_at(ground, x - shape->end_x, z - end_z)->height_m, cell->height_m,
                         relief_at(ground, x + shape->end_x, z + end_z)->height_m};
    relief_cell worst = {0};
    for (int i = 0; i < shape->child_count; i++) {
        worst = worse(worst, relief_at(ground, x + shape->children[i].x, z + shape->children[i].z));
    }
    rate(cell, heights_m, worst, shape->border_error_m);
}

/// The first coordinate from `min` on that is `offset` past a multiple of `step`, a power of two.
static int64_t first_from(int64_t min, int64_t offset, int64_t step) {
    return min + ((offset - min) & (step - 1));
}

static void rate_all(const update *job, diamond_shape shape, scarp_box box) {
    const relief ground = *job->ground;
    int64_t step = 2 * shape.half;
    scarp_box inside = box_grow(box_intersect(job->held, job->extent), -shape.half);
    box = box_intersect(box, job->held);
    for (int64_t z = first_from(box.min.z, shape.end_z, step); z < box.max.z; z += step) {
        for (int64_t x = first_from(box.min.x, shape.end_x, step); x < box.max.x; x += step) {
            if (box_holds(inside, x, z)) {
                rate_inside(&ground, &shape, x, z);
            } else {
                rate_near_edge(job, &shape, x, z);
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

void relief_write(relief *ground, const level *lv, scarp_region region, const float *heights_m) {
    store(ground, region.texture, heights_m);

    scarp_box padded = level_padded_extent(lv);
    update job = {ground, lv->extent, box_intersect(scarp_bounds_window(&lv->bounds), padded)};
    scarp_box box = region.world;
    box.max.x = box.max.x == lv->extent.max.x ? padded.max.x : box.max.x;
    box.max.z = box.max.z == lv->extent.max.z ? padded.max.z : box.max.z;
    for (int64_t half = 1; half <= level_block_texels(lv->bounds.size_texels); half *= 2) {
        // A border is refined as if it were a step of this height, down to a few pixels.
        float border_m = 0.5F * (float)((double)half * lv->bounds.metres_per_texel);
        int64_t q = half / 2;
        diamond_shape along_x = {
            half, half, 0, {{-q, -q}, {q, -q}, {-q, q}, {q, q}}, half > 1 ? 4 : 0, border_m};
        diamond_shape along_z = along_x;
        along_z.end_x = 0;
        along_z.end_z = half;
        diamond_shape square = {half, half,    half, {{0, -half}, {-half, 0}, {half, 0}, {0, half}},
                                4,    border_m};
        rate_all(&job, along_x, box_grow(box, 2 * half - 1));
        rate_all(&job, along_z, box_grow(box, 2 * half - 1));
        rate_all(&job, square, box_grow(box, 3 * half - 1));
    }
}
