// Takes the player to a place that is clicked or typed.
#pragma once

#include "app/viewer/viewer.h"

/// Keeps a flier's height above the ground. Says so, and returns false, if there is no ground.
bool go_to(viewer *app, scarp_vec2 to_m);

/// The same for a latitude and a longitude, a point's name, or metres.
bool go_to_typed(viewer *app, const char *text);

/// Glides down to the ground there, or else to where the viewer began.
void go_stand(viewer *app, scarp_vec2 at_m);

void go_home(viewer *app);
