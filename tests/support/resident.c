#include "support/resident.h"

#include "clipmap/level_selection.h"
#include "shading/surveyor.h"
#include "support/test.h"

#include <stdlib.h>

static scarp_status allocate_level(void *user, int index, scarp_error *error) {
    (void)error;
    resident *self = user;
    return self->allocate(index, &self->map.levels[index]) ? SCARP_OK : SCARP_NO_MEMORY;
}

static void write_region(void *user, int index, scarp_region region, const void *texels) {
    resident *self = user;
    level *lv = &self->map.levels[index];
    toroidal_grid_write(&lv->heights, region.texture, texels);
    self->written(index, lv, region.world);
}

resident *resident_create(hills *ground, int size_texels, resident_allocate *allocate,
                          resident_written *written) {
    resident *self = calloc(1, sizeof *self);
    if (!self) {
        fail_msg("out of memory");
    }
    self->size_texels = size_texels;
    self->allocate = allocate;
    self->written = written;
    self->input = (mesh_input){&self->view, &self->centre, &self->map, .imagery = NULL};
    scarp_source source = hills_source(ground);
    stream_desc stream = {&source, true, test_jobs(),
                          .piece_texels = (int64_t)size_texels * size_texels / 16};
    clipmap_sink sink = {allocate_level, write_region, self};
    assert_int_equal(clipmap_init(&self->map, stream, sink, NULL), SCARP_OK);
    return self;
}

void resident_destroy(resident *self) {
    clipmap_free(&self->map);
    for (int i = 0; i < MAX_LEVELS; i++) {
        self->allocate(i, &(level){0});
    }
    free(self);
}

void resident_move(resident *self, scarp_camera camera, double error_px, int pieces) {
    scarp_view view = {camera, .width_px = 320, .height_px = 180, .error_px = error_px,
                       .globe = self->globe};
    assert_int_equal(projection_make(&self->view, &view, NULL), SCARP_OK);
    level_needs needs = {&self->view, &self->map, self->size_texels, .wait = true};
    do {
        clipmap_collect(&self->map, (size_t)self->map.piece_texels * TEXEL_BYTES);
        self->centre = needs.centre = select_focus(&needs);
        select_levels(&needs, &self->map);
        assert_int_equal(clipmap_follow(&self->map, true, NULL), SCARP_OK);
    } while (stream_workers_wait(self->map.workers) && --pieces != 0);
}

terrain_survey survey_of(const scarp_source *source) {
    static const clipmap no_levels;
    surveyor reader;
    assert_true(surveyor_init(&reader, test_jobs(), source));
    surveyor_update(&reader, &no_levels, true);
    surveyor_free(&reader);
    return reader.found;
}

job_system *test_jobs(void) {
    static job_system *jobs;
    return jobs = jobs ? jobs : job_system_create(1, JOB_THREAD_LIMIT);
}
