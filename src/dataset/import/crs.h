// Coordinate systems, given as well-known text. Without GDAL, little can be said of them.
#pragma once

#include <scarp/base.h>

typedef enum crs_kind { CRS_UNKNOWN, CRS_ANGLES, CRS_LENGTHS } crs_kind;

typedef struct crs_info {
    crs_kind kind;
    double unit; ///< In degrees or metres.
    double equator_radius_m, polar_radius_m;
} crs_info;

/// `wkt` may be NULL. What is unknown is as on WGS 84.
crs_info crs_describe(const char *wkt);

bool crs_same(const char *a, const char *b);

/// Converts points, whose `z` is the northing. A NULL `to` gives longitude and latitude.
bool crs_convert(const char *from, const char *to, scarp_vec2 *points, int count);
