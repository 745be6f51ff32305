// PNG and JPEG, decoded whole by stb_image.
#include "dataset/import/readers.h"

#include "base/box.h"
#include "base/reporter.h"
#include "base/status.h"

#include <limits.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/// Deflate shrinks by at most 1032, and a PNG may have eight pixels to the byte.
enum { PIXELS_PER_BYTE_LIMIT = 8 * 1032 };

enum { PNG_BIT_DEPTH = 24, PNG_COLOUR_TYPE = 25 }; ///< Offsets in the file.

typedef struct picture {
    void *pixels;
    int channels;
    bool deep;     ///< 16 bits a channel.
    unsigned gain; ///< What stb_image multiplied grey of 1, 2 or 4 bits by.
} picture;

static void release(void *state) {
    picture *image = state;
    stbi_image_free(image->pixels);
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
        for (int64_t x = 0; x < box_width(box); x++) {
            unsigned c[4];
            expand(image, (box.min.z + z) * grid->cols + box.min.x + x, c);
            if (grid->colour) {
                uint8_t rgba[4] = {(uint8_t)c[0], (uint8_t)c[1], (uint8_t)c[2], (uint8_t)c[3]};
                memcpy(&row[x], rgba, 4);
            } else if (c[3] && !is_grey((float[]){(float)c[0], (float)c[1], (float)c[2]}, true)) {
                return fail_colour(grid, error);
            } else {
                row[x] = c[3] ? (float)c[0] / (float)image->gain : NAN;
            }
        }
    }
    return SCARP_OK;
}

static uint32_t big_endian_32(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

/// stb_image checks no checksum, and would give wrong heights for a damaged file.
static const char *png_fault(const uint8_t *bytes, size_t size) {
    for (size_t at = 8; size - at >= 12;) {
        uint32_t length = big_endian_32(bytes + at);
        if (length > size - at - 12) {
            break;
        }
        const uint8_t *type = bytes + at + 4;
        bool critical = !(type[0] & 32);
        if (critical && crc32(0, type, length + 4) != big_endian_32(type + 4 + length)) {
            return "the file is damaged";
        }
        if (memcmp(type, "IEND", 4) == 0) {
            return NULL;
        }
        at += 12 + (size_t)length;
    }
    return "the file is cut short";
}

/// stb_image would make up the rest. Inside a scan, 0xff is always followed by 0 or a marker.
static const char *jpeg_fault(const uint8_t *bytes, size_t size) {
    for (size_t at = size - 1; at > 0; at--) {
        if (bytes[at - 1] == 0xff && bytes[at] == 0xd9) {
            return NULL;
        }
    }
    return "the file is cut short";
}

static scarp_status measure(raster *grid, const uint8_t *bytes, int size, picture *image,
                            scarp_error *error) {
    bool png = bytes[0] == 0x89;
    const char *fault = (png ? png_fault : jpeg_fault)(bytes, (size_t)size);
    if (fault) {
        return fail(error, SCARP_BAD_INPUT, "%s: %s", grid->path, fault);
    }
    int cols = 0;
    int rows = 0;
    bool readable = stbi_info_from_memory(bytes, size, &cols, &rows, &image->channels);
    double width = png && size > 24 ? big_endian_32(bytes + 16) : (double)cols;
    double height = png && size > 24 ? big_endian_32(bytes + 20) : (double)rows;
    if (width * height > PICTURE_PIXEL_LIMIT) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: %.0f x %.0f pixels is past the limit of 16385 x 16385 for PNG and JPEG; "
                    "use GeoTIFF or tiles",
                    grid->path, width, height);
    }
    if (!readable || width * height > (double)size * PIXELS_PER_BYTE_LIMIT) {
        return fail(error, SCARP_BAD_INPUT, "%s: %s", grid->path,
                    readable ? "its header claims more pixels than the file can hold"
                             : "its header is damaged, or of a kind that cannot be read");
    }
    return raster_set_size(grid, cols, rows, error);
}

static scarp_status decode(raster *grid, const uint8_t *bytes, int size,
                           const raster_request *request, scarp_error *error) {
    picture *image = grid->state;
    scarp_status status = measure(grid, bytes, size, image, error);
    if (status != SCARP_OK) {
        return status;
    }
    image->deep = !request->imagery && stbi_is_16_bit_from_memory(bytes, size);
    grid->colour = request->imagery || (!image->deep && image->channels >= 3);
    grid->is_8_bit = !image->deep;
    bool shallow_grey = bytes[0] == 0x89 && bytes[PNG_COLOUR_TYPE] == 0 && bytes[PNG_BIT_DEPTH] < 8;
    image->gain = shallow_grey ? UINT8_MAX / ((1U << bytes[PNG_BIT_DEPTH]) - 1) : 1;
    if (request->header_only) {
        return SCARP_OK;
    }
    // A transparent colour adds a channel that the header does not count, so ask for alpha.
    int wanted = image->channels += image->channels % 2;
    int unused[3];
    if (image->deep) {
        image->pixels =
            stbi_load_16_from_memory(bytes, size, unused, unused + 1, unused + 2, wanted);
    } else {
        image->pixels = stbi_load_from_memory(bytes, size, unused, unused + 1, unused + 2, wanted);
    }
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
    grid->state = calloc(1, sizeof(picture));
    if (!grid->state) {
        return fail_memory(error, grid->path);
    }
    grid->release = release;
    grid->read = read_box;
    grid->integer_type = true;
    grid->unit = UNIT_ARBITRARY;
    uint8_t *bytes = NULL;
    scarp_status status = input_file_load(&request->file, &bytes, error);
    if (status == SCARP_OK) {
        status = decode(grid, bytes, (int)request->file.size_bytes, request, error);
    }
    free(bytes);
    return status;
}
