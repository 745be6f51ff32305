// Limits how many frames the CPU may run ahead of the GPU, as a swap chain does.
#pragma once

#include <glad/gl.h>

enum { MAX_FRAMES_IN_FLIGHT = 8 };

/// Starts as zeros, but for `in_flight`.
typedef struct frame_fences {
    int in_flight; ///< 0 for `glFinish` in place of fences.
    int next;
    GLsync fences[MAX_FRAMES_IN_FLIGHT];
} frame_fences;

/// Ends a frame, and waits until fewer than `in_flight` frames are unfinished.
void frame_fences_end_frame(frame_fences *frames);

/// Waits for every frame, and leaves no fence behind.
void frame_fences_drain(frame_fences *frames);
