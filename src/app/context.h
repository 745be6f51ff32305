// An OpenGL context, in a window or with no display at all.
#pragma once

#include <SDL_video.h>
#include <glad/gl.h>
#include <scarp/base.h>

typedef struct context_desc {
    const char *title;       ///< Of a window, which starts hidden. NULL if there is no display.
    int width_px, height_px; ///< Of the window.
    bool debug;              ///< Asks for a debug context.
} context_desc;

typedef struct context {
    SDL_Window *window;
    SDL_GLContext gl;
} context;

/// Makes a forward-compatible core context of 4.1 or later current, and loads its functions.
bool context_open(context *opened, const context_desc *desc, scarp_error *error);

/// A zeroed context is left alone.
void context_close(context *opened);

/// Whether the current context draws on the CPU.
bool context_is_software(void);
