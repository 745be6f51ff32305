#include "clipmap/level_selection.h"

#include "base/angles.h"
#include "base/box.h"

enum {
    MIN_SIZE_TEXELS = 256,
    USUAL_SIZE_TEXELS = 1024,
    MAX_SIZE_TEXELS = 2048,
    CLEARANCE_STEPS = 4, ///< To each side of the focus.
    /// After a jump, the level this much above the coarsest is sent first. It covers the same
    /// ground with a 64th of the texels.
    PREVIEW_LEVELS = 3,
    LEAST_PREVIEW_TEXELS = 32,
};

/// Windows of this many texels for each pixel of focal length keep the next level's own error, at
/// the window's edge, under a pixel on steep real ground.
#define TEXELS_PER_FOCAL_PX 1.6

/// The focal length of a 60 degree lens, in heights of the view.
#define USUAL_FOCAL_HEIGHTS 0.867

/// No pixel may be further off than this, up to an `error_px` of 2.
#define WORST_PX 16

/// A window keeps at least this many texels behind the focus.
#define TEXELS_BEHIND_FOCUS 150
#define MOST_LEAD 0.75

/// How far an endless world is drawn: at least this far, and this many times the eye's height, or
/// if it is round, the distance to the horizon.
#define ENDLESS_VIEW_M 100e3
#define ENDLESS_VIEW_PER_HEIGHT 12
#define ENDLESS_VIEW_HORIZONS 1.15

/// A level that is in use is kept until it is this much past being needed.
#define HYSTERESIS 1.07

/// A level fades out over this share of its reach.
#define FADE_SHARE 0.15

/// A level that moves by more than this share of its size in a frame only wastes the workers.
#define FASTEST_STEP 0.125

/// A picture of more pixels keeps procedural ground in windows of the usual size, so that all of
/// its levels and a row of its tiles fit in 1 GiB.
#define LARGE_PRINT_PX (8192.0 * 8192)

/// An orthographic view takes the finest level whose texels are this wide.
#define LEAST_TEXEL_PX 0.8

static double texel_m(const level *lv) {
    return fmin(lv->spacing_m.x, lv->spacing_m.z);
}

static int rounded_size(const level_needs *needs, double wanted_texels) {
    int size = MIN_SIZE_TEXELS;
    while ((size < wanted_texels || size < needs->sizes.least_texels) && size < MAX_SIZE_TEXELS) {
        size += needs->sizes.has_half_steps ? size / (size % 3 ? 2 : 3) : size;
    }
    return needs->size_texels ? needs->size_texels : size;
}

static double texels_for_focal(const projection *view, double focal_px) {
    return TEXELS_PER_FOCAL_PX * focal_px / fmin(view->error_px, 1);
}

/// Procedural ground has no data to be true to, and a great many levels. Its windows grow half as
/// fast with the view, and hardly at all with the lens.
static int procedural_size(const level_needs *needs) {
    const projection *view = needs->view;
    if ((double)view->width_px * view->height_px > LARGE_PRINT_PX) {
        return rounded_size(needs, USUAL_SIZE_TEXELS);
    }
    double usual = texels_for_focal(view, USUAL_FOCAL_HEIGHTS * view->height_px);
    double wanted = fmin(texels_for_focal(view, view->focal_px), fmax(usual, 2 * MIN_SIZE_TEXELS));
    return rounded_size(needs, fmax(wanted / 2, fmin(wanted, USUAL_SIZE_TEXELS)));
}

/// How far away a level's tallest feature that the next level lacks, such as a spire one sample
/// wide, is more than WORST_PX tall and at least a pixel wide.
static double feature_reach_m(const projection *view, const level *lv) {
    double worst_px = WORST_PX * fmax(view->error_px / 2, 1);
    return view->focal_px *
           fmin((lv[1].error_m - lv->error_m) * view->exaggeration / worst_px, 2 * texel_m(lv));
}

static int data_size(const level_needs *needs, const clipmap *map) {
    double wanted = texels_for_focal(needs->view, needs->view->focal_px);
    for (int i = -map->source.finest_level; i < map->level_count - 1; i++) {
        const level *lv = &map->levels[i];
        if (level_is_drawable(lv) && lv->heights.texels) {
            wanted = fmax(wanted, feature_reach_m(needs->view, lv) / (LEVEL_RADIUS * texel_m(lv)));
        }
    }
    return rounded_size(needs, wanted);
}

focus select_focus(const level_needs *needs) {
    double radius_texels = LEVEL_RADIUS * procedural_size(needs);
    double most_lead = clamp(1 - TEXELS_BEHIND_FOCUS / radius_texels, 0, MOST_LEAD);
    return focus_find(needs->view, needs->heights, most_lead);
}

/// The finest level that reaches well past `reach_m` around a point, or NULL.
static const level *level_around(const clipmap *map, scarp_vec2 at_m, double reach_m) {
    for (const level *lv = map->levels; lv < map->levels + map->level_count; lv++) {
        double width_m = fmax(lv->spacing_m.x, lv->spacing_m.z) * lv->bounds.size_texels;
        if (lv->active && level_holds(lv, at_m) &&
            (width_m >= 3 * reach_m || box_equals(lv->valid, lv->extent))) {
            return lv;
        }
    }
    return NULL;
}

/// How far the nearest ground is from the focus, as shown, judged from a grid of samples that
/// reaches `reach_m` to each side and is raised by `rise_m`. NaN if no level is resident there. It
/// stops at the first sample that is within `near_m`.
static double clearance_m(const level_needs *needs, double reach_m, double rise_m, double near_m) {
    scarp_vec3 from_m = needs->centre.at_m;
    const level *lv = level_around(needs->heights, (scarp_vec2){from_m.x, from_m.z}, reach_m);
    if (!lv) {
        return NAN;
    }
    double step_m = reach_m / CLEARANCE_STEPS;
    scarp_area all = level_area_m(lv, lv->extent);
    double nearest_m2 = INFINITY;
    enum { SIDE = 2 * CLEARANCE_STEPS + 1 };
    for (int i = 0; i < SIDE * SIDE && nearest_m2 > near_m * near_m; i++) { // From the middle.
        int x = (i + CLEARANCE_STEPS) % SIDE - CLEARANCE_STEPS;
        int z = (i / SIDE + CLEARANCE_STEPS) % SIDE - CLEARANCE_STEPS;
        scarp_vec2 at_m = {clamp(from_m.x + x * step_m, all.min.x, all.max.x),
                           clamp(from_m.z + z * step_m, all.min.z, all.max.z)};
        scarp_texel texel = box_nearest(lv->valid, level_texel_at(lv, at_m));
        float height_m = *toroidal_grid_at(&lv->heights, texel.x, texel.z);
        // Where there is no data, the samples may have missed a small island.
        double top_m = rise_m + (isnan(height_m) ? lv->heights.max_m : height_m);
        scarp_vec3 to_m = {at_m.x - from_m.x, fmax(from_m.y - top_m, 0) * needs->view->exaggeration,
                           at_m.z - from_m.z};
        nearest_m2 = fmin(nearest_m2, vec3_dot(to_m, to_m));
    }
    return sqrt(nearest_m2);
}

/// Whether a level can be the coarsest: it holds all that is seen, and is not too fine for any of
/// it.
static bool suffices(const projection *view, const clipmap *map, const level *lv, int size) {
    scarp_vec3 eye = view->eye_m;
    double height_m = fabs(eye.y) * view->exaggeration;
    double slack = lv[1].active ? HYSTERESIS : 1;
    if (map->source.cols == 0) {
        const curvature *curve = &view->curve;
        double horizon_m = ENDLESS_VIEW_HORIZONS * curvature_horizon_m(curve, fabs(eye.y));
        double reach_m = curve->is_round ? horizon_m + curve->past_horizon_m
                                         : ENDLESS_VIEW_PER_HEIGHT * height_m;
        return texel_m(lv) * size / 2 >= slack * fmax(ENDLESS_VIEW_M, reach_m);
    }
    scarp_area all = level_area_m(lv, lv->extent);
    double farthest_m = hypot(hypot(fmax(eye.x - all.min.x, all.max.x - eye.x),
                                    fmax(eye.z - all.min.z, all.max.z - eye.z)),
                              height_m);
    return level_fitted_size(lv, 2 * size) <= size &&
           texel_m(lv) * view->focal_px >= slack * farthest_m;
}

static double viewport_radius_px(const projection *view) {
    return 0.5 * hypot(view->viewport.width_px, view->viewport.height_px);
}

/// All of an orthographic view is at one scale, so one level serves it: the finest that holds the
/// viewport and does not alias. That is the same level for every tile.
static void select_orthographic(const projection *view, level *lv, int size) {
    double texel_px = texel_m(lv) * view->focal_px / view->orthographic_m;
    bool holds = level_fitted_size(lv, 2 * size) <= size ||
                 LEVEL_REACH * size * texel_px >= viewport_radius_px(view);
    lv->active = holds && texel_px >= LEAST_TEXEL_PX;
    lv->presence = 1;
}

/// For a level below the coarsest, whose next level is active.
static void select_finer(const level_needs *needs, level *lv, int size) {
    const projection *view = needs->view;
    scarp_vec3 at_m = needs->centre.at_m;
    double reach_m = LEVEL_REACH * texel_m(lv) * size;
    // A level that holds its whole extent costs nothing more, and is kept until it aliases.
    if (level_fitted_size(lv, 2 * size) <= size) {
        reach_m = fmax(reach_m, texel_m(lv) * view->focal_px);
    }
    scarp_area all = level_area_m(lv, lv->extent);
    double outside_m = hypot(at_m.x - clamp(at_m.x, all.min.x, all.max.x),
                             at_m.z - clamp(at_m.z, all.min.z, all.max.z));
    double clear_m =
        clearance_m(needs, HYSTERESIS * reach_m, lv[1].error_m, (1 - FADE_SHARE) * reach_m);
    if (isnan(clear_m)) {
        return;
    }
    scarp_vec3 slid_m = vec3_step(at_m, view->eye_m, -1);
    double aliasing = sqrt(vec3_dot(slid_m, slid_m)) / (2 * texel_m(lv) * view->focal_px);
    double distance = fmax(fmax(outside_m, clear_m) / reach_m, aliasing);
    double slack = lv->active ? HYSTERESIS : 1;
    lv->active = distance < slack && needs->step_m < slack * FASTEST_STEP * size * texel_m(lv);
    lv->presence = (float)clamp((1 - distance) / FADE_SHARE, 0, 1);
}

/// Until the coarsest level is in, any coarser one that has the ground under the eye stays. If no
/// level has it, a small one is sent first.
static void select_coarser(const level_needs *needs, clipmap *map, int top, int top_size) {
    scarp_vec2 eye_m = {needs->view->eye_m.x, needs->view->eye_m.z};
    bool is_done = needs->wait ||
                   (level_is_loaded(&map->levels[top]) && level_holds(&map->levels[top], eye_m));
    bool has_ground = level_around(map, eye_m, 0);
    int preview = (int)min_i64(top + PREVIEW_LEVELS, map->level_count - 1);
    for (int i = top + 1; i < map->level_count; i++) {
        level *lv = &map->levels[i];
        bool stays = lv->active && level_holds(lv, eye_m);
        lv->active = !is_done && (stays || (i == preview && !has_ground));
        lv->presence = 1;
        lv->wanted.centre_m = eye_m;
        lv->wanted.size_texels =
            stays ? lv->bounds.size_texels
                  : level_fitted_size(
                        lv, (int)max_i64(top_size >> PREVIEW_LEVELS, LEAST_PREVIEW_TEXELS));
    }
}

void select_levels(const level_needs *needs, clipmap *map) {
    for (int i = 0; i < map->level_count; i++) {
        map->levels[i].is_unpadded = needs->sizes.is_unpadded;
    }
    int sizes[] = {procedural_size(needs), 0};
    sizes[1] = map->source.cols == 0 ? sizes[0] : data_size(needs, map);
    bool is_orthographic = needs->view->orthographic_m > 0;
    if (is_orthographic) {
        sizes[0] = sizes[1] =
            rounded_size(needs, viewport_radius_px(needs->view) / (LEVEL_REACH * LEAST_TEXEL_PX));
    }
    int top = 0;
    while (top < map->level_count - 1 &&
           !suffices(needs->view, map, &map->levels[top], sizes[map->levels[top].number >= 0])) {
        top++;
    }
    for (int i = top; i >= 0; i--) {
        level *lv = &map->levels[i];
        int size = sizes[lv->number >= 0];
        lv->wanted.size_texels = level_fitted_size(lv, size);
        if (i == top) {
            lv->active = true;
            lv->presence = 1;
            lv->wanted.centre_m = (scarp_vec2){needs->view->eye_m.x, needs->view->eye_m.z};
            continue;
        }
        const focus *centre = &needs->centre;
        lv->wanted.centre_m =
            (scarp_vec2){centre->at_m.x + centre->lead.x * LEVEL_RADIUS * size * lv->spacing_m.x,
                         centre->at_m.z + centre->lead.z * LEVEL_RADIUS * size * lv->spacing_m.z};
        if (lv[1].active && is_orthographic) {
            select_orthographic(needs->view, lv, size);
        } else if (lv[1].active) {
            select_finer(needs, lv, size);
        } else {
            lv->active = false;
        }
    }
    select_coarser(needs, map, top, sizes[map->levels[top].number >= 0]);
}
