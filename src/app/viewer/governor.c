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
static const double SLOWEST_HZ = 24;
/// A step up can cost over twice as much, so it takes a frame this far under the budget.
static const double FAST_SHARE = 0.44;
static const double WINDOW_S = 0.7;
static const double UPGRADE_DELAY_S = 3;

/// A display shows each frame for a whole number of refreshes.
static double budget_s(double refresh_hz) {
    return refresh_hz > 0 ? fmax(floor(refresh_hz / SLOWEST_HZ), 1) / refresh_hz : 1 / SLOWEST_HZ;
}

bool governor_watch(governor *self, double frame_s, double work_s, double refresh_hz) {
    self->frames++;
    self->slow_frames += work_s > budget_s(refresh_hz);
    self->worked_s += work_s;
    self->watched_s += frame_s;
    if (self->frames < FEWEST_FRAMES || self->watched_s < WINDOW_S) {
        return false;
    }
    int before = self->step;
    bool fast = self->worked_s / self->frames < FAST_SHARE * budget_s(refresh_hz);
    self->fast_s = fast ? self->fast_s + self->watched_s : 0;
    // Counting frames, not adding their times, keeps one long hitch from costing a step.
    if (2 * self->slow_frames > self->frames && self->step < LAST_STEP) {
        self->step++;
        self->failed_upgrades += self->upgraded && self->failed_upgrades < 10;
        self->upgraded = false;
    } else if (self->fast_s > ldexp(UPGRADE_DELAY_S, self->failed_upgrades) && self->step > 0) {
        self->step--;
        self->upgraded = true;
        self->fast_s = 0;
    }
    self->frames = self->slow_frames = 0;
    self->watched_s = self->worked_s = 0;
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
