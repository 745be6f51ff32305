// Reads a pyramid between its pixels: heights by bicubic interpolation, and colours by bilinear.
// Where a tile is absent, its parent is enlarged.
#pragma once

#include "dataset/remote/tile_loader.h"

/// A grid of texels to read from one zoom. Those between the corners are evenly spaced.
typedef struct sample_grid {
    int zoom;
    int64_t cols, rows;
    scarp_vec2 corners_uv[4]; ///< North-west, north-east, south-west and south-east.
    /// Enclosed voids are filled, and a tile that fails counts as absent.
    bool is_for_drawing;
} sample_grid;

/// The grid whose texels lie in rows and columns from `area_uv.min` to `area_uv.max`.
sample_grid sample_grid_over(int zoom, scarp_area area_uv, int64_t cols, int64_t rows);

/// The grid of a zoom's own pixels.
sample_grid sample_grid_of_pixels(const tile_pyramid *pyramid, int zoom, scarp_box pixels);

/// As `request` and `cancel` of a source.
scarp_readiness sampler_request(tile_loader *loader, const sample_grid *grid, scarp_error *error);
void sampler_cancel(tile_loader *loader, const sample_grid *grid);

/// Writes texels of four bytes, in rows that are `stride` apart, and waits for the tiles.
scarp_status sampler_read(tile_loader *loader, const sample_grid *grid, void *texels,
                          ptrdiff_t stride, scarp_error *error);

/// Writes NaN, or clear colours.
void sampler_clear(const tile_pyramid *pyramid, int64_t cols, int64_t rows, void *texels,
                   ptrdiff_t stride);
