// PNG and JPEG, decoded whole by libspng and stb_image.
#include "dataset/import/readers.h"

#include "base/box.h"
#include "base/platform.h"
#include "base/reporter.h"
#include "base/status.h"

#include <limits.h>
#include <math.h>
#include <spng.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

/// Deflate shrinks by at most 1032, and a PNG may have eight pixels to the byte.
enum { PIXELS_PER_BYTE_LIMIT = 8 * 1032 };

/// Of text, colour profiles and the like. Photoshop's histories reach tens of megabytes.
enum { CHUNK_BYTES_LIMIT = 1 << 28 };

typedef struct picture {
    void *pixels; ///< stb_image's too are freed by `free`.
    int channels;
    bool deep;  ///< 16 bits a channel.
    float gain; ///< What libspng multiplied grey of 1, 2 or 4 bits by.
} picture;

static void release(void *state) {
    picture *image = state;
    free(image->pixels);
    free(image);
}

static void expand(const picture *image, int64_t pixel, unsigned rgba[4]) {
    unsigned stored[4] = {0};
    for (int c = 0; c < image->channels; c++) {
        int64_t at = pixel * image->channels + c;
        stored[c] = image->deep ? ((const uint16_t *)image->pixels)[at]
                                : ((const uint8_t *)image->pixels)[at];
    }
    for (int c = 0; c < 3; c++) {
        rgba[c] = stored[image->channels < 3 ? 0 : c];
    }
    rgba[3] = image->channels % 2 ? UINT8_MAX : stored[image->channels - 1];
}

static scarp_status read_box(const raster *grid, scarp_box box, void *texels, ptrdiff_t stride,
                             scarp_error *error) {
    const picture *image = grid->state;
    for (int64_t z = 0; z < box_height(box); z++) {
        float *row = (float *)texels + z * stride;
        int64_t first = (box.min.z + z) * grid->cols + box.min.x;
        if (image->deep && image->channels == 1) { // The usual heightmap.
#pragma omp simd
            for (int64_t x = 0; x < box_width(box); x++) {
                row[x] = ((const uint16_t *)image->pixels)[first + x];
            }
            continue;
        }
        for (int64_t x = 0; x < box_width(box); x++) {
            unsigned c[4];
            expand(image, first + x, c);
            if (grid->colour) {
                uint8_t rgba[4] = {(uint8_t)c[0], (uint8_t)c[1], (uint8_t)c[2], (uint8_t)c[3]};
                memcpy(&row[x], rgba, 4);
            } else if (c[3] && !is_grey((float[]){(float)c[0], (float)c[1], (float)c[2]}, true)) {
                return fail_colour(grid, error);
            } else {
                row[x] = c[3] ? (float)c[0] / image->gain : NAN;
            }
        }
    }
    return SCARP_OK;
}

static scarp_status set_size(raster *grid, double cols, double rows, size_t file_bytes,
                             scarp_error *error) {
    if (cols * rows > PICTURE_PIXEL_LIMIT) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: %.0f x %.0f pixels is past the limit of 16385 x 16385 for PNG and JPEG; "
                    "use GeoTIFF or tiles",
                    grid->path, cols, rows);
    }
    if (cols * rows > (double)file_bytes * PIXELS_PER_BYTE_LIMIT) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: its header claims more pixels than the file can hold", grid->path);
    }
    return raster_set_size(grid, cols, rows, error);
}

static scarp_status fail_png(const raster *grid, int code, scarp_error *error) {
    if (code == SPNG_EMEM) {
        return fail_memory(error, grid->path);
    }
    return code == SPNG_IO_EOF
               ? fail(error, SCARP_BAD_INPUT, "%s: the file is cut short", grid->path)
               : fail(error, SCARP_BAD_INPUT, "%s: the file is damaged: %s", grid->path,
                      spng_strerror(code));
}

static scarp_status decode_png(raster *grid, spng_ctx *png, size_t file_bytes,
                               const raster_request *request, scarp_error *error) {
    picture *image = grid->state;
    struct spng_ihdr header;
    int code = spng_get_ihdr(png, &header);
    scarp_status status = code ? fail_png(grid, code, error)
                               : set_size(grid, header.width, header.height, file_bytes, error);
    if (status != SCARP_OK) {
        return status;
    }
    image->deep = header.bit_depth == 16 && !request->imagery;
    grid->colour =
        request->imagery || (!image->deep && header.color_type != SPNG_COLOR_TYPE_GRAYSCALE &&
                             header.color_type != SPNG_COLOR_TYPE_GRAYSCALE_ALPHA);
    if (request->header_only) {
        return SCARP_OK;
    }
    code = spng_get_trns(png, &(struct spng_trns){0});
    bool is_opaque = code == SPNG_ECHUNKAVAIL;
    if (code && !is_opaque) {
        return fail_png(grid, code, error);
    }
    int format = image->deep ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8;
    if (header.color_type == SPNG_COLOR_TYPE_GRAYSCALE && !grid->colour) {
        image->gain = header.bit_depth < 8 ? UINT8_MAX / (exp2f(header.bit_depth) - 1) : 1;
        format = image->deep ? (is_opaque ? SPNG_FMT_PNG : SPNG_FMT_GA16)
                             : (is_opaque ? SPNG_FMT_G8 : SPNG_FMT_GA8);
    }
    size_t size = 0;
    code = spng_decoded_image_size(png, format, &size);
    image->channels = (int)(size / (size_t)(grid->cols * grid->rows)) >> image->deep;
    image->pixels = code ? NULL : huge_calloc(size, 1);
    if (!code) {
        code = image->pixels ? spng_decode_image(png, image->pixels, size, format, SPNG_DECODE_TRNS)
                             : SPNG_EMEM;
    }
    code = code ? code : spng_decode_chunks(png); // This tests the last of the pixels' checksums.
    return code ? fail_png(grid, code, error) : SCARP_OK;
}

/// stb_image would make up the rest. Inside a scan, 0xff is always followed by 0 or a marker.
static bool jpeg_is_whole(const uint8_t *bytes, size_t size) {
    for (size_t at = size - 1; at > 0; at--) {
        if (bytes[at - 1] == 0xff && bytes[at] == 0xd9) {
            return true;
        }
    }
    return false;
}

static scarp_status decode_jpeg(raster *grid, const uint8_t *bytes, size_t size,
                                const raster_request *request, scarp_error *error) {
    picture *image = grid->state;
    int cols = 0;
    int rows = 0;
    if (!jpeg_is_whole(bytes, size)) {
        return fail(error, SCARP_BAD_INPUT, "%s: the file is cut short", grid->path);
    }
    if (!stbi_info_from_memory(bytes, (int)size, &cols, &rows, &image->channels)) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: its header is damaged, or of a kind that cannot be read", grid->path);
    }
    grid->colour = request->imagery || image->channels >= 3;
    scarp_status status = set_size(grid, cols, rows, size, error);
    if (status != SCARP_OK || request->header_only) {
        return status;
    }
    image->channels += image->channels == 3; // stb_image's vector code writes only RGBA.
    image->pixels =
        stbi_load_from_memory(bytes, (int)size, &cols, &rows, &(int){0}, image->channels);
    if (!image->pixels) {
        const char *reason = stbi_failure_reason();
        return fail(error, SCARP_BAD_INPUT, "%s: cannot decode the picture: %s", grid->path,
                    reason ? reason : "it is damaged");
    }
    return SCARP_OK;
}

scarp_status picture_open(raster *grid, raster_request *request, scarp_error *error) {
    if (request->file.size_bytes > INT_MAX) {
        return fail(error, SCARP_BAD_INPUT, "%s: a PNG or JPEG may have at most 2 GiB", grid->path);
    }
    picture *image = grid->state = malloc(sizeof *image);
    if (!image) {
        return fail_memory(error, grid->path);
    }
    *image = (picture){.gain = 1};
    grid->release = release;
    grid->read = read_box;
    grid->integer_type = true;
    grid->unit = UNIT_ARBITRARY;
    uint8_t *bytes = NULL;
    scarp_status status = input_file_load(&request->file, &bytes, error);
    size_t size = (size_t)request->file.size_bytes;
    if (status == SCARP_OK && bytes[0] == (uint8_t)PNG_MAGIC[0]) {
        spng_ctx *png = spng_ctx_new(SPNG_CTX_IGNORE_ADLER32); // Each chunk has a checksum.
        status = png && !spng_set_chunk_limits(png, CHUNK_BYTES_LIMIT, CHUNK_BYTES_LIMIT) &&
                         !spng_set_png_buffer(png, bytes, size)
                     ? decode_png(grid, png, size, request, error)
                     : fail_memory(error, grid->path);
        spng_ctx_free(png);
    } else if (status == SCARP_OK) {
        status = decode_jpeg(grid, bytes, size, request, error);
    }
    grid->is_8_bit = !image->deep;
    free(bytes);
    return status;
}
