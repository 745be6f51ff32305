// A GeoTIFF on a server, with its overviews, as a pyramid.
#pragma once

#include "dataset/import/crs.h"
#include "dataset/raster/terrain_input.h"
#include "dataset/remote/gdal_stream.h"
#include "dataset/remote/tile_pyramid.h"

/// All zeros is closed.
typedef struct overviews {
    gdal_stream stream;
    raster rasters[ZOOM_LIMIT + 1]; ///< The finest first.
    terrain_metadata metadata;      ///< Its WKT belongs to the first raster. It has no statistics.
    crs_transform *from_degrees;    ///< NULL if the file is not georeferenced.
    tile_pyramid pyramid;
    bool is_small;        ///< Streaming its heights would gain little over reading them whole.
    bool lacks_overviews; ///< Even the coarsest raster is too large for a view from afar.
} overviews;

/// Whether the file starts as a TIFF does.
bool overviews_can_read(const ranged_file *file);

/// `file` must outlive them. Close them whatever the outcome.
scarp_status overviews_open(overviews *set, const ranged_file *file, bool imagery,
                            const scarp_dataset_desc *desc, scarp_error *error);
void overviews_close(overviews *set);

/// Settles the metadata and the heights' unit. No tile may be loaded before.
scarp_status overviews_resolve(overviews *set, const scarp_dataset_desc *desc, scarp_error *error);

/// The coarsest zoom in which the edges of no-data can be trusted, as far as memory allows.
int overviews_coarsest_with_coasts(const overviews *set);

/// NaN if the file is not georeferenced, or the place is outside its projection.
scarp_vec2 overviews_uv(const overviews *set, scarp_degrees place);
