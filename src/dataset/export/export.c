#include "dataset/export/export.h"

#include "base/box.h"
#include "base/reporter.h"
#include "base/status.h"
#include "dataset/raster/jobs.h"
#include "system/folders.h"

#include <inttypes.h>
#include <stdio.h>

enum { CHUNK_SIDE = 512 };

void export_choose_quantization(export_job *job) {
    const terrain_metadata *metadata = &job->input->metadata;
    double first = metadata->info.nodata_count > 0;
    double range_m = metadata->info.max_m - metadata->info.min_m;
    quantization quantum = metadata->quantum;
    if (!(quantum.step_m > 0 && round(range_m / quantum.step_m) <= UINT16_MAX - first)) {
        double step_m = range_m > 0 ? range_m / (UINT16_MAX - first) : 1;
        job->quantum = (quantization){step_m, metadata->info.min_m - first * step_m};
        return;
    }
    double lowest = round((metadata->info.min_m - quantum.base_m) / quantum.step_m);
    if (lowest < first || lowest + round(range_m / quantum.step_m) > UINT16_MAX) {
        quantum.base_m += (lowest - first) * quantum.step_m;
    }
    job->quantum = quantum;
}

uint16_t export_quantize(const export_job *job, float height_m) {
    double word = round((height_m - job->quantum.base_m) / job->quantum.step_m);
    return isnan(height_m) ? 0 : (uint16_t)fmin(fmax(word, 0), UINT16_MAX);
}

void export_note_flags(const export_job *job, bool raw) {
    const scarp_dataset_info *info = &job->input->metadata.info;
    char size[80] = "";
    char scale[128] = "";
    if (raw) {
        snprintf(size, sizeof size, " `raw_cols, raw_rows` %" PRId64 "x%" PRId64, info->cols,
                 info->rows);
    }
    if (job->quantum.step_m > 0) {
        snprintf(scale, sizeof scale, " `height_scale` %.15g `height_offset_m` %.15g%s",
                 job->quantum.step_m, job->quantum.base_m,
                 raw && info->nodata_count > 0 ? " `nodata` 0" : "");
    }
    if (job->quantum.step_m == 0 && info->max_m - info->min_m < 2) {
        snprintf(scale, sizeof scale, " `height_scale` 1"); // It could pass for a heightmap.
    }
    report_note(job->reporter, "%s: read it back with%s `spacing_m` %.10g,%.10g%s", job->path, size,
                info->spacing_m.x, info->spacing_m.z, scale);
}

static scarp_box chunk_box(const export_job *job, int64_t index) {
    return raster_chunk(job->input->heights.cols, job->input->heights.rows, job->chunk, index);
}

static scarp_status read_chunk(void *user, int64_t index, void *scratch, scarp_error *error) {
    export_job *job = user;
    scarp_box box = chunk_box(job, index);
    return raster_read_heights(&job->input->heights, box, scratch, box_width(box), error);
}

static scarp_status put_chunk_in_order(void *user, int64_t index, void *scratch,
                                       scarp_error *error) {
    export_job *job = user;
    return job->format->put(job, chunk_box(job, index), scratch, error);
}

static scarp_status write_chunks(export_job *job, scarp_error *error) {
    const raster *heights = &job->input->heights;
    scarp_status status = job->format->begin(job, error);
    if (status == SCARP_OK) {
        status = jobs_run(&(jobs_desc){.count = ceil_div(heights->cols, job->chunk.x) *
                                                ceil_div(heights->rows, job->chunk.z),
                                       .user = job,
                                       .scratch_bytes = 4 * (size_t)(job->chunk.x * job->chunk.z),
                                       .work = read_chunk,
                                       .commit = put_chunk_in_order,
                                       .reporter = job->reporter,
                                       .task = "exporting"},
                          error);
    }
    return job->format->end ? job->format->end(job, status, error) : status;
}

static const export_format *format_of(const char *path) {
    const export_format *const formats[] = {&EXPORT_R32, &EXPORT_R16, &EXPORT_PNG, &EXPORT_GEOTIFF};
    for (int i = 0; i < 4; i++) {
        if (path_has_extension(path, formats[i]->extensions)) {
            return formats[i];
        }
    }
    return NULL;
}

scarp_status export_heights(terrain_input *input, const char *path, const scarp_reporter *reporter,
                            scarp_error *error) {
    export_job job = {format_of(path), input, reporter, path, .chunk = {CHUNK_SIDE, CHUNK_SIDE}};
    if (!job.format) {
        return fail(error, SCARP_BAD_ARGUMENT,
                    "%s: an export's name must end in .r32, .r16, .png or .tif", path);
    }
    if (job.format == &EXPORT_GEOTIFF) {
        return write_chunks(&job, error);
    }
    scarp_status status = atomic_file_begin(&job.file, path, error);
    return status == SCARP_OK ? atomic_file_end(&job.file, write_chunks(&job, error), error)
                              : status;
}
