// Hills behind a make-believe network, whose answers a test sets level by level.
#pragma once

#include "support/hills.h"

#include <SDL_thread.h>
#include <stdatomic.h>

enum { LATE_LEVELS = 31 };

typedef struct late_source {
    hills ground;
    scarp_box
        troubled; ///< If not empty, only boxes that touch these texels of level 0 are unready.
    _Atomic scarp_readiness answers[LATE_LEVELS];
    atomic_int requests[LATE_LEVELS];
    atomic_int cancels, unready_fills;
    atomic_int calls_by_owner; ///< Requests and fills from the thread that made it.
    SDL_threadID owner;
} late_source;

/// The source keeps the pointer. At first all is ready.
scarp_source late_source_make(late_source *self, hills ground);

/// Sets the answer of the levels from `first` up to, and without, `end`.
void late_source_answer(late_source *self, int first, int end, scarp_readiness answer);
