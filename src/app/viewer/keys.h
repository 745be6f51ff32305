// What each key does. One table drives both the keys and the list of them on screen.
#pragma once

#include "app/viewer/viewer.h"

#include <SDL_keycode.h>

/// Keys are known by their place on the keyboard, so they lie the same on every layout.
void keys_press(viewer *app, SDL_Scancode key);

/// With Ctrl or Cmd, keys are known by their letter.
void keys_press_shortcut(viewer *app, SDL_Keycode letter, bool shift);

key_describer keys_describe;
