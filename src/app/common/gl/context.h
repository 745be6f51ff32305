// An OpenGL context, in a window or with no display at all.
#pragma once

#include "app/common/io/options.h"

#include <SDL_video.h>
#include <glad/gl.h>
#include <scarp/base.h>

/// A device of `scarp gpus`. Zeros mean the first that starts.
typedef struct gpu_choice {
    bool given;
    int number;
} gpu_choice;

bool gpu_choice_parse(const char *text, void *field);

/// The row of an option table whose struct has a `gpu_choice` at `field_offset`.
#define GPU_OPTION(field_offset)                                                      \
    {                                                                                 \
        "gpu", "N", "The device to draw on with no window, as 'scarp gpus' lists it", \
            OPTION_CUSTOM, .offset = (field_offset), .parse = gpu_choice_parse,       \
                           .expected = "a number from 'scarp gpus'"                   \
    }

typedef struct context_desc {
    const char *title;       ///< Of a window, which starts hidden. NULL if there is no display.
    int width_px, height_px; ///< Of the window.
    bool debug;              ///< Asks for a debug context.
    gpu_choice gpu;          ///< Only with no window.
} context_desc;

typedef struct context {
    SDL_Window *window;
    SDL_GLContext gl;
} context;

/// Makes a forward-compatible core context of 4.1 or later current, and loads its functions.
bool context_open(context *opened, const context_desc *desc, scarp_error *error);

/// Makes a second context that shares objects with the current one, which stays current.
bool context_open_shared(context *opened, scarp_error *error);

/// Makes a `context` current on the calling thread, or with NULL none.
bool context_make_current(void *opened);

/// A zeroed context is left alone.
void context_close(context *opened);

/// Whether the current context draws on the CPU.
bool context_is_software(void);

/// How many devices EGL lists, while a context is current; 0 if that is not of the offscreen
/// driver.
int context_device_count(void);
