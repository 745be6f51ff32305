// Temporal antialiasing: each frame samples its pixels at another offset, and is blended with those
// before it.
#pragma once

#include "post/present.h"

/// The offsets repeat after this many frames. A still picture is the mean of them all.
enum { JITTER_COUNT = 7 };

/// Starts as zeros.
typedef struct temporal_aa {
    GLuint histories[2], framebuffers[2];
    int newest;
    bool is_linear;
    projection last; ///< The view of the newest.
    int blended;     ///< The frames that it holds, counted up to a limit.
    unsigned jitter_index;
} temporal_aa;

extern const program_desc TEMPORAL_AA_PROGRAM;

/// The offset of the last of JITTER_COUNT frames after a reset is zero.
void temporal_aa_jitter(const temporal_aa *self, bool is_still, vec2 jitter_px);

/// Whether the history is of this viewport's size, and of this part of the picture.
bool temporal_aa_has_history(const temporal_aa *self, const frame *frm);

void temporal_aa_reset(temporal_aa *self);

/// Returns the new history, which is in the encoding of the frame's target. `is_still` says that
/// all since the reset is of one update, so that nothing need be rejected.
frame_image temporal_aa_blend(temporal_aa *self, const frame *frm, frame_image image,
                              bool is_still);

void temporal_aa_free(temporal_aa *self, gl_state *gl);
