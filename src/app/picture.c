#include "app/picture.h"

#include "fail.h"

#include <SDL_endian.h>
#include <errno.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <string.h>

/// Closes `file`, which is NULL if it could not be opened, and reports any failure so far.
static bool finish(FILE *file, const char *path, scarp_error *error) {
    bool written = file && !ferror(file);
    if ((file && fclose(file) != 0) || !written) {
        fail(error, SCARP_IO_FAILED, "%s: cannot write: %s", path, strerror(errno));
        return false;
    }
    return true;
}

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
    return finish(file, path, error);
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
    return finish(file, path, error);
}
