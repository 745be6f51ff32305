// The formats of tracks. A reader that fails sets the builder's `failure`.
#pragma once

#include "dataset/vectors/vector_builder.h"
#include "system/text_reader.h"

/// For these, `text` is all in memory, is valid UTF-8, and may be changed.
void xml_tracks_read(vector_builder *into, text_reader *text);
void geojson_read(vector_builder *into, text_reader *text);
void igc_read(vector_builder *into, text_reader *text);
void place_table_read(vector_builder *into, text_reader *text);

bool fit_is_header(const uint8_t *bytes, size_t size);
void fit_read(vector_builder *into, const uint8_t *bytes, size_t size);

/// Shapefiles, GeoPackages and FlatGeobuf, from the builder's path.
void gdal_vectors_read(vector_builder *into);

#define TRACK_FORMATS \
    "GPX, KML, TCX, FIT, IGC, GeoJSON, CSV, a shapefile, a GeoPackage or FlatGeobuf"
