// The formats that GDAL reads.
#define _LARGEFILE64_SOURCE // For VSIStatBufL.
#include "dataset/import/readers.h"

#include "base/status.h"

#ifdef SCARP_GDAL_LIBRARY
#include "base/reporter.h"
#include "dataset/import/gdal_bands.h"
#include "dataset/import/gdal_offline.h"
#include "dataset/import/source_file.h"
#include "system/text_buffer.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    HANDLE_LIMIT = 8,
    /// A blank tile under the best compression still takes more room than this allows for.
    SAMPLES_PER_BYTE_LIMIT = 1 << 14,
};

/// A GDAL handle serves one thread at a time, so a file that decodes in parallel gets several.
typedef struct gdal_file {
    char name[GDAL_NAME_LIMIT];
    bool is_virtual;    ///< It is compressed, or in an archive.
    bool is_subdataset; ///< `name` is one of several rasters in the file.
    int overview;
    const char *driver;
    int handle_count;
    GDALDatasetH handles[HANDLE_LIMIT];
    pthread_mutex_t locks[HANDLE_LIMIT];
    band_layout bands;
} gdal_file;

/// The arguments of the tasks below. Each uses a few.
typedef struct gdal_job {
    gdal_file *file;
    raster *grid;
    bool imagery;
    GDALDatasetH *handle;
    scarp_box box;
    void *texels;
    ptrdiff_t stride;
    path_list *files;
} gdal_job;

static void close_handle(const gdal_library *gdal, GDALDatasetH handle) {
    if (handle) {
        gdal_enter(gdal);
        gdal->GDALClose(handle);
        gdal_leave(gdal);
    }
}

static void release(void *state) {
    gdal_file *file = state;
    for (int i = 0; i < HANDLE_LIMIT; i++) {
        close_handle(gdal_load(), file->handles[i]);
        pthread_mutex_destroy(&file->locks[i]);
    }
    free(file);
}

static const char *const NETCDF[] = {"netCDF", NULL};

static GDALDatasetH open_handle(const gdal_library *gdal, const gdal_file *file) {
    char level[32];
    snprintf(level, sizeof level, "OVERVIEW_LEVEL=%d", file->overview - 1);
    const char *const options[] = {file->overview ? level : NULL, NULL};
    bool admitted = file->driver && strcmp(file->driver, NETCDF[0]) == 0 &&
                    gdal_offline_admit_netcdf(file->name);
    GDALDatasetH handle =
        gdal->GDALOpenEx(file->name, GDAL_OF_RASTER, admitted ? NETCDF : NULL, options, NULL);
    if (admitted) {
        gdal_offline_expel_netcdf();
    }
    return handle;
}

static bool is_one_of(const char *word, const char *words) {
    char padded[64];
    snprintf(padded, sizeof padded, " %s ", word);
    return strstr(words, padded) != NULL;
}

/// Names the format, and the likely cause.
static scarp_status fail_format(const gdal_library *gdal, const gdal_file *file, const char *path,
                                scarp_error *error) {
    char what[256] = "not a kind of grid that Scarp reads, or cut short";
    if (file->driver) {
        snprintf(what, sizeof what, "this %s file is cut short or damaged%s", file->driver,
                 is_one_of(file->driver, " VRT GTI ")
                     ? ", runs code, or has a source that is missing or not local"
                     : "");
    } else if (path_has_extension(path, "ecw sid")) {
        snprintf(what, sizeof what, "ECW and MrSID need a plugin that this GDAL lacks");
    } else if (path_has_extension(path, "nc nc4")) {
        snprintf(what, sizeof what, "it is not NetCDF, or this GDAL lacks the driver for that");
    }
    return gdal_fail(gdal, SCARP_BAD_INPUT, path, what, error);
}

static scarp_status read_task(const gdal_library *gdal, void *user, scarp_error *error) {
    const gdal_job *job = user;
    if (!*job->handle) {
        *job->handle = open_handle(gdal, job->file);
    }
    scarp_status status = *job->handle ? bands_read(&job->file->bands, *job->handle, job->grid,
                                                    job->box, job->texels, job->stride, error)
                                       : SCARP_IO_FAILED;
    return status == SCARP_IO_FAILED ? fail_format(gdal, job->file, job->grid->path, error)
                                     : status;
}

static int lock_a_handle(gdal_file *file, scarp_box box) {
    for (int i = 0; i < file->handle_count; i++) {
        if (pthread_mutex_trylock(&file->locks[i]) == 0) {
            return i;
        }
    }
    int any = (int)((box.min.x + box.min.z) / 128 % file->handle_count);
    pthread_mutex_lock(&file->locks[any]);
    return any;
}

static scarp_status read_box(const raster *grid, scarp_box box, void *texels, ptrdiff_t stride,
                             scarp_error *error) {
    gdal_file *file = grid->state;
    int slot = lock_a_handle(file, box);
    gdal_job job = {file,       (raster *)grid,   .handle = &file->handles[slot],
                    .box = box, .texels = texels, .stride = stride};
    scarp_status status = gdal_run(read_task, &job, grid->path, error);
    pthread_mutex_unlock(&file->locks[slot]);
    return status;
}

static scarp_status identify_task(const gdal_library *gdal, void *user, scarp_error *error) {
    (void)error;
    gdal_file *file = user;
    GDALDriverH driver = gdal->GDALIdentifyDriverEx(file->name, GDAL_OF_RASTER, NULL, NULL);
    if (!driver && gdal_offline_admit_netcdf(file->name)) {
        driver = gdal->GDALIdentifyDriverEx(file->name, GDAL_OF_RASTER, NETCDF, NULL);
        gdal_offline_expel_netcdf();
    }
    file->driver = driver ? gdal->GDALGetDriverShortName(driver) : NULL;
    return SCARP_OK;
}

/// Of a container such as NetCDF, opens the first raster that is named like heights, or else the
/// first.
static void open_subdataset(const gdal_library *gdal, gdal_file *file) {
    static const char *const HEIGHT_NAMES[] = {"elev",     "height", "topo", "bathy",
                                               "altitude", "dem",    "dtm",  "dsm"};
    GDALDatasetH container = file->handles[0];
    const char *chosen = NULL;
    bool named = false;
    for (CSLConstList line = gdal->GDALGetMetadata(container, "SUBDATASETS");
         !named && line && *line; line++) {
        const char *value = strstr(*line, "_NAME=");
        const char *colon = value ? strrchr(value, ':') : NULL;
        if (colon) {
            char variable[256];
            snprintf(variable, sizeof variable, "%s", colon + 1);
            named = strcmp(text_lower(variable), "z") == 0;
            for (size_t i = 0; i < sizeof HEIGHT_NAMES / sizeof *HEIGHT_NAMES; i++) {
                named |= strstr(variable, HEIGHT_NAMES[i]) != NULL;
            }
            chosen = named || (!chosen && !strstr(variable, "_bnds")) ? value + strlen("_NAME=")
                                                                      : chosen;
        }
    }
    snprintf(file->name, sizeof file->name, "%s", chosen ? chosen : "");
    file->is_subdataset = true;
    file->handles[0] = chosen ? open_handle(gdal, file) : NULL;
    gdal->GDALClose(container);
}

static scarp_status open_first(const gdal_library *gdal, gdal_file *file, const char *path,
                               scarp_error *error) {
    identify_task(gdal, file, NULL);
    // The sandbox is what stops these. This only says why they fail.
    if (file->driver && is_one_of(file->driver, " WMS WMTS WCS OGCAPI STACIT STACTA ")) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: it describes a %s service, and a local file may not use the network", path,
                    file->driver);
    }
    file->handles[0] = open_handle(gdal, file);
    if (file->handles[0] && gdal->GDALGetRasterCount(file->handles[0]) == 0) {
        open_subdataset(gdal, file);
    }
    if (file->handles[0] && gdal->GDALGetRasterCount(file->handles[0]) > 0) {
        file->driver = gdal->GDALGetDriverShortName(gdal->GDALGetDatasetDriver(file->handles[0]));
        return SCARP_OK;
    }
    if (gdal->CPLGetLastErrorType() < CE_Failure) {
        GDALDriverH vector = gdal->GDALIdentifyDriverEx(file->name, GDAL_OF_VECTOR, NULL, NULL);
        if (vector) {
            return fail(error, SCARP_BAD_INPUT, "%s: this %s file is damaged, or holds no raster",
                        path, gdal->GDALGetDriverShortName(vector));
        }
    }
    return fail_format(gdal, file, path, error);
}

/// Takes over what the raster does not have yet.
static bool read_georef(const gdal_library *gdal, const gdal_file *file, scarp_georef *into) {
    scarp_georef found = {.wkt = (char *)gdal->GDALGetProjectionRef(file->handles[0])};
    double *t = found.transform;
    found.wkt = found.wkt && found.wkt[0] ? found.wkt : NULL;
    // NetCDF often gives only the unit of its axes.
    for (CSLConstList line = gdal->GDALGetMetadata(file->handles[0], NULL);
         !found.wkt && line && *line; line++) {
        found.wkt = strstr(*line, "#units=degrees_east") ? SRS_WKT_WGS84_LAT_LONG : NULL;
    }
    // The identity is what drivers give for a file that has no transform.
    found.known = gdal->GDALGetGeoTransform(file->handles[0], t) == CE_None &&
                  (t[0] != 0 || t[3] != 0 || t[1] != 1 || t[5] != 1);
    // Terragen's rows are given north first, but with a step that says otherwise.
    if (strcmp(file->driver, "Terragen") == 0) {
        t[5] = -fabs(t[5]);
    }
    if (into->known) {
        found.known = true;
        memcpy(t, into->transform, sizeof found.transform);
    }
    return georef_copy(into, &found);
}

/// Some drivers make up zeros for what a file lacks, and others would only fail much later.
static scarp_status check_length(const gdal_library *gdal, const gdal_job *job,
                                 scarp_error *error) {
    const raster *grid = job->grid;
    const gdal_file *file = job->file;
    int64_t samples = grid->cols * grid->rows;
    int64_t needed = 0;
    char magic[4] = "";
    bool is_classic_netcdf = strcmp(file->driver, "netCDF") == 0 &&
                             source_read_start(grid->path, magic, &(size_t){3}, NULL) == SCARP_OK &&
                             strcmp(magic, "CDF") == 0;
    if (is_classic_netcdf || is_one_of(file->driver, " ENVI EHdr BT Terragen SAGA ")) {
        GDALDataType type =
            gdal->GDALGetRasterDataType(gdal->GDALGetRasterBand(file->handles[0], 1));
        needed = samples * gdal->GDALGetDataTypeSizeBytes(type) *
                 gdal->GDALGetRasterCount(file->handles[0]);
    } else if (samples > MEMORY_SAMPLES && is_one_of(file->driver, " GTiff JP2OpenJPEG HF2 ")) {
        needed = samples / SAMPLES_PER_BYTE_LIMIT;
    }
    VSIStatBufL stat;
    char name[GDAL_NAME_LIMIT];
    source_gdal_name(grid->path, name);
    if (needed > 0 && gdal->VSIStatL(name, &stat) == 0 && needed > stat.st_size) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: its header claims %.0f x %.0f samples, more than the file can hold; it "
                    "may be cut short",
                    grid->path, (double)grid->cols, (double)grid->rows);
    }
    gdal_job corner = *job;
    corner.box = (scarp_box){{grid->cols - 1, grid->rows - 1}, {grid->cols, grid->rows}};
    corner.texels = &(float){0};
    return samples > MEMORY_SAMPLES ? read_task(gdal, &corner, error) : SCARP_OK;
}

static scarp_status open_task(const gdal_library *gdal, void *user, scarp_error *error) {
    const gdal_job *job = user;
    gdal_file *file = job->file;
    raster *grid = job->grid;
    scarp_status status = open_first(gdal, file, grid->path, error);
    if (status != SCARP_OK) {
        return status;
    }
    GDALDatasetH handle = file->handles[0];
    file->handle_count = strcmp(file->driver, "GTiff") == 0 && !file->is_virtual ? HANDLE_LIMIT : 1;
    if (!read_georef(gdal, file, &grid->georef)) {
        return fail_memory(error, grid->path);
    }
    const char *credit = gdal->GDALGetMetadataItem(handle, COPYRIGHT_ITEM, NULL);
    attribution_add(grid->notes.attribution, credit ? credit : "");
    grid->notes.has_baked_edits = gdal->GDALGetMetadataItem(handle, BAKED_EDITS_ITEM, NULL);
    status = raster_set_size(grid, gdal->GDALGetRasterXSize(handle),
                             gdal->GDALGetRasterYSize(handle), error);
    if (status == SCARP_OK) {
        bands_choose(&file->bands, handle, grid, job->imagery);
    }
    return status == SCARP_OK ? check_length(gdal, job, error) : status;
}

scarp_status gdal_open(raster *grid, raster_request *request, scarp_error *error) {
    gdal_file *file = calloc(1, sizeof *file);
    if (!file) {
        return fail_memory(error, grid->path);
    }
    grid->state = file;
    grid->release = release;
    grid->read = read_box;
    for (int i = 0; i < HANDLE_LIMIT; i++) {
        pthread_mutex_init(&file->locks[i], NULL);
    }
    file->overview = request->overview;
    if (request->gdal_name) {
        snprintf(file->name, sizeof file->name, "%s", request->gdal_name);
    } else {
        file->is_virtual = source_gdal_name(grid->path, file->name);
    }
    gdal_job job = {file, grid, request->imagery, .handle = file->handles};
    scarp_status status = gdal_run(open_task, &job, grid->path, error);
    if (status == SCARP_OK && file->is_subdataset) {
        report_note(&grid->reporter, "%s: it holds several rasters, so reading %s", grid->path,
                    strrchr(file->name, ':') + 1);
    }
    if (status == SCARP_OK && !request->imagery && file->bands.unused_count > 0) {
        report_note(&grid->reporter, "%s: reading the first of its %d bands", grid->path,
                    file->bands.unused_count + 1);
    }
    return status;
}

static scarp_status sidecar_task(const gdal_library *gdal, void *user, scarp_error *error) {
    raster *grid = user;
    gdal_file file = {0};
    source_gdal_name(grid->path, file.name);
    scarp_status status = open_first(gdal, &file, grid->path, error);
    if (status == SCARP_OK) {
        bands_read_scale(gdal->GDALGetRasterBand(file.handles[0], 1), grid);
        status =
            read_georef(gdal, &file, &grid->georef) ? SCARP_OK : fail_memory(error, grid->path);
    }
    close_handle(gdal, file.handles[0]);
    return status;
}

scarp_status gdal_read_sidecars(raster *grid, scarp_error *error) {
    return gdal_run(sidecar_task, grid, grid->path, error);
}

const char *gdal_identify(const char *path) {
    gdal_file file = {0};
    source_gdal_name(path, file.name);
    gdal_run(identify_task, &file, path, NULL);
    return file.driver;
}

static scarp_status list_task(const gdal_library *gdal, void *user, scarp_error *error) {
    (void)error;
    const gdal_job *job = user;
    GDALDatasetH handle = open_handle(gdal, job->file);
    char **names = handle ? gdal->GDALGetFileList(handle) : NULL;
    bool added = true;
    for (char **name = names; added && name && *name; name++) {
        added = !path_exists(*name) || path_list_add(job->files, *name);
    }
    gdal->CSLDestroy(names);
    close_handle(gdal, handle);
    return added ? SCARP_OK : SCARP_NO_MEMORY;
}

bool gdal_list_files(const char *path, path_list *files) {
    gdal_file file = {0};
    source_gdal_name(path, file.name);
    return gdal_run(list_task, &(gdal_job){&file, .files = files}, path, NULL) != SCARP_NO_MEMORY;
}
#else
scarp_status gdal_read_sidecars(raster *grid, scarp_error *error) {
    return fail(error, SCARP_UNSUPPORTED,
                "%s: not PNG, JPEG, OpenEXR, raw, ESRI ASCII, XYZ or a pack; GeoTIFF and other GIS "
                "formats need GDAL, which this build was made without",
                grid->path);
}

scarp_status gdal_open(raster *grid, raster_request *request, scarp_error *error) {
    (void)request;
    return gdal_read_sidecars(grid, error);
}

const char *gdal_identify(const char *path) {
    (void)path;
    return NULL;
}

bool gdal_list_files(const char *path, path_list *files) {
    (void)path, (void)files;
    return true;
}
#endif
