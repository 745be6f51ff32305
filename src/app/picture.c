#include "app/picture.h"

#include "app/output.h"
#include "app/target.h"
#include "base/status.h"

#include <SDL_endian.h>
#include <stb_image_resize.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void append(void *file, void *bytes, int count) {
    fwrite(bytes, 1, (size_t)count, file);
}

bool picture_write_png(const char *path, const uint8_t *rgb, int width_px, int height_px,
                       scarp_error *error) {
    FILE *file = fopen(path, "wb");
    if (file && !stbi_write_png_to_func(append, file, width_px, height_px, 3, rgb, 0)) {
        fclose(file);
        fail(error, SCARP_NO_MEMORY, "%s: out of memory", path);
        return false;
    }
    return output_close(file, path, error);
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
    bool written = picture_write_png(path, rgb, width_px / shrink, height_px / shrink, error);
    free(rgb);
    return written;
}

bool picture_write_pfm(const char *path, const float *values, int width_px, int height_px,
                       scarp_error *error) {
    FILE *file = fopen(path, "wb");
    if (file) {
        // The sign of the scale gives the byte order.
        fprintf(file, "Pf\n%d %d\n%s\n", width_px, height_px,
                SDL_BYTEORDER == SDL_LIL_ENDIAN ? "-1.0" : "1.0");
        fwrite(values, sizeof *values, (size_t)width_px * (size_t)height_px, file);
    }
    return output_close(file, path, error);
}
