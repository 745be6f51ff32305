// Writes pictures and depth maps to files.
#pragma once

#include "app/common/io/output.h"
#include <scarp/geotiff.h>

/// Whole rows of a picture, as RGB bytes with the top row first.
typedef struct picture_strip {
    uint8_t *rgb;
    int width_px, top_px, height_px;
} picture_strip;

/// What a file says of its picture. All of it is optional.
typedef struct picture_tags {
    scarp_georef place; ///< Only a TIFF keeps it.
    const char *xmp;    ///< Only a PNG and a JPEG keep it.
} picture_tags;

typedef struct picture_file {
    const struct picture_format *format;
    output out;
    void *encoder;

} picture_file;

/// Fails if drawing and saving a picture of this size in one piece would take too much memory.
bool picture_fits_memory(int width_px, int height_px, scarp_error *error);

/// Whether the name ends as a PNG's, a JPEG's or a TIFF's does. One with no extension is a PNG.
bool picture_has_format(const char *path);

/// Close the file also if this fails.
bool picture_begin(picture_file *file, const char *path, int width_px, int height_px,
                   picture_tags tags, scarp_error *error);

/// Strips come from the top down.
bool picture_write(picture_file *file, picture_strip strip, scarp_error *error);

/// Keeps the file only if `is_whole`, and returns whether it did.
bool picture_end(picture_file *file, bool is_whole, scarp_error *error);

/// Returns a JPEG for the caller to free, or NULL for lack of memory.
uint8_t *picture_to_jpeg(picture_strip whole, size_t *size);

/// Writes the bound framebuffer.
bool picture_save_frame(const char *path, int width_px, int height_px, scarp_error *error);

/// Starts a one-channel PFM. Floats follow, with the bottom row first.
bool picture_begin_pfm(output *out, const char *path, int width_px, int height_px,
                       scarp_error *error);
