// Tells a file's format, and applies the caller's reading options to what the file says.
//
// To add a format that GDAL lacks, write a `format_opener`, declare it in readers.h and give it a
// row in FORMATS. If folders of it are tiles, add it to `format_has_tile_extension`.
// raw.c is a whole reader; pack_raster.c is the shortest.
#include "dataset/import/formats.h"

#include "base/status.h"
#include "dataset/import/sidecars.h"
#include "dataset/import/source_file.h"
#include "dataset/pack/format.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define RAW_EXTENSIONS "raw r8 r16 r32 f32"
#define SIDECAR_EXTENSIONS "hdr prj tfw tifw pgw pngw jgw jpgw wld"

enum { HEAD_BYTES = 4096 };

/// What a format is told by.
typedef struct probe {
    const char *path;
    char name[PATH_LIMIT]; ///< Without a ".gz".
    uint8_t head[HEAD_BYTES + 1];
    char text[HEAD_BYTES + 1]; ///< The head in lower case; empty if it is binary.
    bool has_raw_size;
} probe;

/// A file has the format if it starts with `magic`, has one of `extensions` or passes `test`.
typedef struct format {
    format_opener *open;
    const char *magic;
    size_t magic_bytes;
    const char *extensions;
    bool (*test)(const probe *file);
    const char *refusal; ///< In place of `open`.
} format;

static bool is_raw(const probe *file) {
    char header[PATH_LIMIT];
    return file->has_raw_size || (path_has_extension(file->name, RAW_EXTENSIONS) &&
                                  !source_find_sidecar(file->path, "hdr", header));
}

static bool is_web_page(const probe *file) {
    return strstr(file->text, "<html") || strstr(file->text, "<!doctype html");
}

static bool is_track(const probe *file) {
    return memcmp(file->head + 8, ".FIT", 4) == 0 || strstr(file->text, "<gpx") ||
           strstr(file->text, "\"featurecollection\"") ||
           (strstr(file->text, "<kml") && strstr(file->text, "<placemark"));
}

static bool is_esri_ascii(const probe *file) {
    return strstr(file->text, "ncols") && strstr(file->text, "nrows");
}

/// XML, Surfer and GRASS, whose lines of numbers could pass for points.
static bool is_gdal_text(const probe *file) {
    return file->text[strspn(file->text, "\xef\xbb\xbf \t\r\n")] == '<' ||
           strncmp(file->text, "dsaa", 4) == 0 || strstr(file->text, "north:");
}

/// Whether the last whole line has about as many numbers as a point does.
static bool ends_with_a_point(const probe *file) {
    int numbers = 0;
    int on_last_line = 0;
    for (const char *at = file->text; *at; at++) {
        numbers += isdigit((unsigned char)at[0]) && !isdigit((unsigned char)at[1]) && at[1] != '.';
        if ((*at == '\n' || *at == '\r') && numbers > 0) {
            on_last_line = numbers;
            numbers = 0;
        }
    }
    return on_last_line >= 3 && on_last_line <= 9;
}

#define MAGIC(bytes) .magic = (bytes), .magic_bytes = sizeof(bytes) - 1
#define UNPACK(kind) .refusal = "a " kind " file; unpack it first"

/// The first row that fits wins, and the last takes what is left.
static const format FORMATS[] = {
    {picture_open, MAGIC(PNG_MAGIC)},
    {gdal_open, MAGIC("II*\0")},
    {gdal_open, MAGIC("MM\0*")},
    {pack_open, MAGIC(PACK_MAGIC), .extensions = "scarp"},
    {exr_open, MAGIC("\x76\x2f\x31\x01")},
    {raw_open, .test = is_raw},
    {picture_open, MAGIC("\xff\xd8\xff")},
    {.extensions = SIDECAR_EXTENSIONS,
     .refusal = "this only describes a grid; open the data file of the same name"},
    {.extensions = "gpx geojson kml kmz tcx igc shp",
     .test = is_track,
     .refusal = "GPX, KML, GeoJSON or the like, not a grid; read it with `scarp_vectors_read`"},
    {.test = is_web_page,
     .refusal = "a web page, not a grid; if it is a download, that went wrong"},
    {MAGIC("LASF"), .refusal = "a LAS or LAZ point cloud, not a grid; PDAL can make one of it"},
    {MAGIC("PMTiles"), .refusal = "a PMTiles archive; open it by itself, named *.pmtiles"},
    {MAGIC("8BPS"), .refusal = "a Photoshop file; save it as PNG or TIFF"},
    {MAGIC("7z\xbc\xaf"), UNPACK("7-Zip")},
    {MAGIC("Rar!"), UNPACK("RAR")},
    {MAGIC("BZh"), UNPACK("bzip2")},
    {MAGIC("\3757zXZ"), UNPACK("XZ")},
    {MAGIC("\x28\xb5\x2f\xfd"), UNPACK("Zstandard")},
    {esri_ascii_open, .test = is_esri_ascii},
    {gdal_open, .extensions = "dem", .test = is_gdal_text},
    {xyz_open, .extensions = "xyz csv", .test = ends_with_a_point},
    {.open = gdal_open},
};

bool format_has_tile_extension(const char *path) {
    return path_has_extension(path, "tif tiff hgt asc bil flt dem dt0 dt1 dt2 bt ter xyz grd sdat "
                                    "hf2 exr zip gz tar tgz " RAW_EXTENSIONS);
}

/// UTF-16's zeros are dropped.
static void set_text(probe *file, size_t count) {
    bool wide = memcmp(file->head, "\xff\xfe", 2) == 0 || memcmp(file->head, "\xfe\xff", 2) == 0;
    if (wide || !memchr(file->head, 0, count)) {
        for (size_t i = 0, length = 0; i < count; i++) {
            file->text[length] = (char)tolower(file->head[i]);
            length += file->head[i] != 0;
        }
    }
}

/// Returns NULL on failure. `file` has its path and `has_raw_size`, and zeros.
static const format *identify(probe *file, scarp_error *error) {
    const format *last = &FORMATS[sizeof FORMATS / sizeof *FORMATS - 1];
    size_t count = HEAD_BYTES;
    if (path_is_folder(file->path)) {
        return last;
    }
    if (source_read_start(file->path, file->head, &count, error) != SCARP_OK) {
        return NULL;
    }
    if (count == 0) {
        fail(error, SCARP_BAD_INPUT, "%s: the file is empty", file->path);
        return NULL;
    }
    source_plain_name(file->path, file->name);
    set_text(file, count);
    const format *row = FORMATS;
    while (row < last && !(row->magic && memcmp(file->head, row->magic, row->magic_bytes) == 0) &&
           !(row->extensions && path_has_extension(file->name, row->extensions)) &&
           !(row->test && row->test(file))) {
        row++;
    }
    return row;
}

bool format_is_raster(const char *path) {
    probe file = {.path = path};
    bool is_part = path_has_extension(path, "aux ovr msk rrd xml json md pdf kml scarp") ||
                   (path_has_extension(path, "adf") && !strstr(path, "hdr.adf"));
    const format *row = is_part ? NULL : identify(&file, NULL);
    if (row && row->open == xyz_open) {
        // A note may end with a date, but it is mostly words.
        size_t letters = 0;
        for (const char *at = file.text; *at; at++) {
            letters += isalpha((unsigned char)*at) != 0;
        }
        return 4 * letters < strlen(file.text);
    }
    if (row && row->open == gdal_open) {
        bool is_note = file.text[0] && (path_has_extension(path, "txt") || !*path_extension(path));
        return !is_note && gdal_identify(path);
    }
    return row && row->open;
}

static bool list_files(const char *path, path_list *files, int vrt_depth) {
    if (!path_list_add(files, path) || !sidecars_list(path, files)) {
        return false;
    }
    if (path_is_folder(path)) {
        return path_list_add_folder(files, path, NULL, NULL) != SCARP_NO_MEMORY;
    }
    const format *row =
        format_has_tile_extension(path) ? NULL : identify(&(probe){.path = path}, NULL);
    if (!row || row->open != gdal_open || vrt_depth == 0) {
        return true;
    }
    // GDAL's list starts with the file itself, and does not look into a VRT's sources.
    path_list parts = {0};
    bool added = gdal_list_files(path, &parts);
    for (int i = 1; added && i < parts.count; i++) {
        added = list_files(parts.paths[i], files,
                           path_has_extension(parts.paths[i], "vrt") ? vrt_depth - 1 : 0);
    }
    path_list_free(&parts);
    return added;
}

bool format_list_files(const char *path, path_list *files) {
    return list_files(path, files, 4);
}

/// Makes columns run east and rows run south.
static void turn_north_up(raster *grid) {
    double *t = grid->georef.transform;
    for (int i = 0; i < 6; i++) {
        grid->georef.known &= fabs(t[i]) < 1e12;
    }
    grid->georef.known &= t[1] * t[5] != t[2] * t[4];
    if (grid->georef.known && t[1] < 0) {
        grid->flip_cols = true;
        t[0] += t[1] * (double)grid->cols;
        t[3] += t[4] * (double)grid->cols;
        t[1] = -t[1];
        t[4] = -t[4];
    }
    if (grid->georef.known && t[5] > 0) {
        grid->flip_rows = true;
        t[0] += t[2] * (double)grid->rows;
        t[3] += t[5] * (double)grid->rows;
        t[2] = -t[2];
        t[5] = -t[5];
    }
}

scarp_status raster_apply_options(raster *grid, const scarp_dataset_desc *desc,
                                  scarp_error *error) {
    if (desc->encoding != SCARP_ENCODING_GREY) {
        if (!grid->colour) {
            return fail(error, SCARP_BAD_INPUT,
                        "%s: `encoding` needs a picture with 8 bits each of red, green and blue",
                        grid->path);
        }
        bool terrarium = desc->encoding == SCARP_ENCODING_TERRARIUM;
        grid->encoding = desc->encoding;
        grid->scale = terrarium ? 1.0 / 256 : 0.1;
        grid->offset_m = terrarium ? -32768 : -10000;
        grid->unit = UNIT_STATED;
    }
    if (desc->height_scale != 0) {
        // A heightmap stays one: its extremes are never taken for no-data.
        grid->never_guess_nodata |= grid->unit == UNIT_ARBITRARY;
        grid->scale = desc->height_scale;
        grid->unit = UNIT_STATED;
    }
    if (!(fabs(grid->scale) < 1e12 && grid->scale != 0 && fabs(grid->offset_m) < 1e12)) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: a scale of %g and an offset of %g give no heights; give `height_scale`",
                    grid->path, grid->scale, grid->offset_m);
    }
    if (desc->has_nodata) {
        grid->has_nodata = true;
        grid->nodata = fabs(desc->nodata) < 1e38 ? (float)desc->nodata : NAN;
    }
    grid->flip_rows |= desc->flip_rows;
    return SCARP_OK;
}

/// Several of GDAL's text formats look like Scarp's own until they are parsed.
static bool gdal_knows_better(format_opener *open, const char *path) {
    const char *driver = open == esri_ascii_open || open == xyz_open ? gdal_identify(path) : NULL;
    return driver && strcmp(driver, "XYZ") != 0 && strcmp(driver, "AAIGrid") != 0;
}

static scarp_status open_with(format_opener *open, raster *grid, const char *path,
                              raster_request request, scarp_error *error) {
    scarp_status status = raster_begin(grid, path, &request.desc->reporter, error);
    if (status == SCARP_OK && open != gdal_open) {
        status = source_open(&request.file, path, error);
    }
    status = status == SCARP_OK ? open(grid, &request, error) : status;
    input_file_close(&request.file);
    if (status == SCARP_BAD_INPUT && gdal_knows_better(open, path)) {
        raster_close(grid);
        return open_with(gdal_open, grid, path, request, error);
    }
    if (status == SCARP_OK && (open == picture_open || open == esri_ascii_open)) {
        status = sidecars_read_georef(grid, error);
    }
    return status == SCARP_OK && open != pack_open ? sidecars_read_prj(grid, error) : status;
}

scarp_status raster_open(raster *grid, const char *path, const scarp_dataset_desc *desc, int flags,
                         scarp_error *error) {
    *grid = (raster){0};
    raster_request request = {desc, flags & RASTER_IMAGERY, .header_only = flags & RASTER_HEADER};
    scarp_error failure = {0};
    const format *row =
        identify(&(probe){path, .has_raw_size = !request.imagery && desc->raw_cols > 0}, &failure);
    if (row && !row->open) {
        fail(&failure, SCARP_BAD_INPUT, "%s: %s", path, row->refusal);
    } else if (row) {
        failure.status = open_with(row->open, grid, path, request, &failure);
    }
    if (failure.status != SCARP_OK) {
        return fail(error, failure.status, "%s", failure.message);
    }
    if (request.imagery && !grid->colour) {
        return fail(error, SCARP_BAD_INPUT, "%s: a grid of heights, not a picture", path);
    }
    turn_north_up(grid);
    return request.imagery ? SCARP_OK : raster_apply_options(grid, desc, error);
}

scarp_status raster_open_virtual(raster *grid, const char *name, raster_request request,
                                 scarp_error *error) {
    scarp_status status = raster_begin(grid, name, &request.desc->reporter, error);
    status = status == SCARP_OK ? gdal_open(grid, &request, error) : status;
    turn_north_up(grid);
    return status != SCARP_OK || request.imagery ? status
                                                 : raster_apply_options(grid, request.desc, error);
}
