// The nested levels of one layer, and the streaming that keeps them around the eye. Calls no GL:
// what arrives goes to a sink.
#pragma once

#include "base/source_limits.h"
#include "clipmap/level.h"
#include "clipmap/stream_workers.h"

enum { MAX_LEVELS = COARSEST_LEVEL - FINEST_LEVEL + 1 };

/// Where a clipmap's texels go. `index` counts levels from the finest.
typedef struct clipmap_sink {
    /// Makes storage of the level's size, which may be 0, in place of any that it had. A sink that
    /// keeps no `heights` in the level must carry its valid texels over.
    scarp_status (*allocate)(void *user, int index, scarp_error *error);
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

/// The `piece_texels` of `stream` is the most that will ever be collected at once. Free the map
/// even on failure.
scarp_status clipmap_init(clipmap *map, stream_desc stream, clipmap_sink sink, scarp_error *error);
void clipmap_free(clipmap *map);

/// Starts an update: forgets what was fresh, and asks the source what has changed.
void clipmap_begin(clipmap *map);

/// Gives the active levels their wanted size and place, and their strips to the workers, coarse
/// levels first. Frees storage that has long been idle. Unless it may `wait`, it carries the texels
/// of at most one level over to a new size.
scarp_status clipmap_follow(clipmap *map, bool wait, scarp_error *error);

/// Sends filled pieces to the sink, coarse levels first, and returns their bytes.
size_t clipmap_collect(clipmap *map, size_t budget_bytes);

/// The index of the coarsest level that can be drawn, or -1.
int clipmap_coarsest(const clipmap *map);

/// Whether every active level is loaded, with nothing late and no stand-in.
bool clipmap_is_loaded(const clipmap *map);

/// After a wait for all that will come: fails, with the source's reason, if the coarsest active
/// level lacks ground, since nothing else can stand in for that.
scarp_status clipmap_check_coarsest(const clipmap *map, scarp_error *error);
