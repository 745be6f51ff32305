// Trades resolution and quality for speed when frames are slow, and gives them back when it can.
#pragma once

#include <scarp/renderer.h>

/// Starts as zeros, which is everything as asked.
typedef struct governor {
    int step;
    int frames, slow_frames; ///< Since the last verdict.
    double watched_s;
    double fast_s;  ///< How long frames have been fast.
    int downgrades; ///< Each step down makes it wait longer before it tries a step up.
} governor;

/// Where a software renderer is likely to end up, to spare it the slow way there.
enum { GOVERNOR_SOFTWARE_STEP = 2 };

/// Takes in one frame's time. Returns true if the step has changed.
bool governor_watch(governor *self, double frame_s);

/// The share of the window's width and height that is drawn, unless the window is small.
double governor_scale(const governor *self);

/// Lowers a view and a look to the current step. A quality that was asked for is kept.
void governor_apply(const governor *self, scarp_view *view, scarp_look *look);
