// Finds the finest zoom of Web Mercator tiles that a visit or a region has use for.
#pragma once

#include "dataset/remote/tile_loader.h"

typedef struct zoom_search {
    tile_loader *loader;
    int zoom;            ///< The finest that is known to have a tile,
    scarp_vec2 at_uv;    ///< and a place where it has.
    scarp_error failure; ///< Of a finer tile, which might have been there.
} zoom_search;

/// Moves to finer zooms for as long as they have a tile at `uv`. Returns whether it moved.
bool zoom_search_climb(zoom_search *search, scarp_vec2 uv);

/// Services have only coarse tiles over the sea. If the search is there, this moves it to land: to
/// that within `region_uv`, or to the nearest if that is NULL.
void zoom_search_find_land(zoom_search *search, const scarp_area *region_uv);
