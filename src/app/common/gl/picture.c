#include "app/common/gl/picture.h"

#include "app/common/gl/target.h"
#include "base/reporter.h"
#include "base/status.h"
#include "system/folders.h"
#include "system/host.h"

#include <SDL_endian.h>
#include <jpeglib.h>
#include <setjmp.h>
#include <spng.h>
#include <stdlib.h>
#include <string.h>

enum { JPEG_QUALITY = 92 };

typedef struct picture_format {
    const char *extensions;
    bool (*begin)(picture_file *file, int width_px, int height_px, picture_tags tags,
                  scarp_error *error);
    bool (*put)(picture_file *file, picture_strip strip, scarp_error *error);
    /// Always called after `begin`.
    bool (*end)(picture_file *file, bool is_whole, scarp_error *error);
} picture_format;

bool picture_fits_memory(int width_px, int height_px, scarp_error *error) {
    // Measured with llvmpipe, whose framebuffer is in main memory: colour, depth, and the copies
    // that are read back and encoded.
    const double bytes_per_px = 20;
    double needed_mib = bytes_per_px * width_px * height_px / (1 << 20);
    double available_mib = host_available_mib();
    if (needed_mib > available_mib) {
        fail(error, SCARP_NO_MEMORY,
             "drawing %dx%d pixels needs about %.0f MiB of memory, and %.0f MiB is available; "
             "lower --size",
             width_px, height_px, needed_mib, available_mib);
    }
    return needed_mib <= available_mib;
}

/// An encoder fails only if a write does, or for lack of memory.
static bool check_encoder(picture_file *file, bool encoded, scarp_error *error) {
    return output_require(&file->out, error) &&
           (encoded || fail_memory(error, file->out.path) == SCARP_OK);
}

static bool png_begin(picture_file *file, int width_px, int height_px, picture_tags tags,
                      scarp_error *error) {
    spng_ctx *png = file->encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_png_file(png, file->out.file);
    spng_set_option(png, SPNG_IMG_COMPRESSION_LEVEL, 4);
    spng_set_option(png, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_PAETH);
    spng_set_ihdr(png, &(struct spng_ihdr){(uint32_t)width_px, (uint32_t)height_px, .bit_depth = 8,
                                           .color_type = SPNG_COLOR_TYPE_TRUECOLOR});
    // It is read when the header is written, below.
    struct spng_text xmp = {
        "XML:com.adobe.xmp", SPNG_ITXT,          tags.xmp ? strlen(tags.xmp) : 0,
        (char *)tags.xmp,    .language_tag = "", .translated_keyword = ""};
    if (tags.xmp) {
        spng_set_text(png, &xmp, 1);
    }
    int flags = SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE;
    return check_encoder(file, spng_encode_image(png, NULL, 0, SPNG_FMT_PNG, flags) == SPNG_OK,
                         error);
}

static bool png_put(picture_file *file, picture_strip strip, scarp_error *error) {
    size_t row_bytes = 3 * (size_t)strip.width_px;
    int code = SPNG_OK;
    for (size_t row = 0; code == SPNG_OK && row < (size_t)strip.height_px; row++) {
        code = spng_encode_row(file->encoder, strip.rgb + row * row_bytes, row_bytes);
    }
    return check_encoder(file, code == SPNG_OK || code == SPNG_EOI, error);
}

static bool png_end(picture_file *file, bool is_whole, scarp_error *error) {
    (void)error;
    spng_ctx_free(file->encoder);
    return is_whole;
}

typedef struct jpeg_encoder {
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf on_error;     ///< libjpeg's error handler may not return.
    unsigned char *bytes; ///< What is written where there is no file.
    unsigned long size;
} jpeg_encoder;

static void jpeg_give_up(j_common_ptr jpeg) {
    longjmp(((jpeg_encoder *)jpeg)->on_error, 1);
}

static bool jpeg_begin(picture_file *file, int width_px, int height_px, picture_tags tags,
                       scarp_error *error) {
    jpeg_encoder *encoder = file->encoder = calloc(1, sizeof *encoder);
    if (!encoder) {
        return check_encoder(file, false, error);
    }
    if (setjmp(encoder->on_error)) {
        return check_encoder(file, false, error);
    }
    struct jpeg_compress_struct *jpeg = &encoder->jpeg;
    jpeg->err = jpeg_std_error(&encoder->errors);
    encoder->errors.error_exit = jpeg_give_up;
    jpeg_create_compress(jpeg);
    if (file->out.file) {
        jpeg_stdio_dest(jpeg, file->out.file);
    } else {
        jpeg_mem_dest(jpeg, &encoder->bytes, &encoder->size);
    }
    jpeg->image_width = (JDIMENSION)width_px;
    jpeg->image_height = (JDIMENSION)height_px;
    jpeg->input_components = 3;
    jpeg->in_color_space = JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, JPEG_QUALITY, TRUE);
    // Subsampled chroma would smear a map's thin lines.
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(jpeg, TRUE);
    if (tags.xmp) {
        static const char XMP_ID[] = "http://ns.adobe.com/xap/1.0/"; // With its terminator.
        size_t bytes = sizeof XMP_ID + strlen(tags.xmp);
        jpeg_write_m_header(jpeg, JPEG_APP0 + 1, (unsigned)bytes);
        for (size_t i = 0; i < bytes; i++) {
            jpeg_write_m_byte(jpeg, i < sizeof XMP_ID ? XMP_ID[i] : tags.xmp[i - sizeof XMP_ID]);
        }
    }
    return true;
}

static bool jpeg_put(picture_file *file, picture_strip strip, scarp_error *error) {
    jpeg_encoder *encoder = file->encoder;
    if (setjmp(encoder->on_error)) {
        return check_encoder(file, false, error);
    }
    for (size_t row = 0; row < (size_t)strip.height_px; row++) {
        jpeg_write_scanlines(&encoder->jpeg,
                             &(JSAMPROW){strip.rgb + 3 * row * (size_t)strip.width_px}, 1);
    }
    if (encoder->jpeg.next_scanline == encoder->jpeg.image_height) {
        jpeg_finish_compress(&encoder->jpeg);
    }
    return true;
}

static bool jpeg_end(picture_file *file, bool is_whole, scarp_error *error) {
    (void)error;
    if (file->encoder) {
        jpeg_destroy_compress(file->encoder);
        free(file->encoder);
    }
    return is_whole;
}

uint8_t *picture_to_jpeg(picture_strip whole, size_t *size) {
    picture_file file = {0};
    bool encoded = jpeg_begin(&file, whole.width_px, whole.height_px, (picture_tags){0}, NULL) &&
                   jpeg_put(&file, whole, NULL);
    const jpeg_encoder *encoder = file.encoder;
    uint8_t *bytes = encoded ? encoder->bytes : NULL;
    *size = encoded ? encoder->size : 0;
    jpeg_end(&file, encoded, NULL);
    return bytes;
}

static bool tiff_begin(picture_file *file, int width_px, int height_px, picture_tags tags,
                       scarp_error *error) {
    scarp_geotiff_desc desc = {file->out.path, width_px, height_px, true, .georef = tags.place};
    return (file->encoder = scarp_geotiff_create(&desc, error)) != NULL;
}

static bool tiff_put(picture_file *file, picture_strip strip, scarp_error *error) {
    scarp_box box = {{0, strip.top_px}, {strip.width_px, strip.top_px + strip.height_px}};
    return scarp_geotiff_write(file->encoder, box, strip.rgb, error) == SCARP_OK;
}

static bool tiff_end(picture_file *file, bool is_whole, scarp_error *error) {
    return scarp_geotiff_close(file->encoder, is_whole ? SCARP_OK : SCARP_CANCELLED, error) ==
           SCARP_OK;
}

static const picture_format FORMATS[] = {
    {"png", png_begin, png_put, png_end},
    {"jpg jpeg", jpeg_begin, jpeg_put, jpeg_end},
    {"tif tiff", tiff_begin, tiff_put, tiff_end},
};

/// PNG unless the name says otherwise.
static const picture_format *format_of(const char *path) {
    for (size_t i = 0; i < sizeof FORMATS / sizeof *FORMATS; i++) {
        if (path_has_extension(path, FORMATS[i].extensions)) {
            return &FORMATS[i];
        }
    }
    return FORMATS;
}

bool picture_has_format(const char *path) {
    return !*path_extension(path) || path_has_extension(path, format_of(path)->extensions);
}

bool picture_begin(picture_file *file, const char *path, int width_px, int height_px,
                   picture_tags tags, scarp_error *error) {
    *file = (picture_file){.format = format_of(path), .out.path = path};
    return (file->format->begin == tiff_begin || output_open(&file->out, path, error)) &&
           file->format->begin(file, width_px, height_px, tags, error);
}

bool picture_write(picture_file *file, picture_strip strip, scarp_error *error) {
    return file->format->put(file, strip, error);
}

bool picture_end(picture_file *file, bool is_whole, scarp_error *error) {
    return output_end(&file->out, file->format->end(file, is_whole, error), error);
}

bool picture_save_frame(const char *path, int width_px, int height_px, scarp_error *error) {
    picture_strip all = {target_read_rgb(width_px, height_px), width_px, 0, height_px};
    if (!all.rgb) {
        fail_memory(error, path);
        return false;
    }
    picture_file file;
    bool written = picture_begin(&file, path, width_px, height_px, (picture_tags){0}, error) &&
                   picture_write(&file, all, error);
    free(all.rgb);
    return picture_end(&file, written, error);
}

bool picture_begin_pfm(output *out, const char *path, int width_px, int height_px,
                       scarp_error *error) {
    if (!output_open(out, path, error)) {
        return false;
    }
    fprintf(out->file, "Pf\n%d %d\n-1.0\n", width_px, height_px); // Negative for little-endian.
    return true;
}
