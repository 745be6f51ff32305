// `scarp view`: walk the terrain in a window, or replay a walk.
#include "app/common/io/console.h"
#include "app/common/scene/path.h"
#include "app/viewer/frame_loop.h"
#include "app/viewer/opening.h"
#include "base/status.h"
#include "system/terminal.h"

#include <SDL_filesystem.h>

static bool check_settings(const view_settings *settings, scarp_error *error) {
    if (settings->headless && !settings->replay) {
        fail(error, SCARP_BAD_ARGUMENT, "--headless needs --replay INPUTS.csv");
    } else if (settings->start.count && camera_options_have_place(&settings->camera)) {
        fail(error, SCARP_BAD_ARGUMENT, "give only one of --start, --lat-lon and --camera");
    } else if (settings->torch && settings->no_torch) {
        fail(error, SCARP_BAD_ARGUMENT, "give only one of --torch and --no-torch");
    } else {
        return camera_options_check(&settings->camera, error);
    }
    return false;
}

static bool run_viewer(const view_settings *settings, const invocation *call, scarp_error *error) {
    viewer *app = check_settings(settings, error) ? viewer_open(settings, call, error) : NULL;
    if (!app) {
        return false;
    }
    interrupt_catch();
    bool ran = true;
    while (ran && !app->quitting && !interrupt_requested()) {
        ran = viewer_frame(app, error);
        if (settings->headless && app->time_s > 0) {
            call->reporter.progress(call->reporter.user, "replaying",
                                    app->time_s / replay_end_s(&app->replay));
        }
    }
    if (ran && settings->replay && !app->quitting) {
        ran = false;
        fail(error, SCARP_CANCELLED, "the replay was interrupted at t = %.2f", app->time_s);
    }
    if (ran && !app->quitting) {
        opening_remember(app);
    }
    scarp_error closing;
    if (!viewer_close(app, &closing)) {
        if (!ran) {
            report_note(&call->reporter, "%s", error->message);
        }
        *error = closing;
        return false;
    }
    return ran;
}

/// A recording or a replay depends on its command line alone, and leaves no trace in later runs.
static bool run(const void *options, const invocation *call, scarp_error *error) {
    view_settings settings = *(const view_settings *)options;
    char *folder = settings.replay || settings.record ? NULL : SDL_GetPrefPath(NULL, "scarp");
    char path[PATH_LIMIT];
    if (folder) {
        snprintf(path, sizeof path, "%sviewer.json", folder);
        settings.preferences_path = path;
    }
    SDL_free(folder);
    return run_viewer(&settings, call, error);
}

#define FIELD(name) .offset = offsetof(view_settings, name)

static const option_row OPTIONS[] = {
    {"start", "X,Z", "Starts this many metres east and south of the north-west corner",
     OPTION_NUMBERS, FIELD(start), .min = -MAX_COORDINATE_M, .max = MAX_COORDINATE_M},
    TRACK_OPTION(offsetof(view_settings, tracks)),
    {"keyframes", "KEYS.csv", "The file that Y adds keyframes to (default: a new one)",
     OPTION_OUTPUT, FIELD(keyframes)},
    {"braking", "exponential|linear", "How the player stops (default exponential)", OPTION_CHOICE,
     FIELD(braking), .min = 1},
    {"as-dropped", NULL,
     "Takes terrains, tracks, imagery and edits as if dropped on the window, and shows errors "
     "there",
     OPTION_FLAG, FIELD(as_dropped)},
    {"torch", NULL, "Starts with the torch lit, also by day", OPTION_FLAG, FIELD(torch)},
    {"no-torch", NULL, "Starts with the torch put out, also at night", OPTION_FLAG,
     FIELD(no_torch)},
    {"no-overlay", NULL, "Starts with the overlay hidden", OPTION_FLAG, FIELD(no_overlay)},
    {"fullscreen", NULL, "Starts in fullscreen", OPTION_FLAG, FIELD(fullscreen)},
    {"no-vsync", NULL, "Does not wait for the display", OPTION_FLAG, FIELD(no_vsync)},
    {"no-adapt", NULL, "Keeps resolution and quality however slow frames are", OPTION_FLAG,
     FIELD(no_adapt)},
    {"record", "INPUTS.csv", "Writes the inputs, for --replay", OPTION_OUTPUT, FIELD(record)},
    {"replay", "INPUTS.csv", "Follows the rows of t,forward,strafe,yaw,pitch,run,jump",
     OPTION_INPUT, FIELD(replay)},
    {"fps", "N", "Makes every frame last 1/N s of the walk (default: real time, or 60 if headless)",
     OPTION_NUMBER, FIELD(fps), .min = 0.1, .max = 10000},
    {"headless", NULL, "Replays with no display, and loads each frame fully", OPTION_FLAG,
     FIELD(headless)},
    {"trace", "OUT.csv", "Writes the player and the flame of each frame", OPTION_OUTPUT,
     FIELD(trace)},
    {"screenshot", "OUT.png", "Writes the last frame", OPTION_OUTPUT, FIELD(screenshot)},
    {0},
};

const command VIEW_COMMAND = {
    .name = "view",
    .operands = "[TERRAIN]",
    .summary = "Opens a window, to explore the terrain or walk it with a torch",
    .details = "Drag to pan, right-drag to orbit, and turn the wheel to zoom. WASD moves, and H "
               "lists all keys.",
    .example = "scarp view canyon.tif --time 20:30 --wind 2,0",
    .max_operands = ANY_OPERANDS,
    .settings_bytes = sizeof(view_settings),
    .groups = {{"Options", OPTIONS, 0},
               {"Camera", CAMERA_OPTIONS, offsetof(view_settings, camera)},
               SCENE_GROUPS(view_settings)},
    .run = run,
};
