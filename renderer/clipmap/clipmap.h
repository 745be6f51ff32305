// The nested levels of one layer, and the streaming that keeps them around the eye. Calls no GL:
// what arrives goes to a sink.
#pragma once

#include "base/source_limits.h"
#include "clipmap/level.h"
#include "clipmap/stream_workers.h"

enum { MAX_LEVELS = COARSEST_LEVEL - FINEST_LEVEL + 1 };

/// Where a clipmap's texels go. `index` counts levels from the finest.
typedef struct clipmap_sink {
    /// Makes storage for a level, in place of any that it had.
    scarp_status (*allocate)(void *user, int index, int size_texels, scarp_error *error);
    void (*write)(void *user, int index, scarp_region region, const void *texels);
    void *user;
} clipmap_sink;

typedef struct clipmap {
    scarp_source source;
    clipmap_sink sink;
    stream_workers *workers;
    int64_t piece_texels;
    uint64_t revision;
    level levels[MAX_LEVELS]; ///< Finest first.
    int level_count;
} clipmap;

/// `budget_bytes` is the most that will ever be collected at once. Free the map even on failure.
scarp_status clipmap_init(clipmap *map, const scarp_source *source, clipmap_sink sink,
                          int worker_count, size_t budget_bytes, scarp_error *error);
void clipmap_free(clipmap *map);

/// Starts an update: forgets what was fresh, and asks the source what has changed.
void clipmap_begin(clipmap *map);

/// Moves the active levels with the eye and gives their strips to the workers, coarse levels first.
/// `size_texels` has each level's wanted size.
scarp_status clipmap_follow(clipmap *map, scarp_vec2 eye_m, const int *size_texels,
                            scarp_error *error);

/// Sends filled pieces to the sink, coarse levels first, and returns their bytes.
size_t clipmap_collect(clipmap *map, size_t budget_bytes);

/// Whether any level is waiting for texels.
bool clipmap_is_busy(const clipmap *map);

/// Whether every active level holds all that is drawn from it. One may still be a strip behind.
bool clipmap_is_loaded(const clipmap *map);
