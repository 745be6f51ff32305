#ifdef SCARP_GDAL_LIBRARY
#include "dataset/import/gdal_library.h"

#include "base/status.h"
#include "system/shared_library.h"

#include <stdio.h>
#include <string.h>

/// GDAL's default is a twentieth of the machine's memory, and each block is read about once.
static const int64_t BLOCK_CACHE_BYTES = INT64_C(48) << 20;

const char *const GDAL_DRIVERS[] = {
    "GTiff", "SRTMHGT",  "DTED", "USGSDEM", "BT",   "Terragen", "AAIGrid", "GSAG",        "GSBG",
    "GS7BG", "Leveller", "HF2",  "SAGA",    "WEBP", "ENVI",     "EHdr",    "JP2OpenJPEG", NULL};

bool gdal_load(gdal_library *gdal) {
    void *library = shared_library_open(SCARP_GDAL_LIBRARY);
    if (!library) {
        return false;
    }
    bool whole = true;
#define GDAL_FIND(name) whole &= shared_library_find(library, #name, &gdal->name);
    GDAL_FUNCTIONS(GDAL_FIND)
#undef GDAL_FIND
    if (!whole) {
        return false;
    }
    // Registering only these also keeps sidecar files, such as masks, to them.
    for (const char *const *driver = GDAL_DRIVERS; *driver; driver++) {
        char name[64];
        void (*add_driver)(void) = NULL;
        snprintf(name, sizeof name, "GDALRegister_%s", *driver);
        if (shared_library_find(library, name, &add_driver)) {
            add_driver();
        }
    }
    gdal->OSRSetPROJEnableNetwork(0);
    if (gdal->GDALGetCacheMax64() > BLOCK_CACHE_BYTES) {
        gdal->GDALSetCacheMax64(BLOCK_CACHE_BYTES);
    }
    return true;
}

void gdal_enter(const gdal_library *gdal) {
    gdal->CPLPushErrorHandler(gdal->CPLQuietErrorHandler);
    gdal->CPLErrorReset();
}

void gdal_leave(const gdal_library *gdal) {
    gdal->CPLPopErrorHandler();
}

OGRSpatialReferenceH gdal_parse_system(const gdal_library *gdal, const char *wkt) {
    OGRSpatialReferenceH system = gdal->OSRNewSpatialReference(NULL);
    if (system && gdal->OSRImportFromESRI(system, (char *[]){(char *)wkt, NULL}) != OGRERR_NONE) {
        gdal->OSRRelease(system);
        return NULL;
    }
    return system;
}

scarp_status gdal_fail(const gdal_library *gdal, scarp_status status, const char *path,
                       const char *what, scarp_error *error) {
    // GDAL starts with the path and the band, and ends with the cause.
    const char *cause = gdal->CPLGetLastErrorMsg();
    for (const char *colon; (colon = strstr(cause, ": ")) && colon[2];) {
        cause = colon + 2;
    }
    if (!cause[0]) {
        return fail(error, status, "%s: %s", path, what);
    }
    return fail(error, status, "%s: %s (%.*s)", path, what, (int)strcspn(cause, "\r\n"), cause);
}
#else
typedef int gdal_is_not_in_this_build;
#endif
