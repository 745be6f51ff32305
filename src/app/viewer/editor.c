#include "app/viewer/editor.h"

#include "app/common/io/console.h"
#include "app/viewer/unused_name.h"
#include "base/angles.h"
#include "base/clock.h"
#include "base/status.h"

#include <SDL_filesystem.h>
#include <string.h>

static const double REACH_M = 500e3;
static const double ROAD_WIDTH_M = 8;
static const double STROKE_AUTOSAVE_S = 2;
static const double RETRY_S = 60;
static const double SAVING_SHARE = 0.05; ///< Of the time, at most, however large the edits are.

editor editor_make(scarp_terrain *terrain, const char *path) {
    editor self = {.terrain = terrain};
    scarp_vec2 spacing_m = scarp_source_spacing_m(scarp_terrain_source(terrain), 0);
    self.brush.radius_m = clamp(2 * fmax(spacing_m.x, spacing_m.z), 2, 10000);
    self.other_radius_m = fmin(self.brush.radius_m, ROAD_WIDTH_M);
    snprintf(self.path, sizeof self.path, "%s", path ? path : "");
    self.stamp = path_stamp(self.path);
    return self;
}

int editor_choice(const editor *self) {
    return self->active ? (int)self->brush.kind + 1 : 0;
}

void editor_choose(editor *self, int choice) {
    scarp_brush_kind kind = (scarp_brush_kind)(choice > 0 ? choice - 1 : 0);
    if ((kind == SCARP_BRUSH_ROAD) != (self->brush.kind == SCARP_BRUSH_ROAD)) {
        double radius_m = self->brush.radius_m;
        self->brush.radius_m = self->other_radius_m;
        self->other_radius_m = radius_m;
    }
    self->brush.kind = kind;
    self->active = choice > 0;
}

static bool edit(editor *self, scarp_brush brush, scarp_error *error) {
    return scarp_terrain_edit(self->terrain, &brush, error) == SCARP_OK;
}

/// Or a river. Takes the hand's shake and the ground's bumps out of the path first.
static bool lay_road(editor *self, scarp_error *error) {
    enum { PASSES = 4 };
    scarp_vec3 *path_m = self->road_m;
    for (int pass = 0; pass < PASSES; pass++) {
        scarp_vec3 before_m = path_m[0];
        for (int i = 1; i + 1 < self->road_count; i++) {
            scarp_vec3 bend_m = vec3_step(vec3_step(before_m, path_m[i + 1], 1), path_m[i], -2);
            before_m = path_m[i];
            path_m[i] = vec3_step(path_m[i], bend_m, 0.25);
        }
    }
    return edit(self,
                (scarp_brush){self->brush.kind, .radius_m = self->brush.radius_m, .path_m = path_m,
                              .path_count = self->road_count, .paint = self->brush.paint},
                error);
}

/// Levels a rim around the brush and digs a bed within it, so that the water is held on any slope.
static bool dig_lake(editor *self, scarp_error *error) {
    scarp_brush lake = self->brush;
    double depth_m = 0.4 * sqrt(lake.radius_m);
    scarp_brush rim = {SCARP_BRUSH_FLATTEN, lake.centre_m, 2.2 * lake.radius_m,
                       .target_m = lake.target_m};
    scarp_brush bed = {SCARP_BRUSH_LOWER, lake.centre_m, lake.radius_m, .strength = depth_m};
    lake.target_m -= 0.2 * depth_m;
    return edit(self, rim, error) && edit(self, bed, error) && edit(self, lake, error);
}

/// Up to its outlet.
static bool fill_hollow(editor *self, scarp_error *error) {
    scarp_brush lake = {SCARP_BRUSH_FILL, self->brush.centre_m, 16 * self->brush.radius_m,
                        .target_m = 1e6};
    return edit(self, lake, NULL) ||
           failed(error, SCARP_BAD_INPUT,
                  "water would run off from there; aim at a hollow, or raise a dam");
}

static bool end_stroke(editor *self, scarp_error *error) {
    bool done =
        self->road_count < 1 + (self->brush.kind == SCARP_BRUSH_RIVER) || lay_road(self, error);
    scarp_terrain_end_stroke(self->terrain);
    self->stroking = false;
    self->road_count = 0;
    return done;
}

/// Heights change for as long as the button is held. Cover is laid as the brush moves, and a hole
/// or a lake once for each click, as it would move the ground that the crosshair is on.
static bool continue_stroke(editor *self, scarp_vec3 at_m, double dt_s, scarp_error *error) {
    scarp_brush *brush = &self->brush;
    bool begins = !self->stroking;
    self->stroking = true;
    brush->target_m = begins ? at_m.y : brush->target_m;
    if (brush->kind <= SCARP_BRUSH_FLATTEN) {
        bool shifts = brush->kind == SCARP_BRUSH_RAISE || brush->kind == SCARP_BRUSH_LOWER;
        brush->strength = shifts ? 0.25 * brush->radius_m * dt_s : -expm1(-4 * dt_s);
        return edit(self, *brush, error);
    }
    brush->strength = 1;
    scarp_vec3 step_m[] = {begins ? at_m : (scarp_vec3){self->last_dab_m.x, 0, self->last_dab_m.z},
                           at_m};
    bool is_single = brush->kind == SCARP_BRUSH_HOLE || brush->kind == SCARP_BRUSH_LAKE ||
                     brush->kind == SCARP_BRUSH_FILL;
    bool is_path = brush->kind == SCARP_BRUSH_ROAD || brush->kind == SCARP_BRUSH_RIVER;
    double least_m = brush->radius_m * (is_path ? 1 : 0.25);
    if (!begins && (is_single || hypot(at_m.x - step_m[0].x, at_m.z - step_m[0].z) < least_m)) {
        return true;
    }
    self->last_dab_m = brush->centre_m;
    if (is_path) {
        self->road_count += self->road_count < ROAD_POINT_LIMIT;
        self->road_m[self->road_count - 1] = at_m;
        return true;
    }
    scarp_brush moved = *brush;
    moved.path_m = step_m;
    moved.path_count = begins ? 1 : 2;
    return brush->kind == SCARP_BRUSH_LAKE   ? dig_lake(self, error)
           : brush->kind == SCARP_BRUSH_FILL ? fill_hollow(self, error)
                                             : edit(self, moved, error);
}

bool editor_update(editor *self, const scarp_view *view, scarp_vec3 aim, bool pressed, double dt_s,
                   scarp_error *error) {
    self->unsaved_s = scarp_terrain_has_unsaved_edits(self->terrain) ? self->unsaved_s + dt_s : 0;
    self->rest_s -= dt_s;
    scarp_hit hit = {0};
    self->aimed = self->active && scarp_terrain_pick(self->terrain, &view->globe,
                                                     view->camera.eye_m, aim, REACH_M, &hit);
    self->brush.centre_m = (scarp_vec2){hit.at_m.x, hit.at_m.z};
    if (self->stroking && !(pressed && self->active)) {
        return end_stroke(self, error);
    }
    return !self->aimed || !pressed || dt_s <= 0 || continue_stroke(self, hit.at_m, dt_s, error);
}

bool editor_is_due_to_save(const editor *self) {
    return self->rest_s <= 0 && self->unsaved_s > (self->stroking ? STROKE_AUTOSAVE_S : 0);
}

static bool save_as(editor *self, const char path[PATH_LIMIT], scarp_error *error) {
    if (scarp_terrain_save_edits(self->terrain, path, error) != SCARP_OK) {
        return false;
    }
    memmove(self->path, path, strlen(path) + 1);
    self->stamp = path_stamp(path);
    return true;
}

static bool save_in(editor *self, const char *folder, scarp_error *error) {
    char path[PATH_LIMIT];
    unused_name(folder, "edits", path);
    return save_as(self, path, error);
}

static bool save_in_place(editor *self, const scarp_reporter *reporter) {
    file_stamp now = path_stamp(self->path);
    scarp_error error;
    if (now.size_bytes > 0 && memcmp(&now, &self->stamp, sizeof now) != 0) {
        report_note(reporter, "%s was changed by another program, so it is left alone", self->path);
        return false;
    }
    if (!save_as(self, self->path, &error)) {
        report_note(reporter, "%s", error.message);
        return false;
    }
    return true;
}

static bool save_somewhere(editor *self, const scarp_reporter *reporter, scarp_error *error) {
    if ((self->path[0] && save_in_place(self, reporter)) || save_in(self, "", error)) {
        return true;
    }
    char *folder = SDL_GetPrefPath(NULL, "scarp");
    bool saved = folder && save_in(self, folder, NULL);
    SDL_free(folder);
    return saved;
}

bool editor_save(editor *self, const scarp_reporter *reporter, scarp_error *error) {
    double began_ms = clock_ms();
    bool saved = save_somewhere(self, reporter, error);
    self->rest_s = saved ? (clock_ms() - began_ms) / 1e3 / SAVING_SHARE : RETRY_S;
    self->unsaved_s = 0;
    return saved;
}
