#define _POSIX_C_SOURCE 200809L // pthread_rwlock_t
#include "dataset/import/gdal_offline.h"

#ifdef SCARP_GDAL_LIBRARY
#include "system/shared_library.h"

#include <cpl_http.h>
#include <gdal.h>
#include <pthread.h>

#define RASTER(name) "GDALRegister_" #name
#define VECTOR(name) "RegisterOGR" #name

/// None has a network client of its own, or a library that has. Earlier ones are tried first.
// clang-format off
static const char *const FILE_DRIVERS[] = {
    RASTER(VRT), RASTER(GTiff), RASTER(COG), RASTER(HFA), RASTER(AAIGrid), RASTER(GRASSASCIIGrid),
    RASTER(AIGrid), RASTER(DTED), RASTER(PNG), RASTER(JPEG), RASTER(MEM), RASTER(BMP),
    RASTER(SRTMHGT), RASTER(Leveller), RASTER(Terragen), RASTER(ISIS3), RASTER(PDS), RASTER(ERS),
    RASTER(JP2OpenJPEG), RASTER(GSAG), RASTER(GSBG), RASTER(GS7BG), RASTER(WEBP), 
    RASTER(PNM), RASTER(BT), RASTER(USGSDEM), RASTER(SAGA), RASTER(XYZ), RASTER(HF2), RASTER(ZMap),
    RASTER(Zarr), VECTOR(Shape), VECTOR(GeoJSON), VECTOR(GeoPackage), VECTOR(FlatGeobuf),
    RASTER(ENVI), RASTER(EHdr)};

#define OFFLINE_FUNCTIONS(F) \
    F(CPLCalloc) F(CPLHTTPPopFetchCallback) F(CPLHTTPPushFetchCallback) F(GDALDeregisterDriver) \
    F(GDALGetDriverByName) F(GDALRegisterDriver) F(VSIAllocFilesystemPluginCallbacksStruct) \
    F(VSIGetFileSystemsPrefixes) F(VSIInstallPluginHandler)
// clang-format on

static const char LOCAL_FILE_SYSTEMS[] = "/vsimem/ /vsizip/ /vsigzip/ /vsitar/ /vsisubfile/";

static struct {
#define OFFLINE_MEMBER(name) __typeof__(name) *(name);
    OFFLINE_FUNCTIONS(OFFLINE_MEMBER)
#undef OFFLINE_MEMBER
} gdal;

static bool is_started;
static GDALDriverH netcdf;
static pthread_rwlock_t drivers_lock = PTHREAD_RWLOCK_INITIALIZER;
static _Thread_local int depth;

static void register_driver(void *library, const char *function) {
    void (*add_driver)(void) = NULL;
    if (shared_library_find(library, function, &add_driver)) {
        add_driver();
    }
}

static void *open_nothing(void *user, const char *name, const char *access) {
    (void)user, (void)name, (void)access;
    return NULL;
}

static void replace_network_file_systems(void) {
    // GDAL keeps pointers into both for the life of the process.
    static VSIFilesystemPluginCallbacksStruct *empty;
    static char **prefixes;
    empty = gdal.VSIAllocFilesystemPluginCallbacksStruct();
    empty->open = open_nothing;
    prefixes = gdal.VSIGetFileSystemsPrefixes();
    for (char **prefix = prefixes; *prefix; prefix++) {
        if (!strstr(LOCAL_FILE_SYSTEMS, *prefix)) {
            gdal.VSIInstallPluginHandler(*prefix, empty);
        }
    }
    gdal.VSIInstallPluginHandler("/vsicurl?", empty); // The list leaves it out.
}

bool gdal_offline_start(void *library) {
    is_started = true;
#define OFFLINE_FIND(name) is_started &= shared_library_find(library, #name, &gdal.name);
    OFFLINE_FUNCTIONS(OFFLINE_FIND)
#undef OFFLINE_FIND
    if (!is_started) {
        return false;
    }
    replace_network_file_systems();
    for (size_t i = 0; i < sizeof FILE_DRIVERS / sizeof *FILE_DRIVERS; i++) {
        register_driver(library, FILE_DRIVERS[i]);
    }
    if (!gdal.GDALGetDriverByName("netCDF")) { // Or else it is the calling program's.
        register_driver(library, RASTER(netCDF));
        netcdf = gdal.GDALGetDriverByName("netCDF");
    }
    if (netcdf) {
        gdal.GDALDeregisterDriver(netcdf);
    }
    return true;
}

static CPLHTTPResult *refuse_request(const char *url, CSLConstList options,
                                     GDALProgressFunc progress, void *progress_user,
                                     CPLHTTPFetchWriteFunc write, void *write_user, void *user) {
    (void)url, (void)options, (void)progress, (void)progress_user;
    (void)write, (void)write_user, (void)user;
    CPLHTTPResult *result = gdal.CPLCalloc(1, sizeof *result); // NULL would pass the request on.
    result->nStatus = 1;
    return result;
}

void gdal_offline_enter(void) {
    if (is_started && depth++ == 0) {
        pthread_rwlock_rdlock(&drivers_lock);
        gdal.CPLHTTPPushFetchCallback(refuse_request, NULL);
    }
}

void gdal_offline_leave(void) {
    if (is_started && --depth == 0) {
        gdal.CPLHTTPPopFetchCallback();
        pthread_rwlock_unlock(&drivers_lock);
    }
}

bool gdal_offline_admit_netcdf(const char *name) {
    if (!netcdf || strstr(name, "://")) {
        return false;
    }
    pthread_rwlock_unlock(&drivers_lock);
    pthread_rwlock_wrlock(&drivers_lock);
    gdal.GDALRegisterDriver(netcdf);
    return true;
}

void gdal_offline_expel_netcdf(void) {
    gdal.GDALDeregisterDriver(netcdf);
    pthread_rwlock_unlock(&drivers_lock);
    pthread_rwlock_rdlock(&drivers_lock);
}
#endif
