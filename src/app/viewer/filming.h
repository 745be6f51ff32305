// Saves a camera path as a film, one frame of it for each of the viewer's.
#pragma once

#include "app/common/scene/camera_moves.h"
#include "app/products/film.h"

/// All zeros is none.
typedef struct filming {
    table path;
    size_t row;
    int width_px, height_px;
    char name[PATH_LIMIT];
    film file;
} filming;

/// Films a move from the scene's view, or with MOVE_NONE the keyframes in a file.
bool filming_start(filming *self, const char *name, camera_move move, const char *keyframes,
                   const scene *world, const track *route, scarp_error *error);

static inline bool filming_is_running(const filming *self) {
    return self->row < self->path.row_count;
}

/// Sets the scene's view and look to those of the next frame.
void filming_place(const filming *self, double zone_h, scene *world);

/// Adds the bound framebuffer to the film.
bool filming_take(filming *self, scarp_error *error);

/// Keeps the file only if it has every frame, and returns whether it did.
bool filming_end(filming *self, scarp_error *error);
