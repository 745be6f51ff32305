// Draws the key to a look's overlay, and the pin that a viewshed is seen from.
#pragma once

#include "app/common/gl/canvas.h"
#include "app/common/scene/scene.h"

/// In units of layout. 0 if the overlay has no classes.
float overlay_key_height(const scarp_look *look);

/// From its top left corner, in pixels. `paper` is what the tints are shown over.
void overlay_key_draw(canvas *ui, const scene *world, float x, float y, colour ink, colour paper);

/// The same on a panel whose bottom right corner is given, with the contours' interval.
void overlay_key_draw_panel(canvas *ui, const scene *world, float right, float bottom);

/// `view` is located.
void overlay_pin_draw(canvas *ui, const scene *world, const scarp_view *view);
