// Tells a file's format, and applies the caller's reading options to what the file says.
#include "dataset/import/formats.h"

#include "base/box.h"
#include "base/status.h"
#include "dataset/pack/format.h"
#include "system/folders.h"

#include <ctype.h>
#include <string.h>

enum { HEAD_BYTES = 4096 };

static scarp_status refuse_sidecar(raster *grid, raster_request *request, scarp_error *error) {
    (void)request;
    return fail(error, SCARP_BAD_INPUT,
                "%s: this only describes a grid; open the data file of the same name", grid->path);
}

static scarp_status refuse_web_page(raster *grid, raster_request *request, scarp_error *error) {
    (void)request;
    return fail(error, SCARP_BAD_INPUT,
                "%s: a web page or XML, not a grid; if it is a download, that went wrong, and if "
                "it is a VRT, open its tiles",
                grid->path);
}

/// Gives the start of a text file in lower case, with UTF-16's zeros dropped. False if it is
/// binary.
static bool as_text(const uint8_t *head, size_t count, char *text) {
    bool wide = memcmp(head, "\xff\xfe", 2) == 0 || memcmp(head, "\xfe\xff", 2) == 0;
    for (size_t i = 0; i < count; i++) {
        if (head[i]) {
            *text++ = (char)(head[i] >= 'A' && head[i] <= 'Z' ? head[i] - 'A' + 'a' : head[i]);
        } else if (!wide) {
            return false;
        }
    }
    *text = 0;
    return true;
}

/// Whether the last whole line has about as many numbers as a point does.
static bool ends_with_a_point(const char *text) {
    int numbers = 0;
    int on_last_line = 0;
    for (const char *at = text; *at; at++) {
        numbers += isdigit((unsigned char)at[0]) && !isdigit((unsigned char)at[1]) && at[1] != '.';
        if ((*at == '\n' || *at == '\r') && numbers > 0) {
            on_last_line = numbers;
            numbers = 0;
        }
    }
    return on_last_line >= 3 && on_last_line <= 9;
}

static format_opener *choose_text_format(const char *path, const char *text) {
    if (path_has_extension(path, "hdr prj tfw pgw jgw wld")) {
        return refuse_sidecar;
    }
    if (text[strspn(text, "\xef\xbb\xbf \t\r\n")] == '<') {
        return refuse_web_page;
    }
    if (strstr(text, "ncols") && strstr(text, "nrows")) {
        return esri_ascii_open;
    }
    bool gdal_text = strncmp(text, "dsaa", 4) == 0 || path_has_extension(path, "dem");
    return !gdal_text && (path_has_extension(path, "xyz csv") || ends_with_a_point(text))
               ? xyz_open
               : gdal_open;
}

static format_opener *choose_format(const raster_request *request, const uint8_t *head,
                                    size_t count) {
    const char *path = request->file.path;
    bool heights = request->use != RASTER_IMAGERY;
    char header[PATH_LIMIT];
    char text[HEAD_BYTES + 1];
    if (memcmp(head, PNG_MAGIC, 8) == 0) {
        return picture_open;
    }
    if (memcmp(head, "II*", 4) == 0 || memcmp(head, "MM\0*", 4) == 0) {
        return gdal_open;
    }
    if (memcmp(head, PACK_MAGIC, PACK_MAGIC_BYTES) == 0 || path_has_extension(path, "scarp")) {
        return pack_open;
    }
    if (heights && request->desc->raw_cols > 0) {
        return raw_open;
    }
    if (path_has_extension(path, RAW_EXTENSIONS)) {
        return path_find_sidecar(path, "hdr", header) ? gdal_open : raw_open;
    }
    if (memcmp(head, "\xff\xd8\xff", 3) == 0) {
        return picture_open;
    }
    return heights && as_text(head, count, text) ? choose_text_format(path, text) : gdal_open;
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

static scarp_status apply_options(raster *grid, const scarp_dataset_desc *desc,
                                  scarp_error *error) {
    if (desc->encoding != SCARP_ENCODING_GREY) {
        if (!grid->colour) {
            return fail(error, SCARP_BAD_INPUT,
                        "%s: --encoding needs a picture with 8 bits each of red, green and blue",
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
                    "%s: a scale of %g and an offset of %g give no heights; give --height-scale",
                    grid->path, grid->scale, grid->offset_m);
    }
    if (desc->has_nodata) {
        grid->has_nodata = true;
        grid->nodata = fabs(desc->nodata) < 1e38 ? (float)desc->nodata : NAN;
    }
    grid->flip_rows |= desc->flip_rows;
    return SCARP_OK;
}

static scarp_status open_by_content(raster *grid, raster_request *request, scarp_error *error) {
    uint8_t head[HEAD_BYTES + 1] = {0};
    size_t count = (size_t)min_i64(HEAD_BYTES, request->file.size_bytes);
    if (count == 0) {
        return fail(error, SCARP_BAD_INPUT, "%s: the file is empty", grid->path);
    }
    scarp_status status = input_file_read(&request->file, 0, head, count, error);
    return status == SCARP_OK ? choose_format(request, head, count)(grid, request, error) : status;
}

scarp_status raster_open(raster *grid, const char *path, const scarp_dataset_desc *desc,
                         raster_use use, scarp_error *error) {
    raster_request request = {.desc = desc, .use = use};
    scarp_status status = raster_begin(grid, path, &desc->reporter, error);
    if (status == SCARP_OK) {
        status = input_file_open(&request.file, path, error);
    }
    if (status == SCARP_OK) {
        status = open_by_content(grid, &request, error);
    }
    input_file_close(&request.file);
    if (status != SCARP_OK) {
        return status;
    }
    turn_north_up(grid);
    return use == RASTER_IMAGERY ? SCARP_OK : apply_options(grid, desc, error);
}
