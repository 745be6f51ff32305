// Turns keys, the mouse and a gamepad into orders for the walker, and into actions.
#pragma once

#include "app/viewer/character.h"

#include <SDL_gamecontroller.h>
#include <SDL_scancode.h>

/// Starts as zeros.
typedef struct input {
    orders next; ///< For the next tick.
    bool down[SDL_NUM_SCANCODES];
    bool tapped[SDL_NUM_SCANCODES]; ///< Since the last tick, so that a slow frame misses no tap.
    bool mouse_captured;
    bool button_down, button_tapped;
    SDL_GameController *gamepad;
} input;

struct viewer;

/// Handles the events that are waiting, and applies what is held for `dt_s`.
void input_poll(struct viewer *app, double dt_s);

/// The orders for one tick.
orders input_take_orders(input *from);

void input_capture_mouse(input *from, bool captured);
void input_close(input *from);
