#ifdef SCARP_GDAL_LIBRARY
#include "dataset/import/gdal_library.h"

#include "base/reporter.h"
#include "base/status.h"
#include "dataset/import/gdal_offline.h"
#include "system/fork_guard.h"
#include "system/sandbox.h"
#include "system/shared_library.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

/// GDAL's default is a twentieth of the machine's memory, and each block is read about once.
static const int64_t BLOCK_CACHE_BYTES = INT64_C(48) << 20;

static gdal_library loaded;
static bool is_loaded, has_sandbox;
static int (*set_hdf5_error_printer)(int64_t stack, void *printer, void *user); ///< Optional.

static void do_nothing(void *user) {
    (void)user;
}

static bool register_drivers(void *library) {
    has_sandbox = sandbox_run(do_nothing, NULL) != SANDBOX_UNSUPPORTED;
    if (has_sandbox) {
        loaded.GDALAllRegister();
    }
    return has_sandbox || gdal_offline_start(library);
}

static void load_once(void) {
    void *library = shared_library_open(SCARP_GDAL_LIBRARY);
    library = library ? library : shared_library_open_any("gdal");
    if (!library) {
        return;
    }
    is_loaded = true;
#define GDAL_FIND(name) is_loaded &= shared_library_find(library, #name, &loaded.name);
    GDAL_FUNCTIONS(GDAL_FIND)
#undef GDAL_FIND
    if (!is_loaded) {
        return;
    }
    shared_library_find(library, "H5Eset_auto2", &set_hdf5_error_printer);
    gdal_enter(&loaded);
    is_loaded = register_drivers(library);
    gdal_leave(&loaded);
    char folder[PATH_LIMIT];
    if (shared_library_data(library, "proj", folder)) {
        loaded.OSRSetPROJSearchPaths((const char *const[]){folder, NULL});
    }
    loaded.OSRSetPROJEnableNetwork(0);
    if (loaded.GDALGetCacheMax64() > BLOCK_CACHE_BYTES) {
        loaded.GDALSetCacheMax64(BLOCK_CACHE_BYTES);
    }
}

const gdal_library *gdal_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);
    return is_loaded ? &loaded : NULL;
}

void gdal_enter(const gdal_library *gdal) {
    fork_guard_enter();
    gdal->CPLPushErrorHandler(gdal->CPLQuietErrorHandler);
    gdal->CPLErrorReset();
}

void gdal_leave(const gdal_library *gdal) {
    gdal->CPLPopErrorHandler();
    fork_guard_leave();
}

typedef struct gdal_call {
    gdal_task *task;
    void *user;
    scarp_error *error;
    scarp_status status;
} gdal_call;

static void run_task(void *user) {
    static const char *const OPTIONS[][2] = {
        {"GDAL_VRT_ENABLE_PYTHON", "NO"},
        {"VRT_NUM_THREADS", "1"}, // GDAL's shared workers are outside the sandbox.
        {"GTI_NUM_THREADS", "1"},
        {"GDAL_NUM_THREADS", "1"},
        {"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"}, // It would leave a file beside the input.
    };
    gdal_call *call = user;
    size_t count = sizeof OPTIONS / sizeof *OPTIONS;
    for (size_t i = 0; i < count; i++) {
        loaded.CPLSetThreadLocalConfigOption(OPTIONS[i][0], OPTIONS[i][1]);
    }
    if (set_hdf5_error_printer) {
        set_hdf5_error_printer(0, NULL,
                               NULL); // HDF5 prints its errors unless each thread says not to.
    }
    gdal_offline_enter();
    gdal_enter(&loaded);
    call->status = call->task(&loaded, call->user, call->error);
    gdal_leave(&loaded);
    gdal_offline_leave();
    for (size_t i = 0; i < count; i++) {
        loaded.CPLSetThreadLocalConfigOption(OPTIONS[i][0], NULL);
    }
}

scarp_status gdal_run(gdal_task *task, void *user, const char *path, scarp_error *error) {
    if (!gdal_load()) {
        return fail(error, SCARP_UNSUPPORTED, "%s: its format needs GDAL, and %s is not installed",
                    path, SCARP_GDAL_LIBRARY);
    }
    gdal_call call = {task, user, error, SCARP_OK};
    if (!has_sandbox) {
        run_task(&call);
    } else if (sandbox_run(run_task, &call) != SANDBOX_RAN) {
        return fail_memory(error, path);
    }
    return call.status;
}

OGRSpatialReferenceH gdal_parse_crs(const gdal_library *gdal, const char *text) {
    OGRSpatialReferenceH crs = gdal->OSRNewSpatialReference(NULL);
    char **lines = gdal->CSLTokenizeString2(text, "\r\n", 0);
    bool is_code = strncmp(text, "EPSG:", 5) == 0 || strncmp(text, "+proj=", 6) == 0;
    bool parsed = crs && lines[0] &&
                  (is_code ? gdal->OSRSetFromUserInput(crs, lines[0]) == OGRERR_NONE
                           : gdal->OSRImportFromWkt(crs, &(char *){(char *)text}) == OGRERR_NONE ||
                                 gdal->OSRImportFromESRI(crs, lines) == OGRERR_NONE);
    gdal->CSLDestroy(lines);
    if (!parsed) {
        gdal->OSRDestroySpatialReference(crs);
        return NULL;
    }
    gdal->OSRSetAxisMappingStrategy(crs, OAMS_TRADITIONAL_GIS_ORDER);
    return crs;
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
