// Draws the game: the terrain, its fires and its props.
#pragma once

#include "game.h"

#include <SDL.h>
#include <scarp/renderer.h>

typedef struct picture picture;

/// Needs a current GL context. Returns NULL on failure.
picture *picture_create(const game *play, scarp_error *error);
void picture_destroy(picture *screen);

/// With `wait` the ground is loaded first. Without, it streams in over the next frames.
bool picture_draw(picture *screen, const game *play, SDL_Window *window, bool wait,
                  scarp_error *error);

/// Writes what was last drawn as a BMP. On failure, see `SDL_GetError`.
bool picture_save(const picture *screen, const char *path);
