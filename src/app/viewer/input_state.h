// What is held on the keyboard, the mouse and a gamepad, and the movement that it asks for.
#pragma once

#include "app/viewer/character.h"

#include <SDL_gamecontroller.h>
#include <SDL_scancode.h>

/// Starts as zeros.
typedef struct input_state {
    tick_input next; ///< For the next tick.
    bool down[SDL_NUM_SCANCODES];
    bool tapped[SDL_NUM_SCANCODES]; ///< Since the last tick, so that a slow frame misses no tap.
    bool mouse_captured;
    bool button_down, button_tapped;
    SDL_GameController *gamepad;
} input_state;

/// Reads the movement for one tick, and clears the taps.
tick_input input_take_tick(input_state *self);

/// Axes run from -1 to 1.
double input_key_axis(const input_state *self, SDL_Scancode less, SDL_Scancode more);
double input_stick(const input_state *self, SDL_GameControllerAxis axis);
bool input_button(const input_state *self, SDL_GameControllerButton which);

/// Uses the first gamepad that is plugged in.
void input_choose_gamepad(input_state *self);
void input_capture_mouse(input_state *self, bool captured);
void input_close(input_state *self);
