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

    /// Of a free mouse.
    double x_px, y_px;
    bool is_over_scene;
    int held_button; ///< The one that went down over the scene, or 0.
    double held_x_px, held_y_px;
    bool is_dragging, is_second_click, clicked_in_dialog;
    bool was_captured; ///< It was freed, and has not moved the map since.
    bool holds_pin;    ///< The held button drags the point that a viewshed is seen from.
} input_state;

static inline bool input_is_pointing(const input_state *self) {
    return !self->mouse_captured && self->is_over_scene;
}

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
