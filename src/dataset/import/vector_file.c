#include <scarp/vectors.h>

#include "base/reporter.h"
#include "base/status.h"
#include "system/input_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void scarp_vectors_free(scarp_vectors *file) {
    free(file->vertices);
    free(file->points);
    *file = (scarp_vectors){0};
}

#ifdef SCARP_GDAL_LIBRARY
#include "base/box.h"
#include "dataset/import/gdal_library.h"

enum { MOST_ITEMS = 1 << 22 };

typedef struct vector_reader {
    const gdal_library *gdal;
    const char *path;
    scarp_vectors *file;
    OGRCoordinateTransformationH to_degrees; ///< Of the layer; NULL if it names no system.
    scarp_error *error;
} vector_reader;

/// Makes room for one more item, by doubling when `count` is a power of two. NULL on failure.
static void *grow(const vector_reader *reader, void *items, int count, size_t item_bytes) {
    if (count == MOST_ITEMS) {
        fail(reader->error, SCARP_BAD_INPUT, "%s: more than %d points", reader->path, count);
        return NULL;
    }
    void *grown =
        count & (count - 1) ? items : realloc(items, 2 * ((size_t)count + 1) * item_bytes);
    if (!grown) {
        fail_memory(reader->error, reader->path);
    }
    return grown;
}

static bool read_place(const vector_reader *reader, OGRGeometryH shape, int index,
                       scarp_degrees *place) {
    const gdal_library *gdal = reader->gdal;
    double x = gdal->OGR_G_GetX(shape, index);
    double y = gdal->OGR_G_GetY(shape, index);
    *place = (scarp_degrees){y, x};
    bool is_valid =
        !reader->to_degrees || gdal->OCTTransform(reader->to_degrees, 1, &place->longitude_deg,
                                                  &place->latitude_deg, NULL);
    if (!is_valid || !(fabs(place->latitude_deg) <= 90 && fabs(place->longitude_deg) <= 360)) {
        return failed(reader->error, SCARP_BAD_INPUT,
                      "%s: %.10g, %.10g is not a longitude and a latitude; save the file in WGS 84",
                      reader->path, x, y);
    }
    return true;
}

static bool add_point(const vector_reader *reader, OGRGeometryH shape, const char *name) {
    scarp_vectors *file = reader->file;
    scarp_vector_point *points = grow(reader, file->points, file->point_count, sizeof *points);
    if (!points) {
        return false;
    }
    file->points = points;
    scarp_vector_point *point = &points[file->point_count++];
    size_t length = (size_t)min_i64((int64_t)strlen(name), sizeof point->name - 1);
    while (length > 0 && (name[length] & 0xc0) == 0x80) { // Cut between characters.
        length--;
    }
    snprintf(point->name, length + 1, "%s", name);
    for (char *at = point->name; *at; at++) {
        *at = (char)((unsigned char)*at < ' ' ? ' ' : *at);
    }
    return read_place(reader, shape, 0, &point->place);
}

static bool add_vertex(const vector_reader *reader, OGRGeometryH shape, int index) {
    scarp_vectors *file = reader->file;
    scarp_vector_vertex *vertices =
        grow(reader, file->vertices, file->vertex_count, sizeof *vertices);
    if (!vertices) {
        return false;
    }
    file->vertices = vertices;
    scarp_vector_vertex *vertex = &vertices[file->vertex_count++];
    vertex->starts_line = index == 0;
    return read_place(reader, shape, index, &vertex->place);
}

static bool add_shape(const vector_reader *reader, OGRGeometryH shape, const char *name) {
    const gdal_library *gdal = reader->gdal;
    int parts = gdal->OGR_G_GetGeometryCount(shape);
    int count = parts ? 0 : gdal->OGR_G_GetPointCount(shape);
    bool added = true;
    for (int i = 0; i < parts && added; i++) {
        added = add_shape(reader, gdal->OGR_G_GetGeometryRef(shape, i), name);
    }
    for (int i = 0; count > 1 && i < count && added; i++) {
        added = add_vertex(reader, shape, i);
    }
    bool is_point = count == 1 && gdal->OGR_G_GetDimension(shape) == 0;
    return is_point && name[0] ? add_point(reader, shape, name) : added;
}

static const char *name_of(const gdal_library *gdal, OGRFeatureH feature) {
    static const char *const FIELDS[] = {"name", "title", "label"}; // In any letter case.
    const char *name = "";
    for (size_t i = 0; i < sizeof FIELDS / sizeof *FIELDS && !name[0]; i++) {
        int field = gdal->OGR_F_GetFieldIndex(feature, FIELDS[i]);
        name = field < 0 ? "" : gdal->OGR_F_GetFieldAsString(feature, field);
        name += strspn(name, " \t\r\n");
    }
    return name;
}

static bool add_layer(vector_reader *reader, OGRLayerH layer) {
    const gdal_library *gdal = reader->gdal;
    OGRSpatialReferenceH own = gdal->OGR_L_GetSpatialRef(layer);
    OGRSpatialReferenceH degrees = gdal_parse_crs(gdal, "EPSG:4326");
    reader->to_degrees = own && degrees ? gdal->OCTNewCoordinateTransformation(own, degrees) : NULL;
    gdal->OSRDestroySpatialReference(degrees);
    bool added = true;
    for (OGRFeatureH feature; added && (feature = gdal->OGR_L_GetNextFeature(layer));) {
        OGRGeometryH shape = gdal->OGR_F_GetGeometryRef(feature);
        added = !shape || gdal->OGR_G_IsEmpty(shape) ||
                add_shape(reader, shape, name_of(gdal, feature));
        gdal->OGR_F_Destroy(feature);
    }
    gdal->OCTDestroyCoordinateTransformation(reader->to_degrees);
    if (added && gdal->CPLGetLastErrorType() >= CE_Failure) {
        gdal_fail(gdal, SCARP_BAD_INPUT, reader->path, "it is damaged", reader->error);
        return false;
    }
    return added;
}

static scarp_status read_layers(const gdal_library *gdal, void *user, scarp_error *error) {
    static const char *const DRIVERS[] = {"GPX", "GeoJSON", "GeoJSONSeq", "LIBKML", "KML", NULL};
    vector_reader *reader = user;
    reader->gdal = gdal;
    if (gdal->allowed_drivers) {
        return fail(error, SCARP_UNSUPPORTED,
                    "%s: tracks are read in a sandbox, and this system has none", reader->path);
    }
    GDALDatasetH opened = gdal->GDALOpenEx(reader->path, GDAL_OF_VECTOR, DRIVERS, NULL, NULL);
    if (!opened) {
        return gdal_fail(gdal, SCARP_BAD_INPUT, reader->path,
                         "cannot be read as GPX, GeoJSON or KML", error);
    }
    bool is_gpx = !strcmp(gdal->GDALGetDriverShortName(gdal->GDALGetDatasetDriver(opened)), "GPX");
    bool added = true;
    for (int i = 0; added && i < gdal->GDALDatasetGetLayerCount(opened); i++) {
        OGRLayerH layer = gdal->GDALDatasetGetLayer(opened, i);
        // GPX has the vertices of its routes and tracks once more, as points.
        added =
            (is_gpx && strstr(gdal->OGR_L_GetName(layer), "_points")) || add_layer(reader, layer);
    }
    gdal->GDALClose(opened);
    if (added && reader->file->vertex_count + reader->file->point_count == 0) {
        return fail(error, SCARP_BAD_INPUT, "%s: it has no line and no named point", reader->path);
    }
    return added ? SCARP_OK : error->status;
}

static scarp_status read_with_gdal(scarp_vectors *file, const char *path, scarp_error *error) {
    return gdal_run(read_layers, &(vector_reader){.path = path, .file = file, .error = error}, path,
                    error);
}
#else
static scarp_status read_with_gdal(scarp_vectors *file, const char *path, scarp_error *error) {
    (void)file;
    return fail(error, SCARP_UNSUPPORTED, "%s: tracks need a build with GDAL", path);
}
#endif

scarp_status scarp_vectors_read(scarp_vectors *file, const char *path, scarp_error *error) {
    *file = (scarp_vectors){0};
    scarp_error failure = {0};
    input_file regular = {0}; // GDAL would also take an address, or the text itself.
    scarp_status status = input_file_open(&regular, path, &failure);
    input_file_close(&regular);
    status = status == SCARP_OK ? read_with_gdal(file, path, &failure) : status;
    if (status != SCARP_OK) {
        scarp_vectors_free(file);
        return fail(error, status, "%s", failure.message);
    }
    return SCARP_OK;
}
