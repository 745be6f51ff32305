// A remote layer as a `scarp_source`.
//
// Heights in Web Mercator are an endless grid that repeats eastward. Its origin is near the
// starting place, and its metres are true at that latitude.
#pragma once

#include "dataset/remote/remote_layer.h"

/// Tells where a point of the terrain is. False if it cannot.
typedef bool degrees_finder(const void *terrain, scarp_vec2 at_m, scarp_degrees *place);

/// All zeros is closed. It must not move while it is open.
typedef struct remote_source {
    remote_layer *layer;
    scarp_source source;
    int last_level;    ///< Coarser ones would need too many tiles, and have no data.
    int coarsest_zoom; ///< That levels are read from.
    scarp_reporter reporter;
    atomic_bool has_warned; ///< Of a tile that failed.

    scarp_vec2 origin_uv, size_m; ///< Of heights: where (0, 0) is, and the size of the pyramid.

    degrees_finder *to_degrees; ///< Of imagery.
    const void *terrain;
} remote_source;

/// Sets `metadata`, whose WKT stays the source's. Its heights are those of a coarse survey: of the
/// whole of a raster, or of one tile at the start. Heights that are small enough to be read whole
/// leave the source closed. Close it whatever the outcome.
scarp_status remote_heights_open(remote_source *heights, const scarp_dataset_desc *desc,
                                 terrain_metadata *metadata, scarp_error *error);

/// Drapes `desc`'s imagery over `heights`, by way of degrees.
scarp_status remote_imagery_open(remote_source *imagery, const scarp_dataset_desc *desc,
                                 const scarp_source *heights, degrees_finder *to_degrees,
                                 const void *terrain, scarp_error *error);

void remote_source_close(remote_source *remote);

/// Reads level 0, and fails if a tile does.
scarp_status remote_heights_read(const remote_source *heights, scarp_box box, float *heights_m,
                                 ptrdiff_t stride, scarp_error *error);

/// These three are for the endless grid. A sample is of the finest zoom that has the point.
scarp_status remote_heights_sample(const remote_source *heights, scarp_vec2 at_m, double *height_m,
                                   scarp_error *error);
bool remote_heights_to_degrees(const remote_source *heights, scarp_vec2 at_m, scarp_degrees *place);
bool remote_heights_from_degrees(const remote_source *heights, scarp_degrees place,
                                 scarp_vec2 *at_m);
