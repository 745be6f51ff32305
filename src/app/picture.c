#include "app/picture.h"

#include "app/output.h"
#include "app/target.h"
#include "base/status.h"
#include "system/host.h"

#include <SDL_endian.h>
#include <stb_image_resize.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool picture_fits_memory(int width_px, int height_px, scarp_error *error) {
    // Measured with llvmpipe, whose framebuffer is in main memory: colour, depth, and the copies
    // that are read back and encoded.
    const double bytes_per_px = 20;
    double needed_mib = bytes_per_px * width_px * height_px / (1 << 20);
    double available_mib = host_available_mib();
    if (needed_mib > available_mib) {
        fail(error, SCARP_NO_MEMORY,
             "drawing %dx%d pixels needs about %.0f MiB of memory, and %.0f MiB is available; "
             "lower --size or --supersample",
             width_px, height_px, needed_mib, available_mib);
    }
    return needed_mib <= available_mib;
}

typedef struct png_sink {
    const char *path;
    scarp_error *error;
    bool written;
} png_sink;

/// stb_image_write calls this once, with the whole file.
static void write_encoded(void *user, void *bytes, int count) {
    png_sink *sink = user;
    output out;
    if (output_open(&out, sink->path, sink->error)) {
        fwrite(bytes, 1, (size_t)count, out.file);
        sink->written = output_close(&out, sink->error);
    }
}

static bool write_png(const char *path, const uint8_t *rgb, int width_px, int height_px,
                      scarp_error *error) {
    png_sink sink = {path, error, false};
    if (!stbi_write_png_to_func(write_encoded, &sink, width_px, height_px, 3, rgb, 0)) {
        fail(error, SCARP_NO_MEMORY, "%s: out of memory", path);
    }
    return sink.written;
}

/// Frees `rgb`, and returns it averaged in linear light; NULL if there is no memory.
static uint8_t *shrunk(uint8_t *rgb, int width_px, int height_px, int shrink) {
    uint8_t *small = calloc((size_t)(width_px / shrink) * 3, (size_t)(height_px / shrink));
    if (small && !stbir_resize_uint8_generic(rgb, width_px, height_px, 0, small, width_px / shrink,
                                             height_px / shrink, 0, 3, STBIR_ALPHA_CHANNEL_NONE, 0,
                                             STBIR_EDGE_CLAMP, STBIR_FILTER_BOX,
                                             STBIR_COLORSPACE_SRGB, NULL)) {
        free(small);
        small = NULL;
    }
    free(rgb);
    return small;
}

bool picture_save_frame(const char *path, int width_px, int height_px, int shrink,
                        scarp_error *error) {
    uint8_t *rgb = target_read_rgb(width_px, height_px);
    if (rgb && shrink > 1) {
        rgb = shrunk(rgb, width_px, height_px, shrink);
    }
    if (!rgb) {
        fail(error, SCARP_NO_MEMORY, "%s: out of memory", path);
        return false;
    }
    bool written = write_png(path, rgb, width_px / shrink, height_px / shrink, error);
    free(rgb);
    return written;
}

bool picture_write_pfm(const char *path, const float *values, int width_px, int height_px,
                       scarp_error *error) {
    output out;
    if (!output_open(&out, path, error)) {
        return false;
    }
    // The sign of the scale gives the byte order.
    fprintf(out.file, "Pf\n%d %d\n%s\n", width_px, height_px,
            SDL_BYTEORDER == SDL_LIL_ENDIAN ? "-1.0" : "1.0");
    fwrite(values, sizeof *values, (size_t)width_px * (size_t)height_px, out.file);
    return output_close(&out, error);
}
