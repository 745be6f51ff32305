// Temporal antialiasing. It has no jitter: any motion gives new samples, and a picture that does
// not move cannot shimmer.
#pragma once

#include "gl/frame.h"

/// Starts as zeros, but for the programs' store.
typedef struct temporal_aa {
    program_cache programs;
    GLuint framebuffer;
    GLuint colour, depth; ///< Copies of the frame.
    GLuint histories[2];  ///< The newest first.
    projection last;      ///< The view of the newest.
} temporal_aa;

/// Reads the viewport of the bound framebuffer, and writes it back. A vertex array must be bound.
bool temporal_aa_apply(temporal_aa *self, const frame *frm, scarp_error *error);
void temporal_aa_free(temporal_aa *self);
