#include "app/viewer/editor.h"

#include "app/console.h"
#include "app/viewer/unused_name.h"
#include "base/angles.h"
#include "base/clock.h"

#include <SDL_filesystem.h>
#include <string.h>

static const double REACH_M = 50000;
static const double STROKE_AUTOSAVE_S = 2;
static const double RETRY_S = 60;
static const double SAVING_SHARE = 0.05; ///< Of the time, at most, however large the edits are.

editor editor_make(scarp_terrain *terrain, const char *path) {
    editor self = {.terrain = terrain};
    scarp_vec2 spacing_m = scarp_source_spacing_m(scarp_terrain_source(terrain), 0);
    self.brush.radius_m = clamp(2 * fmax(spacing_m.x, spacing_m.z), 2, 10000);
    snprintf(self.path, sizeof self.path, "%s", path ? path : "");
    self.stamp = path_stamp(self.path);
    return self;
}

bool editor_update(editor *self, const scarp_view *view, bool pressed, double dt_s,
                   scarp_error *error) {
    self->unsaved_s = scarp_terrain_has_unsaved_edits(self->terrain) ? self->unsaved_s + dt_s : 0;
    self->rest_s -= dt_s;
    scarp_vec3 ahead = axes_of(view->camera.yaw_deg, view->camera.pitch_deg).ahead;
    ahead.y /= view->exaggeration;
    scarp_hit hit = {0};
    self->aimed = self->active && scarp_terrain_pick(self->terrain, &view->globe,
                                                     view->camera.eye_m, ahead, REACH_M, &hit);
    if (self->stroking && !(pressed && self->active)) {
        scarp_terrain_end_stroke(self->terrain);
        self->stroking = false;
    }
    scarp_brush *brush = &self->brush;
    brush->centre_m = (scarp_vec2){hit.at_m.x, hit.at_m.z};
    if (!self->aimed || !pressed || dt_s <= 0) {
        return true;
    }
    if (!self->stroking) {
        brush->target_m = hit.at_m.y;
        self->stroking = true;
    }
    bool shifts = brush->kind == SCARP_BRUSH_RAISE || brush->kind == SCARP_BRUSH_LOWER;
    brush->strength = shifts ? 0.25 * brush->radius_m * dt_s : -expm1(-4 * dt_s);
    return scarp_terrain_edit(self->terrain, brush, error) == SCARP_OK;
}

bool editor_is_due_to_save(const editor *self) {
    return self->rest_s <= 0 && self->unsaved_s > (self->stroking ? STROKE_AUTOSAVE_S : 0);
}

static bool save_as(editor *self, const char path[FILENAME_MAX], scarp_error *error) {
    if (scarp_terrain_save_edits(self->terrain, path, error) != SCARP_OK) {
        return false;
    }
    memmove(self->path, path, strlen(path) + 1);
    self->stamp = path_stamp(path);
    return true;
}

static bool save_in(editor *self, const char *folder, scarp_error *error) {
    char path[FILENAME_MAX];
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
