// ESRI ASCII grids: a header of names and numbers, then the heights from the north-west.
#include "dataset/import/readers.h"

#include "base/reporter.h"
#include "base/status.h"
#include "dataset/raster/spool.h"
#include "system/text_reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NCOLS, NROWS, X_CORNER, Y_CORNER, X_CENTRE, Y_CENTRE, CELL_SIZE, DX, DY, NODATA, KEY_COUNT };

static const char *const KEYS[KEY_COUNT] = {"ncols",     "nrows",       "xllcorner", "yllcorner",
                                            "xllcenter", "yllcenter",   "cellsize",  "dx",
                                            "dy",        "nodata_value"};

typedef struct header {
    bool given[KEY_COUNT];
    double values[KEY_COUNT];
} header;

/// The key that the line starts with, or `KEY_COUNT`. The reader moves past a key.
static int take_key(text_reader *text) {
    for (int key = 0; key < KEY_COUNT; key++) {
        if (text_take_word(text, KEYS[key])) {
            return key;
        }
    }
    return KEY_COUNT;
}

/// Leaves the reader at the first line of heights. Lines before the first key are a title.
static scarp_status read_header(text_reader *text, header *head, scarp_error *error) {
    bool started = false;
    while (text_next_line(text)) {
        int key = take_key(text);
        if (key == KEY_COUNT && started) {
            return SCARP_OK;
        }
        if (key == KEY_COUNT) {
            continue;
        }
        text_field field = {0};
        text->comma_delimits = false;
        text_next_field(text, &field);
        for (size_t length = strlen(field.text); length && field.text[length - 1] == ',';) {
            field.text[--length] = 0;
        }
        if (!text_number(text, &field, &head->values[key]) || head->given[key]) {
            return text_fail(text, error,
                             head->given[key] ? "%s is given twice, now as '%s'"
                                              : "%s needs a number, not '%s'",
                             KEYS[key], field.text);
        }
        head->given[key] = started = true;
    }
    return text_fail(text, error, "the file ends before the heights; it may be cut short");
}

static scarp_status apply_header(raster *grid, const header *head, int64_t file_bytes,
                                 scarp_error *error) {
    const double *values = head->values;
    scarp_vec2 cell = {values[head->given[DX] ? DX : CELL_SIZE],
                       values[head->given[DY] ? DY : CELL_SIZE]};
    if (!head->given[NCOLS] || !head->given[NROWS] || !(cell.x > 0 && cell.z > 0)) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: its header needs ncols, nrows and a cellsize above 0", grid->path);
    }
    scarp_status status = raster_set_size(grid, values[NCOLS], values[NROWS], error);
    if (status == SCARP_OK && grid->cols * grid->rows > file_bytes / 2) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: its header claims %" PRId64 " x %" PRId64
                    " samples, more than the file can hold; it may be cut short",
                    grid->path, grid->cols, grid->rows);
    }
    double west = head->given[X_CENTRE] ? values[X_CENTRE] - cell.x / 2 : values[X_CORNER];
    double south = head->given[Y_CENTRE] ? values[Y_CENTRE] - cell.z / 2 : values[Y_CORNER];
    grid->georef =
        (scarp_georef){true, {west, cell.x, 0, south + values[NROWS] * cell.z, 0, -cell.z}, NULL};
    grid->has_nodata = head->given[NODATA];
    grid->nodata = text_height(values[NODATA]);
    return status;
}

/// Rows may be broken over lines in any way, so only the count of the heights can be checked.
static scarp_status read_heights(raster *grid, text_reader *text, float *row, scarp_error *error) {
    scarp_texel at = {0};
    scarp_status status = SCARP_OK;
    text_detect_delimiters(text);
    do {
        for (text_field field; status == SCARP_OK && text_next_field(text, &field);) {
            double value = 0;
            if (!field.text[0]) {
                continue;
            }
            if (!text_number(text, &field, &value)) {
                return text_fail(text, error, "'%s' is not a height", field.text);
            }
            if (at.z == grid->rows) {
                return text_fail(text, error, "there are more heights than ncols x nrows");
            }
            row[at.x++] = text_height(value);
            if (at.x == grid->cols) {
                status =
                    spool_write(grid->state, (scarp_box){{0, at.z}, {at.x, at.z + 1}}, row, error);
                status = status == SCARP_OK ? text_progress(text, &grid->reporter, error) : status;
                at = (scarp_texel){0, at.z + 1};
            }
        }
    } while (status == SCARP_OK && text_next_line(text));
    if (status == SCARP_OK && at.z < grid->rows) {
        return text_fail(text, error,
                         "the file ends after %" PRId64 " of its %" PRId64
                         " heights; it may be cut short",
                         at.z * grid->cols + at.x, grid->cols * grid->rows);
    }
    return status == SCARP_OK ? text_finish(text, error) : status;
}

static scarp_status parse(raster *grid, raster_request *request, text_reader *text,
                          scarp_error *error) {
    header head = {0};
    scarp_status status = read_header(text, &head, error);
    if (status == SCARP_OK) {
        status = apply_header(grid, &head, request->file.size_bytes, error);
    }
    if (status != SCARP_OK || request->header_only) {
        return status;
    }
    float *row = malloc((size_t)grid->cols * sizeof *row);
    status = row ? spool_attach(grid, TEXT_IN_MEMORY, error) : fail_memory(error, grid->path);
    if (row && status == SCARP_OK) {
        status = read_heights(grid, text, row, error);
    }
    free(row);
    return status;
}

scarp_status esri_ascii_open(raster *grid, raster_request *request, scarp_error *error) {
    text_reader text;
    scarp_status status = text_open(&text, &request->file, error);
    status = status == SCARP_OK ? parse(grid, request, &text, error) : status;
    text_close(&text);
    return status;
}
