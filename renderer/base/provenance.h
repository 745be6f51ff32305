// What a dataset tells of its heights besides their values: where they lie, and what is baked in.
#pragma once

#include <scarp/base.h>

/// Degrees are a longitude in `x` and a latitude in `z`. The callbacks are safe from any thread.
typedef struct scarp_provenance {
    const void *user;

    /// Both return false if the data is not georeferenced, or the point is far off it.
    bool (*to_degrees)(const void *user, scarp_vec2 at_m, scarp_vec2 *degrees);
    bool (*from_degrees)(const void *user, scarp_vec2 degrees, scarp_vec2 *at_m);

    /// The metres of ground in a metre of the map, along each axis.
    scarp_vec2 (*ground_scale)(const void *user, scarp_vec2 at_m);

    scarp_vec2 start; ///< The degrees that endless tiles were opened at, or NaN.
    bool has_baked_edits;
    const uint8_t *shapes; ///< The baked paint, holes and lakes, as an edit file has them.
    size_t shape_bytes;
} scarp_provenance;
