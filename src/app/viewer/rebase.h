// Origin rebasing for remote tiles, whose grid is true to scale only at its origin's latitude. The
// renderer makes up for that, but walking speed, slopes and plants go by the grid. So where the
// player lands far away, the terrain is opened afresh, on a thread.
#pragma once

#include "app/common/scene/scene.h"

#include <SDL_thread.h>
#include <stdatomic.h>

/// Starts as zeros, but for `options` and `call`.
typedef struct rebase {
    scene_options options;
    invocation call;
    scene spare; ///< Has only a terrain.
    SDL_Thread *thread;
    atomic_bool done;
    double next_try_ms;
} rebase;

/// Starts to open a terrain around `at_m` if that is far from the origin. Returns true once it is
/// in `spare`, with `at_m` moved to the same place on it.
bool rebase_poll(rebase *self, const scene *world, scarp_vec3 *at_m);

/// Waits for the thread, and frees what is in `spare`.
void rebase_end(rebase *self);
