// The calls of scarp/scatter.h.
#include "base/cover_source.h"
#include "base/source_calls.h"
#include "base/status.h"
#include "scatter/placement.h"
#include "shading/surveyor.h"

#include <scarp/scatter.h>
#include <stdlib.h>

#define MOST_SIDE_M 2000.0

struct scarp_scatter {
    job_system *jobs;
    site ground;
    surveyor heights;
    bool waits;
    noise_table noise;
};

scarp_scatter *scarp_scatter_create(const scarp_scatter_desc *desc, scarp_error *error) {
    if (!desc || !desc->heights) {
        fail(error, SCARP_BAD_ARGUMENT, "scarp_scatter_desc.heights is NULL");
        return NULL;
    }
    if (source_check(desc->heights, "scarp_scatter_desc.heights", INT32_MAX, error) != SCARP_OK ||
        (desc->imagery &&
         source_check(desc->imagery, "scarp_scatter_desc.imagery", INT32_MAX, error) != SCARP_OK)) {
        return NULL;
    }
    scarp_source heights = *desc->heights;
    heights.origin_m = (scarp_vec2){0};
    scarp_scatter *self = calloc(1, sizeof *self);
    if (!self || !(self->jobs = job_system_create(1, JOB_THREAD_LIMIT)) ||
        site_init(&self->ground, self->jobs, &heights, desc->imagery, error) != SCARP_OK ||
        !surveyor_init(&self->heights, self->jobs, &heights)) {
        scarp_scatter_destroy(self);
        fail(error, SCARP_NO_MEMORY, "not enough memory for plants and stones");
        return NULL;
    }
    self->waits = !desc->no_wait;
    noise_fill(&self->noise, source_world_key(&heights));
    return self;
}

void scarp_scatter_destroy(scarp_scatter *scatter) {
    if (scatter) {
        surveyor_free(&scatter->heights);
        site_free(&scatter->ground);
        job_system_destroy(scatter->jobs);
        free(scatter);
    }
}

/// The source's finest surface, which a renderer has near the eye.
static height_sample read_finest(const void *user, scarp_vec2 at_m) {
    const scarp_scatter *self = user;
    const scarp_source *source = &self->ground.heights.map.source;
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, source->finest_level);
    scarp_vec2 at = {at_m.x / spacing_m.x, at_m.z / spacing_m.z};
    scarp_texel cell = {texel_floor(at.x), texel_floor(at.z)};
    scarp_box box = {cell, {cell.x + 2, cell.z + 2}};
    float corners_m[4] = {NAN, NAN, NAN, NAN};
    if (self->waits || source_request(source, source->finest_level, box, NULL) == SCARP_READY) {
        source->fill(source->user, source->finest_level, box, corners_m);
    }
    return height_sample_of(
        triangle_at(corners_m, cell, at.x - (double)cell.x, at.z - (double)cell.z), spacing_m);
}

static scarp_status load(scarp_scatter *self, scarp_area area_m, scarp_error *error) {
    scarp_vec2 size_m = {area_m.max.x - area_m.min.x, area_m.max.z - area_m.min.z};
    if (!(size_m.x <= MOST_SIDE_M && size_m.z <= MOST_SIDE_M &&
          fabs(area_m.min.x) + fabs(area_m.min.z) + fabs(size_m.x) + fabs(size_m.z) < 1e15)) {
        return fail(error, SCARP_BAD_ARGUMENT,
                    "area_m must be within 1e15 m of 0, and at most %g m a side", MOST_SIDE_M);
    }
    site *ground = &self->ground;
    scarp_status status =
        site_update(ground, (scarp_vec2){area_m.min.x + size_m.x / 2, area_m.min.z + size_m.z / 2},
                    fmax(size_m.x, size_m.z) / 2 + scatter_cell_m(LAYER_TREES), self->waits, error);
    surveyor_update(&self->heights, &ground->heights.map, self->waits);
    if (status == SCARP_OK && self->waits) {
        status = clipmap_check_coarsest(&ground->heights.map, error);
    }
    return status;
}

static scarp_scatter_item item_of(const scatter_instance *own, scatter_layer which,
                                  scarp_texel cell) {
    double cell_m = scatter_cell_m(which);
    return (scarp_scatter_item){.id = placement_id(which, cell, own->rank),
                                .kind = (scarp_scatter_kind)own->kind,
                                .foot_m = {(double)cell.x * cell_m + own->foot_m[0], own->foot_m[1],
                                           (double)cell.z * cell_m + own->foot_m[2]},
                                .radius_m = own->height_m * scatter_solid_radius(own->kind),
                                .height_m = own->height_m * scatter_top(own->kind)};
}

int scarp_scatter_list(scarp_scatter *scatter, const scarp_look *look, scarp_area area_m,
                       scarp_scatter_item *items, int capacity, scarp_error *error) {
    if (load(scatter, area_m, error) != SCARP_OK) {
        return -1;
    }
    biome land = biome_choose(look ? look : &(scarp_look){0}, &scatter->heights.found);
    placement input = {&scatter->ground, &land,   &scatter->noise,
                       read_finest,      scatter, .only_m = &area_m};
    int count = 0;
    for (scatter_layer which = LAYER_TREES; which > LAYER_GRASS && scatter->heights.has_read;
         which--) {
        double cell_m = scatter_cell_m(which);
        scarp_box cells = {{texel_floor(area_m.min.x / cell_m), texel_floor(area_m.min.z / cell_m)},
                           {texel_ceil(area_m.max.x / cell_m), texel_ceil(area_m.max.z / cell_m)}};
        for (scarp_texel cell = cells.min; cell.z < cells.max.z; cell.z++) {
            for (cell.x = cells.min.x; cell.x < cells.max.x; cell.x++) {
                scatter_instance placed[CELL_SLOTS];
                int in_cell = place_instances(&input, which, cell, placed);
                for (int i = 0; i < in_cell && count + i < capacity; i++) {
                    items[count + i] = item_of(&placed[i], which, cell);
                }
                count += in_cell > 0 ? in_cell : 0;
            }
        }
    }
    return count;
}
