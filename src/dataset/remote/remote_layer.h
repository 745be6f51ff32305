// Heights or imagery that are fetched tile by tile, as they are needed.
#pragma once

#include "dataset/remote/overviews.h"
#include "dataset/remote/tile_sampler.h"
#include "dataset/remote/tileset.h"

typedef struct remote_layer {
    char name[URL_NAME_LIMIT];
    http_client *http;
    ranged_file file;
    tileset tiles;    ///< Web Mercator tiles, if the pyramid wraps,
    overviews raster; ///< or else a raster in any projection.
    const tile_pyramid *pyramid;
    int finest_zoom; ///< At the starting place.
    tile_loader *loader;
} remote_layer;

/// Whether a terrain's or imagery's path is one for this folder: an HTTP address, a template, a
/// PMTiles archive, or `earth` where no file has that name. `path` may be NULL.
bool remote_takes(const char *path);

/// Reports the attribution. Returns NULL on failure.
remote_layer *remote_layer_open(const char *path, bool imagery, const scarp_dataset_desc *desc,
                                scarp_error *error);

/// Abandons the downloads that are running. `layer` may be NULL.
void remote_layer_close(remote_layer *layer);

/// Where a place is in the pyramid; NaN if that cannot be said.
scarp_vec2 remote_layer_uv(const remote_layer *layer, scarp_degrees place);
