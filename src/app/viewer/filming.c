#include "app/viewer/filming.h"

#include "base/reporter.h"
#include "system/text_buffer.h"

#include <stdlib.h>

static const double FPS = 30;

bool filming_start(filming *self, const char *name, camera_move move, const char *keyframes,
                   const scene *world, const track *route, scarp_error *error) {
    *self = (filming){.width_px = world->view.width_px / 2 * 2,
                      .height_px = world->view.height_px / 2 * 2};
    text_copy(self->name, name, sizeof self->name);
    table *path = &self->path;
    bool has_path = move != MOVE_NONE ? camera_move_path(path, move, world, route, 0, FPS, error)
                                      : table_read(path, keyframes, PATH_COLUMNS, error) &&
                                            path_interpolate(path, keyframes, FPS, error) &&
                                            path_clear_ground(path, keyframes, FPS, world->terrain,
                                                              &(scarp_reporter){0}, error);
    bool is_open =
        has_path && film_open(&self->file, self->name, self->width_px, self->height_px, FPS, error);
    if (!is_open) {
        filming_end(self, NULL);
    }
    return is_open;
}

void filming_place(const filming *self, double zone_h, scene *world) {
    world->view.width_px = self->width_px;
    world->view.height_px = self->height_px;
    world->look.clock_s = path_place_camera(&self->path, self->row, &world->view.camera);
    path_set_lens_and_hour(&self->path, self->row, zone_h, &world->view, &world->look);
}

bool filming_take(filming *self, scarp_error *error) {
    picture_strip all = {target_read_rgb(self->width_px, self->height_px), self->width_px, 0,
                         self->height_px};
    bool is_taken =
        all.rgb ? film_write(&self->file, all, error) : fail_memory(error, self->name) == SCARP_OK;
    free(all.rgb);
    self->row += is_taken;
    return is_taken;
}

bool filming_end(filming *self, scarp_error *error) {
    bool is_kept = film_close(&self->file, self->row > 0 && !filming_is_running(self), error);
    table_free(&self->path);
    self->path = (table){0};
    self->row = 0;
    return is_kept;
}
