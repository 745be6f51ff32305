// Scan conversion of features, on a block of texels.
#pragma once

#include "world/edits/polyline.h"
#include "world/height_boxes.h"

#include <scarp/features.h>

/// A block holds no more, even with two more texels on each side.
enum { FEATURE_BLOCK_TEXELS = 72 * 72 };

typedef struct feature_grid {
    scarp_box box;
    scarp_vec2 spacing_m;
} feature_grid;

/// The block of `box` that follows `block`, or the first for zeros. Empty after the last.
scarp_box feature_block_after(scarp_box box, scarp_box block);

static inline double grid_texel_m(const feature_grid *grid) {
    return fmax(grid->spacing_m.x, grid->spacing_m.z);
}

/// For what comes within `reach_m` of the grid's texels.
scarp_feature_query grid_query(const feature_grid *grid, scarp_feature_kind kind, double reach_m);

static inline scarp_vec2 vertex_at_m(const scarp_feature *feature, int index) {
    return (scarp_vec2){feature->origin_m.x + feature->vertices[index].x_m,
                        feature->origin_m.z + feature->vertices[index].z_m};
}

/// Adds an area's edges to `sums`, which start as zeros. `resolve_coverage` then turns those into
/// the share of each texel that is inside (the signed-area accumulation of FreeType's rasteriser).
void accumulate_edges(const feature_grid *grid, const scarp_feature *feature, float *sums);
void resolve_coverage(const feature_grid *grid, float *sums);

bool feature_encloses(const scarp_feature *feature, scarp_vec2 at_m);

/// The texels near a segment, which ends at the vertex `end`.
typedef struct segment_texels {
    int end;
    scarp_vec2 from_m, to_m;
    scarp_box box;
} segment_texels;

/// Steps to the next segment that comes within `reach_m` of the grid. Start from zeros.
bool next_segment(const feature_grid *grid, const scarp_feature *feature, double reach_m,
                  segment_texels *segment);

static inline segment_point
segment_from_texel(const feature_grid *grid, const segment_texels *segment, int64_t x, int64_t z) {
    return segment_nearest(
        segment->from_m, segment->to_m,
        (scarp_vec2){(double)x * grid->spacing_m.x, (double)z * grid->spacing_m.z});
}
