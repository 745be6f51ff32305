// The brush that reshapes or paints the ground under the crosshair, and the keeping of what it
// made.
#pragma once

#include "app/common/scene/scene.h"
#include "system/folders.h"

/// In the order of `scarp_brush_kind`, and of the renderer's own paints.
#define BRUSH_NAMES "raise|lower|smooth|flatten|paint|road|clear|hole|lake|erase|fill|river"
#define PAINT_NAMES "gravel|asphalt|earth|sand|cobbles|paving|lawn|snow"

enum { ROAD_POINT_LIMIT = 512 };

typedef struct editor {
    scarp_terrain *terrain;
    char path[PATH_LIMIT]; ///< Where edits are saved; empty until one is chosen.
    file_stamp stamp;      ///< Of that file, when this editor last read or wrote it.
    bool active;
    scarp_brush brush;
    double other_radius_m; ///< A road has its own, which waits here while the rest have theirs.
    bool aimed;            ///< The crosshair is on the ground, at `brush.centre_m`.
    bool stroking;
    scarp_vec2 last_dab_m;
    /// Where the crosshair has been during a road's stroke. The road is laid when that ends.
    scarp_vec3 road_m[ROAD_POINT_LIMIT];
    int road_count;
    double unsaved_s; ///< How long there have been unsaved edits.
    double rest_s;    ///< How long until it may save again without being asked.
} editor;

/// `path` may be NULL.
editor editor_make(scarp_terrain *terrain, const char *path);

/// 0 puts the brush away. Any other choice is its kind plus 1.
void editor_choose(editor *self, int choice);
int editor_choice(const editor *self);

/// Aims the brush from the eye along `aim`, and applies it for `dt_s` while it is `pressed`.
bool editor_update(editor *self, const scarp_view *view, scarp_vec3 aim, bool pressed, double dt_s,
                   scarp_error *error);

/// Whether to save without being asked: after each stroke or undo, and during a long stroke.
bool editor_is_due_to_save(const editor *self);

/// Saves to `path`. If there is none, it cannot be written, or another program has written it, a
/// new file in the working folder or else in the user's data folder becomes `path`.
bool editor_save(editor *self, const scarp_reporter *reporter, scarp_error *error);
