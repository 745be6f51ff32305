#include "support/terrain_files.h"
#include "support/posix.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void note(void *user, const char *line) {
    listener *heard = user;
    SDL_AtomicLock(&heard->lock);
    size_t used = strlen(heard->notes);
    snprintf(heard->notes + used, sizeof heard->notes - used, "%s\n", line);
    heard->note_count++;
    SDL_AtomicUnlock(&heard->lock);
}

scarp_reporter listen_with(listener *heard) {
    *heard = (listener){0};
    return (scarp_reporter){.note = note, .user = heard};
}

scarp_dataset *open_terrain(const char *path, scarp_dataset_desc desc, listener *heard) {
    desc.paths = &path;
    desc.path_count = 1;
    desc.reporter = heard ? listen_with(heard) : desc.reporter;
    scarp_error error;
    scarp_dataset *dataset = scarp_dataset_open(&desc, &error);
    if (!dataset) {
        fail_msg("%s", error.message);
    }
    return dataset;
}

void assert_refused(const char *path, scarp_dataset_desc desc, const char *cause) {
    desc.paths = &path;
    desc.path_count = 1;
    scarp_error error;
    if (scarp_dataset_open(&desc, &error)) {
        fail_msg("%s opened, but should be refused with '%s'", path, cause);
    }
    assert_contains(error.message, desc.imagery_path ? desc.imagery_path : path);
    assert_contains(error.message, cause);
    assert_int_not_equal(error.status, SCARP_BAD_ARGUMENT);
}

double sample_at(const scarp_dataset *dataset, int64_t col, int64_t row) {
    scarp_vec2 spacing_m = scarp_dataset_describe(dataset).spacing_m;
    scarp_vec2 at_m = {(double)col * spacing_m.x, (double)row * spacing_m.z};
    double height_m = 0;
    assert_int_equal(scarp_dataset_sample(dataset, at_m, &height_m, NULL), SCARP_OK);
    return height_m;
}

float texel_at(const scarp_source *source, int level, int64_t x, int64_t z) {
    float height_m = 0;
    source->fill(source->user, level, (scarp_box){{x, z}, {x + 1, z + 1}}, &height_m);
    return height_m;
}

void *read_level(const scarp_source *source, int level) {
    scarp_box extent = scarp_source_extent(source, level);
    void *texels = malloc(4 * (size_t)(extent.max.x * extent.max.z));
    assert_non_null(texels);
    source->fill(source->user, level, extent, texels);
    return texels;
}

float rough_height_m(int64_t x, int64_t z) {
    uint64_t seed = (uint64_t)(x + (z << 24));
    double swell_m = 490 * sin((double)x / 37) * cos((double)(3 * z + x) / 159);
    return (float)round(1000 + swell_m + random_real(&seed, -3, 3));
}

float *rough_grid(int64_t cols, int64_t rows) {
    float *heights_m = malloc((size_t)(cols * rows) * sizeof *heights_m);
    if (!heights_m) {
        fail_msg("out of memory");
    }
    for (int64_t i = 0; i < cols * rows; i++) {
        heights_m[i] = rough_height_m(i % cols, i / cols);
    }
    return heights_m;
}

scarp_dataset_desc write_floats(const char *path, const float *heights_m, int64_t cols,
                                int64_t rows) {
    write_bytes(path, heights_m, (size_t)(cols * rows) * sizeof *heights_m);
    return (scarp_dataset_desc){.raw_cols = cols, .raw_rows = rows, .spacing_m = {10, 10}};
}

void make_folders(const char *path) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        char folder[256];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0700);
    }
}

void pack_terrain(const char *path, scarp_dataset_desc desc, const char *pack, double max_error_m) {
    desc.paths = &path;
    desc.path_count = 1;
    scarp_error error;
    if (scarp_pack_files(&desc, &(scarp_save_desc){.path = pack, .max_error_m = max_error_m},
                         &error)) {
        fail_msg("%s", error.message);
    }
}

void write_wall(void) {
    enum { SIDE = 101 };
    FILE *out = fopen("wall.asc", "w");
    assert_non_null(out);
    fputs("ncols 101\nnrows 101\nxllcenter 10\nyllcenter 60\ncellsize 0.002\n", out);
    for (int i = 0; i < SIDE * SIDE; i++) {
        fputs(i / SIDE == SIDE / 2 ? "400\n" : "100\n", out);
    }
    fclose(out);
    write_text("wall.prj", "EPSG:4326");
}
