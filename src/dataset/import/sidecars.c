#include "dataset/import/sidecars.h"

#include "base/status.h"
#include "dataset/import/crs.h"
#include "dataset/import/readers.h"
#include "dataset/import/source_file.h"
#include "dataset/raster/reporter.h"

#include <SDL_stdinc.h>
#include <stdio.h>
#include <string.h>

enum { PRJ_BYTES_LIMIT = 1 << 16 };

/// For a .png it is a .pgw, .pngw or .wld.
static bool find_world_file(const char *path, char found[PATH_LIMIT]) {
    const char *dot = strrchr(path, '.');
    char names[3][16] = {"wld", "wld", "wld"};
    if (dot && dot[1] && !strchr(dot, '/')) {
        snprintf(names[0], sizeof names[0], "%c%cw", dot[1], dot[strlen(dot) - 1]);
        snprintf(names[1], sizeof names[1], "%.8sw", dot + 1);
    }
    for (int i = 0; i < 3; i++) {
        if (source_find_sidecar(path, SDL_strlwr(names[i]), found)) {
            return true;
        }
    }
    return false;
}

scarp_status sidecars_read_georef(raster *grid, scarp_error *error) {
    char path[PATH_LIMIT];
    bool has_world_file = !grid->georef.known && find_world_file(grid->path, path);
    if (!has_world_file && !source_find_sidecar(grid->path, "aux.xml", path)) {
        return SCARP_OK;
    }
    scarp_status status = gdal_read_sidecars(grid, NULL);
    if (status == SCARP_NO_MEMORY) {
        return fail_memory(error, grid->path);
    }
    if (status != SCARP_OK) {
        report_note(&grid->reporter, "%s: warning: ignoring it, since %s", path,
                    status == SCARP_UNSUPPORTED ? "it needs GDAL" : "GDAL cannot read the raster");
    } else if (has_world_file && !grid->georef.known) {
        return fail(error, SCARP_BAD_INPUT,
                    "%s: a world file needs six numbers, one a line, with no byte-order mark",
                    path);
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
    const char *line = strstr(SDL_strlwr(text), "zunits");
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
