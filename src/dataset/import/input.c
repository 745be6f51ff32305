#include "dataset/import/input.h"

#include "base/status.h"
#include "dataset/import/drape.h"
#include "dataset/import/formats.h"
#include "dataset/import/georeference.h"
#include "dataset/import/mosaic.h"
#include "dataset/raster/reporter.h"

#include <math.h>

/// What is looked for in a folder. Sidecars, notes and thumbnails have other names.
static const char TILE_EXTENSIONS[] =
    "tif tiff hgt zip gz asc bil flt dem dt0 dt1 dt2 bt ter xyz png grd sdat hf2 " RAW_EXTENSIONS;

static bool is_spacing(double metres) {
    return metres == 0 || (metres >= 1e-6 && metres <= 1e6);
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
    return (unsigned)desc->encoding > SCARP_ENCODING_TERRARIUM ? "encoding is not an encoding"
                                                               : NULL;
}

scarp_status terrain_list_files(const scarp_dataset_desc *desc, path_list *files,
                                scarp_error *error) {
    *files = (path_list){0};
    const char *mistake = invalid_field(desc);
    if (mistake) {
        return fail(error, SCARP_BAD_ARGUMENT, "scarp_dataset_desc.%s", mistake);
    }
    scarp_status status = SCARP_OK;
    for (int i = 0; status == SCARP_OK && i < desc->path_count; i++) {
        const char *path = desc->paths[i];
        int before = files->count;
        if (path_is_folder(path)) {
            status = path_list_add_folder(files, path, TILE_EXTENSIONS, error);
        } else if (!path_list_add(files, path)) {
            status = fail_memory(error, path);
        }
        if (status == SCARP_OK && files->count == before) {
            status = fail(error, SCARP_BAD_INPUT, "%s: the folder has no elevation files", path);
        }
    }
    return status;
}

static scarp_status open_imagery(terrain_input *input, const scarp_dataset_desc *desc,
                                 scarp_error *error) {
    bool packed = !desc->imagery_path && input->heights.frame.cols > 0;
    if (!packed && !desc->imagery_path) {
        return SCARP_OK;
    }
    const char *path = packed ? input->heights.path : desc->imagery_path;
    scarp_status status = raster_open(&input->imagery, path, desc, RASTER_IMAGERY, error);
    if (status == SCARP_OK && !packed) {
        status = drape(&input->imagery, &input->heights, error);
    }
    input->metadata.imagery = input->imagery.frame;
    return status;
}

scarp_status terrain_input_open(terrain_input *input, const scarp_dataset_desc *desc,
                                const path_list *files, scarp_error *error) {
    *input = (terrain_input){0};
    raster *heights = &input->heights;
    scarp_status status = files->count == 1
                              ? raster_open(heights, files->paths[0], desc, RASTER_HEIGHTS, error)
                              : mosaic_open(heights, desc, files, error);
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
    return open_imagery(input, desc, error);
}

void terrain_input_close(terrain_input *input) {
    raster_close(&input->heights);
    raster_close(&input->imagery);
}
