// A shaded map of the whole terrain, or of the land around the eye in an endless world.
#pragma once

#include "app/common/gl/canvas.h"
#include "app/common/scene/height_grid.h"
#include "app/common/scene/track.h"

#include <SDL_thread.h>
#include <stdatomic.h>

typedef enum minimap_size { MINIMAP_SMALL, MINIMAP_LARGE, MINIMAP_OFF } minimap_size;

/// What the painting thread works on, so that no frame waits for the source.
typedef struct minimap_job {
    scarp_terrain *terrain;
    const scarp_source *source;
    scarp_vec2 centre_m;
    int zoom;
    scarp_look look;
    height_grid grid;
    uint8_t rgba[COARSE_GRID_SIDE * COARSE_GRID_SIDE][4];
    atomic_bool done, stops;
} minimap_job;

/// Starts as zeros.
typedef struct minimap {
    minimap_size size;
    int zoom; ///< How many times the span is halved, around the eye.
    GLuint texture;
    scarp_area area_m;     ///< What the texture shows.
    float right, bottom;   ///< The share of the texture that `area_m` takes.
    rect box;              ///< Where it was last drawn; zeros if it was not.
    uint64_t revisions[2]; ///< Of the heights and of the cover, when the last job began.
    double began_ms;
    SDL_Thread *thread;
    minimap_job job;
} minimap;

void minimap_destroy(minimap *map);

/// With `may_wait`, a map that is out of date is painted before it is drawn.
void minimap_draw(minimap *map, canvas *ui, const scene *world, const track *route, bool may_wait);

/// Keeps the zoom within what the terrain has. Returns whether it changed.
bool minimap_set_zoom(minimap *map, const scene *world, int zoom);

/// Whether a pixel is on the map, and if so the ground that it shows.
bool minimap_place_at(const minimap *map, float x_px, float y_px, scarp_vec2 *at_m);
