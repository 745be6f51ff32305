// Works out what one dab of a brush does to the tiles.
#pragma once

#include "world/edits/edit_tiles.h"

#include <scarp/terrain.h>

scarp_status brush_check(const scarp_brush *brush, const scarp_source *ground, scarp_error *error);
scarp_brush brush_with_defaults(const scarp_brush *brush);

/// 1 out to half the radius, and then smoothly down to 0.
double brush_falloff(const scarp_brush *brush, double distance_m);

typedef struct dab {
    scarp_brush brush; ///< With its defaults filled in.
    int layer;
    scarp_box box;        ///< The texels of `layer` under the brush. Empty if it misses the ground.
    int blur_texels;      ///< How far smoothing looks.
    scarp_box padded_box; ///< `box`, and that much more.
    scarp_vec2 base_spacing_m;
} dab;

/// Picks the layer for a brush that changes heights and has no path.
scarp_status dab_init(dab *self, const scarp_brush *brush, const scarp_source *ground,
                      scarp_error *error);

/// Whether the dab depends on the ground. Such a dab also fades the edits on finer layers.
bool dab_reads_heights(const dab *self);

/// Turns the heights of `padded_box`, without the edits on finer layers, into the offsets that the
/// brush has at full weight. `scratch` is as large.
void dab_find_offsets(const dab *self, float *heights_m, float *scratch);

/// Writes what the dab adds to a blank tile: of its own layer, from the `offsets_m` of a dab that
/// reads heights; or of a finer layer, where it takes away from the tile that is `fading`.
void dab_fill_tile(const dab *self, const float *offsets_m, const edit_tile *fading,
                   edit_tile *tile);
