// The lines and the named points of a GPX, GeoJSON or KML file, read through GDAL's OGR.
#pragma once

#include <scarp/dataset.h>

enum { VECTOR_NAME_BYTES = 96 };

typedef struct vector_vertex {
    scarp_degrees place;
    bool starts_line;
} vector_vertex;

typedef struct vector_point {
    scarp_degrees place;
    char name[VECTOR_NAME_BYTES]; ///< One line of UTF-8, never empty.
} vector_point;

/// Places are on WGS 84. A polygon's rings count as lines.
typedef struct vector_file {
    vector_vertex *vertices;
    vector_point *points;
    int vertex_count, point_count;
} vector_file;

/// Fails if the file has neither a line nor a named point, and then leaves nothing to free.
scarp_status vector_file_read(vector_file *file, const char *path, scarp_error *error);
void vector_file_free(vector_file *file);
