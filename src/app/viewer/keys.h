// What each key does. One table drives both the keys and the list of them on screen.
#pragma once

#include <SDL_keycode.h>
#include <stdbool.h>

struct viewer;

/// Keys are known by their place on the keyboard, so they lie the same on every layout.
void keys_press(struct viewer *app, SDL_Scancode key);

/// With Ctrl or Cmd, keys are known by their letter.
void keys_press_shortcut(struct viewer *app, SDL_Keycode letter, bool shift);

typedef struct key_help {
    char keys[48]; ///< As the layout names them, two spaces apart. Empty for a heading.
    const char *text;
} key_help;

/// Describes one line of the key list. Returns false past the last.
bool keys_describe(int line, key_help *help);
