#include "clipmap/level_selection.h"

#include "base/box.h"

enum { MIN_SIZE_TEXELS = 256, USUAL_SIZE_TEXELS = 1024, MAX_SIZE_TEXELS = 2048 };

/// Windows of this many texels for each pixel of focal length keep the next level's own error, at
/// the window's edge, under a pixel on steep real ground.
#define TEXELS_PER_FOCAL_PX 1.6

/// How far an endless world is drawn: at least this far, and this many times the eye's height.
#define ENDLESS_VIEW_M 100e3
#define ENDLESS_VIEW_PER_HEIGHT 12

/// A level that is in use is kept until it is this much past being needed.
#define HYSTERESIS 1.07

/// A level that moves by more than this share of its size in a frame only wastes the workers.
#define FASTEST_STEP 0.125

static int size_for(const level_needs *need, const clipmap *map, const level *lv) {
    int size = need->size_texels;
    if (size == 0) {
        double wanted = TEXELS_PER_FOCAL_PX * need->view->focal_px / fmin(need->view->error_px, 1);
        // Made-up ground has no data to be true to, and a great many levels.
        bool made_up = lv->number < 0 || map->source.cols == 0;
        if (made_up && wanted > USUAL_SIZE_TEXELS) {
            wanted = fmax(wanted / 2, USUAL_SIZE_TEXELS);
        }
        size = MIN_SIZE_TEXELS;
        while (size < wanted && size < MAX_SIZE_TEXELS) {
            size *= 2;
        }
    }
    return size;
}

/// The distance from the eye to the nearest and the farthest point of an area, on one axis.
static double gap_m(double eye, double min, double max) {
    return fmax(fmax(min - eye, eye - max), 0);
}

static double span_m(double eye, double min, double max) {
    return fmax(eye - min, max - eye);
}

/// Whether a level can be the coarsest: it holds all that is seen, and is not too fine for any of
/// it.
static bool suffices(const level_needs *need, const clipmap *map, const level *lv, int size) {
    scarp_vec3 eye = need->view->eye_m;
    double texel_m = fmin(lv->spacing_m.x, lv->spacing_m.z);
    double height_m = fabs(eye.y) * need->view->exaggeration;
    double slack = lv[1].active ? HYSTERESIS : 1;
    if (map->source.cols == 0) {
        return texel_m * size / 2 >=
               slack * fmax(ENDLESS_VIEW_M, ENDLESS_VIEW_PER_HEIGHT * height_m);
    }
    scarp_area all = level_area_m(lv, lv->extent);
    double farthest_m = hypot(
        hypot(span_m(eye.x, all.min.x, all.max.x), span_m(eye.z, all.min.z, all.max.z)), height_m);
    return level_fitted_size(lv, 2 * size) <= size &&
           texel_m * need->view->focal_px >= slack * farthest_m;
}

void select_levels(const level_needs *need, clipmap *map, int size_texels[MAX_LEVELS]) {
    int top = 0;
    while (top < map->level_count - 1 &&
           !suffices(need, map, &map->levels[top], size_for(need, map, &map->levels[top]))) {
        top++;
    }
    scarp_vec3 eye = need->view->eye_m;
    bool coarser_is_active = true;
    for (int i = map->level_count - 1; i >= 0; i--) {
        level *lv = &map->levels[i];
        int size = size_for(need, map, lv);
        size_texels[i] = level_fitted_size(lv, size);
        if (i >= top || !coarser_is_active) {
            lv->active = i == top;
            continue;
        }
        double texel_m = fmin(lv->spacing_m.x, lv->spacing_m.z);
        double slack = lv->active ? HYSTERESIS : 1;
        double reach_m = slack * LEVEL_REACH * texel_m * size;
        scarp_area all = level_area_m(lv, lv->extent);
        double outside_m =
            hypot(gap_m(eye.x, all.min.x, all.max.x), gap_m(eye.z, all.min.z, all.max.z));
        // A level that holds its whole extent costs nothing more, and is kept until it aliases.
        if (level_fitted_size(lv, 2 * size) <= size) {
            reach_m = fmax(reach_m, slack * texel_m * need->view->focal_px);
        }
        lv->active = outside_m < reach_m && need->clearance_m(need->user, reach_m) < reach_m &&
                     need->step_m < slack * FASTEST_STEP * size * texel_m;
        coarser_is_active = lv->active;
    }
}
