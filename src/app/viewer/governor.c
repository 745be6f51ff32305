#include "app/viewer/governor.h"

#include <math.h>

static const struct {
    double scale, error_factor;
    scarp_quality quality;
    double enough_hz; ///< On a GPU, it is kept at this rate even if the display is faster.
} STEPS[] = {
    {1, 1, SCARP_QUALITY_HIGH, 1000},    {1, 1, SCARP_QUALITY_MEDIUM, 55},
    {0.75, 1, SCARP_QUALITY_MEDIUM, 55}, {0.75, 1.5, SCARP_QUALITY_LOW, 24},
    {0.5, 2, SCARP_QUALITY_LOW, 24},     {0.375, 2, SCARP_QUALITY_LOW, 24},
};

enum { LAST_STEP = sizeof STEPS / sizeof *STEPS - 1, FEWEST_FRAMES = 4 };

/// A software rasteriser starts where it is likely to end up, and never reaches high quality.
enum { SOFTWARE_FIRST_STEP = 3, SOFTWARE_BEST_STEP = 1 };

static const double FEWEST_ROWS = 270;
static const double SOFTWARE_HZ = 24;
static const double UNSYNCHRONISED_HZ = 60;
/// A step up can cost over twice as much, so it takes a frame this far under the budget.
static const double FAST_SHARE = 0.44;
static const double WINDOW_S = 0.7;
static const double UPGRADE_DELAY_S = 3;

/// A display shows each frame for a whole number of refreshes.
static double budget_s(const governor *self, int step, double refresh_hz) {
    double enough_hz = self->is_software ? SOFTWARE_HZ : STEPS[step].enough_hz;
    return refresh_hz > 0 ? fmax(floor(refresh_hz / enough_hz), 1) / refresh_hz
                          : 1 / fmin(enough_hz, UNSYNCHRONISED_HZ);
}

governor governor_start(bool is_software) {
    return (governor){is_software, .step = is_software ? SOFTWARE_FIRST_STEP : 0};
}

bool governor_watch(governor *self, double frame_s, double work_s, double refresh_hz) {
    self->frames++;
    self->slow_frames += work_s > budget_s(self, self->step, refresh_hz);
    self->worked_s += work_s;
    self->watched_s += frame_s;
    if (self->frames < FEWEST_FRAMES || self->watched_s < WINDOW_S) {
        return false;
    }
    int before = self->step;
    bool fast = before > (self->is_software ? SOFTWARE_BEST_STEP : 0) &&
                self->worked_s / self->frames < FAST_SHARE * budget_s(self, before - 1, refresh_hz);
    self->fast_s = fast ? self->fast_s + self->watched_s : 0;
    // Counting frames, not adding their times, keeps one long hitch from costing a step.
    if (2 * self->slow_frames > self->frames && self->step < LAST_STEP) {
        self->step++;
        self->failed_upgrades += self->upgraded && self->failed_upgrades < 10;
        self->upgraded = false;
    } else if (self->fast_s > ldexp(UPGRADE_DELAY_S, self->failed_upgrades)) {
        self->step--;
        self->upgraded = true;
        self->fast_s = 0;
    }
    self->frames = self->slow_frames = 0;
    self->watched_s = self->worked_s = 0;
    return self->step != before;
}

void governor_apply(const governor *self, bool at_best, scarp_view *view, scarp_look *look) {
    int step = at_best && self->step > 1 ? 1 : self->step;
    double scale = fmin(fmax(STEPS[step].scale, FEWEST_ROWS / view->height_px), 1);
    view->width_px = (int)ceil(view->width_px * scale);
    view->height_px = (int)lround(view->height_px * scale);
    view->error_px *= STEPS[step].error_factor;
    look->quality = look->quality == SCARP_QUALITY_DEFAULT ? STEPS[step].quality : look->quality;
}
