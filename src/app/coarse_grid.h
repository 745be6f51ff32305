// A small grid of heights over a wide area, for choosing viewpoints and for the minimap.
#pragma once

#include <scarp/source.h>

enum { COARSE_GRID_SIDE = 256 };

typedef struct coarse_grid {
    int cols, rows;
    scarp_vec2 spacing_m;
    scarp_area area_m; ///< What the heights cover.
    float heights_m[COARSE_GRID_SIDE * COARSE_GRID_SIDE];
} coarse_grid;

/// Reads all of a source with an extent, or some 30 km of an endless one around `centre_m`.
void coarse_grid_read(coarse_grid *self, const scarp_source *source, scarp_vec2 centre_m);

/// The same with the span halved `zoom` times, as near to `centre_m` as the extent allows.
void coarse_grid_read_zoomed(coarse_grid *self, const scarp_source *source, scarp_vec2 centre_m,
                             int zoom);

/// Asks a slow source for what that reads.
scarp_readiness coarse_grid_request(const scarp_source *source, scarp_vec2 centre_m, int zoom);

/// The zoom that shows the source's own samples, or for a small source invented detail.
int coarse_grid_most_zoom(const scarp_source *source);

/// Interpolates bilinearly. NaN outside the area, and where there is no data.
double coarse_grid_height_m(const coarse_grid *self, scarp_vec2 at_m);

/// The ground that a source with an extent covers.
scarp_area source_area_m(const scarp_source *source);
