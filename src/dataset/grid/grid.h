// Heights that fit in memory, as a source.
#pragma once

#include "dataset/grid/pyramid.h"
#include "dataset/grid/voids.h"
#include "dataset/raster/raster.h"

#include <pthread.h>

/// All zeros is an empty grid.
typedef struct memory_grid {
    void_grid samples; ///< With no `kinds` if nothing is missing.
    pyramid_shape shape;
    scarp_vec2 spacing_m;
    /// Measured when first asked for, since reading and converting need none.
    tile_ranges *ranges;
    pyramid_tile *measuring;
    pthread_mutex_t measuring_lock;
    atomic_bool measured;
} memory_grid;

/// Reads all of `from` and fills its enclosed voids. `info` comes with its size and spacing, and
/// gets the rest. Free the grid whatever the outcome.
scarp_status memory_grid_load(memory_grid *grid, raster *from, scarp_dataset_info *info,
                              scarp_error *error);
void memory_grid_free(memory_grid *grid);

scarp_source memory_grid_source(memory_grid *grid);

/// Reads the data itself, with NaN in every void.
void memory_grid_read(const memory_grid *grid, scarp_box box, float *heights_m, ptrdiff_t stride);
