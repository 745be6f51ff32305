// Encodes frames as an MP4, through the user's ffmpeg.
#pragma once

#include "app/common/gl/picture.h"
#include "system/process.h"

/// All zeros is closed.
typedef struct film {
    output out;
    process encoder;
} film;

/// Starts ffmpeg. From then on Ctrl-C only sets `interrupt_requested`. Close the film also if this
/// fails.
bool film_open(film *self, const char *path, int width_px, int height_px, double fps,
               scarp_error *error);

/// Strips come from the top down, frame after frame.
bool film_write(film *self, picture_strip strip, scarp_error *error);

/// Keeps the file only if `is_whole` and ffmpeg succeeds, and returns whether it did.
bool film_close(film *self, bool is_whole, scarp_error *error);
