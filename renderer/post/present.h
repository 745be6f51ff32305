// The last pass of a frame.
#pragma once

#include "gl/frame.h"

/// A picture of the viewport, whose depth is the frame's FRAME_DEPTH.
typedef struct frame_image {
    GLuint texture;
    bool needs_tone_map; ///< It is linear light, and the target is not.
} frame_image;

extern const program_desc PRESENT_PROGRAM;

/// Draws it into the bound viewport. Its depth is written where it passes `depth_test`. With
/// GL_NONE the target keeps its depth and its alpha.
void present(const frame *frm, frame_image image, GLenum depth_test);
