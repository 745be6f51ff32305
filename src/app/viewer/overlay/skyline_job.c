#include "app/viewer/overlay/skyline_job.h"

#include "base/angles.h"
#include "base/clock.h"
#include "base/source_calls.h"

/// The most of a core that it takes, and how often it asks again for ground that has not come.
static const double BUSY_SHARE = 0.25, RETRY_MS = 500;

static int find(void *user) {
    skyline_job *self = user;
    self->is_whole = scarp_skyline_find(&self->wanted, &self->next, NULL) == SCARP_OK;
    double now_ms = clock_ms();
    self->rest_until_ms = fmax(self->began_ms + (now_ms - self->began_ms) / BUSY_SHARE,
                               self->is_whole ? 0 : now_ms + RETRY_MS);
    self->is_done = true;
    return 0;
}

static void take(skyline_job *self) {
    SDL_WaitThread(self->thread, NULL);
    self->thread = NULL;
    self->has_found = true;
    self->found_for = self->wanted;
    self->found = self->next;
}

void skyline_job_update(skyline_job *self, const scene *world, scarp_vec3 eye_m, bool wait) {
    if (self->thread && (self->is_done || wait)) {
        take(self);
    }
    if (self->thread || (!wait && clock_ms() < self->rest_until_ms)) {
        return;
    }
    scarp_observer eye = scene_observer(world, eye_m);
    scarp_vec3 moved_m = vec3_step(eye_m, self->found_for.eye_m, -1);
    bool is_edited = source_changed_areas(eye.heights, &self->revision, &(scarp_area){0}, 1) > 0;
    if (self->has_found && self->is_whole && !is_edited && vec3_dot(moved_m, moved_m) < 0.01 &&
        eye.plain_m == self->found_for.plain_m) {
        return;
    }
    self->wanted = eye;
    self->began_ms = clock_ms();
    self->is_done = false;
    self->thread = wait ? NULL : SDL_CreateThread(find, "skyline", self);
    if (!self->thread) {
        find(self);
        take(self);
    }
}

void skyline_job_end(skyline_job *self) {
    SDL_WaitThread(self->thread, NULL);
    self->thread = NULL;
    self->has_found = false;
    self->revision = 0;
}
