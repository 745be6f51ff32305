// Turns SDL's events into input state and actions.
#pragma once

#include "app/viewer/viewer.h"

/// Handles the events that are waiting, and applies what is held for `dt_s`.
void controls_poll(viewer *app, double dt_s);
