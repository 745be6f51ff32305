#include "dataset/grid/grid.h"

#include "base/box.h"
#include "base/platform.h"
#include "base/reporter.h"
#include "dataset/grid/stats.h"
#include "dataset/raster/jobs.h"

#include <stdlib.h>
#include <string.h>

/// Whole blocks of a usual tiled file, so that no two threads decode the same one.
enum { BAND_ROWS = 256 };

typedef struct load_job {
    memory_grid *grid;
    raster *from;
    scarp_dataset_info *info;
} load_job;

static scarp_status read_band(void *user, int64_t band, void *scratch, scarp_error *error) {
    const load_job *load = user;
    const void_grid *samples = &load->grid->samples;
    scarp_box box =
        raster_chunk(samples->cols, samples->rows, (scarp_texel){samples->cols, BAND_ROWS}, band);
    float *heights_m = samples->heights_m + box.min.z * samples->cols;
    scarp_status status = raster_read_heights(load->from, box, heights_m, samples->cols, error);
    if (status == SCARP_OK) {
        *(scarp_dataset_info *)scratch = EMPTY_STATS;
        stats_add_heights(heights_m, box_area(box), scratch);
    }
    return status;
}

static scarp_status count_band(void *user, int64_t band, void *scratch, scarp_error *error) {
    (void)band, (void)error;
    stats_merge(((load_job *)user)->info, scratch);
    return SCARP_OK;
}

scarp_status memory_grid_load(memory_grid *grid, raster *from, scarp_dataset_info *info,
                              scarp_error *error) {
    size_t count = (size_t)(from->cols * from->rows);
    grid->samples = (void_grid){.cols = from->cols, .rows = from->rows};
    grid->samples.heights_m = huge_calloc(count, sizeof(float));
    grid->shape = pyramid_shape_make(from->cols, from->rows);
    grid->spacing_m = info->spacing_m;
    int levels = grid->shape.level_count;
    grid->ranges = malloc((size_t)grid->shape.first_tile[levels] * sizeof *grid->ranges);
    grid->measuring = malloc((size_t)levels * sizeof *grid->measuring);
    pthread_mutex_init(&grid->measuring_lock, NULL);
    if (!grid->samples.heights_m || !grid->ranges || !grid->measuring) {
        return fail_memory(error, from->path);
    }
    scarp_status status = jobs_run(&(jobs_desc){.count = ceil_div(from->rows, BAND_ROWS),
                                                .user = &(load_job){grid, from, info},
                                                .scratch_bytes = sizeof *info,
                                                .work = read_band,
                                                .commit = count_band,
                                                .reporter = &from->reporter,
                                                .task = "reading"},
                                   error);
    if (status == SCARP_OK && info->nodata_count > 0) {
        grid->samples.kinds = malloc(count);
        if (!grid->samples.kinds || !voids_fill_enclosed(&grid->samples)) {
            return fail_memory(error, from->path);
        }
    }
    return status;
}

void memory_grid_free(memory_grid *grid) {
    free(grid->samples.heights_m);
    free(grid->samples.kinds);
    free(grid->ranges);
    free(grid->measuring);
    pthread_mutex_destroy(&grid->measuring_lock);
    *grid = (memory_grid){0};
}

static void fill(void *user, int level, scarp_box box, void *texels) {
    const void_grid *samples = &((const memory_grid *)user)->samples;
    texels_decimate(samples->heights_m, samples->cols, samples->rows, level, box, texels);
}

static scarp_status keep_ranges(void *user, tile_key key, const pyramid_tile *tile,
                                scarp_error *error) {
    (void)error;
    memory_grid *grid = user;
    grid->ranges[pyramid_tile_number(&grid->shape, key)] = tile->ranges;
    return SCARP_OK;
}

static void measure(memory_grid *grid) {
    const void_grid *samples = &grid->samples;
    pyramid_tile *tile = grid->measuring;
    pyramid_builder builder = {.shape = &grid->shape,
                               .spacing_m = fmax(grid->spacing_m.x, grid->spacing_m.z),
                               .last_level = grid->shape.level_count - 1,
                               .pending = tile + 1,
                               .emit = keep_ranges,
                               .user = grid};
    scarp_texel tiles = pyramid_tiles(&grid->shape, 0);
    for (int64_t i = 0; i < tiles.x * tiles.z; i++) {
        scarp_texel at = z_order(tiles, i);
        tile_key key = {0, at.x, at.z};
        scarp_box box = pyramid_tile_box(&grid->shape, key);
        tile_load(tile->heights_m, samples->heights_m + box.min.z * samples->cols + box.min.x,
                  samples->cols, box_width(box), box_height(box));
        tile_measure(tile);
        pyramid_add(&builder, key, tile, NULL);
    }
    free(grid->measuring);
    grid->measuring = NULL;
}

static bool find_ranges(void *user, tile_key key, tile_ranges *ranges) {
    const memory_grid *grid = user;
    *ranges = grid->ranges[pyramid_tile_number(&grid->shape, key)];
    return true;
}

static bool range(void *user, int level, scarp_box box, scarp_range *found) {
    memory_grid *grid = user;
    if (!atomic_load(&grid->measured)) {
        pthread_mutex_lock(&grid->measuring_lock);
        if (grid->measuring) {
            measure(grid);
        }
        atomic_store(&grid->measured, true);
        pthread_mutex_unlock(&grid->measuring_lock);
    }
    return pyramid_range(&grid->shape, level, box, find_ranges, grid, found);
}

scarp_source memory_grid_source(memory_grid *grid) {
    return (scarp_source){.fill = fill,
                          .user = grid,
                          .spacing_m = grid->spacing_m,
                          .cols = grid->samples.cols,
                          .rows = grid->samples.rows,
                          .range = range};
}

void memory_grid_read(const memory_grid *grid, scarp_box box, float *heights_m, ptrdiff_t stride) {
    const void_grid *samples = &grid->samples;
    for (int64_t z = box.min.z; z < box.max.z; z++, heights_m += stride) {
        int64_t first = z * samples->cols + box.min.x;
        memcpy(heights_m, samples->heights_m + first, (size_t)box_width(box) * sizeof *heights_m);
        for (int64_t x = 0; samples->kinds && x < box_width(box); x++) {
            heights_m[x] = samples->kinds[first + x] == SAMPLE_DATA ? heights_m[x] : NAN;
        }
    }
}
