#ifdef SCARP_GDAL_LIBRARY
#include "dataset/import/gdal_bands.h"

#include "base/angles.h"
#include "base/box.h"
#include "base/reporter.h"

#include <stdlib.h>
#include <string.h>

void bands_read_scale(GDALRasterBandH band, raster *grid) {
    const gdal_library *gdal = gdal_load();
    int tagged = 0;
    double nodata = gdal->GDALGetRasterNoDataValue(band, &tagged);
    // A tag that no float can equal leaves the usual fill values to be guessed.
    if (tagged && fabs(nodata) < 1e38 && !grid->colour && !grid->has_nodata) {
        grid->has_nodata = true;
        grid->nodata = (float)nodata;
    }
    grid->scale = gdal->GDALGetRasterScale(band, NULL);
    grid->offset_m = gdal->GDALGetRasterOffset(band, NULL);
    if (grid->scale != 1 || grid->offset_m != 0) {
        grid->unit = UNIT_UNSTATED;
    }
    raster_set_unit(grid, gdal->GDALGetRasterUnitType(band));
}

/// Sensors fill only part of 16 bits, so white is the 99th percentile unless the values look like
/// one of the usual ranges.
static float find_white(const gdal_library *gdal, const band_layout *layout, GDALDatasetH handle,
                        const raster *grid) {
    enum { SIDE = 48 };
    double values[3 * SIDE * SIDE] = {0};
    if (gdal->GDALDatasetRasterIOEx(handle, GF_Read, 0, 0, (int)grid->cols, (int)grid->rows, values,
                                    SIDE, SIDE, GDT_Float64, layout->colour_count,
                                    (int *)layout->numbers, 0, 0, 0, NULL) != CE_None) {
        return UINT8_MAX;
    }
    double nodata = gdal->GDALGetRasterNoDataValue(gdal->GDALGetRasterBand(handle, 1), NULL);
    size_t count = 0;
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        values[count] = values[i];
        count += values[i] > 0 && values[i] != nodata;
    }
    qsort(values, count, sizeof *values, compare_doubles);
    float high = count ? (float)fmin(values[count * 99 / 100], 1e30) : 1;
    if (high <= UINT8_MAX) {
        return high <= 1.5F && !grid->integer_type ? 1 : UINT8_MAX;
    }
    return high >= 1 << 14 && high <= UINT16_MAX ? UINT16_MAX : high;
}

/// The number of the first band that is tagged with `meaning`, or 0.
static int find_band(const gdal_library *gdal, GDALDatasetH handle, GDALColorInterp meaning) {
    for (int number = 1; number <= gdal->GDALGetRasterCount(handle); number++) {
        if (gdal->GDALGetRasterColorInterpretation(gdal->GDALGetRasterBand(handle, number)) ==
            meaning) {
            return number;
        }
    }
    return 0;
}

void bands_choose(band_layout *layout, GDALDatasetH handle, raster *grid, bool imagery) {
    const gdal_library *gdal = gdal_load();
    GDALRasterBandH first = gdal->GDALGetRasterBand(handle, 1);
    GDALDataType type = gdal->GDALGetRasterDataType(first);
    const char *pixel_type = gdal->GDALGetMetadataItem(first, "PIXELTYPE", "IMAGE_STRUCTURE");
    const char *bit_count = gdal->GDALGetMetadataItem(first, "NBITS", "IMAGE_STRUCTURE");
    int alpha = find_band(gdal, handle, GCI_AlphaBand);
    int count = gdal->GDALGetRasterCount(handle) - (alpha > 1);
    int rgb[3] = {find_band(gdal, handle, GCI_RedBand), find_band(gdal, handle, GCI_GreenBand),
                  find_band(gdal, handle, GCI_BlueBand)};
    bool tagged = rgb[0] && rgb[1] && rgb[2];
    bool has_palette = gdal->GDALGetRasterColorTable(first) != NULL;
    layout->signed_bytes = type == GDT_Byte && pixel_type && strcmp(pixel_type, "SIGNEDBYTE") == 0;
    layout->colour_count = tagged || (count >= 3 && (imagery || type == GDT_Byte)) ? 3 : 1;
    for (int c = 0; c < layout->colour_count; c++) {
        layout->numbers[c] = tagged ? rgb[c] : c + 1;
    }
    layout->numbers[layout->colour_count] = alpha;
    layout->has_alpha = alpha > 1;
    layout->unused_count = layout->colour_count == 1 ? count - 1 : 0;

    int block_cols = 0;
    gdal->GDALGetBlockSize(first, &block_cols, &(int){0});
    grid->by_rows = block_cols > 4096;
    grid->in_strips = block_cols == grid->cols;
    grid->integer_type = gdal->GDALDataTypeIsInteger(type);
    grid->is_8_bit = gdal->GDALGetDataTypeSizeBytes(type) == 1;
    grid->colour = imagery || (type == GDT_Byte && (layout->colour_count == 3 || has_palette));
    if (imagery && !has_palette && type == GDT_Byte && bit_count) {
        grid->white = (float)((1 << clamp_i64(strtol(bit_count, NULL, 10), 1, 8)) - 1);
    } else if (imagery && !has_palette && type != GDT_Byte) {
        grid->white = find_white(gdal, layout, handle, grid);
    }
    if (!grid->georef.known && grid->integer_type && type != GDT_Int16) {
        grid->unit = UNIT_ARBITRARY;
    }
    if (!grid->colour) {
        bands_read_scale(first, grid);
        grid->nodata -= layout->signed_bytes && grid->nodata > INT8_MAX ? 256 : 0;
    }
}

static void to_rgba(const band_layout *layout, GDALColorTableH palette, float white,
                    const float *stored, uint8_t rgba[4]) {
    const GDALColorEntry *entry =
        palette
            ? gdal_load()->GDALGetColorEntry(palette, (int)fminf(fmaxf(stored[0], 0), UINT16_MAX))
            : NULL;
    if (entry) {
        memcpy(rgba,
               (uint8_t[]){(uint8_t)entry->c1, (uint8_t)entry->c2, (uint8_t)entry->c3,
                           (uint8_t)entry->c4},
               4);
        return;
    }
    for (int c = 0; c < 3; c++) {
        float value = stored[layout->colour_count == 3 ? c : 0] * (UINT8_MAX / white) + 0.5F;
        rgba[c] = value >= UINT8_MAX ? UINT8_MAX : value > 0 ? (uint8_t)value : 0;
    }
    // Only an alpha of 8 bits has a known range. Any other is all or nothing.
    bool graded = layout->has_alpha && white == UINT8_MAX && stored[layout->colour_count] < white;
    rgba[3] = graded ? (uint8_t)stored[layout->colour_count] : UINT8_MAX;
}

/// Turns interleaved bands into texels. A pixel is clear if its alpha is 0, or all of its bands say
/// no-data.
static scarp_status convert(const band_layout *layout, GDALRasterBandH first, const raster *grid,
                            const float *stored, scarp_box box, float *texels, ptrdiff_t stride,
                            scarp_error *error) {
    const gdal_library *gdal = gdal_load();
    GDALColorTableH palette = gdal->GDALGetRasterColorTable(first);
    int tagged = 0;
    double tag = gdal->GDALGetRasterNoDataValue(first, &tagged);
    double nodata = tagged && grid->colour ? tag : NAN;
    int last = layout->colour_count - 1;
    for (int64_t z = 0; z < box_height(box); z++) {
        float *row = texels + z * stride;
        for (int64_t x = 0; x < box_width(box);
             x++, stored += layout->colour_count + layout->has_alpha) {
            bool clear =
                (layout->has_alpha && !(stored[last + 1] > 0)) || isnan(stored[0]) ||
                (stored[0] == nodata && stored[last / 2] == nodata && stored[last] == nodata);
            if (clear) {
                row[x] = grid->colour ? 0 : NAN;
            } else if (grid->colour) {
                to_rgba(layout, palette, grid->white > 0 ? grid->white : UINT8_MAX, stored,
                        (uint8_t *)&row[x]);
            } else if (last == 0 || is_grey(stored, grid->integer_type)) {
                row[x] = stored[0] - (layout->signed_bytes && stored[0] > INT8_MAX ? 256.0F : 0);
            } else {
                return fail_colour(grid, error);
            }
        }
    }
    return SCARP_OK;
}

static bool read_band(GDALRasterBandH band, scarp_box box, GDALDataType type, void *out,
                      ptrdiff_t row_bytes) {
    int cols = (int)box_width(box);
    int rows = (int)box_height(box);
    return gdal_load()->GDALRasterIOEx(band, GF_Read, (int)box.min.x, (int)box.min.z, cols, rows,
                                       out, cols, rows, type, 0, row_bytes, NULL) == CE_None;
}

/// Applies a mask, which some files have in place of a no-data value.
static scarp_status apply_mask(GDALRasterBandH band, const raster *grid, scarp_box box,
                               float *texels, ptrdiff_t stride, scarp_error *error) {
    const gdal_library *gdal = gdal_load();
    if (gdal->GDALGetMaskFlags(band) != GMF_PER_DATASET) {
        return SCARP_OK;
    }
    int64_t cols = box_width(box);
    uint8_t *mask = malloc((size_t)(cols * box_height(box)));
    if (!mask) {
        return fail_memory(error, grid->path);
    }
    bool read = read_band(gdal->GDALGetMaskBand(band), box, GDT_Byte, mask, cols);
    for (int64_t i = 0; read && i < box_area(box); i++) {
        if (!mask[i]) {
            texels[i / cols * stride + i % cols] = grid->colour ? 0 : NAN;
        }
    }
    free(mask);
    return read ? SCARP_OK : SCARP_IO_FAILED;
}

static scarp_status read_interleaved(const band_layout *layout, GDALDatasetH handle,
                                     const raster *grid, scarp_box box, void *texels,
                                     ptrdiff_t stride, scarp_error *error) {
    const gdal_library *gdal = gdal_load();
    int count = layout->colour_count + layout->has_alpha;
    int cols = (int)box_width(box);
    int rows = (int)box_height(box);
    GSpacing pixel_bytes = (GSpacing)sizeof(float) * count;
    float *stored = malloc((size_t)(box_width(box) * box_height(box) * pixel_bytes));
    if (!stored) {
        return fail_memory(error, grid->path);
    }
    scarp_status status = SCARP_IO_FAILED;
    if (gdal->GDALDatasetRasterIOEx(handle, GF_Read, (int)box.min.x, (int)box.min.z, cols, rows,
                                    stored, cols, rows, GDT_Float32, count, (int *)layout->numbers,
                                    pixel_bytes, pixel_bytes * cols, sizeof(float),
                                    NULL) == CE_None) {
        status = convert(layout, gdal->GDALGetRasterBand(handle, 1), grid, stored, box, texels,
                         stride, error);
    }
    free(stored);
    return status;
}

scarp_status bands_read(const band_layout *layout, GDALDatasetH handle, const raster *grid,
                        scarp_box box, void *texels, ptrdiff_t stride, scarp_error *error) {
    GDALRasterBandH first = gdal_load()->GDALGetRasterBand(handle, 1);
    scarp_status status = SCARP_OK;
    if (grid->colour || layout->colour_count > 1 || layout->has_alpha || layout->signed_bytes) {
        status = read_interleaved(layout, handle, grid, box, texels, stride, error);
    } else if (!read_band(first, box, GDT_Float32, texels, 4 * stride)) {
        status = SCARP_IO_FAILED;
    }
    return status == SCARP_OK ? apply_mask(first, grid, box, texels, stride, error) : status;
}
#else
typedef int gdal_is_not_in_this_build;
#endif
