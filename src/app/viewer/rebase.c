#include "app/viewer/rebase.h"

#include "base/clock.h"

#include <math.h>

static const double SCALE_TOLERANCE = 0.01;

/// Along a parallel the scale stays true, but the finest zoom may be another.
static const double FARTHEST_M = 300e3;

static const double RETRY_MS = 10e3;

static bool is_far(const scarp_location *here, scarp_vec2 at_m) {
    return fabs(here->globe.terms[0].x) > SCALE_TOLERANCE || hypot(at_m.x, at_m.z) > FARTHEST_M;
}

static int open_spare(void *user) {
    rebase *self = user;
    scene *spare = &self->spare;
    scarp_vec2 at_m;
    if (scene_open(spare, &self->options, &self->call, NULL, NULL) &&
        scarp_dataset_from_degrees(spare->dataset, self->options.reading.start, &at_m)) {
        scarp_terrain_height_m(spare->terrain, at_m); // Fetches the ground to stand on.
    }
    self->done = true;
    return 0;
}

/// False if the player has flown on meanwhile, or the tiles there could not be had.
static bool move_to_spare(const rebase *self, scarp_degrees place, scarp_vec3 *at_m) {
    const scene *spare = &self->spare;
    scarp_vec2 moved_m;
    scarp_location there;
    if (!spare->data || !scarp_dataset_from_degrees(spare->dataset, place, &moved_m) ||
        !scarp_dataset_locate(spare->dataset, moved_m, &there) || is_far(&there, moved_m)) {
        return false;
    }
    *at_m = (scarp_vec3){moved_m.x, at_m->y, moved_m.z};
    return true;
}

bool rebase_poll(rebase *self, const scene *world, scarp_vec3 *at_m) {
    scarp_vec2 ground_m = {at_m->x, at_m->z};
    scarp_location here;
    if (!world->dataset || !scene_is_endless(world) || world->is_rescaled ||
        !scarp_dataset_locate(world->dataset, ground_m, &here)) {
        return false;
    }
    if (atomic_exchange(&self->done, false)) {
        SDL_WaitThread(self->thread, NULL);
        self->thread = NULL;
        if (move_to_spare(self, here.place, at_m)) {
            return true;
        }
        rebase_end(self);
        self->next_try_ms = clock_ms() + RETRY_MS;
    }
    if (!self->thread && is_far(&here, ground_m) && clock_ms() > self->next_try_ms) {
        self->options.without_gl = true;
        self->options.reading.has_start = true;
        self->options.reading.start = here.place;
        self->call.reporter = (scarp_reporter){0}; // It has all been said.
        self->thread = SDL_CreateThread(open_spare, "rebase", self);
    }
    return false;
}

void rebase_end(rebase *self) {
    SDL_WaitThread(self->thread, NULL);
    self->thread = NULL;
    scene_close(&self->spare);
}
