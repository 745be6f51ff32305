// GDAL, loaded at run time by the files that need it. Only for a build that has it.
#pragma once

#include <scarp/base.h>

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal.h>
#include <ogr_api.h>
#include <ogr_srs_api.h>

// clang-format off
#define GDAL_FUNCTIONS(F) \
    F(CPLErrorReset) F(CPLGetLastErrorMsg) F(CPLGetLastErrorType) F(CPLPopErrorHandler) \
    F(CPLPushErrorHandler) F(CPLQuietErrorHandler) F(CPLSetThreadLocalConfigOption) \
    F(CSLDestroy) F(CSLTokenizeString2) F(GDALAllRegister) F(GDALClose) F(GDALCreate) \
    F(GDALDataTypeIsInteger) F(GDALDatasetRasterIOEx) F(GDALGetBlockSize) F(GDALGetCacheMax64) \
    F(GDALGetColorEntry) F(GDALGetDataTypeSizeBytes) F(GDALGetDatasetDriver) \
    F(GDALGetDriverByName) F(GDALGetDriverShortName) F(GDALGetFileList) F(GDALGetGeoTransform) \
    F(GDALGetMaskBand) F(GDALGetMaskFlags) F(GDALGetMetadata) F(GDALGetMetadataItem) \
    F(GDALGetProjectionRef) F(GDALGetRasterBand) F(GDALGetRasterColorInterpretation) \
    F(GDALGetRasterColorTable) F(GDALGetRasterCount) F(GDALGetRasterDataType) \
    F(GDALGetRasterNoDataValue) F(GDALGetRasterOffset) F(GDALGetRasterScale) \
    F(GDALGetRasterUnitType) F(GDALGetRasterXSize) F(GDALGetRasterYSize) F(GDALIdentifyDriverEx) \
    F(GDALOpenEx) F(GDALRasterIOEx) F(GDALSetCacheMax64) F(GDALSetGeoTransform) \
    F(GDALSetMetadataItem) F(GDALSetRasterNoDataValue) F(GDALSetRasterUnitType) F(GDALSetSpatialRef) \
    F(OCTDestroyCoordinateTransformation) F(OCTNewCoordinateTransformation) F(OCTTransform) \
    F(OSRCloneGeogCS) F(OSRDemoteTo2D) F(OSRDestroySpatialReference) F(OSRExportToWkt) \
    F(OSRGetAngularUnits) F(OSRGetLinearUnits) F(OSRGetSemiMajor) F(OSRGetSemiMinor) \
    F(OSRGetTargetLinearUnits) F(OSRImportFromESRI) F(OSRImportFromWkt) F(OSRIsCompound) \
    F(OSRIsGeographic) F(OSRIsProjected) F(OSRNewSpatialReference) F(OSRSetAxisMappingStrategy) \
    F(OSRSetFromUserInput) F(OSRSetPROJEnableNetwork) F(VSIFCloseL) F(VSIFOpenL) F(VSIFReadL) \
    F(VSIFree) F(VSIReadDirRecursive) F(VSIStatL) \
    F(VSIAllocFilesystemPluginCallbacksStruct) F(VSIInstallPluginHandler) F(OSRSetPROJSearchPaths) \
    F(GDALDatasetGetLayer) F(GDALDatasetGetLayerCount) F(OGR_F_Destroy) F(OGR_F_GetFieldAsString) \
    F(OGR_F_GetFieldIndex) F(OGR_F_GetGeometryRef) F(OGR_G_GetDimension) \
    F(OGR_G_GetGeometryCount) F(OGR_G_GetGeometryRef) F(OGR_G_GetPointCount) F(OGR_G_GetX) \
    F(OGR_G_GetY) F(OGR_G_IsEmpty) F(OGR_L_GetNextFeature) F(OGR_L_GetSpatialRef)
// clang-format on

/// The metadata in which a GeoTIFF keeps `terrain_notes`.
#define COPYRIGHT_ITEM "TIFFTAG_COPYRIGHT"
#define BAKED_EDITS_ITEM "SCARP_BAKED_EDITS"

typedef struct gdal_library {
#define GDAL_MEMBER(name) __typeof__(name) *(name);
    GDAL_FUNCTIONS(GDAL_MEMBER)
#undef GDAL_MEMBER
} gdal_library;

/// Loads GDAL on the first call. Returns NULL if it is not installed.
const gdal_library *gdal_load(void);

/// From here to `gdal_leave`, GDAL keeps this thread's errors for `gdal_fail` and prints nothing.
void gdal_enter(const gdal_library *gdal);
void gdal_leave(const gdal_library *gdal);

typedef scarp_status gdal_task(const gdal_library *gdal, void *user, scarp_error *error);

/// Runs a task that opens or reads the user's file `path`. A file may refer to others, and to
/// addresses, through many drivers and their libraries, so the task runs in a sandbox, or else as
/// gdal_offline.h says.
scarp_status gdal_run(gdal_task *task, void *user, const char *path, scarp_error *error);

/// Fails with "PATH: WHAT (GDAL's last error)".
scarp_status gdal_fail(const gdal_library *gdal, scarp_status status, const char *path,
                       const char *what, scarp_error *error);

/// Reads WKT 1 or 2, the lines of an Arc/Info .prj, an EPSG code or a PROJ string; never an
/// address, as GDAL's general parser would. Returns NULL if it is none of them.
OGRSpatialReferenceH gdal_parse_crs(const gdal_library *gdal, const char *text);
