// Keeps the skyline of a moving eye up to date, on a thread of its own.
#pragma once

#include "app/common/scene/scene.h"

#include <SDL_thread.h>
#include <stdatomic.h>

/// Starts as zeros, and is ended before its terrain is.
typedef struct skyline_job {
    bool has_found;
    scarp_observer found_for;
    scarp_skyline found;

    SDL_Thread *thread;
    atomic_bool is_done;
    bool is_whole;
    double began_ms, rest_until_ms;
    uint64_t revision; ///< Of the heights.
    scarp_observer wanted;
    scarp_skyline next;
} skyline_job;

/// Takes what has been found, and starts again if the eye or the ground has changed since.
void skyline_job_update(skyline_job *self, const scene *world, scarp_vec3 eye_m, bool wait);
void skyline_job_end(skyline_job *self);
