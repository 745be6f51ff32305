#define _POSIX_C_SOURCE 200809L
#include "dataset/import/crs.h"
#include "base/wgs84.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/// What can be told without GDAL.
static crs_info guess_crs(const char *wkt) {
    return (crs_info){wkt && strncmp(wkt, "GEOG", 4) == 0 ? CRS_ANGLES : CRS_UNKNOWN, .unit = 1,
                      .equator_radius_m = WGS84_RADIUS_M, .polar_radius_m = WGS84_POLAR_RADIUS_M};
}

#ifdef SCARP_GDAL_LIBRARY
#include "base/angles.h"
#include "dataset/import/gdal_library.h"

#include <pthread.h>

struct crs_transform {
    OGRCoordinateTransformationH handle;
    double unit; ///< What results are multiplied by.
    pthread_mutex_t lock;
};

static double angle_unit_deg(const gdal_library *gdal, OGRSpatialReferenceH crs) {
    return gdal->OSRGetAngularUnits(crs, NULL) / RADIANS_PER_DEGREE;
}

crs_info crs_describe(const char *wkt) {
    crs_info info = guess_crs(wkt);
    const gdal_library *gdal = wkt ? gdal_load() : NULL;
    if (!gdal) {
        return info;
    }
    gdal_enter(gdal);
    OGRSpatialReferenceH crs = gdal_parse_crs(gdal, wkt);
    if (crs) {
        bool angles = gdal->OSRIsGeographic(crs);
        double unit = angles ? angle_unit_deg(gdal, crs) : gdal->OSRGetLinearUnits(crs, NULL);
        info.kind = angles ? CRS_ANGLES : CRS_LENGTHS;
        info.unit = fabs(unit - 1) > 1e-9 && unit > 0 ? unit : 1;
        if (gdal->OSRIsCompound(crs)) {
            info.height_unit_m = gdal->OSRGetTargetLinearUnits(crs, "VERT_CS", NULL);
        }
        if (angles || gdal->OSRIsProjected(crs)) {
            info.equator_radius_m = gdal->OSRGetSemiMajor(crs, NULL);
            info.polar_radius_m = gdal->OSRGetSemiMinor(crs, NULL);
        }
    }
    gdal->OSRDestroySpatialReference(crs);
    gdal_leave(gdal);
    return info;
}

char *crs_to_wkt(const char *text) {
    const gdal_library *gdal = gdal_load();
    if (!gdal) {
        return strdup(text);
    }
    gdal_enter(gdal);
    OGRSpatialReferenceH crs = gdal_parse_crs(gdal, text);
    char *exported = NULL;
    char *wkt =
        strdup(crs && gdal->OSRExportToWkt(crs, &exported) == OGRERR_NONE ? exported : text);
    gdal->VSIFree(exported);
    gdal->OSRDestroySpatialReference(crs);
    gdal_leave(gdal);
    return wkt;
}

crs_transform *crs_transform_create(const char *from, const char *to) {
    const gdal_library *gdal = gdal_load();
    crs_transform *transform = gdal ? calloc(1, sizeof *transform) : NULL;
    if (!transform) {
        return NULL;
    }
    gdal_enter(gdal);
    OGRSpatialReferenceH source = gdal_parse_crs(gdal, from);
    OGRSpatialReferenceH target = !source ? NULL
                                  : to    ? gdal_parse_crs(gdal, to)
                                          : gdal->OSRCloneGeogCS(source);
    if (target) {
        gdal->OSRDemoteTo2D(source, NULL);
        gdal->OSRDemoteTo2D(target, NULL);
        gdal->OSRSetAxisMappingStrategy(target, OAMS_TRADITIONAL_GIS_ORDER);
        *transform =
            (crs_transform){gdal->OCTNewCoordinateTransformation(source, target),
                            to ? 1 : angle_unit_deg(gdal, target), PTHREAD_MUTEX_INITIALIZER};
    }
    gdal->OSRDestroySpatialReference(source);
    gdal->OSRDestroySpatialReference(target);
    gdal_leave(gdal);
    if (!transform->handle) {
        crs_transform_destroy(transform);
        return NULL;
    }
    return transform;
}

void crs_transform_destroy(crs_transform *transform) {
    if (transform) {
        gdal_load()->OCTDestroyCoordinateTransformation(transform->handle);
        pthread_mutex_destroy(&transform->lock);
        free(transform);
    }
}

scarp_vec2 crs_transform_point(crs_transform *transform, scarp_vec2 point) {
    const gdal_library *gdal = gdal_load();
    pthread_mutex_lock(&transform->lock);
    gdal_enter(gdal);
    bool inside = gdal->OCTTransform(transform->handle, 1, &point.x, &point.z, NULL);
    gdal_leave(gdal);
    pthread_mutex_unlock(&transform->lock);
    double unit = inside && isfinite(point.x + point.z) ? transform->unit : NAN;
    return (scarp_vec2){point.x * unit, point.z * unit};
}
#else
crs_info crs_describe(const char *wkt) {
    return guess_crs(wkt);
}

char *crs_to_wkt(const char *text) {
    return strdup(text);
}

crs_transform *crs_transform_create(const char *from, const char *to) {
    (void)from, (void)to;
    return NULL;
}

void crs_transform_destroy(crs_transform *transform) {
    (void)transform;
}

scarp_vec2 crs_transform_point(crs_transform *transform, scarp_vec2 point) {
    (void)transform;
    return point;
}
#endif
