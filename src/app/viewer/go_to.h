// Takes the player to a place that is clicked or typed.
#pragma once

#include "app/viewer/viewer.h"

#include <SDL_events.h>

/// Keeps a flier's height above the ground. Says so, and returns false, if there is no ground.
bool go_to(viewer *app, scarp_vec2 to_m);

/// Opens the line where a place is typed.
void go_to_ask(viewer *app);

/// Takes a key or text for that line while it is open. Returns whether it did.
bool go_to_take_event(viewer *app, const SDL_Event *event);
