// Coordinate reference systems, given as well-known text. Without GDAL, little can be said of them.
#pragma once

#include <scarp/base.h>

typedef enum crs_kind { CRS_UNKNOWN, CRS_ANGLES, CRS_LENGTHS } crs_kind;

typedef struct crs_info {
    crs_kind kind;
    double unit;          ///< In degrees or metres.
    double height_unit_m; ///< 0 unless the system has a vertical part.
    double equator_radius_m, polar_radius_m;
} crs_info;

/// `wkt` may be NULL. What is unknown is as on WGS 84.
crs_info crs_describe(const char *wkt);

/// Turns the text of a .prj file into WKT that the caller frees. What GDAL cannot read stays as it
/// is. Returns NULL for lack of memory.
char *crs_to_wkt(const char *text);

typedef struct crs_transform crs_transform;

/// Between the horizontal parts of two systems. A NULL `to` is longitude and latitude in degrees,
/// on the datum of `from`. Returns NULL if there is no way.
crs_transform *crs_transform_create(const char *from, const char *to);
void crs_transform_destroy(crs_transform *transform);

/// `z` is the northing. Gives NaN outside the projection. Safe from several threads at once.
scarp_vec2 crs_transform_point(crs_transform *transform, scarp_vec2 point);
