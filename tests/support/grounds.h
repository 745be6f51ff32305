// Terrains to test with, and checks of what scarp/source.h promises.
#pragma once

#include "support/hills.h"

#include <scarp/terrain.h>

/// An endless tilted plane with no `range`.
typedef struct plane {
    scarp_vec2 spacing_m;
    double height_m, slope_x, slope_z;
} plane;

/// The source keeps the pointer.
scarp_source plane_source(plane *ground);

/// Writes finite hills to the working folder and opens them, which gives them a `range`.
scarp_dataset *hills_dataset(hills *ground);

/// Fails the test if it cannot be made.
scarp_terrain *terrain_on(const scarp_source *base, double detail);

/// Applies a dab, or fails the test.
void must_edit(scarp_terrain *terrain, scarp_brush brush);

/// A dab of any kind and of a radius from 1 m to `largest_m`.
scarp_brush random_brush(uint64_t *seed, scarp_area within_m, double largest_m);

/// The texels of a box. The caller frees them.
float *fill_box(const scarp_source *source, int level, scarp_box box);

/// A level's triangles at a point.
double level_surface_m(const scarp_source *source, int level, scarp_vec2 at_m);

/// Fails unless strips and other parts of a box around `centre` have the same bits as the whole.
void assert_boxes_agree(const scarp_source *source, int level, scarp_texel centre, uint64_t *seed);

/// Fails unless `range` holds for `count` random boxes that start in the area.
void assert_ranges_hold(const scarp_source *source, scarp_area within_m, int count, uint64_t *seed);
