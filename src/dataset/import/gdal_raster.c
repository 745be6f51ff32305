// The formats that GDAL reads.
#include "dataset/import/formats.h"

#include "base/status.h"

#define NEEDS_GDAL \
    "%s: not PNG, JPEG, raw, ESRI ASCII, XYZ or a pack; GeoTIFF and other GIS formats need GDAL, "

#ifdef SCARP_GDAL_LIBRARY
#include "base/box.h"
#include "dataset/import/gdal_library.h"
#include "dataset/raster/reporter.h"
#include "system/folders.h"

#include <SDL_mutex.h>
#include <stdlib.h>
#include <string.h>

enum {
    HANDLE_LIMIT = 8,
    ARCHIVE_ENTRY_LIMIT = 64,
    /// A blank tile under the best compression still takes more room than this allows for.
    SAMPLES_PER_BYTE_LIMIT = 1 << 14,
};

/// A GDAL handle serves one thread at a time, so a file that decodes in parallel gets several.
typedef struct gdal_file {
    gdal_library gdal;
    char name[2 * PATH_LIMIT];
    int handle_count;
    GDALDatasetH handles[HANDLE_LIMIT];
    SDL_mutex *locks[HANDLE_LIMIT];
    int bands[4]; ///< Of red, green, blue and alpha; 0 for none.
} gdal_file;

static void release(void *state) {
    gdal_file *file = state;
    for (int i = 0; i < HANDLE_LIMIT; i++) {
        if (file->handles[i]) {
            gdal_enter(&file->gdal);
            file->gdal.GDALClose(file->handles[i]);
            gdal_leave(&file->gdal);
        }
        SDL_DestroyMutex(file->locks[i]);
    }
    free(file);
}

static GDALDatasetH open_handle(const gdal_file *file) {
    return file->gdal.GDALOpenEx(file->name, GDAL_OF_RASTER, GDAL_DRIVERS, NULL, NULL);
}

static bool read_band(const gdal_library *gdal, GDALRasterBandH band, scarp_box box,
                      GDALDataType type, void *out, ptrdiff_t step_bytes, ptrdiff_t row_bytes) {
    int cols = (int)box_width(box);
    int rows = (int)box_height(box);
    return gdal->GDALRasterIOEx(band, GF_Read, (int)box.min.x, (int)box.min.z, cols, rows, out,
                                cols, rows, type, step_bytes, row_bytes, NULL) == CE_None;
}

/// Looks a palette's colours up, and makes a pixel clear if all of its bands say no-data.
static void finish_colours(const gdal_file *file, GDALRasterBandH first, uint8_t *row,
                           int64_t count) {
    const gdal_library *gdal = &file->gdal;
    GDALColorTableH palette = gdal->GDALGetRasterColorTable(first);
    int tagged = 0;
    double nodata = gdal->GDALGetRasterNoDataValue(first, &tagged);
    for (uint8_t *rgba = row; rgba < row + 4 * count; rgba += 4) {
        bool clear = tagged && rgba[0] == nodata && rgba[1] == nodata && rgba[2] == nodata;
        const GDALColorEntry *entry = palette ? gdal->GDALGetColorEntry(palette, rgba[0]) : NULL;
        if (entry) {
            uint8_t colour[4] = {(uint8_t)entry->c1, (uint8_t)entry->c2, (uint8_t)entry->c3,
                                 (uint8_t)entry->c4};
            memcpy(rgba, colour, 4);
        } else if (!file->bands[3]) {
            rgba[3] = UINT8_MAX;
        }
        rgba[3] = clear ? 0 : rgba[3];
    }
}

/// Applies a mask or an alpha band, which some files have in place of a no-data value.
static bool apply_mask(const raster *grid, GDALRasterBandH band, scarp_box box, float *texels,
                       ptrdiff_t stride) {
    const gdal_library *gdal = &((const gdal_file *)grid->state)->gdal;
    if (!(gdal->GDALGetMaskFlags(band) & GMF_PER_DATASET)) {
        return true;
    }
    int64_t cols = box_width(box);
    uint8_t *mask = malloc((size_t)(cols * box_height(box)));
    bool read = mask && read_band(gdal, gdal->GDALGetMaskBand(band), box, GDT_Byte, mask, 1, cols);
    for (int64_t i = 0; read && i < box_area(box); i++) {
        if (!mask[i]) {
            texels[i / cols * stride + i % cols] = grid->colour ? 0 : NAN;
        }
    }
    free(mask);
    return read;
}

static bool read_with(const raster *grid, GDALDatasetH handle, scarp_box box, uint8_t *texels,
                      ptrdiff_t stride) {
    const gdal_file *file = grid->state;
    const gdal_library *gdal = &file->gdal;
    GDALRasterBandH first = gdal->GDALGetRasterBand(handle, 1);
    bool read = grid->colour || read_band(gdal, first, box, GDT_Float32, texels, 4, 4 * stride);
    for (int c = 0; read && grid->colour && c < 4 && file->bands[c]; c++) {
        GDALRasterBandH band = gdal->GDALGetRasterBand(handle, file->bands[c]);
        read = read_band(gdal, band, box, GDT_Byte, texels + c, 4, 4 * stride);
    }
    for (int64_t z = 0; read && grid->colour && z < box_height(box); z++) {
        finish_colours(file, first, texels + 4 * stride * z, box_width(box));
    }
    return read && apply_mask(grid, first, box, (void *)texels, stride);
}

static int lock_a_handle(gdal_file *file, scarp_box box) {
    for (int i = 0; i < file->handle_count; i++) {
        if (SDL_TryLockMutex(file->locks[i]) == 0) {
            return i;
        }
    }
    int any = (int)((box.min.x + box.min.z) / 128 % file->handle_count);
    SDL_LockMutex(file->locks[any]);
    return any;
}

static scarp_status read_box(const raster *grid, scarp_box box, void *texels, ptrdiff_t stride,
                             scarp_error *error) {
    gdal_file *file = grid->state;
    int slot = lock_a_handle(file, box);
    gdal_enter(&file->gdal);
    if (!file->handles[slot]) {
        file->handles[slot] = open_handle(file);
    }
    scarp_status status = SCARP_OK;
    if (!file->handles[slot] || !read_with(grid, file->handles[slot], box, texels, stride)) {
        status = gdal_fail(&file->gdal, SCARP_BAD_INPUT, grid->path,
                           "the file is cut short or damaged", error);
    }
    gdal_leave(&file->gdal);
    SDL_UnlockMutex(file->locks[slot]);
    return status;
}

/// Opens the first grid in a zip file.
static void open_in_archive(const raster *grid, gdal_file *file, const char *absolute) {
    snprintf(file->name, sizeof file->name, "/vsizip/{%s}", absolute);
    char **entries = file->gdal.VSIReadDirRecursive(file->name);
    for (int i = 0; entries && entries[i] && i < ARCHIVE_ENTRY_LIMIT && !file->handles[0]; i++) {
        snprintf(file->name, sizeof file->name, "/vsizip/{%s}/%.1000s", absolute, entries[i]);
        file->handles[0] = strstr(entries[i], "..") ? NULL : open_handle(file);
        if (file->handles[0] && entries[1]) {
            report_note(&grid->reporter, "%s: reading %s from it; unpack it to read another",
                        grid->path, entries[i]);
        }
    }
    file->gdal.CSLDestroy(entries);
}

static scarp_status open_first(raster *grid, const input_file *input, bool *archived,
                               scarp_error *error) {
    gdal_file *file = grid->state;
    // GDAL gives meanings to some relative names and to /vsi, such as network addresses.
    char absolute[PATH_LIMIT];
    char magic[4] = "";
    if (!path_resolve(".", absolute) && grid->path[0] != '/') {
        return fail(error, SCARP_IO_FAILED, "%s: cannot find the working folder", grid->path);
    }
    size_t used = grid->path[0] == '/' ? 0 : strlen(absolute);
    snprintf(absolute + used, sizeof absolute - used, "/./%s", grid->path + (grid->path[0] == '/'));
    input_file_read(input, 0, magic, sizeof magic, NULL);
    bool gzipped = memcmp(magic, "\x1f\x8b\x08", 3) == 0 && path_has_extension(grid->path, "gz");
    bool zipped = memcmp(magic, "PK\3\4", 4) == 0;
    *archived = zipped || gzipped;
    if (zipped) {
        open_in_archive(grid, file, absolute);
    } else {
        snprintf(file->name, sizeof file->name, "%s%s", gzipped ? "/vsigzip/" : "", absolute);
        file->handles[0] = open_handle(file);
    }
    if (file->handles[0] && file->gdal.GDALGetRasterCount(file->handles[0]) > 0) {
        return SCARP_OK;
    }
    return gdal_fail(&file->gdal, SCARP_BAD_INPUT, grid->path,
                     zipped ? "the archive is cut short, or holds no grid that Scarp reads"
                            : "not a kind of grid that Scarp reads, or cut short",
                     error);
}

static bool is_one_of(const char *word, const char *const *words) {
    while (*words && SDL_strcasecmp(word, *words) != 0) {
        words++;
    }
    return *words != NULL;
}

static void read_unit(raster *grid, const gdal_library *gdal, GDALRasterBandH band) {
    static const struct {
        double metres;
        const char *names[8];
    } UNITS[] = {
        {1, {"m", "metre", "metres", "meter", "meters"}},
        {0.3048, {"ft", "foot", "feet", "international foot"}},
        {1200.0 / 3937, {"US survey foot", "us-ft", "ftUS", "Foot_US", "sft", "US survey feet"}},
        {0.1, {"dm", "decimetre", "decimeter"}},
        {0.01, {"cm", "centimetre", "centimeter"}},
        {0.001, {"mm", "millimetre", "millimeter"}},
        {1000, {"km", "kilometre", "kilometer"}},
    };
    grid->scale = gdal->GDALGetRasterScale(band, NULL);
    grid->offset_m = gdal->GDALGetRasterOffset(band, NULL);
    const char *name = gdal->GDALGetRasterUnitType(band);
    for (size_t i = 0; name && i < sizeof UNITS / sizeof *UNITS; i++) {
        if (is_one_of(name, UNITS[i].names)) {
            grid->scale *= UNITS[i].metres;
            grid->offset_m *= UNITS[i].metres;
            grid->unit = UNIT_STATED;
        }
    }
}

static scarp_status choose_bands(raster *grid, raster_use use, scarp_error *error) {
    gdal_file *file = grid->state;
    const gdal_library *gdal = &file->gdal;
    int count = gdal->GDALGetRasterCount(file->handles[0]);
    GDALRasterBandH first = gdal->GDALGetRasterBand(file->handles[0], 1);
    GDALDataType type = gdal->GDALGetRasterDataType(first);
    bool red = gdal->GDALGetRasterColorInterpretation(first) == GCI_RedBand;
    if (type != GDT_Byte && (use == RASTER_IMAGERY || red)) {
        return fail(error, SCARP_BAD_INPUT,
                    use == RASTER_IMAGERY
                        ? "%s: imagery needs 8 bits a band; gdal_translate -ot Byte -scale makes it"
                        : "%s: a colour picture, not heights",
                    grid->path);
    }
    grid->colour = use == RASTER_IMAGERY ||
                   (type == GDT_Byte && (count >= 3 || gdal->GDALGetRasterColorTable(first)));
    for (int c = 0; c < 3; c++) {
        file->bands[c] = count >= 3 ? c + 1 : 1;
    }
    GDALRasterBandH last = gdal->GDALGetRasterBand(file->handles[0], count);
    file->bands[3] = gdal->GDALGetRasterColorInterpretation(last) == GCI_AlphaBand ? count : 0;
    grid->integer_type = type != GDT_Float32 && type != GDT_Float64;
    if (!grid->colour) {
        int tagged = 0;
        double nodata = gdal->GDALGetRasterNoDataValue(first, &tagged);
        // A tag that no float can equal leaves the usual fill values to be guessed.
        grid->has_nodata = tagged && fabs(nodata) < 1e38;
        grid->nodata = grid->has_nodata ? (float)nodata : 0;
        read_unit(grid, gdal, first);
        if (count > 1 && !file->bands[3]) {
            report_note(&grid->reporter, "%s: reading the first of its %d bands", grid->path,
                        count);
        }
    }
    return SCARP_OK;
}

/// Some drivers make up zeros for what a file lacks, and others would only fail much later.
static scarp_status check_length(raster *grid, const char *driver, int64_t file_bytes,
                                 scarp_error *error) {
    gdal_file *file = grid->state;
    const gdal_library *gdal = &file->gdal;
    GDALRasterBandH band = gdal->GDALGetRasterBand(file->handles[0], 1);
    int block_cols = 0;
    int block_rows = 0;
    gdal->GDALGetBlockSize(band, &block_cols, &block_rows);
    grid->by_rows = block_cols > 4096;
    int64_t samples = grid->cols * grid->rows;
    int64_t needed = samples > MEMORY_SAMPLES ? samples / SAMPLES_PER_BYTE_LIMIT : 0;
    if (is_one_of(driver, (const char *[]){"ENVI", "EHdr", "BT", "Terragen", "SAGA", NULL})) {
        needed = samples * gdal->GDALGetDataTypeSizeBytes(gdal->GDALGetRasterDataType(band)) *
                 gdal->GDALGetRasterCount(file->handles[0]);
    }
    if (needed > file_bytes) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: its header claims %.0f x %.0f samples, more than the file can hold; it "
                    "may be cut short",
                    grid->path, (double)grid->cols, (double)grid->rows);
    }
    float last = 0;
    scarp_box corner = {{grid->cols - 1, grid->rows - 1}, {grid->cols, grid->rows}};
    return samples > MEMORY_SAMPLES ? raster_read_texels(grid, corner, &last, 1, error) : SCARP_OK;
}

static scarp_status describe(raster *grid, raster_request *request, scarp_error *error) {
    gdal_file *file = grid->state;
    const gdal_library *gdal = &file->gdal;
    bool archived = false;
    scarp_status status = open_first(grid, &request->file, &archived, error);
    if (status != SCARP_OK) {
        return status;
    }
    GDALDatasetH handle = file->handles[0];
    const char *driver = gdal->GDALGetDriverShortName(gdal->GDALGetDatasetDriver(handle));
    file->handle_count = strcmp(driver, "GTiff") == 0 && !archived ? HANDLE_LIMIT : 1;
    georef place = {.wkt = (char *)gdal->GDALGetProjectionRef(handle)};
    place.known = gdal->GDALGetGeoTransform(handle, place.transform) == CE_None;
    place.wkt = place.wkt && place.wkt[0] ? place.wkt : NULL;
    // What drivers give for a file that says nothing of its place.
    const double *t = place.transform;
    place.known &= t[0] != 0 || t[3] != 0 || t[1] != 1 || t[5] != 1;
    // Terragen's rows are given north first, but with a step that says otherwise.
    if (strcmp(driver, "Terragen") == 0) {
        place.transform[5] = -fabs(t[5]);
    }
    if (!georef_copy(&grid->georef, &place)) {
        return fail_memory(error, grid->path);
    }
    status = raster_set_size(grid, gdal->GDALGetRasterXSize(handle),
                             gdal->GDALGetRasterYSize(handle), error);
    if (status == SCARP_OK) {
        status = choose_bands(grid, request->use, error);
    }
    if (!place.known && grid->integer_type && grid->unit == UNIT_UNSTATED && grid->scale == 1 &&
        gdal->GDALGetRasterDataType(gdal->GDALGetRasterBand(handle, 1)) != GDT_Int16) {
        grid->unit = UNIT_ARBITRARY;
    }
    // Deflate shrinks by at most 1032.
    int64_t room_bytes = request->file.size_bytes * (archived ? 1032 : 1);
    return status == SCARP_OK ? check_length(grid, driver, room_bytes, error) : status;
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
        file->locks[i] = SDL_CreateMutex();
        if (!file->locks[i]) {
            return fail_memory(error, grid->path);
        }
    }
    if (!gdal_load(&file->gdal)) {
        return fail(error, SCARP_UNSUPPORTED, NEEDS_GDAL "and %s is not installed", grid->path,
                    SCARP_GDAL_LIBRARY);
    }
    gdal_enter(&file->gdal);
    scarp_status status = describe(grid, request, error);
    gdal_leave(&file->gdal);
    return status;
}
#else
scarp_status gdal_open(raster *grid, raster_request *request, scarp_error *error) {
    (void)request;
    return fail(error, SCARP_UNSUPPORTED, NEEDS_GDAL "which this build was made without",
                grid->path);
}
#endif
