#include "app/viewer/editor.h"

#include "app/console.h"
#include "app/viewer/unused_name.h"
#include "base/angles.h"

#include <SDL_filesystem.h>
#include <string.h>

static const double REACH_M = 50000;
static const double AUTOSAVE_S = 60;

editor editor_make(scarp_terrain *terrain, const char *path) {
    editor tool = {.terrain = terrain};
    scarp_vec2 spacing_m = scarp_source_spacing_m(scarp_terrain_source(terrain), 0);
    tool.brush.radius_m = clamp(2 * fmax(spacing_m.x, spacing_m.z), 2, 10000);
    snprintf(tool.path, sizeof tool.path, "%s", path ? path : "");
    tool.stamp = path_stamp(tool.path);
    return tool;
}

bool editor_update(editor *tool, const scarp_view *view, bool pressed, double dt_s,
                   scarp_error *error) {
    tool->unsaved_s = scarp_terrain_has_unsaved_edits(tool->terrain) ? tool->unsaved_s + dt_s : 0;
    scarp_vec3 ahead = axes_of(view->camera.yaw_deg, view->camera.pitch_deg).ahead;
    ahead.y /= view->exaggeration;
    scarp_hit hit = {0};
    tool->aimed = tool->active &&
                  scarp_terrain_cast_ray(tool->terrain, view->camera.eye_m, ahead, REACH_M, &hit);
    if (tool->stroking && !(pressed && tool->active)) {
        scarp_terrain_end_stroke(tool->terrain);
        tool->stroking = false;
    }
    scarp_brush *brush = &tool->brush;
    brush->centre_m = (scarp_vec2){hit.at_m.x, hit.at_m.z};
    if (!tool->aimed || !pressed || dt_s <= 0) {
        return true;
    }
    if (!tool->stroking) {
        brush->target_m = hit.at_m.y;
        tool->stroking = true;
    }
    bool shifts = brush->kind == SCARP_BRUSH_RAISE || brush->kind == SCARP_BRUSH_LOWER;
    brush->strength = shifts ? 0.25 * brush->radius_m * dt_s : -expm1(-4 * dt_s);
    return scarp_terrain_edit(tool->terrain, brush, error) == SCARP_OK;
}

bool editor_is_due_to_save(const editor *tool) {
    return !tool->stroking && tool->unsaved_s > AUTOSAVE_S;
}

static bool save_as(editor *tool, const char path[FILENAME_MAX], scarp_error *error) {
    if (scarp_terrain_save_edits(tool->terrain, path, error) != SCARP_OK) {
        return false;
    }
    memmove(tool->path, path, strlen(path) + 1);
    tool->stamp = path_stamp(path);
    return true;
}

static bool save_in(editor *tool, const char *folder, scarp_error *error) {
    char path[FILENAME_MAX];
    unused_name(folder, "edits", path);
    return save_as(tool, path, error);
}

static bool save_in_place(editor *tool, const scarp_reporter *reporter) {
    file_stamp now = path_stamp(tool->path);
    scarp_error error;
    if (now.size_bytes > 0 && memcmp(&now, &tool->stamp, sizeof now) != 0) {
        report_note(reporter, "%s was changed by another program, so it is left alone", tool->path);
        return false;
    }
    if (!save_as(tool, tool->path, &error)) {
        report_note(reporter, "%s", error.message);
        return false;
    }
    return true;
}

bool editor_save(editor *tool, const scarp_reporter *reporter, scarp_error *error) {
    tool->unsaved_s = 0;
    if ((tool->path[0] && save_in_place(tool, reporter)) || save_in(tool, "", error)) {
        return true;
    }
    char *folder = SDL_GetPrefPath(NULL, "scarp");
    bool saved = folder && save_in(tool, folder, NULL);
    SDL_free(folder);
    return saved;
}
