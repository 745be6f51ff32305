// Loads a pyramid's tiles on a few threads, coarsest first and then in the order they were asked
// for, and keeps a fixed number of them decoded. All calls but `destroy` are safe from any thread.
#pragma once

#include "dataset/remote/tile_pyramid.h"

typedef struct tile_loader tile_loader;

typedef enum tile_state {
    TILE_READY,
    TILE_ABSENT, ///< There is no such tile, or it is blank.
    TILE_LOADING,
    TILE_FAILED, ///< It is tried again if it is still asked for a second later.
} tile_state;

/// The pyramid must outlive the loader. Returns NULL for lack of memory.
tile_loader *tile_loader_create(const tile_pyramid *pyramid);

/// Waits for the loads that have started.
void tile_loader_destroy(tile_loader *loader);

const tile_pyramid *tile_loader_pyramid(const tile_loader *loader);

/// How many tiles can be ready at once.
int tile_loader_capacity(const tile_loader *loader);

/// Starts to load a tile, unless it has, and does not wait. `error` is set with TILE_FAILED.
tile_state tile_loader_request(tile_loader *loader, tile_id tile, scarp_error *error);

/// Drops a request that has not started.
void tile_loader_cancel(tile_loader *loader, tile_id tile);

/// Waits for a tile. With TILE_READY, `texels` stay valid until they are released.
tile_state tile_loader_acquire(tile_loader *loader, tile_id tile, const void **texels,
                               scarp_error *error);
void tile_loader_release(tile_loader *loader, const void *texels);

/// A tile that is ready and has no voids, or else its filled copy; NULL if there is neither. It
/// does not wait. Release it like any other.
const void *tile_loader_acquire_filled(tile_loader *loader, tile_id tile);

/// Keeps a copy of a tile whose voids are filled, as far as they are going to be.
void tile_loader_keep_filled(tile_loader *loader, tile_id tile, const float *heights_m);
