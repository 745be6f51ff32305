#include "app/viewer/governor.h"

#include <math.h>

static const struct {
    double scale, error_factor;
    bool low_quality;
} STEPS[] = {
    {1, 1, false}, {0.75, 1, false}, {0.75, 1.5, true}, {0.5, 2, true}, {0.375, 2, true},
};

enum { LAST_STEP = sizeof STEPS / sizeof *STEPS - 1, FEWEST_FRAMES = 4 };

static const double FEWEST_ROWS = 270;
static const double SLOW_S = 1.0 / 24;
static const double FAST_S = 1.0 / 55; // A 60 Hz display holds frames to just under this.
static const double VERDICT_S = 0.7;
static const double PATIENCE_S = 3;

bool governor_watch(governor *pace, double frame_s) {
    pace->frames++;
    pace->slow_frames += frame_s > SLOW_S;
    pace->watched_s += frame_s;
    if (pace->frames < FEWEST_FRAMES || pace->watched_s < VERDICT_S) {
        return false;
    }
    int before = pace->step;
    pace->fast_s = pace->watched_s / pace->frames < FAST_S ? pace->fast_s + pace->watched_s : 0;
    // Counting frames, not adding their times, keeps one long hitch from costing a step.
    if (2 * pace->slow_frames > pace->frames && pace->step < LAST_STEP) {
        pace->step++;
        pace->setbacks += pace->setbacks < 10;
    } else if (pace->fast_s > ldexp(PATIENCE_S, pace->setbacks) && pace->step > 0) {
        pace->step--;
        pace->fast_s = 0;
    }
    pace->frames = pace->slow_frames = 0;
    pace->watched_s = 0;
    return pace->step != before;
}

double governor_scale(const governor *pace) {
    return STEPS[pace->step].scale;
}

void governor_apply(const governor *pace, scarp_view *view, scarp_look *look) {
    double scale = fmin(fmax(governor_scale(pace), FEWEST_ROWS / view->height_px), 1);
    view->width_px = (int)ceil(view->width_px * scale);
    view->height_px = (int)lround(view->height_px * scale);
    view->error_px *= STEPS[pace->step].error_factor;
    if (STEPS[pace->step].low_quality && look->quality == SCARP_QUALITY_DEFAULT) {
        look->quality = SCARP_QUALITY_LOW;
    }
}
