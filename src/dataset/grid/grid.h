// Heights that fit in memory, as a source.
#pragma once

#include "dataset/grid/pyramid.h"
#include "dataset/grid/voids.h"
#include "dataset/raster/raster.h"

#include <pthread.h>

/// All zeros is an empty grid.
typedef struct height_grid {
    void_grid samples; ///< With no `kinds` if nothing is missing.
    pyramid_shape shape;
    scarp_vec2 spacing_m;
    /// Measured when first asked for, since reading and converting need none.
    tile_ranges *ranges;
    pyramid_tile *measuring;
    pthread_mutex_t measuring_lock;
    atomic_bool measured;
} height_grid;

/// Reads all of `from` and fills its enclosed voids. `info` comes with its size and spacing, and
/// gets the rest. Free the grid whatever the outcome.
scarp_status height_grid_load(height_grid *grid, raster *from, scarp_dataset_info *info,
                              scarp_error *error);
void height_grid_free(height_grid *grid);

scarp_source height_grid_source(height_grid *grid);

/// Reads the data itself, with NaN in every void.
void height_grid_read(const height_grid *grid, scarp_box box, float *heights_m, ptrdiff_t stride);
