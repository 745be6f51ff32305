// The viewer's state, and its opening and closing.
#pragma once

#include "app/common/scene/track_lines.h"
#include "app/viewer/document.h"
#include "app/viewer/editor.h"
#include "app/viewer/filming.h"
#include "app/viewer/governor.h"
#include "app/viewer/input_state.h"
#include "app/viewer/map_camera.h"
#include "app/viewer/overlay/overlay.h"
#include "app/viewer/panel_state.h"
#include "app/viewer/preferences.h"
#include "app/viewer/rebase.h"
#include "app/viewer/replay.h"
#include "app/viewer/track_flight.h"
#include "base/status.h"

typedef struct viewer {
    const view_settings *settings; ///< Of the command line. The terrain's own are in `opened`.
    scarp_reporter reporter;
    preferences kept;
    document *opened;
    document *loading; ///< Takes its place if it loads. NULL if there is none.
    scene world;
    /// As the user wants them. Each frame the scene gets a copy, which the governor may lower.
    scarp_view view;
    scarp_look look;
    answer_options answers;
    double zone_h; ///< As in time_of_day.h.
    float pixels_per_point;

    scarp_scatter *scatter; ///< NULL in a replay.
    character character;
    input_state input;
    map_camera camera;
    scarp_camera home;
    bool is_home_on_foot;
    replay replay;
    recorder recorder;
    output trace;
    governor governor;
    editor editor;
    char announced_path[PATH_LIMIT]; ///< Where the user was last told that edits are saved.
    path_list last_view;             ///< The words that open this terrain as it was left, if any.
    rebase rebase;
    overlay overlay;
    panel_state panel;
    track route;
    path_list dropped;  ///< The files of a drop that is under way.
    track_lines *lines; ///< NULL until there is a track.
    track_flight flight;
    survey measured;
    char keyframes_path[PATH_LIMIT]; ///< Empty until the first is added.
    filming filming;

    int64_t frames;
    double time_s;   ///< Of the walk, which slows down rather than leap after a stall.
    double began_ms; ///< When the frame began, on the wall clock.
    double work_s;   ///< What the last frame took of the CPU or the GPU, whichever is more.
    tristate torch;  ///< By itself it is lit in the dark.
    bool is_fresh;   ///< The terrain has yet to be drawn.
    bool wants_screenshot, wants_panorama;
    const char *wanted_mesh; ///< The extension of a mesh that is to be saved after this frame.
    bool wants_remembering;  ///< The recent views do not know of the edits' file yet.
    bool is_anchored;        ///< The user named a place, and has yet to move.
    bool began_dry;          ///< There was no sea at the start.
    bool quitting;
    bool may_drop_edits; ///< The user was told that they cannot be saved.
} viewer;

/// Returns NULL on failure. The settings and the call's operands must outlive the viewer.
viewer *viewer_open(const view_settings *settings, const invocation *call, scarp_error *error);

/// Saves edits and finishes the files, and frees the viewer even if that fails.
bool viewer_close(viewer *app, scarp_error *error);

/// Shows what is in `loading`, which has loaded, in place of the present terrain.
bool viewer_adopt(viewer *app, scarp_error *error);

/// Moves the origin of remote tiles to a player who is on foot far from it. Edits and recordings
/// are in the metres of one origin, so with those it stays.
bool viewer_rebase(viewer *app, scarp_error *error);

/// Takes the window's size for the view.
void viewer_fit_window(viewer *app);

/// Pixels for each unit of the layout.
float viewer_scale(const viewer *app);

/// Shows a line on screen, and sends it to standard error.
PRINTF_LIKE(2, 3) void viewer_say(viewer *app, const char *format, ...);

/// A recording holds only movement, so other changes would lead its replay astray. Says so.
bool viewer_may_change_ground(viewer *app);

/// Takes over a track that has been placed, or an empty one.
bool viewer_set_track(viewer *app, track *placed, scarp_error *error);

/// Saves any unsaved edits. It says so on failure, for a new file, or if the user `asked`.
bool viewer_save_edits(viewer *app, bool asked);

/// Aims the brush at the pointer, and applies it for `dt_s` if it is `pressed`.
void viewer_use_brush(viewer *app, bool pressed, double dt_s);

/// Shows the viewshed of a point of the ground.
void viewer_see_from(viewer *app, scarp_vec3 at_m);

bool viewer_torch_is_lit(const viewer *app);

/// The way from the eye through the pointer, or through the middle of the picture.
scarp_vec3 viewer_aim(const viewer *app);

/// Quits, unless edits would be lost: then it takes asking twice.
void viewer_ask_to_quit(viewer *app);
