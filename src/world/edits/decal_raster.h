// Works out what the decals leave at a point, or on a small grid of points.
#pragma once

#include "world/edits/decals.h"

#include <math.h>

enum { RASTER_BLOCK = 32 };

/// Point (x, z) of `box` is at `origin + (x, z) * spacing`. It has at most `RASTER_BLOCK` squared.
typedef struct raster_grid {
    scarp_box box;
    scarp_vec2 origin_m, spacing_m;
    double filter_m; ///< The width that soft edges are averaged over.
} raster_grid;

typedef struct cover_sample {
    float paint[PAINT_LAYERS]; ///< Shares of the ground, which add up to at most 1.
    float growth;              ///< As if there were no lakes.
    float hole_m;              ///< How far inside a hole; negative outside.
    float river;               ///< Its share, as a stream has it in the land cover.
    float river_depth_m, flow_rad;
} cover_sample;

#define UNTOUCHED_COVER ((cover_sample){.growth = 1, .hole_m = -INFINITY})

static inline raster_grid raster_point(scarp_vec2 at_m) {
    return (raster_grid){{.max = {1, 1}}, at_m, {1, 1}, 0};
}

/// Writes a sample for each point, north row first; or returns false if no decal is near.
bool raster_cover(const decal_list *list, const raster_grid *grid, cover_sample *samples);

/// Writes how far each point is inside the lake at `index`; negative outside.
void raster_lake(const decal_list *list, size_t index, const raster_grid *grid, float *inside_m);

control_texel control_texel_of(const cover_sample *sample, double texel_m);

/// A signed distance as a byte.
uint8_t edge_byte(double inside_m, double texel_m);
