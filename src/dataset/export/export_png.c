// 16-bit grey PNG, which stb_image_write cannot make. No data is black, and marked as clear.
#include "dataset/export/export.h"

#include "base/box.h"
#include "base/status.h"
#include "dataset/import/formats.h"
#include "dataset/raster/reporter.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { BAND_ROWS = 128, CHUNK_BYTES = 1 << 16, FILTER_SUB = 1 };

typedef struct png_stream {
    z_stream deflater;
    uint8_t chunk[CHUNK_BYTES];
    uint8_t row[];
} png_stream;

static void store_32(uint8_t *bytes, uint64_t value) {
    for (int i = 0; i < 4; i++) {
        bytes[i] = (uint8_t)(value >> (24 - 8 * i));
    }
}

static scarp_status put_chunk(export_job *job, const char *type, const uint8_t *bytes, uInt size,
                              scarp_error *error) {
    uint8_t head[8];
    uint8_t tail[4];
    store_32(head, size);
    memcpy(head + 4, type, 4);
    store_32(tail, crc32(crc32(0, head + 4, 4), bytes, size));
    scarp_status status = atomic_file_append(&job->file, head, sizeof head, error);
    status = status == SCARP_OK ? atomic_file_append(&job->file, bytes, size, error) : status;
    return status == SCARP_OK ? atomic_file_append(&job->file, tail, sizeof tail, error) : status;
}

static scarp_status begin(export_job *job, scarp_error *error) {
    const scarp_dataset_info *info = &job->input->facts.info;
    if (info->cols * info->rows > PICTURE_PIXEL_LIMIT) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: a PNG may have at most 16385 x 16385 pixels; export to .tif or .r32",
                    job->file.draft.path);
    }
    png_stream *png = job->state = calloc(1, sizeof *png + 2 * (size_t)info->cols + 1);
    if (!png || deflateInit(&png->deflater, 3) != Z_OK) {
        return fail_memory(error, job->file.draft.path);
    }
    png->deflater.next_out = png->chunk;
    png->deflater.avail_out = CHUNK_BYTES;
    job->piece = (scarp_texel){info->cols, min_i64(BAND_ROWS, ceil_div(1 << 21, info->cols))};
    export_choose_words(job);
    uint8_t header[13] = {[8] = 16};
    store_32(header, (uint64_t)info->cols);
    store_32(header + 4, (uint64_t)info->rows);
    scarp_status status = atomic_file_append(&job->file, PNG_MAGIC, 8, error);
    status = status == SCARP_OK ? put_chunk(job, "IHDR", header, sizeof header, error) : status;
    if (status == SCARP_OK && info->nodata_count > 0) {
        status = put_chunk(job, "tRNS", (uint8_t[2]){0}, 2, error);
    }
    return status;
}

/// Compresses the first `size` bytes of the row. None at all ends the stream.
static scarp_status compress_row(export_job *job, uInt size, scarp_error *error) {
    png_stream *png = job->state;
    z_stream *deflater = &png->deflater;
    deflater->next_in = png->row;
    deflater->avail_in = size;
    scarp_status status = SCARP_OK;
    for (bool ended = false; status == SCARP_OK && (size ? deflater->avail_in > 0 : !ended);) {
        ended = deflate(deflater, size ? Z_NO_FLUSH : Z_FINISH) == Z_STREAM_END;
        if (ended || deflater->avail_out == 0) {
            status = put_chunk(job, "IDAT", png->chunk, CHUNK_BYTES - deflater->avail_out, error);
            deflater->next_out = png->chunk;
            deflater->avail_out = CHUNK_BYTES;
        }
    }
    return status;
}

static scarp_status put(export_job *job, scarp_box box, float *heights_m, scarp_error *error) {
    uint8_t *row = ((png_stream *)job->state)->row;
    scarp_status status = SCARP_OK;
    for (int64_t z = 0; status == SCARP_OK && z < box_height(box); z++) {
        uint16_t before = 0;
        row[0] = FILTER_SUB;
        for (int64_t x = 0; x < box_width(box); x++) {
            uint16_t word = export_word(job, *heights_m++);
            row[2 * x + 1] = (uint8_t)((word >> 8) - (before >> 8));
            row[2 * x + 2] = (uint8_t)(word - before);
            before = word;
        }
        status = compress_row(job, (uInt)(2 * box_width(box) + 1), error);
    }
    return status;
}

static scarp_status end(export_job *job, scarp_status status, scarp_error *error) {
    png_stream *png = job->state;
    if (!png) {
        return status;
    }
    status = status == SCARP_OK ? compress_row(job, 0, error) : status;
    status = status == SCARP_OK ? put_chunk(job, "IEND", png->chunk, 0, error) : status;
    if (status == SCARP_OK) {
        export_note_flags(job, false);
    }
    deflateEnd(&png->deflater);
    free(png);
    return status;
}

const export_format EXPORT_PNG = {"png", begin, put, end};
