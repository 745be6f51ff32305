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
static const double WINDOW_S = 0.7;
static const double UPGRADE_DELAY_S = 3;

bool governor_watch(governor *self, double frame_s) {
    self->frames++;
    self->slow_frames += frame_s > SLOW_S;
    self->watched_s += frame_s;
    if (self->frames < FEWEST_FRAMES || self->watched_s < WINDOW_S) {
        return false;
    }
    int before = self->step;
    self->fast_s = self->watched_s / self->frames < FAST_S ? self->fast_s + self->watched_s : 0;
    // Counting frames, not adding their times, keeps one long hitch from costing a step.
    if (2 * self->slow_frames > self->frames && self->step < LAST_STEP) {
        self->step++;
        self->downgrades += self->downgrades < 10;
    } else if (self->fast_s > ldexp(UPGRADE_DELAY_S, self->downgrades) && self->step > 0) {
        self->step--;
        self->fast_s = 0;
    }
    self->frames = self->slow_frames = 0;
    self->watched_s = 0;
    return self->step != before;
}

double governor_scale(const governor *self) {
    return STEPS[self->step].scale;
}

void governor_apply(const governor *self, scarp_view *view, scarp_look *look) {
    double scale = fmin(fmax(governor_scale(self), FEWEST_ROWS / view->height_px), 1);
    view->width_px = (int)ceil(view->width_px * scale);
    view->height_px = (int)lround(view->height_px * scale);
    view->error_px *= STEPS[self->step].error_factor;
    if (STEPS[self->step].low_quality && look->quality == SCARP_QUALITY_DEFAULT) {
        look->quality = SCARP_QUALITY_LOW;
    }
}
