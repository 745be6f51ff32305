// Draws the game: Scarp's frame, with the game's models in it and its bloom over it.
#pragma once

#include "bloom.h"
#include "game.h"
#include "models.h"

/// Apart from the renderer, its objects last as long as the context.
typedef struct picture {
    const game *play;
    scarp_renderer *renderer;
    scarp_quality quality;
    bloom glow;
    GLuint program, arrays;
    int first_vertex[MODELS + 1];
} picture;

/// Free it even on failure.
bool picture_init(picture *screen, const game *play, scarp_quality quality, scarp_error *error);
void picture_free(picture *screen);

/// With `wait` the view is fully loaded first.
bool picture_draw(picture *screen, SDL_Window *window, bool wait, scarp_error *error);

/// Writes the last frame as a PNG.
bool picture_save(const picture *screen, const char *path);
