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

/// The heights `(float)(n * step_m + base_m)` for whole numbers n. A step of 0 means any height.
typedef struct quantization {
    double step_m, base_m;
} quantization;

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

/// What a terrain's file keeps for those who use it.
typedef struct terrain_notes {
    char attribution[SCARP_ATTRIBUTION_BYTES];
    bool has_baked_edits;
    uint8_t *shapes; ///< As in `scarp_provenance`. They belong to a pack's header or a dataset.
    size_t shape_bytes;
} terrain_notes;

/// Adds a credit to the line, unless it is there.
void attribution_add(char credits[SCARP_ATTRIBUTION_BYTES], const char *credit);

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
    bool by_rows;            ///< A narrow box costs as much as its whole rows.
    bool in_strips;          ///< It is stored in whole rows, however short.
    bool integer_type;       ///< The stored type has no fractions.
    bool never_guess_nodata; ///< No value is to be taken for an untagged fill value.
    bool is_8_bit;
    bool flip_rows, flip_cols;
    float white; ///< The stored value of imagery that becomes 255; 0 if it is 255.
    scarp_encoding encoding;
    height_unit unit;
    double scale, offset_m;      ///< Metres are `stored * scale + offset_m`.
    quantization stored_quantum; ///< Of stored floats, if it is known.
    bool has_nodata;
    float nodata;
    scarp_georef georef;
    terrain_notes notes;
    scarp_vec2 spacing_m; ///< If the file states it outright; else zeros.
    imagery_frame frame;  ///< Of this imagery, or of the imagery that comes with these heights.

    scarp_reporter reporter;
    raster *parent; ///< The mosaic that this is a tile of, whose `fill_value_noted` counts.
    atomic_bool fill_value_noted;
};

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

/// One of the two above: RGBA if `colour`, and else metres.
scarp_status raster_read(raster *grid, bool colour, scarp_box box, void *texels, ptrdiff_t stride,
                         scarp_error *error);

/// Applies the name of a unit of length to the scale and the offset, if it is a known one.
void raster_set_unit(raster *grid, const char *name);

/// Whether red, green and blue are as near as a paint program leaves them in a grey picture.
bool is_grey(const float rgb[3], bool integer_type);

/// Fails because the raster is in colour, and so not heights.
scarp_status fail_colour(const raster *grid, scarp_error *error);

quantization raster_quantization(const raster *grid);

/// The size of box in which all of it is read quickest, by several threads.
scarp_texel raster_chunk_size(const raster *grid);

/// The `index`-th box of `size` that a grid is cut into, by rows.
scarp_box raster_chunk(int64_t cols, int64_t rows, scarp_texel size, int64_t index);

/// Samples from the first to the last, or 1 if there is only one.
scarp_vec2 grid_span(int64_t cols, int64_t rows);

/// Makes it that of a grid whose first sample lies at `first` in this one, and whose samples are
/// `step` apart.
void georef_resample(scarp_georef *place, scarp_vec2 first, scarp_vec2 step);

/// The coordinates of a sample.
scarp_vec2 georef_locate(const scarp_georef *place, double col, double row);

/// The column and row that have some coordinates.
scarp_vec2 georef_find(const scarp_georef *place, scarp_vec2 coordinates);

/// Makes `to` a copy with its own text.
bool georef_copy(scarp_georef *to, const scarp_georef *from);
