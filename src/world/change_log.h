// Remembers where a source changed, for any number of readers that each keep their own revision.
#pragma once

#include <pthread.h>
#include <scarp/source.h>
#include <stdatomic.h>

enum { CHANGES_KEPT = 256 };

typedef struct change_log {
    pthread_mutex_t lock;
    _Atomic uint64_t revision;
    scarp_area recent_m[CHANGES_KEPT]; ///< What followed revision r is at r modulo their count.
    scarp_area ever_m;                 ///< For a reader that is further behind.
    uint64_t followed_revision;
} change_log;

/// Call it after the change is made.
void change_log_add(change_log *log, scarp_area area_m);

/// Adds what `source` has changed since the last call.
void change_log_follow(change_log *log, const scarp_source *source);

/// As `scarp_source.changed_areas`.
int change_log_read(change_log *log, uint64_t *revision, scarp_area *areas_m, int capacity);
