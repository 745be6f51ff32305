// What the fuzzers of terrain files share.
#pragma once

#include "base/box.h"
#include "dataset/import/formats.h"
#include "fuzz/fuzz.h"

#include <scarp/dataset.h>
#include <string.h>

static inline void fuzz_source(const scarp_source *source) {
    for (int level = 0; source && level <= 30; level += 1 + level / 3) {
        float texels[5 * 140];
        scarp_box extent = scarp_source_extent(source, level);
        scarp_box box = box_intersect((scarp_box){{0, 0}, {140, 5}}, extent);
        source->fill(source->user, level, box, texels);
        source->fill(source->user, level,
                     (scarp_box){{extent.max.x - 1, extent.max.z - 1}, extent.max}, texels);
        if (source->range) {
            source->range(source->user, level, extent, &(scarp_range){0});
        }
    }
}

/// Opens the file and uses all of it. A refusal must name it.
static inline void fuzz_dataset(const char *path, scarp_dataset_desc desc) {
    desc.paths = &path;
    desc.path_count = 1;
    scarp_error error = {0};
    scarp_dataset *dataset = scarp_dataset_open(&desc, &error);
    if (!dataset) {
        if (error.status == SCARP_OK || strncmp(error.message, path, strcspn(path, ".")) != 0) {
            abort();
        }
        return;
    }
    scarp_dataset_info info = scarp_dataset_describe(dataset);
    if (!(info.min_m <= info.max_m && isfinite((float)info.max_m - (float)info.min_m))) {
        abort();
    }
    fuzz_source(scarp_dataset_heights(dataset));
    fuzz_source(scarp_dataset_imagery(dataset));
    scarp_vec2 at_m = {info.spacing_m.x / 3, info.spacing_m.z / 4};
    scarp_degrees place;
    scarp_dataset_sample(dataset, at_m, &(double){0}, NULL);
    if (scarp_dataset_to_degrees(dataset, at_m, &place)) {
        scarp_dataset_from_degrees(dataset, place, &at_m);
    }
    scarp_dataset_close(dataset);
}

/// Whether one reader takes the file, whatever it looks like.
static inline bool fuzz_format(const char *path, format_opener *open) {
    raster grid;
    raster_request request = {.desc = &(scarp_dataset_desc){0}};
    bool taken = raster_begin(&grid, path, &request.desc->reporter, NULL) == SCARP_OK &&
                 input_file_open(&request.file, path, NULL) == SCARP_OK &&
                 open(&grid, &request, NULL) == SCARP_OK;
    input_file_close(&request.file);
    raster_close(&grid);
    return taken;
}
