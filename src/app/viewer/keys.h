// What each key does. One table drives the keys, the list of them, and the panel's buttons.
#pragma once

#include "app/viewer/viewer.h"

#include <SDL_keycode.h>

#define KEY(name) SDL_SCANCODE_##name

/// Keys are known by their place on the keyboard, so they lie the same on every layout.
void keys_press(viewer *app, SDL_Scancode key);

/// With Ctrl or Cmd, keys are known by their letter.
void keys_press_shortcut(viewer *app, SDL_Keycode letter, bool shift);

typedef struct key_names {
    char text[48];
} key_names;

/// As the user's layout names them. The second may be 0.
key_names keys_name(SDL_Scancode first, SDL_Scancode second);

/// What a line of the list of keys says, or NULL past its end. A heading has no keys.
const char *keys_describe(int line, key_names *keys);
