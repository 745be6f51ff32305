// What every drawing command needs: a terrain, a GL context, and a renderer that joins them.
#pragma once

#include "app/common/gl/context.h"
#include "app/common/gl/target.h"
#include "app/common/scene/drawing.h"
#include "app/common/scene/reading.h"

#include <scarp/analysis.h>
#include <scarp/terrain.h>

typedef struct scene_options {
    scarp_dataset_desc reading;
    drawing_options drawing;
    bool in_tiles;       ///< The view will be drawn a tile at a time, so it need not fit in memory.
    bool without_gl;     ///< Opens the terrain alone.
    bool is_drawn_later; ///< By `scene_swap_terrain`, though it is opened without GL.
    const char *start_name; ///< Optional: the place at which `earth` opens, if it has no start.
} scene_options;

/// The option groups of a command whose settings hold a `scene_options scene`.
// clang-format off
#define SCENE_GROUPS(settings) \
    {"Reading", READING_OPTIONS, offsetof(settings, scene.reading)}, \
    {"Drawing", DRAWING_OPTIONS, offsetof(settings, scene.drawing)}
// clang-format on

typedef struct scene {
    scarp_dataset *dataset; ///< NULL for the procedural world.
    scarp_terrain *terrain; ///< What is drawn and walked on.
    scarp_terrain *data;    ///< The same, with its edits, but no invented detail: for answers.
    int version;            ///< Of the procedural world, or 0.
    bool may_search;        ///< For places, on the network.
    context gl;
    context upload_gl; ///< Only for `--upload thread`.
    scarp_renderer *renderer;
    target frame;
    scarp_view view; ///< The view and the look start from the options; change them freely.
    scarp_look look;
    double zone_h;     ///< Of --when, as in time_of_day.h.
    bool is_impatient; ///< Its queries do not wait for remote ground.
    answer_options answers;
    /// The ground that a viewshed is seen from: as in `answers`, or else at first the view's
    /// middle.
    bool has_observer;
    scarp_vec3 observer_m;
    scarp_analysis *analysis; ///< Of the look's overlay, once one has needed it.
    scarp_analysis_desc analysed;
    tristate curvature, taa;
    bool is_rescaled; ///< The user gave the spacing, so the map's own scale does not count.
    /// Optional. Draws between the renderer's opaque and transparent parts.
    void (*draw_meshes)(void *user);
    void *meshes_user;
} scene;

/// Opens the call's operands while GL starts. `title` is for a window, which starts hidden; with
/// NULL no display is needed. On failure nothing is left open.
bool scene_open(scene *opened, const scene_options *options, const invocation *call,
                const char *title, scarp_error *error);
void scene_close(scene *opened);

/// Exchanges the terrains of two scenes, and gives the first a new renderer.
bool scene_swap_terrain(scene *world, scene *spare, const scene_options *options,
                        scarp_error *error);

/// Whether it is the procedural world, or remote tiles.
static inline bool scene_is_endless(const scene *world) {
    return scarp_terrain_source(world->terrain)->cols == 0;
}

/// The height of the ground, or of the sea where that is drawn over it. NaN where there is no data.
double scene_surface_m(const scene *world, scarp_vec2 at_m);

/// The same of the data alone.
double scene_data_surface_m(const scene *world, scarp_vec2 at_m);

/// Where an eye is for a question to the data: one near the ground keeps its height over it.
scarp_vec3 scene_data_eye_m(const scene *world, scarp_vec3 eye_m);

/// As `scarp_terrain_set_queries_wait`.
void scene_set_queries_wait(scene *world, bool wait);

/// Gives a view the globe, and a look the place, that suit where the view's eye is. `scene_draw`
/// does that for the scene's own, if it draws with them. The place is zeros if the terrain is not
/// georeferenced.
scarp_location scene_locate(const scene *world, scarp_view *view, scarp_look *look);

/// Whether there is imagery, and the look is one that draws it.
bool scene_shows_imagery(const scene *world);

typedef enum frame_kind {
    FRAME_LIVE,   ///< Shows what has arrived. The others are fully loaded first.
    FRAME_LOADED, ///< Is antialiased as a live one is.
    FRAME_FILM,   ///< Follows the last, and its cost does not matter.
    FRAME_STILL,  ///< Stands alone.
} frame_kind;

/// Draws the view into `frame`, and leaves that bound.
bool scene_draw(scene *world, frame_kind kind, scarp_error *error);

/// The last frame's depth, bottom row first. The caller frees it; NULL if there is no memory.
float *scene_read_depth(scene *world);

/// Writes the depth of the last frame as a PFM.
bool scene_write_depth(scene *world, const char *path, scarp_error *error);

// These are in scene_answers.c. They put questions to the data on the round world, also while a map
// style is drawn flat.

/// An eye over the data. It waits for remote ground if the scene's queries do.
scarp_observer scene_observer(const scene *world, scarp_vec3 eye_m);

/// `eye_m` is for a viewshed. Hours of sun are those of the look's day.
scarp_analysis_desc scene_analysis_desc(scene *world, scarp_analysis_kind kind, scarp_vec3 eye_m);

/// Moves a look that is on Earth and has no date to today, at the same solar time.
void scene_adopt_today(const scene *world, scarp_look *look);

/// Whether a bearing leaves the data so soon that ground as high as the data's would show there.
bool scene_skyline_is_open(const scene *world, const scarp_observer *observer,
                           scarp_skyline_point point);

/// Puts the observer where `answers` says, if it does. Fails where there is no data.
bool scene_place_observer(scene *world, scarp_error *error);

/// Gives the look the source that its overlay needs, as `scene_draw` does.
bool scene_update_overlay(scene *world, scarp_error *error);
