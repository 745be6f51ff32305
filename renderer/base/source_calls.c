#include "base/source_calls.h"

#include "base/box.h"
#include "base/triangle.h"

#include <string.h>

/// A stand-in is made in blocks, so that missing ground costs detail only near itself.
enum { BLOCK_TEXELS = 64 };

typedef union any_texel {
    float height_m;
    uint8_t rgba[4];
} any_texel;

int source_changed_areas(const scarp_source *source, uint64_t *revision, scarp_area *areas_m,
                         int capacity) {
    if (source->changed_areas) {
        return (int)clamp_i64(source->changed_areas(source->user, revision, areas_m, capacity), 0,
                              capacity);
    }
    return source->changed && source->changed(source->user, revision, areas_m);
}

scarp_readiness source_request(const scarp_source *source, int level, scarp_box box,
                               scarp_error *error) {
    return source->request && !box_is_empty(box) ? source->request(source->user, level, box, error)
                                                 : SCARP_READY;
}

scarp_box source_coarser_box(const scarp_source *source, int level, scarp_box box,
                             int coarse_level) {
    int64_t step = INT64_C(1) << (coarse_level - level);
    scarp_box around = {{floor_div(box.min.x, step), floor_div(box.min.z, step)},
                        {ceil_div(box.max.x - 1, step) + 1, ceil_div(box.max.z - 1, step) + 1}};
    return box_intersect(around, scarp_source_extent(source, coarse_level));
}

/// Heights follow the coarse level's triangles, so that a stand-in is the surface already drawn.
static any_texel interpolate(const any_texel corners[4], bool are_heights, scarp_texel cell,
                             double u, double v) {
    any_texel blend;
    if (are_heights) {
        float corners_m[4];
        memcpy(corners_m, corners, sizeof corners_m);
        blend.height_m = (float)triangle_at(corners_m, cell, u, v).height_m;
        return blend;
    }
    for (int i = 0; i < 4; i++) {
        double north = corners[0].rgba[i] * (1 - u) + corners[1].rgba[i] * u;
        double south = corners[2].rgba[i] * (1 - u) + corners[3].rgba[i] * u;
        blend.rgba[i] = (uint8_t)lround(north * (1 - v) + south * v);
    }
    return blend;
}

static void upsample(const scarp_source *source, bool are_heights, int level, scarp_box block,
                     int coarse_level, any_texel *texels) {
    any_texel coarse[(BLOCK_TEXELS / 2 + 2) * (BLOCK_TEXELS / 2 + 2)];
    scarp_box from = source_coarser_box(source, level, block, coarse_level);
    source->fill(source->user, coarse_level, from, coarse);
    int64_t step = INT64_C(1) << (coarse_level - level);
    for (int64_t z = block.min.z; z < block.max.z; z++) {
        for (int64_t x = block.min.x; x < block.max.x; x++) {
            scarp_texel cell = {floor_div(x, step), floor_div(z, step)};
            any_texel corners[4];
            for (int i = 0; i < 4; i++) {
                scarp_texel at = box_nearest(from, (scarp_texel){cell.x + i % 2, cell.z + i / 2});
                corners[i] = coarse[(at.z - from.min.z) * box_width(from) + at.x - from.min.x];
            }
            *texels++ =
                interpolate(corners, are_heights, cell, (double)(x - cell.x * step) / (double)step,
                            (double)(z - cell.z * step) / (double)step);
        }
    }
}

void source_fill_stand_in(const scarp_source *source, bool are_heights, int level, scarp_box box,
                          int coarse_level, void *texels) {
    any_texel made[BLOCK_TEXELS * BLOCK_TEXELS];
    for (int64_t z = box.min.z; z < box.max.z; z += BLOCK_TEXELS) {
        for (int64_t x = box.min.x; x < box.max.x; x += BLOCK_TEXELS) {
            scarp_box block =
                box_intersect(box, (scarp_box){{x, z}, {x + BLOCK_TEXELS, z + BLOCK_TEXELS}});
            if (source_request(source, level, block, NULL) == SCARP_READY) {
                source->fill(source->user, level, block, made);
            } else {
                upsample(source, are_heights, level, block, coarse_level, made);
            }
            for (int64_t row = 0; row < box_height(block); row++) {
                memcpy((any_texel *)texels + (z + row - box.min.z) * box_width(box) + x - box.min.x,
                       made + row * box_width(block), (size_t)box_width(block) * sizeof *made);
            }
        }
    }
}
