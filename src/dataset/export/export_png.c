// 16-bit grey PNG, through libspng. No data is black, and marked as transparent.
#include "dataset/export/export.h"

#include "base/box.h"
#include "base/reporter.h"
#include "base/status.h"
#include "dataset/import/readers.h"

#include <spng.h>
#include <string.h>

enum { BAND_ROWS = 128 };

static int append(spng_ctx *png, void *user, void *bytes, size_t count) {
    (void)png;
    export_job *job = user;
    return atomic_file_append(&job->file, bytes, count, &job->write_error) ? SPNG_IO_ERROR : 0;
}

static scarp_status check(const export_job *job, int code, scarp_error *error) {
    if (job->write_error.status != SCARP_OK) {
        return fail(error, job->write_error.status, "%s", job->write_error.message);
    }
    return code == SPNG_OK || code == SPNG_EOI ? SCARP_OK : fail_memory(error, job->path);
}

static scarp_status begin(export_job *job, scarp_error *error) {
    const scarp_dataset_info *info = &job->input->metadata.info;
    if (info->cols * info->rows > PICTURE_PIXEL_LIMIT) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: a PNG may have at most 16385 x 16385 pixels; export to .tif or .r32",
                    job->path);
    }
    job->chunk = (scarp_texel){info->cols, min_i64(BAND_ROWS, ceil_div(1 << 21, info->cols))};
    export_choose_quantization(job);
    spng_ctx *png = job->state = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_png_stream(png, append, job);
    spng_set_option(png, SPNG_IMG_COMPRESSION_LEVEL, 3);
    spng_set_option(png, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_SUB);
    spng_set_ihdr(png,
                  &(struct spng_ihdr){(uint32_t)info->cols, (uint32_t)info->rows, .bit_depth = 16});
    if (info->nodata_count > 0) {
        spng_set_trns(png, &(struct spng_trns){.gray = 0});
    }
    int flags = SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE;
    return check(job, spng_encode_image(png, NULL, 0, SPNG_FMT_PNG, flags), error);
}

static scarp_status put(export_job *job, scarp_box box, float *heights_m, scarp_error *error) {
    int code = SPNG_OK;
    for (int64_t z = 0; code == SPNG_OK && z < box_height(box); z++) {
        float *row = heights_m + z * box_width(box);
        for (int64_t x = 0; x < box_width(box); x++) {
            memcpy((uint8_t *)row + 2 * x, &(uint16_t){export_quantize(job, row[x])}, 2);
        }
        code = spng_encode_row(job->state, row, 2 * (size_t)box_width(box));
    }
    return check(job, code, error);
}

static void note_shades(const export_job *job) {
    quantization quantum = job->quantum;
    double white_m = quantum.base_m + UINT16_MAX * quantum.step_m;
    const scarp_dataset_info *info = &job->input->metadata.info;
    double range_m = info->max_m - info->min_m;
    report_note(job->reporter, "%s: black is %.8g m and white is %.8g m%s", job->path,
                quantum.base_m, white_m,
                range_m > 0 && range_m < (white_m - quantum.base_m) / 2
                    ? "; `stretch` uses all of the shades"
                    : "");
}

static scarp_status end(export_job *job, scarp_status status, scarp_error *error) {
    (void)error;
    if (status == SCARP_OK) {
        export_note_flags(job, false);
        note_shades(job);
    }
    spng_ctx_free(job->state);
    return status;
}

const export_format EXPORT_PNG = {"png", begin, put, end};
