// OpenEXR heightmaps, decoded whole by the library's C core.
#include "dataset/import/readers.h"

#include "base/box.h"
#include "base/reporter.h"
#include "base/status.h"
#include "dataset/raster/spool.h"

#include <math.h>
#include <openexr.h>
#include <stdlib.h>
#include <string.h>

enum { ALPHA = 3 };

typedef struct exr_file {
    exr_context_t context;
    exr_decode_pipeline_t decoder;
    exr_attr_box2i_t window;
    bool tiled;
    scarp_texel chunk;
    int channels[4];    ///< The index of red, green, blue and alpha, or -1. Grey takes red's place.
    float (*pixels)[4]; ///< One chunk.
} exr_file;

static int64_t read_bytes(exr_const_context_t context, void *user, void *bytes, uint64_t count,
                          uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    const input_file *file = user;
    int64_t held = clamp_i64(file->size_bytes - (int64_t)(offset & INT64_MAX), 0,
                             (int64_t)(count & INT64_MAX));
    return input_file_read(file, (int64_t)offset, bytes, (size_t)held, NULL) == SCARP_OK ? held
                                                                                         : -1;
}

static int64_t count_bytes(exr_const_context_t context, void *user) {
    (void)context;
    return ((const input_file *)user)->size_bytes;
}

static void ignore_error(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)context, (void)code, (void)message;
}

/// With no R, the heights are Y, or else the first channel that is not alpha.
static void choose_channels(exr_file *file, const exr_attr_chlist_t *list) {
    static const char *const NAMES[] = {"R", "G", "B", "A", "Y"};
    int found[5] = {-1, -1, -1, -1, -1};
    for (int i = 0; i < 5 * list->num_channels; i++) {
        found[i % 5] =
            strcmp(list->entries[i / 5].name.str, NAMES[i % 5]) == 0 ? i / 5 : found[i % 5];
    }
    int grey = found[0] >= 0   ? found[0]
               : found[4] >= 0 ? found[4]
                               : found[ALPHA] == 0 && list->num_channels > 1;
    bool rgb = found[0] >= 0 && found[1] >= 0 && found[2] >= 0;
    int chosen[4] = {grey, rgb ? found[1] : -1, rgb ? found[2] : -1,
                     found[ALPHA] == grey ? -1 : found[ALPHA]};
    memcpy(file->channels, chosen, sizeof chosen);
}

static exr_result_t read_header(exr_file *file, input_file *input) {
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = input;
    setup.read_fn = read_bytes;
    setup.size_fn = count_bytes;
    setup.error_handler_fn = ignore_error;
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    const exr_attr_chlist_t *list = NULL;
    exr_result_t result = exr_start_read(&file->context, input->path, &setup);
    result = result ? result : exr_get_data_window(file->context, 0, &file->window);
    result = result ? result : exr_get_storage(file->context, 0, &storage);
    result = result ? result : exr_get_channels(file->context, 0, &list);
    if (result || storage > EXR_STORAGE_TILED) {
        return result ? result : EXR_ERR_FEATURE_NOT_IMPLEMENTED;
    }
    choose_channels(file, list);
    file->tiled = storage == EXR_STORAGE_TILED;
    int32_t cols = file->window.max.x - file->window.min.x + 1;
    int32_t rows = 0;
    result = file->tiled ? exr_get_tile_sizes(file->context, 0, 0, 0, &cols, &rows)
                         : exr_get_scanlines_per_chunk(file->context, 0, &rows);
    file->chunk = (scarp_texel){cols, rows};
    return result;
}

static exr_result_t decode_chunk(exr_file *file, scarp_box box) {
    exr_decode_pipeline_t *decoder = &file->decoder;
    exr_chunk_info_t chunk;
    exr_result_t result =
        file->tiled ? exr_read_tile_chunk_info(file->context, 0, (int)(box.min.x / file->chunk.x),
                                               (int)(box.min.z / file->chunk.z), 0, 0, &chunk)
                    : exr_read_scanline_chunk_info(file->context, 0,
                                                   file->window.min.y + (int)box.min.z, &chunk);
    if (result || chunk.width != box_width(box) || chunk.height != box_height(box)) {
        return result ? result : EXR_ERR_BAD_CHUNK_LEADER;
    }
    result = exr_decoding_initialize(file->context, 0, &chunk, decoder);
    for (int c = 0; !result && c < 4; c++) {
        if (file->channels[c] >= 0) {
            exr_coding_channel_info_t *channel = &decoder->channels[file->channels[c]];
            channel->decode_to_ptr = (uint8_t *)&file->pixels[0][c];
            channel->user_data_type = EXR_PIXEL_FLOAT;
            channel->user_bytes_per_element = sizeof(float);
            channel->user_pixel_stride = sizeof *file->pixels;
            channel->user_line_stride = chunk.width * channel->user_pixel_stride;
        }
    }
    result = result ? result : exr_decoding_choose_default_routines(file->context, 0, decoder);
    result = result ? result : exr_decoding_run(file->context, 0, decoder);
    exr_decoding_destroy(file->context, decoder);
    return result;
}

static scarp_status fail_exr(const raster *grid, exr_result_t result, scarp_error *error) {
    return fail(error, SCARP_BAD_INPUT,
                "%s: an OpenEXR file that is cut short or cannot be read (%s)", grid->path,
                exr_get_default_error_message(result));
}

static scarp_status read_chunk(raster *grid, exr_file *file, scarp_box box, scarp_error *error) {
    exr_result_t result = decode_chunk(file, box);
    if (result) {
        return fail_exr(grid, result, error);
    }
    float *heights = (float *)file->pixels;
    for (int64_t i = 0; i < box_area(box); i++) {
        const float *pixel = file->pixels[i];
        bool clear = file->channels[ALPHA] >= 0 && pixel[ALPHA] == 0;
        if (!clear && file->channels[1] >= 0 && !is_grey(pixel, false)) {
            return fail_colour(grid, error);
        }
        heights[i] = clear ? NAN : pixel[0];
    }
    return spool_write(grid->state, box, heights, error);
}

static scarp_status read_chunks(raster *grid, exr_file *file, scarp_error *error) {
    file->pixels =
        calloc((size_t)(min_i64(file->chunk.x, grid->cols) * min_i64(file->chunk.z, grid->rows)),
               sizeof *file->pixels);
    if (!file->pixels) {
        return fail_memory(error, grid->path);
    }
    scarp_status status = spool_attach(grid, MEMORY_SAMPLES, error);
    int64_t count = ceil_div(grid->cols, file->chunk.x) * ceil_div(grid->rows, file->chunk.z);
    for (int64_t i = 0; status == SCARP_OK && i < count; i++) {
        status =
            read_chunk(grid, file, raster_chunk(grid->cols, grid->rows, file->chunk, i), error);
    }
    free(file->pixels);
    return status;
}

scarp_status exr_open(raster *grid, raster_request *request, scarp_error *error) {
    exr_file file = {0};
    exr_result_t result = read_header(&file, &request->file);
    scarp_status status = result
                              ? fail_exr(grid, result, error)
                              : raster_set_size(grid, 1.0 + file.window.max.x - file.window.min.x,
                                                1.0 + file.window.max.y - file.window.min.y, error);
    if (status == SCARP_OK && !request->header_only) {
        status = read_chunks(grid, &file, error);
    }
    exr_finish(&file.context);
    return status;
}
