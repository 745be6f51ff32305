#include "dataset/raster/raster.h"

#include "base/box.h"
#include "base/reporter.h"
#include "base/simd.h"
#include "base/status.h"
#include "system/text_buffer.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/// No height is this far from zero: such a value marks no data, whatever the file says.
static const float HEIGHT_LIMIT = 1e15F;

static char *copy_text(const char *text) {
    size_t bytes = strlen(text) + 1;
    char *copy = malloc(bytes);
    return copy ? memcpy(copy, text, bytes) : NULL;
}

scarp_status raster_begin(raster *grid, const char *path, const scarp_reporter *reporter,
                          scarp_error *error) {
    *grid = (raster){.path = copy_text(path), .scale = 1, .reporter = *reporter};
    return grid->path ? SCARP_OK : fail_memory(error, path);
}

void raster_close(raster *grid) {
    if (grid->state && grid->release) {
        grid->release(grid->state);
    }
    free(grid->path);
    free(grid->georef.wkt);
    *grid = (raster){0};
}

scarp_status raster_set_size(raster *grid, double cols, double rows, scarp_error *error) {
    if (!(cols >= 1 && rows >= 1 && cols == floor(cols) && rows == floor(rows))) {
        return fail(error, SCARP_BAD_INPUT, "%s: %g x %g is not the size of a grid", grid->path,
                    cols, rows);
    }
    if (cols > SIDE_LIMIT || rows > SIDE_LIMIT) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: %.0f x %.0f samples is past the limit of %d a side", grid->path, cols,
                    rows, SIDE_LIMIT);
    }
    grid->cols = (int64_t)cols;
    grid->rows = (int64_t)rows;
    return SCARP_OK;
}

static void reverse_texels(uint8_t *row, int64_t count) {
    for (uint8_t *last = row + 4 * (count - 1); row < last; row += 4, last -= 4) {
        uint8_t held[4];
        memcpy(held, row, 4);
        memcpy(row, last, 4);
        memcpy(last, held, 4);
    }
}

scarp_status raster_read_texels(const raster *grid, scarp_box box, void *texels, ptrdiff_t stride,
                                scarp_error *error) {
    scarp_box stored = box;
    uint8_t *first = texels;
    if (grid->flip_rows) {
        stored.min.z = grid->rows - box.max.z;
        stored.max.z = grid->rows - box.min.z;
        first += 4 * stride * (box_height(box) - 1);
        stride = -stride;
    }
    if (grid->flip_cols) {
        stored.min.x = grid->cols - box.max.x;
        stored.max.x = grid->cols - box.min.x;
    }
    scarp_status status = grid->read(grid, stored, first, stride, error);
    for (int64_t z = 0; status == SCARP_OK && grid->flip_cols && z < box_height(box); z++) {
        reverse_texels(first + 4 * stride * z, box_width(box));
    }
    return status;
}

bool is_grey(const float rgb[3], bool integer_type) {
    // Each channel may be dithered on its own.
    float tolerance = fmaxf(integer_type ? 3 : 0.001F, 0.012F * fabsf(rgb[0]));
    return !(fabsf(rgb[0] - rgb[1]) > tolerance || fabsf(rgb[0] - rgb[2]) > tolerance);
}

scarp_status fail_colour(const raster *grid, scarp_error *error) {
    return fail(error, SCARP_BAD_INPUT,
                "%s: a colour picture, not heights; drape it with `imagery_path`%s", grid->path,
                grid->colour ? ", or give `encoding` terrain-rgb or terrarium" : "");
}

/// Replaces RGBA by the number that it encodes. False if it should be grey and is not.
static bool decode_colours(scarp_encoding encoding, float *row, int64_t count) {
    for (int64_t x = 0; x < count; x++) {
        uint8_t rgba[4];
        memcpy(rgba, &row[x], 4);
        // Encoded black is 10 km or more below the sea, and is what tools pad a picture with.
        if (rgba[3] == 0 || (encoding != SCARP_ENCODING_GREY && !(rgba[0] | rgba[1] | rgba[2]))) {
            row[x] = NAN;
        } else if (encoding != SCARP_ENCODING_GREY) {
            row[x] = (float)(rgba[0] << 16 | rgba[1] << 8 | rgba[2]);
        } else if (is_grey((float[]){rgba[0], rgba[1], rgba[2]}, true)) {
            row[x] = rgba[0];
        } else {
            return false;
        }
    }
    return true;
}

/// What files put in voids without saying so.
static bool is_usual_fill(const raster *grid, float value) {
    static const float FILLS[] = {-9999, -32767, -32768, -99999, -999999, 32767, 65535};
    for (size_t i = 0; i < sizeof FILLS / sizeof *FILLS; i++) {
        if (value == FILLS[i]) {
            return true;
        }
    }
    return value == -10000 && !grid->integer_type; // In whole metres, it is in an ocean trench.
}

/// Whether the row holds anything that could mean no data. Nearly all rows do not.
VECTORISED static bool may_hold_nodata(const float *row, int64_t count, float low, float high,
                                       float nodata) {
    int ambiguous = 0;
#pragma omp simd reduction(| : ambiguous)
    for (int64_t x = 0; x < count; x++) {
        ambiguous |= !(row[x] > low) | !(row[x] < high) | (row[x] == nodata);
    }
    return ambiguous;
}

static void mark_nodata(raster *grid, float *row, int64_t count) {
    // In scaled data and in heightmaps, the ends of the stored range are heights like any other.
    bool guess = !grid->has_nodata && !grid->never_guess_nodata && grid->unit != UNIT_ARBITRARY &&
                 (grid->scale == 1 || !grid->integer_type);
    float nodata = grid->has_nodata ? grid->nodata : NAN;
    if (!may_hold_nodata(row, count, guess ? -9999 : -HEIGHT_LIMIT, guess ? 32767 : HEIGHT_LIMIT,
                         nodata)) {
        return;
    }
    atomic_bool *noted = &(grid->parent ? grid->parent : grid)->fill_value_noted;
    for (int64_t x = 0; x < count; x++) {
        bool guessed = guess && is_usual_fill(grid, row[x]);
        if (guessed && !atomic_load(noted) && !atomic_exchange(noted, true)) {
            report_note(&grid->reporter, "%s: taking %.0f to mean no data; `nodata` overrides this",
                        grid->path, row[x]);
        }
        if (guessed || row[x] == nodata || !(fabsf(row[x]) < HEIGHT_LIMIT)) {
            row[x] = NAN;
        }
    }
}

static void scale_row(float *row, int64_t count, double scale, double offset_m) {
#pragma omp simd
    for (int64_t x = 0; x < count; x++) {
        row[x] = (float)(row[x] * scale + offset_m);
    }
}

scarp_status raster_read_heights(raster *grid, scarp_box box, float *heights_m, ptrdiff_t stride,
                                 scarp_error *error) {
    scarp_status status = raster_read_texels(grid, box, heights_m, stride, error);
    for (int64_t z = 0; status == SCARP_OK && z < box_height(box); z++) {
        float *row = heights_m + z * stride;
        if (grid->colour && !decode_colours(grid->encoding, row, box_width(box))) {
            return fail_colour(grid, error);
        }
        mark_nodata(grid, row, box_width(box));
        if (grid->scale != 1 || grid->offset_m != 0) {
            scale_row(row, box_width(box), grid->scale, grid->offset_m);
        }
    }
    return status;
}

scarp_status raster_read(raster *grid, bool colour, scarp_box box, void *texels, ptrdiff_t stride,
                         scarp_error *error) {
    return colour ? raster_read_texels(grid, box, texels, stride, error)
                  : raster_read_heights(grid, box, texels, stride, error);
}

void raster_set_unit(raster *grid, const char *name) {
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
    for (size_t i = 0; name && i < sizeof UNITS / sizeof *UNITS; i++) {
        for (const char *const *known = UNITS[i].names; *known; known++) {
            if (strcasecmp(name, *known) == 0) {
                grid->scale *= UNITS[i].metres;
                grid->offset_m *= UNITS[i].metres;
                grid->unit = UNIT_STATED;
            }
        }
    }
}

quantization raster_quantization(const raster *grid) {
    quantization stored = grid->integer_type ? (quantization){1, 0} : grid->stored_quantum;
    return (quantization){fabs(stored.step_m * grid->scale),
                          stored.base_m * grid->scale + grid->offset_m};
}

scarp_texel raster_chunk_size(const raster *grid) {
    const int64_t side = 512;
    return grid->by_rows || grid->in_strips
               ? (scarp_texel){grid->cols, ceil_div(side * side, grid->cols)}
               : (scarp_texel){side, side};
}

scarp_box raster_chunk(int64_t cols, int64_t rows, scarp_texel size, int64_t index) {
    int64_t across = ceil_div(cols, size.x);
    scarp_texel min = {index % across * size.x, index / across * size.z};
    return (scarp_box){min, {min_i64(min.x + size.x, cols), min_i64(min.z + size.z, rows)}};
}

scarp_vec2 grid_span(int64_t cols, int64_t rows) {
    return (scarp_vec2){(double)max_i64(cols - 1, 1), (double)max_i64(rows - 1, 1)};
}

void georef_resample(scarp_georef *place, scarp_vec2 first, scarp_vec2 step) {
    double *t = place->transform;
    scarp_vec2 corner = georef_locate(place, first.x - step.x / 2, first.z - step.z / 2);
    memcpy(
        t,
        (double[]){corner.x, t[1] * step.x, t[2] * step.z, corner.z, t[4] * step.x, t[5] * step.z},
        sizeof place->transform);
}

scarp_vec2 georef_locate(const scarp_georef *place, double col, double row) {
    const double *t = place->transform;
    return (scarp_vec2){t[0] + (col + 0.5) * t[1] + (row + 0.5) * t[2],
                        t[3] + (col + 0.5) * t[4] + (row + 0.5) * t[5]};
}

scarp_vec2 georef_find(const scarp_georef *place, scarp_vec2 coordinates) {
    const double *t = place->transform;
    scarp_vec2 offset = {coordinates.x - t[0], coordinates.z - t[3]};
    double area = t[1] * t[5] - t[2] * t[4];
    return (scarp_vec2){(offset.x * t[5] - offset.z * t[2]) / area - 0.5,
                        (offset.z * t[1] - offset.x * t[4]) / area - 0.5};
}

bool georef_copy(scarp_georef *to, const scarp_georef *from) {
    *to = *from;
    to->wkt = from->wkt ? copy_text(from->wkt) : NULL;
    return to->wkt || !from->wkt;
}

void attribution_add(char credits[SCARP_ATTRIBUTION_BYTES], const char *credit) {
    if (!strstr(credits, credit)) {
        text_append(credits, credits[0] ? "; " : "", SCARP_ATTRIBUTION_BYTES);
        text_append(credits, credit, SCARP_ATTRIBUTION_BYTES);
    }
    for (char *at = credits; (at = strpbrk(at, "\r\n\t"));) {
        *at = ' ';
    }
}
