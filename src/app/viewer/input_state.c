#include "app/viewer/input_state.h"

#include "base/angles.h"

#include <SDL_mouse.h>

static const double STICK_DEAD_ZONE = 0.18;
/// Running flies four times as fast, and speed grows with height, so a full climb would run away.
static const double RUNNING_RISE = 0.375;

void input_capture_mouse(input_state *self, bool captured) {
    SDL_SetRelativeMouseMode(captured);
    self->was_captured |= self->mouse_captured;
    self->mouse_captured = captured;
    self->held_button = 0;
    self->button_down = false;
}

void input_close(input_state *self) {
    SDL_GameControllerClose(self->gamepad);
    self->gamepad = NULL;
}

void input_choose_gamepad(input_state *self) {
    input_close(self);
    for (int i = 0; i < SDL_NumJoysticks() && !self->gamepad; i++) {
        self->gamepad = SDL_GameControllerOpen(i);
    }
}

static bool is_held(const input_state *self, SDL_Scancode key) {
    return self->down[key] || self->tapped[key];
}

double input_key_axis(const input_state *self, SDL_Scancode less, SDL_Scancode more) {
    return is_held(self, more) - is_held(self, less);
}

double input_stick(const input_state *self, SDL_GameControllerAxis axis) {
    double value = self->gamepad ? SDL_GameControllerGetAxis(self->gamepad, axis) / 32767.0 : 0;
    return copysign(clamp((fabs(value) - STICK_DEAD_ZONE) / (1 - STICK_DEAD_ZONE), 0, 1), value);
}

bool input_button(const input_state *self, SDL_GameControllerButton which) {
    return self->gamepad && SDL_GameControllerGetButton(self->gamepad, which);
}

tick_input input_take_tick(input_state *self) {
    scarp_controls *controls = &self->next.controls;
    controls->forward = clamp(input_key_axis(self, SDL_SCANCODE_S, SDL_SCANCODE_W) -
                                  input_stick(self, SDL_CONTROLLER_AXIS_LEFTY),
                              -1, 1);
    controls->strafe = clamp(input_key_axis(self, SDL_SCANCODE_A, SDL_SCANCODE_D) +
                                 input_stick(self, SDL_CONTROLLER_AXIS_LEFTX),
                             -1, 1);
    controls->run = is_held(self, SDL_SCANCODE_LSHIFT) || is_held(self, SDL_SCANCODE_RSHIFT) ||
                    input_stick(self, SDL_CONTROLLER_AXIS_TRIGGERRIGHT) > 0.3;
    bool up = is_held(self, SDL_SCANCODE_SPACE) || input_button(self, SDL_CONTROLLER_BUTTON_A);
    bool down = is_held(self, SDL_SCANCODE_C) || input_button(self, SDL_CONTROLLER_BUTTON_B);
    controls->jump = up && !controls->fly;
    controls->rise = controls->fly ? (up - down) * (controls->run ? RUNNING_RISE : 1) : 0;
    tick_input taken = self->next;
    self->next.teleports = false;
    SDL_zeroa(self->tapped);
    return taken;
}
