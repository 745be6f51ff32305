// Draws the game: its fires, its weather and its props go into the look.
#pragma once

#include "game.h"

#include <SDL.h>

/// With `wait` the view is fully loaded first.
bool picture_draw(scarp_renderer *renderer, const game *play, SDL_Window *window, bool wait,
                  scarp_error *error);

/// Writes the last frame as a PNG.
bool picture_save(SDL_Window *window, const char *path);
