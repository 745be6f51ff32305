// The viewer's state, and its opening and closing.
#pragma once

#include "app/common/scene/camera_options.h"
#include "app/common/scene/track_lines.h"
#include "app/viewer/editor.h"
#include "app/viewer/governor.h"
#include "app/viewer/input_state.h"
#include "app/viewer/overlay/overlay.h"
#include "app/viewer/rebase.h"
#include "app/viewer/recovery.h"
#include "app/viewer/replay.h"
#include "app/viewer/track_flight.h"
#include "base/status.h"

typedef struct view_settings {
    scene_options scene;
    camera_options camera;
    option_numbers start;
    int braking; ///< 0 if not given, or else a `scarp_braking` plus 1.
    const char *replay, *record, *trace, *screenshot, *keyframes;
    option_paths tracks;
    double fps;
    bool headless, fullscreen, no_vsync, no_adapt, no_overlay, no_torch;
} view_settings;

typedef struct viewer {
    const view_settings *settings;
    scarp_reporter reporter;
    scene world;
    /// As the user wants them. Each frame the scene gets a copy, which the governor may lower.
    scarp_view view;
    scarp_look look;
    float pixels_per_point;

    scarp_scatter *scatter; ///< NULL in a replay.
    character character;
    input_state input;
    replay replay;
    recorder recorder;
    output trace;
    governor governor;
    editor editor;
    char announced_path[PATH_LIMIT]; ///< Where the user was last told that edits are saved.
    recovery recovery;
    rebase rebase;
    overlay overlay;
    track route;
    path_list dropped;  ///< The files of a drop that is under way.
    track_lines *lines; ///< NULL until there is a track.
    track_flight flight;
    survey measured;
    char keyframes_path[PATH_LIMIT]; ///< Empty until the first is added.
    bool is_asking;                  ///< For a place, which is being typed.
    char typed[96];

    int64_t frames;
    double time_s;    ///< Of the walk, which slows down rather than leap after a stall.
    double began_ms;  ///< When the frame began, on the wall clock.
    double work_s;    ///< What the last frame took of the CPU or the GPU, whichever is more.
    bool shows_offer; ///< Of the edits in `recovery`.
    bool torch_out, no_vsync, wants_screenshot;
    bool is_anchored; ///< The user named a place, and has yet to move.
    bool began_dry;   ///< There was no sea at the start.
    bool quitting;
    bool may_drop_edits; ///< The user was told that they cannot be saved.
} viewer;

/// Returns NULL on failure. The settings must outlive the viewer.
viewer *viewer_open(const view_settings *settings, const invocation *call, scarp_error *error);

/// Saves edits and finishes the files, and frees the viewer even if that fails.
bool viewer_close(viewer *app, scarp_error *error);

/// Moves the origin of remote tiles to a player who is on foot far from it. Edits and recordings
/// are in the metres of one origin, so with those it stays.
bool viewer_rebase(viewer *app, scarp_error *error);

/// Shows a line on screen, and sends it to standard error.
PRINTF_LIKE(2, 3) void viewer_say(viewer *app, const char *format, ...);

/// Shows the dropped files in place of the present track, or says why not.
void viewer_open_dropped(viewer *app);

/// Saves any unsaved edits. It says so on failure, for a new file, or if the user `asked`.
bool viewer_save_edits(viewer *app, bool asked);

/// Saves the present edits, and goes on with those that `recovery` offers.
void viewer_recover_edits(viewer *app);

/// Quits, unless edits would be lost: then it takes asking twice.
void viewer_ask_to_quit(viewer *app);
