#include "shading/block_shape.h"

#include <string.h>

enum { NORMAL_RADIUS_TEXELS = 5 };

/// The floor reaches this share of the block's longer side past it, and shadows half as far.
#define FLOOR_MARGIN 0.6

static float height_m(const level *lv, int64_t x, int64_t z) {
    return box_holds(lv->valid, x, z) ? *toroidal_grid_at(&lv->heights, x, z) : NAN;
}

static bool is_solid(const level *lv, int64_t x, int64_t z) {
    return isfinite(height_m(lv, x, z) + height_m(lv, x + 1, z) + height_m(lv, x, z + 1) +
                    height_m(lv, x + 1, z + 1));
}

// Points away from the solid cells around one.
static scarp_vec2 outward(const level *lv, int64_t x, int64_t z) {
    scarp_vec2 sum = {0};
    for (int down = -NORMAL_RADIUS_TEXELS; down <= NORMAL_RADIUS_TEXELS; down++) {
        for (int across = -NORMAL_RADIUS_TEXELS; across <= NORMAL_RADIUS_TEXELS; across++) {
            bool solid = is_solid(lv, x + across, z + down);
            sum = (scarp_vec2){sum.x - solid * across, sum.z - solid * down};
        }
    }
    return sum;
}

/// The corners of a cell, anticlockwise from above, and the neighbour past the edge from each.
static const int CORNERS[5][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}, {0, 1}};
static const int NEIGHBOURS[4][2] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};

static block_side side_of(const level *lv, scarp_area data_m, scarp_texel cell, int edge) {
    scarp_vec2 normal = outward(lv, cell.x, cell.z);
    block_side side = {.normal = {(float)(normal.x + 0.5 * NEIGHBOURS[edge][0]),
                                  (float)(normal.z + 0.5 * NEIGHBOURS[edge][1])}};
    for (int end = 0; end < 2; end++) {
        int64_t x = cell.x + CORNERS[edge + end][0];
        int64_t z = cell.z + CORNERS[edge + end][1];
        side.ends_m[end][0] = (float)fmin((double)x * lv->spacing_m.x, data_m.max.x);
        side.ends_m[end][1] = (float)fmin((double)z * lv->spacing_m.z, data_m.max.z);
        side.tops_m[end] = height_m(lv, x, z);
    }
    return side;
}

int block_trace_outline(const level *lv, scarp_area data_m, block_side *sides, int capacity) {
    int count = 0;
    for (int64_t z = lv->valid.min.z - 1; z < lv->valid.max.z; z++) {
        for (int64_t x = lv->valid.min.x - 1; x < lv->valid.max.x; x++) {
            bool solid = is_solid(lv, x, z);
            for (int edge = 0; edge < 2; edge++) {
                scarp_texel next = {x + NEIGHBOURS[edge][0], z + NEIGHBOURS[edge][1]};
                if (solid != is_solid(lv, next.x, next.z) && count++ < capacity) {
                    sides[count - 1] = solid ? side_of(lv, data_m, (scarp_texel){x, z}, edge)
                                             : side_of(lv, data_m, next, edge + 2);
                }
            }
        }
    }
    return count;
}

// A recursive exponential filter, there and back, with a width for each channel.
static void blur_line(rgb *line, ptrdiff_t stride) {
    const rgb follow = {0.36F, 0.7F, 0.16F, 0};
    for (ptrdiff_t i = 1; i < FLOOR_TEXELS; i++) {
        line[i * stride] += (line[(i - 1) * stride] - line[i * stride]) * (1 - follow);
    }
    for (ptrdiff_t i = FLOOR_TEXELS - 2; i >= 0; i--) {
        line[i * stride] += (line[(i + 1) * stride] - line[i * stride]) * (1 - follow);
    }
}

static void cast_shadow(block_floor *made, int column, int row, scarp_vec2 tip_texels) {
    double length = hypot(tip_texels.x, tip_texels.z);
    double longest = 0.5 * FLOOR_TEXELS * FLOOR_MARGIN / (1 + 2 * FLOOR_MARGIN);
    for (int step = 1; step < fmin(length, longest); step++) {
        made->shade[row + lround(tip_texels.z * step / length)]
                   [column + lround(tip_texels.x * step / length)][0] = 1;
    }
}

void block_shade_floor(block_floor *made, const level *lv, scarp_area data_m, double floor_m,
                       scarp_vec2 run) {
    double half_m = (0.5 + FLOOR_MARGIN) * fmax(data_m.max.x, data_m.max.z);
    double texel_m = 2 * half_m / FLOOR_TEXELS;
    scarp_vec2 corner_m = {data_m.max.x / 2 - half_m, data_m.max.z / 2 - half_m};
    made->area_m = (scarp_area){corner_m, {corner_m.x + 2 * half_m, corner_m.z + 2 * half_m}};
    memset(made->shade, 0, sizeof made->shade);
    for (int row = 0; row < FLOOR_TEXELS; row++) {
        for (int column = 0; column < FLOOR_TEXELS; column++) {
            scarp_vec2 at_m = {corner_m.x + (column + 0.5) * texel_m,
                               corner_m.z + (row + 0.5) * texel_m};
            double rise = (level_surface_at(lv, at_m).height_m - floor_m) / texel_m;
            if (isfinite(rise) && at_m.x <= data_m.max.x && at_m.z <= data_m.max.z) {
                made->shade[row][column] = (rgb){1, 1, 1, 0};
                cast_shadow(made, column, row, (scarp_vec2){run.x * rise, run.z * rise});
            }
        }
    }
    rgb *texels = (rgb *)made->shade;
    for (ptrdiff_t pass = 0; pass < 4; pass++) {
        for (ptrdiff_t i = 0; i < FLOOR_TEXELS; i++) {
            blur_line(texels + i * (pass % 2 ? 1 : FLOOR_TEXELS), pass % 2 ? FLOOR_TEXELS : 1);
        }
    }
}
