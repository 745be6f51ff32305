// Drapes a track's lines over the ground, at a steady width on screen, behind whatever hides them.
#pragma once

#include "app/common/gl/canvas.h"
#include "app/common/scene/track.h"

#define TRACK_COLOUR 0xff2f7dffU

typedef struct track_lines track_lines;

/// Has the scene draw `route`, which must outlive it and may change. Returns NULL on failure.
track_lines *track_lines_create(scene *world, const track *route, scarp_error *error);
void track_lines_destroy(track_lines *self);
