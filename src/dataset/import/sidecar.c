// The small files that place a grid which cannot say where it is.
#include "dataset/import/formats.h"

#include "dataset/import/text.h"
#include "dataset/raster/reporter.h"
#include "system/folders.h"

#include <stdlib.h>
#include <string.h>

enum { SYSTEM_BYTES_LIMIT = 1 << 16 };

scarp_status sidecar_read_system(raster *grid, scarp_error *error) {
    char path[PATH_LIMIT];
    if (!path_find_sidecar(grid->path, "prj", path)) {
        return SCARP_OK;
    }
    input_file file;
    uint8_t *bytes = NULL;
    scarp_status status = input_file_open(&file, path, error);
    if (status == SCARP_OK && file.size_bytes < SYSTEM_BYTES_LIMIT) {
        status = input_file_load(&file, &bytes, error);
    }
    input_file_close(&file);
    char *text = (char *)bytes;
    if (text) {
        size_t lead = strspn(text, "\xef\xbb\xbf \t\r\n");
        memmove(text, text + lead, strlen(text + lead) + 1);
    }
    grid->georef.wkt = text;
    return status;
}

static scarp_status read_terms(text_reader *text, georef *place, scarp_error *error) {
    static const int TERMS[6] = {1, 4, 2, 5, 0, 3};
    double *t = place->transform;
    for (int i = 0; i < 6; i++) {
        text_field field;
        if (!text_next_line(text) || !text_next_field(text, &field) ||
            !text_number(text, &field, &t[TERMS[i]])) {
            return text_fail(text, error, "a world file needs six numbers, one a line");
        }
    }
    // It gives the first pixel's centre.
    t[0] -= (t[1] + t[2]) / 2;
    t[3] -= (t[4] + t[5]) / 2;
    place->known = true;
    return SCARP_OK;
}

scarp_status sidecar_read_world(raster *grid, const char *extension, scarp_error *error) {
    char path[PATH_LIMIT];
    if (!path_find_sidecar(grid->path, extension, path) &&
        !path_find_sidecar(grid->path, "wld", path)) {
        return SCARP_OK;
    }
    text_reader text = {0};
    input_file file = {0};
    scarp_status status = input_file_open(&file, path, error);
    status = status == SCARP_OK ? text_open(&text, &file, error) : status;
    status = status == SCARP_OK ? read_terms(&text, &grid->georef, error) : status;
    input_file_close(&file);
    text_close(&text);
    return status == SCARP_OK ? sidecar_read_system(grid, error) : status;
}
