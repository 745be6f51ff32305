// What TileJSON says of a set of Web Mercator tiles. An archive's metadata has the same fields.
#pragma once

#include "dataset/remote/tile_id.h"
#include "system/url.h"

#include <scarp/dataset.h>

enum { ATTRIBUTION_LIMIT = 256 };

typedef struct tileset_metadata {
    char pattern[URL_LIMIT]; ///< The tiles' address, which may be relative; or empty.
    bool rows_from_south;
    int min_zoom, max_zoom;
    scarp_area bounds_uv;
    bool has_centre;
    scarp_degrees centre;
    char attribution[ATTRIBUTION_LIMIT]; ///< One line of plain UTF-8.

    bool has_vectors;
    scarp_encoding encoding; ///< Grey if it is not stated, or is another.
    char other_encoding[32]; ///< Its name, in lower case.
    /// Of the encoding "custom": the metres to a step of red, green and blue, and their offset.
    double factors_m[3], base_shift_m;
} tileset_metadata;

/// Changes the fields for which the text has valid values. False unless it is a JSON object.
bool tilejson_read(const uint8_t *text, size_t size, tileset_metadata *metadata);

/// Takes bounds as west, south, east and north, unless they enclose nothing or are off the globe.
void tileset_metadata_set_bounds(tileset_metadata *metadata, const double degrees[4]);
