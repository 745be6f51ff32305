// A small HTTP server on loopback, which answers one request at a time.
//
//   /heights/Z/X/Y   Terrarium tiles of `served_height_m`, up to zoom 6, and 8 east of Greenwich
//   /colours/Z/X/Y   tiles whose red and green are the tile's column and row, up to zoom 7
//   /NAME            a file of the working folder, with ranges
#pragma once

#include "support/loopback.h"
#include "support/terrain_files.h"

#include <SDL_thread.h>
#include <stdatomic.h>

enum { SERVED_TILE_PX = 64 };

/// Starts as zeros. Change the text only while no request is on its way.
typedef struct tile_server {
    char url[LOOPBACK_URL_BYTES];
    atomic_int requests, not_modified, sent_bytes;
    atomic_int failures; ///< So many of the next answers are `failure`, byte for byte.
    const char *_Atomic failure;
    const char *_Atomic headers; ///< Optional lines for every other answer.
    atomic_bool stalls;          ///< Requests are taken, and not answered.
    atomic_int absent_status;    ///< In place of 404.
    atomic_bool ranges_as_200;   ///< A range is sent as if it were the whole.
    atomic_bool strict_ranges;   ///< A range that passes the file's end gets a 416.
    atomic_bool weak_etags;      ///< Each answer has another.
    /// Optional. Makes what is at a path and its query, or returns NULL to leave it to the server.
    uint8_t *(*_Atomic content)(const char *target, int *size);

    intptr_t socket;
    atomic_bool stopping;
    SDL_Thread *thread;
} tile_server;

void tile_server_start(tile_server *server);
void tile_server_stop(tile_server *server);

/// A smooth function of the place, the same at every zoom.
double served_height_m(scarp_degrees place);

/// The PNG of a tile. The caller frees it.
uint8_t *served_tile(bool colours, int zoom, int col, int row, int *size);
