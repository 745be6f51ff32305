#include "dataset/export/export.h"

#include "base/box.h"
#include "base/status.h"
#include "dataset/raster/jobs.h"
#include "dataset/raster/reporter.h"

#include <inttypes.h>
#include <stdio.h>

enum { PIECE_SIDE = 1024 };

void export_choose_words(export_job *job) {
    const terrain_facts *facts = &job->input->facts;
    double first = facts->info.nodata_count > 0;
    double range_m = facts->info.max_m - facts->info.min_m;
    ladder rungs = facts->rungs;
    if (!(rungs.step_m > 0 && round(range_m / rungs.step_m) <= UINT16_MAX - first)) {
        double step_m = range_m > 0 ? range_m / (UINT16_MAX - first) : 1;
        job->words = (ladder){step_m, facts->info.min_m - first * step_m};
        return;
    }
    double lowest = round((facts->info.min_m - rungs.base_m) / rungs.step_m);
    if (lowest < first || lowest + round(range_m / rungs.step_m) > UINT16_MAX) {
        rungs.base_m += (lowest - first) * rungs.step_m;
    }
    job->words = rungs;
}

uint16_t export_word(const export_job *job, float height_m) {
    double word = round((height_m - job->words.base_m) / job->words.step_m);
    return isnan(height_m) ? 0 : (uint16_t)fmin(fmax(word, 0), UINT16_MAX);
}

void export_note_flags(const export_job *job, bool raw) {
    const scarp_dataset_info *info = &job->input->facts.info;
    char size[64] = "";
    char scale[128] = "";
    if (raw) {
        snprintf(size, sizeof size, " --raw-size %" PRId64 "x%" PRId64, info->cols, info->rows);
    }
    if (job->words.step_m > 0) {
        snprintf(scale, sizeof scale, " --height-scale %.15g --height-offset %.15g%s",
                 job->words.step_m, job->words.base_m,
                 raw && info->nodata_count > 0 ? " --nodata 0" : "");
    }
    report_note(job->reporter, "%s: read it back with%s --spacing %.10g,%.10g%s",
                job->file.draft.path, size, info->spacing_m.x, info->spacing_m.z, scale);
}

static scarp_box piece_box(const export_job *job, int64_t index) {
    return raster_piece(job->input->heights.cols, job->input->heights.rows, job->piece, index);
}

static scarp_status read_piece(void *user, int64_t index, void *scratch, scarp_error *error) {
    export_job *job = user;
    scarp_box box = piece_box(job, index);
    return raster_read_heights(&job->input->heights, box, scratch, box_width(box), error);
}

static scarp_status put_piece(void *user, int64_t index, void *scratch, scarp_error *error) {
    export_job *job = user;
    return job->format->put(job, piece_box(job, index), scratch, error);
}

static scarp_status write_pieces(export_job *job, scarp_error *error) {
    const raster *heights = &job->input->heights;
    scarp_status status = job->format->begin(job, error);
    if (status == SCARP_OK) {
        status = jobs_run(&(jobs_desc){.count = ceil_div(heights->cols, job->piece.x) *
                                                ceil_div(heights->rows, job->piece.z),
                                       .user = job,
                                       .scratch_bytes = 4 * (size_t)(job->piece.x * job->piece.z),
                                       .work = read_piece,
                                       .commit = put_piece,
                                       .reporter = job->reporter,
                                       .task = "exporting"},
                          error);
    }
    return job->format->end ? job->format->end(job, status, error) : status;
}

scarp_status export_heights(terrain_input *input, const char *path, const scarp_reporter *reporter,
                            scarp_error *error) {
    const export_format *const formats[] = {&EXPORT_R32, &EXPORT_R16, &EXPORT_PNG, &EXPORT_GEOTIFF};
    export_job job = {.input = input, .reporter = reporter, .piece = {PIECE_SIDE, PIECE_SIDE}};
    for (int i = 0; i < 4; i++) {
        job.format = path_has_extension(path, formats[i]->extensions) ? formats[i] : job.format;
    }
    if (!job.format) {
        return fail(error, SCARP_BAD_ARGUMENT,
                    "%s: an export's name must end in .r32, .r16, .png or .tif", path);
    }
    scarp_status status = atomic_file_begin(&job.file, path, error);
    return status == SCARP_OK ? atomic_file_end(&job.file, write_pieces(&job, error), error)
                              : status;
}
