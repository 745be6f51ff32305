#include "dataset/import/input.h"

#include "base/reporter.h"
#include "base/status.h"
#include "dataset/import/crop.h"
#include "dataset/import/drape.h"
#include "dataset/import/file_list.h"
#include "dataset/import/formats.h"
#include "dataset/import/georeference.h"
#include "dataset/import/mosaic.h"

#include <math.h>

static bool is_spacing(double metres) {
    return metres == 0 || (metres >= 1e-6 && metres <= 1e6);
}

static bool is_place(scarp_degrees place) {
    return fabs(place.latitude_deg) <= 90 && fabs(place.longitude_deg) <= 360;
}

/// Says what is wrong, or returns NULL.
static const char *invalid_field(const scarp_dataset_desc *desc) {
    if (!desc || !desc->paths || desc->path_count < 1) {
        return "paths must name at least one file";
    }
    for (int i = 0; i < desc->path_count; i++) {
        if (!desc->paths[i]) {
            return "paths must not hold NULL";
        }
    }
    if (!is_spacing(desc->spacing_m.x) || !is_spacing(desc->spacing_m.z)) {
        return "spacing_m must be from 0.000001 to 1000000";
    }
    if (!(fabs(desc->height_scale) < 1e12 && fabs(desc->height_offset_m) < 1e12)) {
        return "height_scale and height_offset_m must be within 1e12 of zero";
    }
    if (desc->raw_cols < 0 || desc->raw_rows < 0 || !desc->raw_cols != !desc->raw_rows) {
        return "raw_cols and raw_rows must both be positive, or both 0";
    }
    if (!is_place(desc->start) || !is_place(desc->south_west) || !is_place(desc->north_east) ||
        (desc->has_bbox && desc->south_west.latitude_deg >= desc->north_east.latitude_deg)) {
        return "start, south_west and north_east must be on the globe, and south below north";
    }
    if (desc->max_zoom < 0 || desc->max_zoom > 22) {
        return "max_zoom must be from 0 to 22";
    }
    return (unsigned)desc->encoding > SCARP_ENCODING_TERRARIUM ? "encoding is not an encoding"
                                                               : NULL;
}

static scarp_status add_inputs(path_list *inputs, const char *const *paths, int count,
                               scarp_error *error) {
    path_list files = {0};
    scarp_status status = file_list_add(&files, paths, count, false, error);
    for (int i = 0; i < files.count; i++) {
        status = format_list_files(files.paths[i], inputs) ? status : fail_memory(error, paths[0]);
    }
    path_list_free(&files);
    return status;
}

scarp_status terrain_list_inputs(const scarp_dataset_desc *desc, path_list *inputs,
                                 scarp_error *error) {
    const char *mistake = invalid_field(desc);
    scarp_status status = mistake
                              ? fail(error, SCARP_BAD_ARGUMENT, "scarp_dataset_desc.%s", mistake)
                              : add_inputs(inputs, desc->paths, desc->path_count, error);
    if (desc && desc->imagery_path) {
        scarp_status imagery =
            add_inputs(inputs, &desc->imagery_path, 1, status == SCARP_OK ? error : NULL);
        status = status == SCARP_OK ? imagery : status;
    }
    return status;
}

static scarp_status open_layer(raster *grid, const char *const *paths, int count,
                               const scarp_dataset_desc *desc, bool imagery, scarp_error *error) {
    path_list files = {0};
    scarp_status status = file_list_add(&files, paths, count, true, error);
    if (status == SCARP_OK) {
        status = files.count == 1 ? raster_open(grid, files.paths[0], desc,
                                                imagery ? RASTER_IMAGERY : RASTER_HEIGHTS, error)
                                  : mosaic_open(grid, paths[0], &files, desc, imagery, error);
    }
    path_list_free(&files);
    return status;
}

static scarp_status open_imagery(terrain_input *input, const scarp_dataset_desc *desc,
                                 layer_opener *open, scarp_error *error) {
    bool packed = !desc->imagery_path && input->heights.frame.cols > 0;
    if (!packed && !desc->imagery_path) {
        return SCARP_OK;
    }
    const char *path = packed ? input->heights.path : desc->imagery_path;
    scarp_status status = open ? open(input, path, true, desc, error)
                               : open_layer(&input->imagery, &path, 1, desc, true, error);
    float white = input->imagery.white;
    terrain_notes credit = input->imagery.notes; // Draping replaces the raster.
    if (status == SCARP_OK && white > UINT8_MAX && white != UINT16_MAX) {
        report_note(&desc->reporter,
                    "%s: taking %g to be white; gdal_translate -ot Byte -scale overrides this",
                    path, white);
    }
    if (status == SCARP_OK && !packed) {
        status = drape(&input->imagery, &input->heights, error);
    }
    input->metadata.imagery = input->imagery.frame;
    attribution_add(input->metadata.notes.attribution, credit.attribution);
    return status;
}

scarp_status terrain_input_open(terrain_input *input, const scarp_dataset_desc *desc,
                                layer_opener *open_heights, layer_opener *open_picture,
                                scarp_error *error) {
    *input = (terrain_input){0};
    raster *heights = &input->heights;
    scarp_status status =
        open_heights ? open_heights(input, desc->paths[0], false, desc, error)
                     : open_layer(heights, desc->paths, desc->path_count, desc, false, error);
    if (status == SCARP_OK) {
        status = georeference_resolve(heights, desc, &input->metadata, error);
    }
    if (status != SCARP_OK) {
        return status;
    }
    input->metadata.info = (scarp_dataset_info){
        heights->cols, heights->rows, input->metadata.info.spacing_m, INFINITY, .max_m = -INFINITY};
    input->metadata.quantum = raster_quantization(heights);
    input->metadata.georef = heights->georef;
    input->metadata.notes = heights->notes;
    // Remote imagery is fetched for the crop alone. Any other may be laid out on the whole.
    bool crops = desc->has_bbox && !open_heights;
    status = crops && open_picture ? crop_to_region(input, desc, error) : SCARP_OK;
    status = status == SCARP_OK ? open_imagery(input, desc, open_picture, error) : status;
    return status == SCARP_OK && crops && !open_picture ? crop_to_region(input, desc, error)
                                                        : status;
}

void terrain_input_close(terrain_input *input) {
    raster_close(&input->heights);
    raster_close(&input->imagery);
}
