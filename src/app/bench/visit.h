// What the flight `visit` does besides moving: the things that make a viewer stutter.
#pragma once

#include "app/common/scene/scene.h"

/// What a visit is doing when this `share` of it, from 0 to 1, is over. Such as "zooming".
const char *visit_activity(double share);

/// Does that to a scene whose camera is in place. Each activity starts from the lens, the hour and
/// the size of `drawing`, and comes back to them.
bool visit_act(scene *world, const drawing_options *drawing, double share, scarp_error *error);
