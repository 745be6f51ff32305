// A grid in a file, read a box at a time. Each format's reader gives what is stored; this layer
// turns that into metres with the north row first.
#pragma once

#include "system/input_file.h"

#include <scarp/dataset.h>
#include <stdatomic.h>

enum {
    SIDE_LIMIT = (1 << 21) + 1,   ///< Samples along a side.
    MEMORY_SAMPLES = 8193 * 8193, ///< The most that is held in memory rather than on disk.
};

/// Where a grid lies in its coordinate system.
typedef struct georef {
    bool known;
    /// As GDAL has it: x = [0] + col * [1] + row * [2] and y = [3] + col * [4] + row * [5], with
    /// the first sample at col = row = 0.5.
    double transform[6];
    char *wkt; ///< NULL if the system is unknown.
} georef;

/// The heights `(float)(n * step_m + base_m)` for whole numbers n. A step of 0 means any height.
typedef struct ladder {
    double step_m, base_m;
} ladder;

/// Where imagery lies on the heights, in the heights' columns and rows.
typedef struct imagery_frame {
    int64_t cols, rows;
    scarp_vec2 origin_samples, step_samples;
} imagery_frame;

typedef enum height_unit {
    UNIT_UNSTATED,  ///< A real length, metres unless the coordinate system suggests otherwise.
    UNIT_STATED,    ///< The file or the caller said.
    UNIT_ARBITRARY, ///< A heightmap's shades of grey.
} height_unit;

typedef struct raster raster;

/// Writes `box` as it is stored, four bytes a texel: a float, or RGBA if the raster is `colour`.
/// Rows are `stride` texels apart, which may be negative. Safe from several threads at once.
typedef scarp_status raster_reader(const raster *grid, scarp_box box, void *texels,
                                   ptrdiff_t stride, scarp_error *error);

struct raster {
    char *path;
    int64_t cols, rows;
    raster_reader *read;
    void (*release)(void *state);
    void *state;

    bool colour;
    bool by_rows;       ///< A narrow box costs as much as its whole rows.
    bool whole_numbers; ///< The stored type has no fractions.
    bool trusted;       ///< No value is to be taken for an untagged fill value.
    bool flip_rows, flip_cols;
    scarp_encoding encoding;
    height_unit unit;
    double scale, offset_m; ///< Metres are `stored * scale + offset_m`.
    ladder inner;           ///< What stored values that have fractions are known to lie on.
    bool has_nodata;
    float nodata;
    georef place;
    scarp_vec2 spacing_m; ///< If the file states it outright; else zeros.
    imagery_frame frame;  ///< Of this imagery, or of the imagery that comes with these heights.

    scarp_reporter reporter;
    raster *parent; ///< The mosaic that this is a tile of, which keeps the next for all.
    atomic_bool fill_value_noted;
};

typedef enum raster_use {
    RASTER_HEIGHTS,
    RASTER_IMAGERY,
    RASTER_OUTLINE, ///< Only the size, place and unit of the heights will be looked at.
} raster_use;

/// What a format's reader is asked to open.
typedef struct raster_request {
    const scarp_dataset_desc *desc;
    raster_use use;
    input_file file; ///< A reader that needs it later takes it, and leaves zeros.
} raster_request;

/// Opens one file of any format, with `desc`'s reading options. Close it whatever the outcome.
scarp_status raster_open(raster *grid, const char *path, const scarp_dataset_desc *desc,
                         raster_use use, scarp_error *error);

/// Starts a raster that has no reader yet.
scarp_status raster_begin(raster *grid, const char *path, const scarp_reporter *reporter,
                          scarp_error *error);
void raster_close(raster *grid);

/// Sets the size, unless it is empty or past the limit.
scarp_status raster_set_size(raster *grid, double cols, double rows, scarp_error *error);

/// Reads metres, with NaN for no data. Safe from several threads at once.
scarp_status raster_read_heights(raster *grid, scarp_box box, float *heights_m, ptrdiff_t stride,
                                 scarp_error *error);

/// Reads what is stored, with the north row first.
scarp_status raster_read_texels(const raster *grid, scarp_box box, void *texels, ptrdiff_t stride,
                                scarp_error *error);

ladder raster_ladder(const raster *grid);

/// The `index`-th box of `size` that a grid is cut into, by rows.
scarp_box raster_piece(int64_t cols, int64_t rows, scarp_texel size, int64_t index);

/// The coordinates of a sample.
scarp_vec2 georef_locate(const georef *place, double col, double row);

/// The column and row that have some coordinates.
scarp_vec2 georef_find(const georef *place, scarp_vec2 coordinates);

/// Makes `to` a copy with its own text.
bool georef_copy(georef *to, const georef *from);
