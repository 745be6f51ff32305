// Heights or imagery that are fetched tile by tile, as they are needed.
#pragma once

#include "dataset/remote/overviews.h"
#include "dataset/remote/picture_tiles.h"
#include "dataset/remote/tile_sampler.h"

typedef struct remote_layer {
    const char *name;
    endpoint from;
    tileset tiles; ///< Web Mercator tiles, if the pyramid wraps,
    picture_tiles pictures;
    overviews raster; ///< or else a raster in any projection.
    const tile_pyramid *pyramid;
    int finest_zoom; ///< At the starting place, or at the land nearest to it.
    bool is_file;    ///< It is small enough to be read whole, as a terrain file is.
    tile_loader *loader;
} remote_layer;

/// Whether a terrain's or imagery's path is one for this folder: an HTTP address, a template, a
/// PMTiles or MBTiles archive, or `earth` where no file has that name. `path` may be NULL.
bool remote_takes(const char *path);

typedef enum remote_use {
    REMOTE_STREAMED, ///< Coarser tiles may stand in for those that fail.
    REMOTE_WHOLE,
} remote_use;

/// Reports the attribution. `opened` is NULL on failure, and also for heights that were to be
/// streamed but are small enough to be read whole.
scarp_status remote_layer_open(remote_layer **opened, const char *path, bool imagery,
                               remote_use use, const scarp_dataset_desc *desc, scarp_error *error);

/// Abandons the downloads that are running. `layer` may be NULL.
void remote_layer_close(remote_layer *layer);

/// Where a place is in the pyramid; NaN if that cannot be said.
scarp_vec2 remote_layer_uv(const remote_layer *layer, scarp_degrees place);
