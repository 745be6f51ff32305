#include "world/features/feature_raster.h"

scarp_box feature_block_after(scarp_box box, scarp_box block) {
    int64_t cols = min_i64(box_width(box), box_height(box) <= 8 ? 400 : 68);
    int64_t rows = FEATURE_BLOCK_TEXELS / (cols + 4) - 4;
    scarp_texel first = box_is_empty(block)       ? box.min
                        : block.max.x < box.max.x ? (scarp_texel){block.max.x, block.min.z}
                                                  : (scarp_texel){box.min.x, block.max.z};
    return box_intersect(box, (scarp_box){first, {first.x + cols, first.z + rows}});
}

scarp_feature_query grid_query(const feature_grid *grid, scarp_feature_kind kind, double reach_m) {
    scarp_area area_m = area_of_box(box_grow(grid->box, 1), grid->spacing_m);
    return (scarp_feature_query){kind, area_grow(area_m, (scarp_vec2){1, 1}, reach_m),
                                 grid_texel_m(grid)};
}

/// Adds the part of an edge that is within one row, and runs from `left` to `right` in it. `rise`
/// is the share of the row that it crosses, with the sign of its direction.
static void accumulate_span(float *row, int cols, double left, double right, double rise) {
    double per_col = rise / fmax(right - left, 1e-9);
    if (left < 0) {
        double outside = right <= 0 ? rise : -left * per_col;
        row[0] += (float)outside;
        rise -= outside;
        left = 0;
    }
    for (int col = (int)fmin(left, cols); col < cols && rise != 0; col++) {
        double end = fmin(right, col + 1);
        double part = end < right ? (end - left) * per_col : rise;
        double middle = (left + end) / 2 - col;
        row[col] += (float)(part * (1 - middle));
        if (col + 1 < cols) {
            row[col + 1] += (float)(part * middle);
        }
        rise -= part;
        left = end;
    }
}

void accumulate_edges(const feature_grid *grid, const scarp_feature *feature, float *sums) {
    int cols = (int)box_width(grid->box);
    double rows = (double)box_height(grid->box);
    scarp_vec2 per_m = {1 / grid->spacing_m.x, 1 / grid->spacing_m.z};
    // A texel is the square around its sample.
    scarp_vec2 origin = {feature->origin_m.x * per_m.x - (double)grid->box.min.x + 0.5,
                         feature->origin_m.z * per_m.z - (double)grid->box.min.z + 0.5};
    scarp_vec2 to = {0};
    for (int i = 0; i < feature->vertex_count; i++) {
        const scarp_feature_vertex *vertex = &feature->vertices[i];
        scarp_vec2 from = to;
        to = (scarp_vec2){origin.x + vertex->x_m * per_m.x, origin.z + vertex->z_m * per_m.z};
        if (i == 0 || vertex->starts || (from.z <= 0 && to.z <= 0) ||
            (from.z >= rows && to.z >= rows) || (from.x >= cols && to.x >= cols) ||
            from.z == to.z) {
            continue;
        }
        double run = (to.x - from.x) / (to.z - from.z);
        double top = fmax(fmin(from.z, to.z), 0);
        double bottom = fmin(fmax(from.z, to.z), rows);
        for (int row = (int)top; row < bottom; row++) {
            double upper = fmax(top, row);
            double lower = fmin(bottom, row + 1);
            double one = from.x + run * (upper - from.z);
            double other = from.x + run * (lower - from.z);
            accumulate_span(sums + (ptrdiff_t)row * cols, cols, fmin(one, other), fmax(one, other),
                            to.z < from.z ? lower - upper : upper - lower);
        }
    }
}

void resolve_coverage(const feature_grid *grid, float *sums) {
    for (int64_t row = 0; row < box_height(grid->box); row++) {
        float sum = 0;
        for (int64_t col = 0; col < box_width(grid->box); col++, sums++) {
            sum += *sums;
            *sums = fabsf(sum) < 1 ? fabsf(sum) : 1;
        }
    }
}

bool feature_encloses(const scarp_feature *feature, scarp_vec2 at_m) {
    const double texel_m = 1.0 / 64;
    feature_grid point = {box_under((scarp_area){at_m, at_m}, (scarp_vec2){texel_m, texel_m}),
                          {texel_m, texel_m}};
    point.box.max = (scarp_texel){point.box.min.x + 1, point.box.min.z + 1};
    float sum = 0;
    accumulate_edges(&point, feature, &sum);
    return fabsf(sum) > 0.5F;
}

bool next_segment(const feature_grid *grid, const scarp_feature *feature, double reach_m,
                  segment_texels *segment) {
    scarp_area near_m = grid_query(grid, 0, reach_m).area_m;
    while (++segment->end < feature->vertex_count) {
        segment->from_m = vertex_at_m(feature, segment->end - 1);
        segment->to_m = vertex_at_m(feature, segment->end);
        if (!feature->vertices[segment->end].starts &&
            areas_touch(segment_bounds_m(segment->from_m, segment->to_m, 0), near_m)) {
            scarp_area bounds_m = segment_bounds_m(segment->from_m, segment->to_m, reach_m);
            segment->box = box_intersect(box_under(bounds_m, grid->spacing_m), grid->box);
            return true;
        }
    }
    return false;
}
