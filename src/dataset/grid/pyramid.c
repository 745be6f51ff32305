#include "dataset/grid/pyramid.h"

#include "base/box.h"

#include <string.h>

enum { HALF = TILE_CELLS / 2 };

static const scarp_range NO_DATA = {INFINITY, -INFINITY, 0};

/// A box over more tiles than this is answered from a coarser level.
static const int64_t RANGE_TILE_LIMIT = 100;

// These keep `b` if `a` is NaN, and compile to single vector instructions.
static inline float min_f32(float a, float b) {
    return a < b ? a : b;
}

static inline float max_f32(float a, float b) {
    return a > b ? a : b;
}

static int64_t level_cells(int64_t samples, int level) {
    return ((max_i64(samples, 2) - 2) >> level) + 1;
}

pyramid_shape pyramid_shape_make(int64_t cols, int64_t rows) {
    pyramid_shape shape = {.cols = cols, .rows = rows};
    for (int level = 0; !level || level_cells(max_i64(cols, rows), level - 1) > 1; level++) {
        scarp_texel tiles = pyramid_tiles(&shape, level);
        shape.first_tile[level + 1] = shape.first_tile[level] + tiles.x * tiles.z;
        shape.level_count++;
    }
    return shape;
}

scarp_texel pyramid_tiles(const pyramid_shape *shape, int level) {
    return (scarp_texel){ceil_div(level_cells(shape->cols, level), TILE_CELLS),
                         ceil_div(level_cells(shape->rows, level), TILE_CELLS)};
}

int64_t pyramid_tile_number(const pyramid_shape *shape, tile_key key) {
    return shape->first_tile[key.level] + key.z * pyramid_tiles(shape, key.level).x + key.x;
}

scarp_box pyramid_tile_box(const pyramid_shape *shape, tile_key key) {
    scarp_texel min = {key.x * TILE_CELLS, key.z * TILE_CELLS};
    scarp_source grid = {.cols = shape->cols, .rows = shape->rows};
    return box_intersect((scarp_box){min, {min.x + TILE_SIDE, min.z + TILE_SIDE}},
                         scarp_source_extent(&grid, key.level));
}

scarp_texel z_order(scarp_texel count, int64_t index) {
    scarp_texel at = {0};
    int64_t half = 1;
    while (2 * half < max_i64(count.x, count.z)) {
        half *= 2;
    }
    for (; half > 0; half /= 2) {
        for (int64_t quarter = 0; quarter < 4; quarter++) {
            scarp_texel corner = {at.x + quarter % 2 * half, at.z + quarter / 2 * half};
            int64_t held =
                clamp_i64(count.x - corner.x, 0, half) * clamp_i64(count.z - corner.z, 0, half);
            if (index < held) {
                at = corner;
                break;
            }
            index -= held;
        }
    }
    return at;
}

void texels_decimate(const void *grid, int64_t cols, int64_t rows, int level, scarp_box box,
                     void *texels) {
    int64_t step = INT64_C(1) << level;
    bool straight = level == 0 && box.min.x >= 0 && box.max.x <= cols;
    uint8_t *out = texels;
    for (int64_t z = box.min.z; z < box.max.z && !box_is_empty(box);
         z++, out += 4 * box_width(box)) {
        const uint8_t *row = (const uint8_t *)grid + 4 * cols * clamp_i64(z * step, 0, rows - 1);
        if (straight) {
            memcpy(out, row + 4 * box.min.x, 4 * (size_t)box_width(box));
        }
        for (int64_t x = box.min.x; !straight && x < box.max.x; x++) {
            memcpy(out + 4 * (x - box.min.x), row + 4 * clamp_i64(x * step, 0, cols - 1), 4);
        }
    }
}

void tile_load(void *tile, const void *texels, ptrdiff_t stride, int64_t cols, int64_t rows) {
    for (int64_t z = 0; z < TILE_SIDE; z++) {
        uint8_t *row = (uint8_t *)tile + z * 4 * TILE_SIDE;
        memmove(row, (const uint8_t *)texels + 4 * stride * min_i64(z, rows - 1), 4 * (size_t)cols);
        for (int64_t x = cols; x < TILE_SIDE; x++) {
            memcpy(row + 4 * x, row + 4 * (cols - 1), 4);
        }
    }
}

void tile_measure(pyramid_tile *tile) {
    for (int band = 0; band < TILE_SUBTILES; band++) {
        float low[TILE_SIDE];
        float high[TILE_SIDE];
        for (int x = 0; x < TILE_SIDE; x++) {
            low[x] = INFINITY;
            high[x] = -INFINITY;
        }
        for (int z = band * SUBTILE_CELLS; z <= (band + 1) * SUBTILE_CELLS; z++) {
#pragma omp simd
            for (int x = 0; x < TILE_SIDE; x++) {
                low[x] = min_f32(tile->heights_m[z][x], low[x]);
                high[x] = max_f32(tile->heights_m[z][x], high[x]);
            }
        }
        for (int subtile = 0; subtile < TILE_SUBTILES; subtile++) {
            scarp_range range = NO_DATA;
            for (int x = subtile * SUBTILE_CELLS; x <= (subtile + 1) * SUBTILE_CELLS; x++) {
                range.min_m = min_f32(low[x], range.min_m);
                range.max_m = max_f32(high[x], range.max_m);
            }
            tile->ranges.subtiles[band][subtile] = range;
        }
    }
}

static void widen(scarp_range *range, scarp_range other) {
    range->min_m = min_f32(other.min_m, range->min_m);
    range->max_m = max_f32(other.max_m, range->max_m);
    range->error_m = max_f32(other.error_m, range->error_m);
}

/// The two rows of a child's cells under one row of its parent's.
typedef struct child_rows {
    const float *north, *middle, *south; ///< Heights.
    const float *upper, *lower;          ///< The cells' errors.
} child_rows;

/// The triangles of the two levels nest, so they are furthest apart at one of the child's
/// vertices. Each of the four child cells adds its own error to the worst gap at its corners.
/// Gives NaN for a cell with no-data in it. `flipped` is the parity of the row.
static void measure_cells(child_rows child, int flipped, float *restrict error_m) {
#pragma omp simd
    for (int cell = 0; cell < HALF; cell++) {
        int x = 2 * cell;
        float nw = child.north[x];
        float ne = child.north[x + 2];
        float sw = child.south[x];
        float se = child.south[x + 2];
        float rising = (float)((cell ^ flipped) & 1);
        float diagonal = (nw + se) * (1 - rising) + (ne + sw) * rising;
        float centre = fabsf(child.middle[x + 1] - 0.5F * diagonal);
        float north = fabsf(child.north[x + 1] - 0.5F * (nw + ne));
        float south = fabsf(child.south[x + 1] - 0.5F * (sw + se));
        float west = fabsf(child.middle[x] - 0.5F * (nw + sw));
        float east = fabsf(child.middle[x + 2] - 0.5F * (ne + se));
        float nan_if_void = 0 * (centre + north + south + west + east);
        north = max_f32(north, centre);
        south = max_f32(south, centre);
        error_m[cell] = nan_if_void + max_f32(max_f32(max_f32(north, west) + child.upper[x],
                                                      max_f32(north, east) + child.upper[x + 1]),
                                              max_f32(max_f32(south, west) + child.lower[x],
                                                      max_f32(south, east) + child.lower[x + 1]));
    }
}

/// Where data ends inside a cell, the error is how far sideways the drawn edge may be from it.
static float boundary_error_m(child_rows child, int x, bool finest, float cell_m) {
    bool data = false;
    for (int i = x; i <= x + 2; i++) {
        data |= !isnan(child.north[i]) || !isnan(child.middle[i]) || !isnan(child.south[i]);
    }
    float finer_m = max_f32(max_f32(child.upper[x], child.upper[x + 1]),
                            max_f32(child.lower[x], child.lower[x + 1]));
    return data || (!finest && finer_m >= 0) ? max_f32(finer_m, cell_m / 2) : -1;
}

static void merge_errors(pyramid_tile *parent, const pyramid_tile *child, bool finest, int left,
                         int top, float cell_m) {
    static const float EXACT[TILE_CELLS];
    for (ptrdiff_t z = 0; z < HALF; z++) {
        child_rows rows = {child->heights_m[2 * z], child->heights_m[2 * z + 1],
                           child->heights_m[2 * z + 2], finest ? EXACT : child->cell_error_m[2 * z],
                           finest ? EXACT : child->cell_error_m[2 * z + 1]};
        float *error_m = &parent->cell_error_m[top + z][left];
        measure_cells(rows, (int)z & 1, error_m);
        for (int first = 0; first < HALF; first += SUBTILE_CELLS) {
            float *worst_m =
                &parent->ranges.subtiles[(top + z) / SUBTILE_CELLS][(left + first) / SUBTILE_CELLS]
                     .error_m;
            float most_m = *worst_m;
            for (int x = first; x < first + SUBTILE_CELLS; x++) {
                if (isnan(error_m[x])) {
                    error_m[x] = boundary_error_m(rows, 2 * x, finest, cell_m);
                }
                most_m = max_f32(error_m[x], most_m);
            }
            *worst_m = most_m;
        }
    }
}

static void merge_child(pyramid_tile *parent, const pyramid_tile *child, tile_key key,
                        double spacing_m) {
    int left = (int)(key.x % 2) * HALF;
    int top = (int)(key.z % 2) * HALF;
    if (left + top == 0) {
        memset(parent->cell_error_m, 0, sizeof parent->cell_error_m);
        for (int i = 0; i < TILE_SUBTILES * TILE_SUBTILES; i++) {
            parent->ranges.subtiles[i / TILE_SUBTILES][i % TILE_SUBTILES] = NO_DATA;
        }
    }
    for (ptrdiff_t z = 0; z <= HALF; z++) {
#pragma omp simd
        for (ptrdiff_t x = 0; x <= HALF; x++) {
            parent->heights_m[top + z][left + x] = child->heights_m[2 * z][2 * x];
        }
    }
    for (int z = 0; z < TILE_SUBTILES; z++) {
        for (int x = 0; x < TILE_SUBTILES; x++) {
            widen(
                &parent->ranges.subtiles[top / SUBTILE_CELLS + z / 2][left / SUBTILE_CELLS + x / 2],
                child->ranges.subtiles[z][x]);
        }
    }
    merge_errors(parent, child, key.level == 0, left, top, (float)ldexp(spacing_m, key.level + 1));
}

scarp_status pyramid_merge(const pyramid_builder *builder, tile_key key, const pyramid_tile *tile,
                           scarp_error *error) {
    if (key.level == builder->last_level) {
        return SCARP_OK;
    }
    pyramid_tile *parent = &builder->pending[key.level - builder->first_level];
    merge_child(parent, tile, key, builder->spacing_m);
    scarp_texel tiles = pyramid_tiles(builder->shape, key.level);
    if ((key.x % 2 == 0 && key.x + 1 < tiles.x) || (key.z % 2 == 0 && key.z + 1 < tiles.z)) {
        return SCARP_OK;
    }
    if (key.x % 2 == 0 || key.z % 2 == 0) {
        tile_load(parent->heights_m, parent->heights_m, TILE_SIDE, (key.x % 2 + 1) * HALF + 1,
                  (key.z % 2 + 1) * HALF + 1);
    }
    return pyramid_add(builder, (tile_key){key.level + 1, key.x / 2, key.z / 2}, parent, error);
}

scarp_status pyramid_add(const pyramid_builder *builder, tile_key key, const pyramid_tile *tile,
                         scarp_error *error) {
    scarp_status status = builder->emit(builder->user, key, tile, error);
    return status == SCARP_OK ? pyramid_merge(builder, key, tile, error) : status;
}

/// The subtiles of `table_level` that hold the cells between the texels of `box`.
static scarp_box subtiles_under(const pyramid_shape *shape, int level, scarp_box box,
                                int table_level) {
    scarp_texel last = {level_cells(shape->cols, level) - 1, level_cells(shape->rows, level) - 1};
    scarp_texel min = {clamp_i64(box.min.x, 0, last.x), clamp_i64(box.min.z, 0, last.z)};
    scarp_texel max = {clamp_i64(box.max.x, min.x + 2, last.x + 2) - 2,
                       clamp_i64(box.max.z, min.z + 2, last.z + 2) - 2};
    int64_t cells = (int64_t)SUBTILE_CELLS << max_i64(table_level - level, 0);
    return (scarp_box){{min.x / cells, min.z / cells}, {max.x / cells + 1, max.z / cells + 1}};
}

bool pyramid_range(const pyramid_shape *shape, int level, scarp_box box, range_finder *find,
                   void *user, scarp_range *range) {
    if (level < 0 || level > 30 || box_is_empty(box)) {
        return false;
    }
    int table_level = (int)min_i64(level, shape->level_count - 1);
    scarp_box subtiles = subtiles_under(shape, level, box, table_level);
    while (box_area(subtiles) > RANGE_TILE_LIMIT * TILE_SUBTILES * TILE_SUBTILES) {
        subtiles = subtiles_under(shape, level, box, ++table_level);
    }
    *range = NO_DATA;
    tile_ranges ranges;
    for (int64_t z = subtiles.min.z / TILE_SUBTILES; z * TILE_SUBTILES < subtiles.max.z; z++) {
        for (int64_t x = subtiles.min.x / TILE_SUBTILES; x * TILE_SUBTILES < subtiles.max.x; x++) {
            if (!find(user, (tile_key){table_level, x, z}, &ranges)) {
                return false;
            }
            for (int i = 0; i < TILE_SUBTILES * TILE_SUBTILES; i++) {
                if (box_holds(subtiles, x * TILE_SUBTILES + i % TILE_SUBTILES,
                              z * TILE_SUBTILES + i / TILE_SUBTILES)) {
                    widen(range, ranges.subtiles[i / TILE_SUBTILES][i % TILE_SUBTILES]);
                }
            }
        }
    }
    if (level == 0) {
        range->error_m = 0;
    } else if (table_level < level) {
        range->error_m = max_f32(range->max_m - range->min_m, range->error_m);
    }
    return true;
}
