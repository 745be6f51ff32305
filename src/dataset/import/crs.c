#include "dataset/import/crs.h"

#include <math.h>
#include <string.h>

#ifdef SCARP_GDAL_LIBRARY
#include "dataset/import/gdal_library.h"

static const double DEGREES_PER_RADIAN = 57.29577951308232;

static void release(const gdal_library *gdal, OGRSpatialReferenceH system) {
    if (system) {
        gdal->OSRRelease(system);
    }
}

static void ask_gdal(const char *wkt, crs_info *metadata) {
    gdal_library gdal;
    if (!gdal_load(&gdal)) {
        return;
    }
    gdal_enter(&gdal);
    OGRSpatialReferenceH system = gdal_parse_system(&gdal, wkt);
    if (system) {
        bool angles = gdal.OSRIsGeographic(system);
        metadata->kind = angles ? CRS_ANGLES : CRS_LENGTHS;
        metadata->unit = angles ? gdal.OSRGetAngularUnits(system, NULL) * DEGREES_PER_RADIAN
                                : gdal.OSRGetLinearUnits(system, NULL);
        metadata->unit = fabs(metadata->unit - 1) > 1e-9 && metadata->unit > 0 ? metadata->unit : 1;
        if (angles || gdal.OSRIsProjected(system)) {
            metadata->equator_radius_m = gdal.OSRGetSemiMajor(system, NULL);
            metadata->polar_radius_m = gdal.OSRGetSemiMinor(system, NULL);
        }
    }
    release(&gdal, system);
    gdal_leave(&gdal);
}

static bool gdal_finds_same(const char *a, const char *b) {
    gdal_library gdal;
    if (!gdal_load(&gdal)) {
        return false;
    }
    gdal_enter(&gdal);
    OGRSpatialReferenceH first = gdal_parse_system(&gdal, a);
    OGRSpatialReferenceH second = gdal_parse_system(&gdal, b);
    bool same = first && second && gdal.OSRIsSame(first, second);
    release(&gdal, first);
    release(&gdal, second);
    gdal_leave(&gdal);
    return same;
}

bool crs_convert(const char *from, const char *to, scarp_vec2 *points, int count) {
    gdal_library gdal;
    if (!gdal_load(&gdal)) {
        return false;
    }
    gdal_enter(&gdal);
    OGRSpatialReferenceH source = gdal_parse_system(&gdal, from);
    OGRSpatialReferenceH target = NULL;
    if (source) {
        target = to ? gdal_parse_system(&gdal, to) : gdal.OSRCloneGeogCS(source);
    }
    OGRCoordinateTransformationH conversion = NULL;
    if (target) {
        gdal.OSRSetAxisMappingStrategy(source, OAMS_TRADITIONAL_GIS_ORDER);
        gdal.OSRSetAxisMappingStrategy(target, OAMS_TRADITIONAL_GIS_ORDER);
        conversion = gdal.OCTNewCoordinateTransformation(source, target);
    }
    bool converted = conversion != NULL;
    double unit = converted && !to ? gdal.OSRGetAngularUnits(target, NULL) * DEGREES_PER_RADIAN : 1;
    for (int i = 0; converted && i < count; i++) {
        converted = gdal.OCTTransform(conversion, 1, &points[i].x, &points[i].z, NULL) &&
                    isfinite(points[i].x + points[i].z);
        points[i] = (scarp_vec2){points[i].x * unit, points[i].z * unit};
    }
    if (conversion) {
        gdal.OCTDestroyCoordinateTransformation(conversion);
    }
    release(&gdal, source);
    release(&gdal, target);
    gdal_leave(&gdal);
    return converted;
}
#else
bool crs_convert(const char *from, const char *to, scarp_vec2 *points, int count) {
    (void)from, (void)to, (void)points, (void)count;
    return false;
}
#endif

crs_info crs_describe(const char *wkt) {
    crs_info metadata = {.unit = 1, .equator_radius_m = 6378137, .polar_radius_m = 6356752.314245};
#ifdef SCARP_GDAL_LIBRARY
    if (wkt) {
        ask_gdal(wkt, &metadata);
    }
#endif
    if (wkt && metadata.kind == CRS_UNKNOWN && strncmp(wkt, "GEOG", 4) == 0) {
        metadata.kind = CRS_ANGLES;
    }
    return metadata;
}

bool crs_same(const char *a, const char *b) {
#ifdef SCARP_GDAL_LIBRARY
    return strcmp(a, b) == 0 || gdal_finds_same(a, b);
#else
    return strcmp(a, b) == 0;
#endif
}
