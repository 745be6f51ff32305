/// The lines and the named points of a GPX, KML, TCX, FIT, IGC, GeoJSON or CSV file, also gzipped.
/// With GDAL: of a KMZ or another archive of those, a shapefile, a GeoPackage or FlatGeobuf.
#ifndef SCARP_VECTORS_H
#define SCARP_VECTORS_H

#include <scarp/dataset.h>

typedef struct scarp_vector_vertex {
    scarp_degrees place;
    bool starts_line;
} scarp_vector_vertex;

typedef struct scarp_vector_point {
    scarp_degrees place;
    char name[96]; ///< One line of UTF-8, never empty.
} scarp_vector_point;

/// Places are on WGS 84. A polygon's rings count as lines.
typedef struct scarp_vectors {
    scarp_vector_vertex *vertices;
    scarp_vector_point *points;
    int vertex_count, point_count;
} scarp_vectors;

/// Takes what can be read of a damaged file, leaves out positions that are missing, 0,0 or far
/// astray, and tells the reporter of both; that may be NULL. Fails if the file has neither a line
/// nor a named point, and then leaves nothing to free.
SCARP_API scarp_status scarp_vectors_read(scarp_vectors *file, const char *path,
                                          const scarp_reporter *reporter, scarp_error *error);

/// Asks OpenStreetMap's Nominatim for the places of a name, and gives them as points, the likeliest
/// first. There may be none. `around` is optional. Call it only when the user asks, and credit
/// OpenStreetMap. It waits, and keeps a second between requests. SCARP_SEARCH_URL names another
/// server.
SCARP_API scarp_status scarp_vectors_search(scarp_vectors *found, const char *name,
                                            const scarp_degrees *around, scarp_error *error);

SCARP_API void scarp_vectors_free(scarp_vectors *file);

#endif
