// Draws a scene's view a tile at a time, so that memory does not grow with the picture's area.
#pragma once

#include "app/common/gl/picture.h"
#include "app/common/scene/scene.h"

typedef struct tiled_frame_desc {
    int supersample;  ///< Samples along each side of a pixel; at least 1.
    bool is_sequence; ///< It is a frame of a path, and is antialiased with those before it.
    /// Optional. Draws over a tile, whose framebuffer is bound. The view is supersampled.
    void (*draw_over)(void *user, const scarp_view *tiled);
    /// Takes each row of tiles, from the top down.
    bool (*take_strip)(void *user, picture_strip strip, scarp_error *error);
    void *user;
    scarp_reporter reporter;
} tiled_frame_desc;

bool tiled_frame_draw(scene *world, const tiled_frame_desc *desc, scarp_error *error);

/// Writes the view's depth as a PFM. Call it right after `tiled_frame_draw`.
bool tiled_frame_write_depth(scene *world, int supersample, const char *path, scarp_error *error);
