// Decides where each of a set of tiles lies in their mosaic.
#pragma once

#include "dataset/raster/raster.h"

typedef struct mosaic_tile {
    char *path;
    int64_t cols, rows;
    scarp_georef georef;
    quantization quantum;
    int order;      ///< Among the files as they were given.
    int doubt;      ///< Above 0 if it may be a mask or a preview rather than data.
    double cell_m2; ///< Roughly, if it is georeferenced.
    scarp_box box;  ///< On the mosaic's grid. Empty if the tile is left out.
    bool warped;    ///< It is not on that grid, and is resampled.
} mosaic_tile;

typedef struct tile_layout {
    mosaic_tile *tiles;
    int count;
    const scarp_dataset_desc *desc;
    bool imagery;
    const scarp_reporter *reporter;
    scarp_georef georef; ///< Of the mosaic's grid; set by the layout. Its WKT is borrowed.
} tile_layout;

/// Places the tiles on the grid of the first. One that cannot be placed is a failure, unless it is
/// more in doubt than the first.
scarp_status tiles_place_by_georef(tile_layout *set, scarp_error *error);

/// The same by the column and row in their names.
scarp_status tiles_place_by_name(tile_layout *set, scarp_error *error);
