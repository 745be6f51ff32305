#include "dataset/import/sidecars.h"

#include "base/reporter.h"
#include "dataset/import/crs.h"
#include "dataset/import/readers.h"
#include "dataset/import/source_file.h"
#include "system/text_buffer.h"
#include "system/text_reader.h"

#include <stdio.h>
#include <string.h>

enum { PRJ_BYTES_LIMIT = 1 << 16 };

/// For a .png it is a .pgw, .pngw or .wld.
static bool find_world_file(const char *path, char found[PATH_LIMIT]) {
    const char *dot = path_extension(path);
    char names[3][16] = {"wld", "wld", "wld"};
    if (dot[0] && dot[1]) {
        snprintf(names[0], sizeof names[0], "%c%cw", dot[1], dot[strlen(dot) - 1]);
        snprintf(names[1], sizeof names[1], "%.8sw", dot + 1);
    }
    for (int i = 0; i < 3; i++) {
        if (source_find_sidecar(path, text_lower(names[i]), found)) {
            return true;
        }
    }
    return false;
}

static scarp_status read_world_terms(text_reader *text, scarp_georef *into, scarp_error *error) {
    static const int TERMS[6] = {1, 4, 2, 5, 0, 3};
    double *t = into->transform;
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
    into->known = true;
    return SCARP_OK;
}

/// Not left to GDAL, which refuses a byte-order mark, and which a build may lack.
static scarp_status read_world_file(const char *path, scarp_georef *into, scarp_error *error) {
    input_file file = {0};
    scarp_status status = source_open(&file, path, error);
    if (status == SCARP_OK) {
        text_reader text;
        status = text_open(&text, &file, error);
        status = status == SCARP_OK ? read_world_terms(&text, into, error) : status;
        text_close(&text);
    }
    input_file_close(&file);
    return status;
}

scarp_status sidecars_read_georef(raster *grid, scarp_error *error) {
    char path[PATH_LIMIT];
    scarp_status status = !grid->georef.known && find_world_file(grid->path, path)
                              ? read_world_file(path, &grid->georef, error)
                              : SCARP_OK;
    if (status != SCARP_OK || !source_find_sidecar(grid->path, "aux.xml", path)) {
        return status;
    }
    status = gdal_read_sidecars(grid, NULL);
    if (status == SCARP_NO_MEMORY) {
        return fail_memory(error, grid->path);
    }
    if (status != SCARP_OK) {
        report_note(&grid->reporter, "%s: warning: ignoring it, since %s", path,
                    status == SCARP_UNSUPPORTED ? "it needs GDAL" : "GDAL cannot read the raster");
    }
    return SCARP_OK;
}

scarp_status sidecars_read_prj(raster *grid, scarp_error *error) {
    char path[PATH_LIMIT];
    if (!grid->georef.known || grid->georef.wkt || !source_find_sidecar(grid->path, "prj", path)) {
        return SCARP_OK;
    }
    char text[PRJ_BYTES_LIMIT];
    size_t count = sizeof text - 1;
    scarp_status status = source_read_start(path, text, &count, error);
    if (status != SCARP_OK) {
        return status;
    }
    text[count] = 0;
    grid->georef.wkt = crs_to_wkt(text + strspn(text, "\xef\xbb\xbf \t\r\n"));
    // Arc/Info gives the heights' unit on a line that GDAL passes over.
    char unit[16];
    const char *line = strstr(text_lower(text), "zunits");
    if (line && grid->unit != UNIT_STATED && sscanf(line, "zunits %15s", unit) == 1) {
        raster_set_unit(grid, unit);
    }
    return grid->georef.wkt ? SCARP_OK : fail_memory(error, path);
}

bool sidecars_list(const char *path, path_list *files) {
    static const char *const EXTENSIONS[] = {"hdr", "prj",  "aux.xml", "aux", "msk",
                                             "ovr", "sgrd", "stx",     "tab"};
    char sidecar[PATH_LIMIT];
    bool added = !find_world_file(path, sidecar) || path_list_add(files, sidecar);
    for (size_t i = 0; added && i < sizeof EXTENSIONS / sizeof *EXTENSIONS; i++) {
        added = !source_find_sidecar(path, EXTENSIONS[i], sidecar) || path_list_add(files, sidecar);
    }
    return added;
}
