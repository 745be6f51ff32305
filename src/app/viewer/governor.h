// Trades resolution and quality for speed when frames are slow, and gives them back when it can.
#pragma once

#include <scarp/renderer.h>

typedef struct governor {
    bool is_software;
    int step;
    int frames, slow_frames; ///< Since the last decision.
    double watched_s, worked_s;
    double fast_s;       ///< How long frames have been fast.
    bool upgraded;       ///< The last change was a step up.
    int failed_upgrades; ///< Each one doubles the wait before the next try.
} governor;

governor governor_start(bool is_software);

/// Takes in one frame, of which `work_s` was not spent waiting for the display. `refresh_hz` is 0
/// if frames are not synchronised with one. Returns true if the step has changed.
bool governor_watch(governor *self, double frame_s, double work_s, double refresh_hz);

/// Sets a view and a look to the current step. A quality that was asked for is kept. `at_best` is
/// for a screenshot: the whole resolution, and at least medium quality.
void governor_apply(const governor *self, bool at_best, scarp_view *view, scarp_look *look);
