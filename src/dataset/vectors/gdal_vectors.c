#include "base/status.h"
#include "dataset/vectors/vector_readers.h"

#ifdef SCARP_GDAL_LIBRARY
#include "dataset/import/gdal_library.h"
#include "dataset/import/source_file.h"

static void add_shape(const gdal_library *gdal, vector_builder *into, OGRGeometryH shape) {
    int parts = gdal->OGR_G_GetGeometryCount(shape);
    for (int i = 0; i < parts; i++) {
        add_shape(gdal, into, gdal->OGR_G_GetGeometryRef(shape, i));
    }
    int count = parts || gdal->OGR_G_IsEmpty(shape) ? 0 : gdal->OGR_G_GetPointCount(shape);
    bool is_point = gdal->OGR_G_GetDimension(shape) == 0;
    for (int i = 0; i < count; i++) {
        (is_point ? builder_add_point : builder_add_vertex)(into, gdal->OGR_G_GetX(shape, i),
                                                            gdal->OGR_G_GetY(shape, i));
    }
    builder_end_line(into, false);
}

static const char *name_of(const gdal_library *gdal, OGRFeatureH feature) {
    const char *name = "";
    for (size_t i = 0; NAME_FIELDS[i] && !name[0]; i++) {
        int field = gdal->OGR_F_GetFieldIndex(feature, NAME_FIELDS[i]);
        name = field < 0 ? "" : gdal->OGR_F_GetFieldAsString(feature, field);
    }
    return name;
}

static void add_layer(const gdal_library *gdal, vector_builder *into, OGRLayerH layer) {
    OGRSpatialReferenceH own = gdal->OGR_L_GetSpatialRef(layer);
    char *wkt = NULL;
    if (own) {
        gdal->OSRExportToWkt(own, &wkt);
    }
    builder_set_crs(into, wkt); // Without a way to degrees, the positions may yet be degrees.
    gdal->VSIFree(wkt);
    gdal->CPLErrorReset();
    while (into->failure.status == SCARP_OK) {
        OGRFeatureH feature = gdal->OGR_L_GetNextFeature(layer);
        if (gdal->CPLGetLastErrorType() >= CE_Failure) {
            gdal_fail(gdal, SCARP_BAD_INPUT, into->path, "it is damaged", &into->failure);
        }
        if (!feature) {
            return;
        }
        OGRGeometryH shape = gdal->OGR_F_GetGeometryRef(feature);
        if (shape) {
            add_shape(gdal, into, shape);
            builder_name_points(into, name_of(gdal, feature));
        }
        gdal->OGR_F_Destroy(feature);
        gdal->CPLErrorReset();
    }
}

static scarp_status read_layers(const gdal_library *gdal, void *user, scarp_error *error) {
    static const char *const DRIVERS[] = {"ESRI Shapefile", "GPKG", "FlatGeobuf", NULL};
    vector_builder *into = user;
    char name[GDAL_NAME_LIMIT];
    source_gdal_name(into->path, name);
    GDALDatasetH opened = gdal->GDALOpenEx(name, GDAL_OF_VECTOR, DRIVERS, NULL, NULL);
    if (!opened) {
        return gdal_fail(gdal, SCARP_BAD_INPUT, into->path, "cannot be read as " TRACK_FORMATS,
                         error);
    }
    for (int i = 0; !error->status && i < gdal->GDALDatasetGetLayerCount(opened); i++) {
        add_layer(gdal, into, gdal->GDALDatasetGetLayer(opened, i));
    }
    gdal->GDALClose(opened);
    return error->status;
}

void gdal_vectors_read(vector_builder *into) {
    gdal_run(read_layers, into, into->path, &into->failure);
}
#else
void gdal_vectors_read(vector_builder *into) {
    fail(&into->failure, SCARP_UNSUPPORTED,
         "%s: its format needs GDAL, which this build was made without", into->path);
}
#endif
