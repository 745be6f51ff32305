#include "dataset/dataset_internal.h"

#include "base/box.h"
#include "base/reporter.h"
#include "base/status.h"
#include "base/triangle.h"
#include "dataset/grid/stats.h"
#include "dataset/import/georeference.h"
#include "dataset/input_files.h"
#include "dataset/pack/cache.h"

#include <stdlib.h>
#include <string.h>

/// A point this near to a row or column, in samples, is on it.
static const double ON_SAMPLE = 1e-6;

static bool changes_texels(const scarp_dataset_desc *desc) {
    return desc->imagery_path || desc->height_scale != 0 || desc->height_offset_m != 0 ||
           desc->has_bbox || desc->has_nodata || desc->flip_rows ||
           desc->encoding != SCARP_ENCODING_GREY;
}

static bool is_download(const scarp_dataset_desc *desc) {
    return desc->has_bbox && remote_takes(desc->paths[0]);
}

/// Opens the one file if it is a pack. Returns false if it is not, and true also if it fails.
static bool open_if_pack(scarp_dataset *dataset, const scarp_dataset_desc *desc,
                         scarp_error *error) {
    input_file file;
    if (desc->path_count > 1 || changes_texels(desc) ||
        scarp_dataset_path_kind(desc->paths[0]) != SCARP_PATH_PACK) {
        return false;
    }
    if (input_file_open(&file, desc->paths[0], error) == SCARP_OK) {
        dataset->pack = pack_reader_open(&file, &desc->reporter, error);
    }
    return true;
}

static scarp_status copy_metadata(scarp_dataset *dataset, const terrain_metadata *metadata,
                                  scarp_error *error) {
    dataset->metadata = *metadata;
    terrain_notes *notes = &dataset->metadata.notes;
    notes->shapes = malloc(notes->shape_bytes + 1);
    if (notes->shapes && notes->shape_bytes > 0) {
        memcpy(notes->shapes, metadata->notes.shapes, notes->shape_bytes);
    }
    return georef_copy(&dataset->metadata.georef, &metadata->georef) && notes->shapes
               ? SCARP_OK
               : fail_memory(error, dataset->files.paths[0]);
}

static scarp_status load_into_memory(scarp_dataset *dataset, terrain_input *input,
                                     scarp_error *error) {
    scarp_status status = copy_metadata(dataset, &input->metadata, error);
    if (status == SCARP_OK) {
        status = memory_grid_load(&dataset->grid, &input->heights, &dataset->metadata.info, error);
    }
    if (status == SCARP_OK) {
        status = stats_require_heights(&dataset->metadata.info, input->heights.path, error);
    }
    dataset->heights = memory_grid_source(&dataset->grid);
    if (status == SCARP_OK && input->metadata.imagery.cols > 0) {
        status = imagery_pyramid_build(&dataset->picture, &input->imagery, INT64_MAX, error);
        dataset->imagery = imagery_pyramid_source(&dataset->picture);
    }
    return status;
}

/// Leaves any failure in `outcome`. Returns true if writing the cache failed, as on a full disk.
static bool import_files(scarp_dataset *dataset, const scarp_dataset_desc *desc,
                         int64_t memory_limit, const cache_key *key, scarp_error *outcome) {
    terrain_input input;
    bool cache_failed = false;
    *outcome = (scarp_error){0};
    if (dataset_open_inputs(&input, desc, outcome) == SCARP_OK) {
        if (input.heights.cols * input.heights.rows <= memory_limit &&
            input.imagery.cols * input.imagery.rows <= memory_limit) {
            load_into_memory(dataset, &input, outcome);
        } else {
            dataset->pack = cache_store(key, &input, &desc->reporter, outcome);
            cache_failed = outcome->status == SCARP_IO_FAILED && !is_download(desc);
        }
    }
    terrain_input_close(&input);
    return cache_failed;
}

static void open_unread(scarp_dataset *dataset, const scarp_dataset_desc *desc,
                        scarp_error *outcome) {
    dataset->desc = *desc;
    dataset->unread = calloc(1, sizeof *dataset->unread);
    if (!dataset->unread) {
        fail_memory(outcome, desc->paths[0]);
    } else if (dataset_open_inputs(dataset->unread, &dataset->desc, outcome) == SCARP_OK) {
        dataset->unread->metadata.imagery.cols = 0;
        if (copy_metadata(dataset, &dataset->unread->metadata, outcome) == SCARP_OK &&
            !raster_cache_init(&dataset->unread_heights, &dataset->unread->heights)) {
            fail_memory(outcome, desc->paths[0]);
        }
    }
}

static void open_files(scarp_dataset *dataset, const scarp_dataset_desc *desc, int64_t memory_limit,
                       scarp_error *outcome) {
    cache_key key = cache_key_make(desc, &dataset->files);
    dataset->pack = cache_find(&key, &desc->reporter);
    if (!dataset->pack && desc->on_demand && !is_download(desc)) {
        open_unread(dataset, desc, outcome);
    } else if (!dataset->pack && import_files(dataset, desc, memory_limit, &key, outcome)) {
        import_files(dataset, desc, memory_limit, NULL, outcome);
    }
}

static void size_sources(scarp_dataset *dataset) {
    scarp_vec2 spacing_m = dataset->metadata.info.spacing_m;
    const imagery_frame *frame = &dataset->metadata.imagery;
    dataset->heights.spacing_m = spacing_m;
    dataset->imagery.spacing_m =
        (scarp_vec2){frame->step_samples.x * spacing_m.x, frame->step_samples.z * spacing_m.z};
    dataset->imagery.origin_m =
        (scarp_vec2){frame->origin_samples.x * spacing_m.x, frame->origin_samples.z * spacing_m.z};
}

static void open_whole(scarp_dataset *dataset, const scarp_dataset_desc *desc, int64_t memory_limit,
                       scarp_error *outcome) {
    if (!open_if_pack(dataset, desc, outcome)) {
        open_files(dataset, desc, memory_limit, outcome);
    }
    if (dataset->pack) {
        outcome->status =
            copy_metadata(dataset, &pack_reader_header(dataset->pack)->metadata, outcome);
        dataset->metadata.info.spacing_m =
            requested_spacing(desc, dataset->metadata.info.spacing_m);
        dataset->heights = pack_reader_source(dataset->pack, LAYER_HEIGHTS);
        dataset->imagery = pack_reader_source(dataset->pack, LAYER_IMAGERY);
    }
    size_sources(dataset);
    const char *credit = dataset->metadata.notes.attribution;
    if (credit[0] && !is_download(desc)) { // A remote layer has said so itself.
        report_note(&desc->reporter, "terrain: %s", credit);
    }
}

/// False if they are to be read whole instead.
static bool stream_heights(scarp_dataset *dataset, const scarp_dataset_desc *desc,
                           scarp_error *outcome) {
    remote_source *remote = &dataset->remote_heights;
    terrain_metadata metadata;
    if (remote_heights_open(remote, desc, &metadata, outcome) != SCARP_OK || !remote->layer) {
        return outcome->status != SCARP_OK;
    }
    if (desc->imagery_path) {
        fail(outcome, SCARP_BAD_ARGUMENT,
             "%s: a local picture on remote terrain needs `south_west, north_east`",
             desc->imagery_path);
    } else {
        copy_metadata(dataset, &metadata, outcome);
        dataset->heights = remote->source;
        attribution_add(dataset->metadata.notes.attribution,
                        remote->layer->tiles.metadata.attribution);
    }
    return true;
}

static bool find_degrees(const void *dataset, scarp_vec2 at_m, scarp_degrees *place) {
    return scarp_dataset_to_degrees(dataset, at_m, place);
}

static void stream_imagery(scarp_dataset *dataset, const scarp_dataset_desc *desc,
                           scarp_error *outcome) {
    remote_source *remote = &dataset->remote_imagery;
    if (remote_imagery_open(remote, desc, &dataset->heights, find_degrees, dataset, outcome) ==
        SCARP_OK) {
        dataset->imagery = remote->source;
        attribution_add(dataset->metadata.notes.attribution,
                        remote->layer->tiles.metadata.attribution);
    }
}

static void open_layers(scarp_dataset *dataset, const scarp_dataset_desc *desc,
                        int64_t memory_limit, scarp_error *outcome) {
    bool streams_imagery = !is_download(desc) && remote_takes(desc->imagery_path);
    scarp_dataset_desc rest = *desc;
    rest.imagery_path = streams_imagery ? NULL : desc->imagery_path;
    if (desc->has_bbox || !remote_takes(desc->paths[0]) ||
        !stream_heights(dataset, &rest, outcome)) {
        open_whole(dataset, &rest, memory_limit, outcome);
    }
    if (streams_imagery && outcome->status == SCARP_OK) {
        stream_imagery(dataset, desc, outcome);
    }
}

scarp_dataset *dataset_open(const scarp_dataset_desc *desc, int64_t memory_limit,
                            scarp_error *error) {
    scarp_dataset *dataset = calloc(1, sizeof *dataset);
    if (!dataset) {
        fail(error, SCARP_NO_MEMORY, "out of memory");
        return NULL;
    }
    scarp_error outcome = {0};
    if (dataset_check_inputs(desc, &dataset->files, &outcome) == SCARP_OK) {
        open_layers(dataset, desc, memory_limit, &outcome);
    }
    if (outcome.status == SCARP_OK) {
        identify_body(&dataset->metadata);
        feature_tiles_open(&dataset->features, dataset, desc, desc->has_bbox, &outcome);
    }
    if (outcome.status != SCARP_OK) {
        fail(error, outcome.status, "%s", outcome.message);
        scarp_dataset_close(dataset);
        return NULL;
    }
    if (dataset->features) {
        attribution_add(dataset->metadata.notes.attribution,
                        dataset->features->set.metadata.attribution);
    }
    dataset_set_provenance(dataset, desc);
    return dataset;
}

scarp_dataset *scarp_dataset_open(const scarp_dataset_desc *desc, scarp_error *error) {
    return dataset_open(desc, MEMORY_SAMPLES, error);
}

void scarp_dataset_close(scarp_dataset *dataset) {
    if (dataset) {
        feature_tiles_close(dataset->features);
        remote_source_close(&dataset->remote_imagery);
        remote_source_close(&dataset->remote_heights);
        pack_reader_close(dataset->pack);
        if (dataset->unread) {
            terrain_input_close(dataset->unread);
        }
        free(dataset->unread);
        tile_cache_destroy(dataset->unread_heights.blocks);
        memory_grid_free(&dataset->grid);
        imagery_pyramid_free(&dataset->picture);
        path_list_free(&dataset->files);
        free(dataset->metadata.georef.wkt);
        free(dataset->metadata.notes.shapes);
        free(dataset);
    }
}

scarp_dataset_info scarp_dataset_describe(const scarp_dataset *dataset) {
    return dataset->metadata.info;
}

scarp_status scarp_dataset_measure(scarp_dataset *dataset, scarp_error *error) {
    return dataset->unread
               ? stats_measure(&dataset->unread->heights, &dataset->metadata.info, error)
               : SCARP_OK;
}

const char *scarp_dataset_attribution(const scarp_dataset *dataset) {
    return dataset->metadata.notes.attribution;
}

const scarp_source *scarp_dataset_heights(const scarp_dataset *dataset) {
    return &dataset->heights;
}

const scarp_source *scarp_dataset_imagery(const scarp_dataset *dataset) {
    return dataset->metadata.imagery.cols > 0 || dataset->remote_imagery.layer ? &dataset->imagery
                                                                               : NULL;
}

const scarp_feature_source *scarp_dataset_features(const scarp_dataset *dataset) {
    return dataset->features ? &dataset->features->source : NULL;
}

scarp_status scarp_dataset_read(const scarp_dataset *dataset, scarp_box box, float *heights_m,
                                ptrdiff_t stride, scarp_error *error) {
    if (dataset->remote_heights.layer) {
        return remote_heights_read(&dataset->remote_heights, box, heights_m, stride, error);
    }
    if (dataset->pack) {
        return pack_reader_read(dataset->pack, LAYER_HEIGHTS, box, heights_m, stride, error);
    }
    if (dataset->unread) {
        return raster_cache_read(&dataset->unread_heights, box, heights_m, stride, error);
    }
    memory_grid_read(&dataset->grid, box, heights_m, stride);
    return SCARP_OK;
}

static bool is_endless(const scarp_dataset *dataset) {
    return dataset->metadata.info.cols == 0;
}

static double snap_to_sample(double samples) {
    return fabs(samples - round(samples)) < ON_SAMPLE ? round(samples) : samples;
}

scarp_status scarp_dataset_sample(const scarp_dataset *dataset, scarp_vec2 at_m, double *height_m,
                                  scarp_error *error) {
    if (is_endless(dataset)) {
        return remote_heights_sample(&dataset->remote_heights, at_m, height_m, error);
    }
    const scarp_dataset_info *info = &dataset->metadata.info;
    scarp_vec2 at = {snap_to_sample(at_m.x / info->spacing_m.x),
                     snap_to_sample(at_m.z / info->spacing_m.z)};
    *height_m = NAN;
    if (!(at.x >= 0 && at.z >= 0 && at.x <= (double)info->cols - 1 &&
          at.z <= (double)info->rows - 1)) {
        return SCARP_OK;
    }
    scarp_box box = {{texel_floor(at.x), texel_floor(at.z)},
                     {texel_ceil(at.x) + 1, texel_ceil(at.z) + 1}};
    float corners_m[4] = {0};
    scarp_status status = scarp_dataset_read(dataset, box, corners_m, 2, error);
    scarp_vec2 uv = {at.x - floor(at.x), at.z - floor(at.z)};
    if (fabs(diagonal_side(box.min, uv.x, uv.z)) < 1e-12) {
        // On the diagonal, the other two corners do not count, even if they are voids.
        int64_t rising = (box.min.x + box.min.z) % 2;
        corners_m[1 - rising] = corners_m[2 + rising] = 0;
    }
    if (status == SCARP_OK) {
        *height_m = triangle_at(corners_m, box.min, uv.x, uv.z).height_m;
    }
    return status;
}

static scarp_vec2 span_m(const scarp_dataset_info *info) {
    scarp_vec2 span = grid_span(info->cols, info->rows);
    return (scarp_vec2){span.x * info->spacing_m.x, span.z * info->spacing_m.z};
}

bool scarp_dataset_to_degrees(const scarp_dataset *dataset, scarp_vec2 at_m, scarp_degrees *place) {
    if (is_endless(dataset)) {
        return remote_heights_to_degrees(&dataset->remote_heights, at_m, place);
    }
    scarp_vec2 size_m = span_m(&dataset->metadata.info);
    scarp_vec2 uv = {at_m.x / size_m.x, at_m.z / size_m.z};
    if (!dataset->metadata.has_degrees || !projection_covers(uv)) {
        return false;
    }
    scarp_vec2 degrees = projection_forward(&dataset->metadata.degrees, uv);
    *place = (scarp_degrees){degrees.z, remainder(degrees.x, 360)};
    return fabs(degrees.z) <= 90.5;
}

bool scarp_dataset_from_degrees(const scarp_dataset *dataset, scarp_degrees place,
                                scarp_vec2 *at_m) {
    if (is_endless(dataset)) {
        return remote_heights_from_degrees(&dataset->remote_heights, place, at_m);
    }
    const local_projection *degrees = &dataset->metadata.degrees;
    double centre_deg = degrees->nodes[PROJECTION_NODES / 2].x;
    scarp_vec2 wanted = {centre_deg + remainder(place.longitude_deg - centre_deg, 360),
                         place.latitude_deg};
    scarp_vec2 uv;
    if (!dataset->metadata.has_degrees || !projection_inverse(degrees, wanted, &uv)) {
        return false;
    }
    scarp_vec2 size_m = span_m(&dataset->metadata.info);
    *at_m = (scarp_vec2){uv.x * size_m.x, uv.z * size_m.z};
    return true;
}
