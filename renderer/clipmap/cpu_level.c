#include "clipmap/cpu_level.h"

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_SIZE_TEXELS = 64, MOST_SIZE_TEXELS = 4096, PIECE_TEXELS = 4096 };

/// The window lags behind its wanted centre by no more than this.
enum { LAG_TEXELS = 8 };

static scarp_status allocate(void *user, int index, scarp_error *error) {
    (void)index;
    cpu_level *self = user;
    toroidal_grid *grid = &self->lv->heights;
    free(self->texels);
    self->texels = grid->texels = calloc((size_t)(grid->size * grid->size), TEXEL_BYTES);
    grid->stride = 1;
    grid->pitch = grid->size;
    return grid->texels ? SCARP_OK : fail(error, SCARP_NO_MEMORY, "not enough memory for a level");
}

static void write_region(void *user, int index, scarp_region region, const void *texels) {
    (void)index;
    const toroidal_grid *grid = &((cpu_level *)user)->lv->heights;
    scarp_box box = region.world;
    for (int64_t row = 0; row < box_height(box); row++) {
        memcpy(toroidal_grid_at(grid, box.min.x, box.min.z + row),
               (const float *)texels + row * box_width(box), (size_t)box_width(box) * TEXEL_BYTES);
    }
}

static double least_spacing_m(const level *lv) {
    return fmin(lv->spacing_m.x, lv->spacing_m.z);
}

scarp_status cpu_level_init(cpu_level *self, job_system *jobs, const scarp_source *source,
                            bool are_heights, double texel_m, scarp_error *error) {
    clipmap *map = &self->map;
    scarp_status status =
        clipmap_init(map, (stream_desc){source, are_heights, jobs, .piece_texels = PIECE_TEXELS},
                     (clipmap_sink){allocate, write_region, self}, error);
    self->texels = NULL;
    self->lv = map->levels;
    while (self->lv + 1 < map->levels + map->level_count && least_spacing_m(self->lv) < texel_m) {
        self->lv++;
    }
    return status;
}

void cpu_level_free(cpu_level *self) {
    clipmap_free(&self->map);
    free(self->texels);
}

scarp_status cpu_level_update(cpu_level *self, scarp_vec2 centre_m, double half_side_m, bool wait,
                              scarp_error *error) {
    clipmap *map = &self->map;
    level *lv = self->lv;
    int size = LEAST_SIZE_TEXELS;
    while (size < MOST_SIZE_TEXELS &&
           LEVEL_RADIUS * size < half_side_m / least_spacing_m(lv) + LAG_TEXELS) {
        size *= 2;
    }
    clipmap_begin(map);
    lv->active = true;
    lv->wanted.centre_m = centre_m;
    lv->wanted.size_texels = level_fitted_size(lv, size);
    if (wait) {
        stream_workers_retry(map->workers);
    }
    scarp_status status = SCARP_OK;
    do {
        clipmap_collect(map, SIZE_MAX);
        status = clipmap_follow(map, wait, error);
    } while (status == SCARP_OK && wait && stream_workers_wait(map->workers));
    return status;
}
