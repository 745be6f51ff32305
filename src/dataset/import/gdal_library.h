// GDAL, loaded at run time by the files that need it. Only for a build that has it.
#pragma once

#include <scarp/base.h>

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal.h>
#include <ogr_srs_api.h>

// clang-format off
#define GDAL_FUNCTIONS(F) \
    F(CPLErrorReset) F(CPLGetLastErrorMsg) F(CPLGetLastErrorType) F(CPLPopErrorHandler) \
    F(CPLPushErrorHandler) F(CPLQuietErrorHandler) F(CSLDestroy) F(GDALClose) F(GDALCreate) \
    F(GDALGetBlockSize) F(GDALGetCacheMax64) F(GDALGetColorEntry) F(GDALGetDataTypeSizeBytes) \
    F(GDALGetDatasetDriver) F(GDALGetDriverByName) F(GDALGetDriverShortName) \
    F(GDALGetGeoTransform) F(GDALGetMaskBand) F(GDALGetMaskFlags) F(GDALGetProjectionRef) \
    F(GDALGetRasterBand) F(GDALGetRasterColorInterpretation) F(GDALGetRasterColorTable) \
    F(GDALGetRasterCount) F(GDALGetRasterDataType) F(GDALGetRasterNoDataValue) \
    F(GDALGetRasterOffset) F(GDALGetRasterScale) F(GDALGetRasterUnitType) F(GDALGetRasterXSize) \
    F(GDALGetRasterYSize) F(GDALOpenEx) F(GDALRasterIOEx) F(GDALSetCacheMax64) \
    F(GDALSetGeoTransform) F(GDALSetSpatialRef) F(GDALSetRasterNoDataValue) \
    F(GDALSetRasterUnitType) F(OCTDestroyCoordinateTransformation) \
    F(OCTNewCoordinateTransformation) F(OCTTransform) F(OSRCloneGeogCS) F(OSRGetAngularUnits) \
    F(OSRGetLinearUnits) F(OSRGetSemiMajor) F(OSRGetSemiMinor) F(OSRImportFromESRI) \
    F(OSRIsGeographic) F(OSRIsProjected) F(OSRIsSame) F(OSRNewSpatialReference) F(OSRRelease) \
    F(OSRSetAxisMappingStrategy) F(OSRSetPROJEnableNetwork) F(VSIReadDirRecursive)
// clang-format on

typedef struct gdal_library {
#define GDAL_MEMBER(name) __typeof__(name) *(name);
    GDAL_FUNCTIONS(GDAL_MEMBER)
#undef GDAL_MEMBER
} gdal_library;

/// The drivers that may open a file, ending with NULL. None of them reaches the network or follows
/// a file's references to other files, as VRT or WMS would.
extern const char *const GDAL_DRIVERS[];

/// False if GDAL is not installed.
bool gdal_load(gdal_library *gdal);

/// From here to `gdal_leave`, GDAL keeps this thread's errors for `gdal_fail` and prints nothing.
void gdal_enter(const gdal_library *gdal);
void gdal_leave(const gdal_library *gdal);

/// Fails with "PATH: WHAT (GDAL's last error)".
scarp_status gdal_fail(const gdal_library *gdal, scarp_status status, const char *path,
                       const char *what, scarp_error *error);

/// Reads text as a coordinate system and as nothing else, where GDAL's general parser would follow
/// an address. Returns NULL if it is not one.
OGRSpatialReferenceH gdal_parse_system(const gdal_library *gdal, const char *wkt);
