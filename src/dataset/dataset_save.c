// Packs and exports a dataset, or files that were never opened as one.
#include "dataset/dataset_internal.h"

#include "base/box.h"
#include "base/cover_source.h"
#include "base/reporter.h"
#include "base/status.h"
#include "dataset/export/export.h"
#include "dataset/grid/stats.h"
#include "dataset/import/georeference.h"
#include "dataset/input_files.h"
#include "dataset/pack/writer.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { STRIP_ROWS = 64 };

typedef struct save_job {
    const scarp_dataset *dataset;
    const scarp_source *changed; ///< Optional.
    terrain_input input;
    const scarp_save_desc *desc;
    scarp_texel first; ///< The dataset's sample that is written first.
} save_job;

/// Takes the caller's height wherever it is not the dataset's own, so untouched voids stay voids.
static scarp_status overlay_changes(const save_job *save, scarp_box box, float *heights_m,
                                    ptrdiff_t stride, scarp_error *error) {
    int64_t count = box_width(box) * box_height(box);
    float *own_m = malloc(2 * (size_t)count * sizeof *own_m);
    if (!own_m) {
        return fail_memory(error, save->input.heights.path);
    }
    float *changed_m = own_m + count;
    save->dataset->heights.fill(save->dataset->heights.user, 0, box, own_m);
    save->changed->fill(save->changed->user, 0, box, changed_m);
    for (int64_t i = 0; i < count; i++) {
        if (changed_m[i] != own_m[i]) {
            heights_m[i / box_width(box) * stride + i % box_width(box)] = changed_m[i];
        }
    }
    free(own_m);
    return SCARP_OK;
}

static scarp_status read_changed(const save_job *save, scarp_box box, void *texels,
                                 ptrdiff_t stride, scarp_error *error) {
    scarp_status status = scarp_dataset_read(save->dataset, box, texels, stride, error);
    return status == SCARP_OK && save->changed ? overlay_changes(save, box, texels, stride, error)
                                               : status;
}

static scarp_status read_heights(const raster *grid, scarp_box box, void *texels, ptrdiff_t stride,
                                 scarp_error *error) {
    const save_job *save = grid->state;
    return read_changed(save, box_shift(box, save->first), texels, stride, error);
}

typedef struct derived_read {
    const save_job *save;
    scarp_error *error;
    scarp_status status;
} derived_read;

static void fill_heights(void *user, int level, scarp_box box, void *texels) {
    derived_read *read = user;
    if (read->status == SCARP_OK) {
        read->status = level == 0
                           ? read_changed(read->save, box, texels, box_width(box), read->error)
                           : fail(read->error, SCARP_BAD_ARGUMENT,
                                  "scarp_save_desc.derive may read only level 0");
    }
    if (read->status != SCARP_OK) {
        memset(texels, 0, (size_t)box_area(box) * sizeof(float));
    }
}

static scarp_status read_derived(const raster *grid, scarp_box box, void *texels, ptrdiff_t stride,
                                 scarp_error *error) {
    assert(stride == box_width(box));
    (void)stride;
    derived_read read = {grid->state, error, SCARP_OK};
    const scarp_dataset *dataset = read.save->dataset;
    const scarp_dataset_info *info = &dataset->metadata.info;
    scarp_source heights = {fill_heights,       &read,
                            info->spacing_m,    .cols = info->cols,
                            .rows = info->rows, .provenance = &dataset->provenance};
    scarp_source layer = read.save->desc->derive(&heights);
    layer.fill(layer.user, 0, box_shift(box, read.save->first), texels);
    return read.status;
}

/// The heights are read too, which finds their voids and any damage to a pack.
static scarp_status read_layer(const raster *grid, scarp_box box, void *texels, ptrdiff_t stride,
                               scarp_error *error) {
    const save_job *save = grid->state;
    float *values = texels;
    box = box_shift(box, save->first);
    assert(stride == box_width(box));
    save->desc->layer->fill(save->desc->layer->user, 0, box, values);
    float *heights_m = malloc((size_t)(stride * STRIP_ROWS) * sizeof *heights_m);
    scarp_status status = heights_m ? SCARP_OK : fail_memory(error, grid->path);
    for (int64_t z = box.min.z; heights_m && status == SCARP_OK && z < box.max.z; z += STRIP_ROWS) {
        scarp_box strip = {{box.min.x, z}, {box.max.x, min_i64(z + STRIP_ROWS, box.max.z)}};
        status = scarp_dataset_read(save->dataset, strip, heights_m, stride, error);
        int64_t count = status == SCARP_OK ? box_area(strip) : 0;
#pragma omp simd
        for (int64_t i = 0; i < count; i++) {
            values[i] += heights_m[i] - heights_m[i];
        }
        values += count;
    }
    free(heights_m);
    return status;
}

static scarp_status read_imagery(const raster *grid, scarp_box box, void *texels, ptrdiff_t stride,
                                 scarp_error *error) {
    const scarp_dataset *dataset = ((const save_job *)grid->state)->dataset;
    return dataset->pack
               ? pack_reader_read(dataset->pack, LAYER_IMAGERY, box, texels, stride, error)
               : spool_read(&dataset->picture.levels[0], box, texels, stride, error);
}

static scarp_status check_desc(const scarp_save_desc *desc, const path_list *sources,
                               scarp_error *error) {
    if (!desc || !desc->path) {
        return fail(error, SCARP_BAD_ARGUMENT, "scarp_save_desc.path is missing");
    }
    if (!(desc->max_error_m >= 0 && desc->max_error_m <= 1e6)) {
        return fail(error, SCARP_BAD_ARGUMENT,
                    "scarp_save_desc.max_error_m must be from 0 to 1000000");
    }
    for (int i = 0; i < sources->count; i++) {
        if (path_is_same(desc->path, sources->paths[i])) {
            return fail(error, SCARP_BAD_ARGUMENT, "%s is an input; write to another file",
                        desc->path);
        }
    }
    return SCARP_OK;
}

static scarp_status fail_unbounded(const scarp_dataset *dataset, scarp_error *error) {
    return fail(error, SCARP_BAD_ARGUMENT, "%s: choose a region with `south_west, north_east`",
                dataset->files.paths[0]);
}

/// The rasters own nothing, so they need no closing.
static scarp_status begin_save(save_job *save, const scarp_dataset *dataset,
                               const scarp_save_desc *desc, scarp_error *error) {
    scarp_status status = check_desc(desc, &dataset->files, error);
    if (status != SCARP_OK) {
        return status;
    }
    if (dataset->remote_heights.layer) {
        return fail_unbounded(dataset, error);
    }
    const terrain_metadata *metadata = &dataset->metadata;
    const scarp_source *changed = desc->heights;
    const scarp_source *given = desc->layer ? desc->layer : changed;
    if (given && (!given->fill || given->cols != metadata->info.cols ||
                  given->rows != metadata->info.rows)) {
        return fail(error, SCARP_BAD_ARGUMENT,
                    "scarp_save_desc.%s needs a fill, and the dataset's columns and rows",
                    desc->layer ? "layer" : "heights");
    }
    raster layer = {.path = dataset->files.paths[0],
                    .state = save,
                    .never_guess_nodata = true,
                    .scale = 1,
                    .reporter = desc->reporter};
    *save = (save_job){dataset, changed, .input = {*metadata, layer, .imagery = layer}, desc};
    save->input.metadata.notes.has_baked_edits |= changed != NULL;
    save->input.heights.cols = metadata->info.cols;
    save->input.heights.rows = metadata->info.rows;
    save->input.heights.read = read_heights;
    save->input.imagery.cols = metadata->imagery.cols;
    save->input.imagery.rows = metadata->imagery.rows;
    save->input.imagery.read = read_imagery;
    return SCARP_OK;
}

static bool is_crop(scarp_area crop_m) {
    return crop_m.min.x != 0 || crop_m.min.z != 0 || crop_m.max.x != 0 || crop_m.max.z != 0;
}

/// `features` may be NULL.
static scarp_status write_pack(terrain_input *input, feature_tiles *features,
                               const scarp_save_desc *desc, scarp_error *error) {
    if (is_crop(desc->crop_m) || desc->layer || desc->derive) {
        return fail(error, SCARP_BAD_ARGUMENT,
                    "scarp_save_desc.crop_m, layer and derive are only for an export");
    }
    packing_desc map =
        features ? feature_tiles_packing(features, &desc->reporter) : (packing_desc){0};
    atomic_file file;
    scarp_status status = features ? packed_tiles_check(&map, desc->path, error) : SCARP_OK;
    status = status == SCARP_OK ? atomic_file_begin(&file, desc->path, error) : status;
    if (status != SCARP_OK) {
        return status;
    }
    pack_settings settings = {.max_error_m = desc->max_error_m, .reporter = desc->reporter};
    status = pack_write(&file, input, &settings, error);
    status = status == SCARP_OK && features ? packed_tiles_write(&file, &map, error) : status;
    return atomic_file_end(&file, status, error);
}

scarp_status scarp_dataset_pack(const scarp_dataset *dataset, const scarp_save_desc *desc,
                                scarp_error *error) {
    save_job save;
    scarp_status status = begin_save(&save, dataset, desc, error);
    if (status == SCARP_OK && dataset->remote_imagery.layer) {
        report_note(&desc->reporter, "%s: streamed imagery is left out of the pack",
                    dataset->remote_imagery.layer->name);
    }
    uint8_t *shapes = NULL;
    const scarp_cover_source *cover =
        status == SCARP_OK && desc->heights ? desc->heights->cover : NULL;
    if (cover) {
        terrain_notes *notes = &save.input.metadata.notes;
        notes->shapes = shapes = cover->encode_shapes(cover->control.user, &notes->shape_bytes);
        status = shapes ? SCARP_OK : fail_memory(error, desc->path);
    }
    status = status == SCARP_OK ? write_pack(&save.input, dataset->features, desc, error) : status;
    free(shapes);
    return status;
}

scarp_status scarp_pack_files(const scarp_dataset_desc *from, const scarp_save_desc *desc,
                              scarp_error *error) {
    path_list files = {0};
    terrain_input input = {0};
    scarp_status status = dataset_check_inputs(from, &files, error);
    if (status == SCARP_OK) {
        status = check_desc(desc, &files, error);
    }
    if (status == SCARP_OK && desc->heights) {
        status =
            fail(error, SCARP_BAD_ARGUMENT, "scarp_save_desc.heights needs scarp_dataset_pack");
    }
    if (status == SCARP_OK) {
        status = dataset_open_inputs(&input, from, error);
    }
    scarp_dataset placed = {.metadata = input.metadata}; // Only to say where the tiles lie.
    if (status == SCARP_OK) {
        identify_body(&placed.metadata);
        status = feature_tiles_open(&placed.features, &placed, from, true, error);
    }
    if (placed.features) {
        attribution_add(input.metadata.notes.attribution,
                        placed.features->set.metadata.attribution);
    }
    if (status == SCARP_OK) {
        status = write_pack(&input, placed.features, desc, error);
    }
    feature_tiles_close(placed.features);
    terrain_input_close(&input);
    path_list_free(&files);
    return status;
}

scarp_status scarp_dataset_crop(const scarp_dataset *dataset, scarp_area crop_m,
                                const scarp_reporter *reporter, scarp_box *box,
                                scarp_error *error) {
    const scarp_dataset_info *info = &dataset->metadata.info;
    scarp_box all = {.max = {info->cols, info->rows}};
    if (box_is_empty(all)) {
        *box = all;
        return fail_unbounded(dataset, error);
    }
    scarp_vec2 spacing_m = info->spacing_m;
    scarp_box asked = {{texel_floor(crop_m.min.x / spacing_m.x + 0.5),
                        texel_floor(crop_m.min.z / spacing_m.z + 0.5)},
                       {texel_floor(crop_m.max.x / spacing_m.x + 0.5) + 1,
                        texel_floor(crop_m.max.z / spacing_m.z + 0.5) + 1}};
    asked = is_crop(crop_m) ? asked : all;
    *box = box_intersect(asked, all);
    scarp_vec2 size_m = samples_area_m(all, spacing_m).max;
    if (box_is_empty(*box)) {
        return fail(error, SCARP_BAD_INPUT,
                    "the crop misses the terrain, which runs from 0,0 to %.10g,%.10g", size_m.x,
                    size_m.z);
    }
    if (!box_equals(*box, asked)) {
        report_note(reporter, "the crop is cut to the terrain, which runs from 0,0 to %.10g,%.10g",
                    size_m.x, size_m.z);
    }
    return SCARP_OK;
}

static scarp_georef whole_georef(const terrain_metadata *metadata) {
    scarp_vec2 spacing_m = metadata->info.spacing_m;
    scarp_georef local = {
        .known = true,
        .transform = {-spacing_m.x / 2, spacing_m.x, 0, spacing_m.z / 2, 0, -spacing_m.z}};
    return metadata->georef.known ? metadata->georef : local;
}

scarp_georef scarp_dataset_georef(const scarp_dataset *dataset, scarp_vec2 first_m,
                                  scarp_vec2 step_m) {
    scarp_vec2 spacing_m = dataset->metadata.info.spacing_m;
    scarp_georef place = whole_georef(&dataset->metadata);
    georef_resample(&place, (scarp_vec2){first_m.x / spacing_m.x, first_m.z / spacing_m.z},
                    (scarp_vec2){step_m.x / spacing_m.x, step_m.z / spacing_m.z});
    return place;
}

static scarp_status crop(save_job *save, const scarp_save_desc *desc, scarp_error *error) {
    scarp_box box;
    scarp_status status =
        scarp_dataset_crop(save->dataset, desc->crop_m, &desc->reporter, &box, error);
    terrain_metadata *metadata = &save->input.metadata;
    scarp_vec2 spacing_m = metadata->info.spacing_m;
    save->first = box.min;
    metadata->georef =
        scarp_dataset_georef(save->dataset, samples_area_m(box, spacing_m).min, spacing_m);
    metadata->info.cols = save->input.heights.cols = box_width(box);
    metadata->info.rows = save->input.heights.rows = box_height(box);
    return status;
}

static scarp_status export_layer(save_job *save, const scarp_save_desc *desc, scarp_error *error) {
    if (!path_has_extension(desc->path, EXPORT_GEOTIFF.extensions)) {
        return fail(error, SCARP_BAD_ARGUMENT, "%s: a layer's name must end in .tif", desc->path);
    }
    save->input.heights.read = desc->layer ? read_layer : read_derived;
    save->input.is_layer = true;
    save->input.in_bytes = desc->in_bytes;
    return export_heights(&save->input, desc->path, &desc->reporter, error);
}

/// Changed or cropped heights have a range of their own, and an unread file has none yet. A GeoTIFF
/// needs no range, but a file without any height must still be refused.
static bool must_measure(const scarp_dataset *dataset, const scarp_save_desc *desc) {
    if (desc->heights || is_crop(desc->crop_m)) {
        return !desc->layer && !desc->derive;
    }
    scarp_texel middle = {dataset->metadata.info.cols / 2, dataset->metadata.info.rows / 2};
    float height_m = NAN;
    return dataset->unread &&
           (!path_has_extension(desc->path, EXPORT_GEOTIFF.extensions) ||
            scarp_dataset_read(dataset, (scarp_box){middle, {middle.x + 1, middle.z + 1}},
                               &height_m, 1, NULL) != SCARP_OK ||
            isnan(height_m));
}

scarp_status scarp_dataset_export(const scarp_dataset *dataset, const scarp_save_desc *desc,
                                  scarp_error *error) {
    save_job save = {.dataset = dataset};
    scarp_status status = begin_save(&save, dataset, desc, error);
    save.input.metadata.georef = whole_georef(&dataset->metadata);
    if (status == SCARP_OK && is_crop(desc->crop_m)) {
        status = crop(&save, desc, error);
    }
    if (status == SCARP_OK && must_measure(dataset, desc)) {
        status = stats_measure(&save.input.heights, &save.input.metadata.info, error);
    }
    if (status == SCARP_OK && (desc->layer || desc->derive)) {
        return export_layer(&save, desc, error);
    }
    const scarp_source *control = status == SCARP_OK && desc->heights && desc->heights->cover
                                      ? &desc->heights->cover->control
                                      : NULL;
    if ((status == SCARP_OK && dataset->metadata.notes.shape_bytes > 0) ||
        (control && control->changed(control->user, &(uint64_t){0}, &(scarp_area){0}))) {
        report_note(&desc->reporter, "%s: holds heights alone; a pack keeps paint, holes and lakes",
                    desc->path);
    }
    if (status == SCARP_OK && (desc->heights || desc->stretch)) {
        save.input.metadata.quantum = (quantization){0};
    }
    return status == SCARP_OK ? export_heights(&save.input, desc->path, &desc->reporter, error)
                              : status;
}
