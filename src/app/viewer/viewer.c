#include "app/viewer/viewer.h"

#include "app/common/io/console.h"
#include "app/common/scene/height_grid.h"
#include "app/common/scene/viewpoint.h"
#include "base/status.h"
#include "system/folders.h"
#include "system/url.h"

#include <SDL.h>
#include <stdarg.h>
#include <string.h>

void viewer_say(viewer *app, const char *format, ...) {
    char line[OVERLAY_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    report_note(&app->reporter, "%s", line);
    overlay_say(&app->overlay, "%s", line);
}

static bool save_edits(viewer *app, bool asked, scarp_error *error) {
    editor *editing = &app->editor;
    scarp_error cause;
    if (editing->terrain && scarp_terrain_has_unsaved_edits(editing->terrain)) {
        if (!editor_save(editing, &app->reporter, &cause)) {
            return failed(error, cause.status, "the edits could not be saved: %s", cause.message);
        }
        if (strcmp(editing->path, app->announced_path) != 0) {
            memcpy(app->announced_path, editing->path, sizeof editing->path);
            recovery_remember(&app->recovery, editing->path);
            asked = true;
        }
    }
    if (asked && app->announced_path[0]) {
        viewer_say(app, "saved the edits; open them with --edits %s", editing->path);
    }
    return true;
}

bool viewer_save_edits(viewer *app, bool asked) {
    scarp_error error;
    bool saved = save_edits(app, asked, &error);
    if (!saved) {
        viewer_say(app, "%s", error.message);
    }
    return saved;
}

static void offer_edits(viewer *app, const invocation *call) {
    recovery_begin(&app->recovery, call, app->settings->scene.drawing.seed);
    const char *path = app->recovery.offered;
    app->shows_offer = path[0] && !path_is_same(path, app->editor.path);
    if (app->shows_offer) {
        report_note(&app->reporter,
                    "the last run ended early; Ctrl+R or --edits %s brings back its edits", path);
    }
}

void viewer_recover_edits(viewer *app) {
    char *path = app->recovery.offered;
    scarp_error error;
    if (!path[0]) {
        overlay_say(&app->overlay, "There are no edits to bring back");
    } else if (!viewer_save_edits(app, false)) {
        return;
    } else if (scarp_terrain_load_edits(app->world.terrain, path, &error) != SCARP_OK) {
        viewer_say(app, "%s", error.message);
    } else {
        app->editor = editor_make(app->world.terrain, path);
        app->announced_path[0] = '\0';
        viewer_say(app, "now editing %s", path);
        path[0] = '\0';
        app->shows_offer = false;
    }
}

void viewer_ask_to_quit(viewer *app) {
    app->quitting = viewer_save_edits(app, false) || app->may_drop_edits;
    if (!app->quitting) {
        viewer_say(app,
                   "the edits cannot be saved; free some disk space, or quit again to drop them");
        app->may_drop_edits = true;
    }
}

static bool show_track(viewer *app, track *read, scarp_error *error) {
    if (!track_place(read, &app->world, error)) {
        return false;
    }
    app->lines = app->lines ? app->lines : track_lines_create(&app->world, &app->route, error);
    return app->lines;
}

/// Drops what was worked out from the track.
static void forget_track(viewer *app) {
    labels_free(&app->overlay.names);
    app->flight = (track_flight){0};
}

void viewer_open_dropped(viewer *app) {
    track dropped;
    scarp_error error;
    bool is_read = track_read(&dropped, (const char *const *)app->dropped.paths, app->dropped.count,
                              &app->reporter, &error);
    path_list_free(&app->dropped);
    if (!is_read || !show_track(app, &dropped, &error)) {
        track_free(&dropped);
        viewer_say(app, "%s", error.message);
        return;
    }
    track_free(&app->route);
    app->route = dropped;
    forget_track(app);
    if (dropped.length_m > 0 && !app->settings->replay) {
        track_frame(&dropped, &app->world);
        const scarp_camera *camera = &app->world.view.camera;
        app->input.next = (tick_input){
            .controls = {.yaw_deg = camera->yaw_deg, .pitch_deg = camera->pitch_deg, .fly = true},
            .teleports = true,
            .teleport_m = camera->eye_m};
    }
    overlay_say(&app->overlay, "Named points: %d. Lines: %.2f km%s", dropped.point_count,
                dropped.length_m / 1000, dropped.length_m > 0 ? "; R flies along them" : "");
}

/// Finds the place that --start names.
static bool find_given_start(const viewer *app, scarp_vec2 *at_m, scarp_error *error) {
    const scene *world = &app->world;
    *at_m = (scarp_vec2){app->settings->start.values[0], app->settings->start.values[1]};
    if (isnan(scarp_terrain_height_m(world->terrain, *at_m))) {
        scarp_vec2 size_m = source_area_m(scarp_terrain_source(world->terrain)).max;
        return failed(
            error, SCARP_BAD_INPUT,
            "there is no data to start on at %.10g,%.10g; the terrain spans 0,0 to %.10g,%.10g",
            at_m->x, at_m->z, size_m.x, size_m.z);
    }
    return true;
}

/// The command line comes first, then a replay's first row, then a track, then a spot with a view.
static bool find_start(viewer *app, tick_input *start, scarp_error *error) {
    const view_settings *settings = app->settings;
    const camera_options *given = &settings->camera;
    bool has_start = settings->start.count;
    scarp_vec2 at_m = {0};
    if (start->teleports && !has_start && !camera_options_have_place(given)) {
        return true;
    }
    bool shows_track = app->route.length_m > 0 && !has_start && !settings->replay &&
                       !camera_options_have_place(given);
    if (shows_track) {
        track_frame(&app->route, &app->world);
    }
    if ((has_start && !find_given_start(app, &at_m, error)) ||
        (!camera_options_have_place(given) && !shows_track &&
         !viewpoint_on_foot(&app->world, has_start ? &at_m : NULL, &app->world.view.camera,
                            error)) ||
        !camera_options_apply(given, &app->world, &app->route, &app->reporter, error)) {
        return false;
    }
    scarp_camera camera = app->world.view.camera;
    app->is_anchored = given->place.given || (given->pose.count && !settings->replay);
    start->teleport_m = camera.eye_m;
    start->teleport_m.y =
        camera_options_have_height(given) || shows_track ? camera.eye_m.y - EYE_HEIGHT_M : NAN;
    if (!settings->replay) {
        double ground_m = scarp_terrain_height_m(app->world.terrain,
                                                 (scarp_vec2){camera.eye_m.x, camera.eye_m.z});
        start->controls =
            (scarp_controls){.yaw_deg = camera.yaw_deg,
                             .pitch_deg = camera.pitch_deg,
                             .fly = start->teleport_m.y > ground_m + 0.5 || isnan(ground_m)};
    }
    return true;
}

static bool spawn_character(viewer *app, scarp_error *error) {
    const view_settings *settings = app->settings;
    scarp_braking braking = SCARP_BRAKING_EXPONENTIAL;
    tick_input start = settings->replay ? replay_start(&app->replay, &braking) : (tick_input){0};
    if (!find_start(app, &start, error)) {
        return false;
    }
    braking = settings->braking ? (scarp_braking)(settings->braking - 1) : braking;
    app->character = character_make(app->world.terrain, start.teleport_m, braking);
    app->input.next.controls = start.controls;
    app->look.glade_m = app->world.look.glade_m;
    return true;
}

static bool open_scatter(viewer *app, scarp_error *error) {
    scarp_dataset *dataset = app->world.dataset;
    scarp_scatter_desc desc = {.heights = scarp_terrain_source(app->world.terrain),
                               .imagery = dataset ? scarp_dataset_imagery(dataset) : NULL};
    desc.no_wait = desc.heights->request || (desc.imagery && desc.imagery->request);
    app->scatter = scarp_scatter_create(&desc, error);
    return app->scatter != NULL;
}

bool viewer_rebase(viewer *app, scarp_error *error) {
    scene *world = &app->world;
    character *actor = &app->character;
    if (app->input.next.controls.fly || app->settings->replay || app->settings->record ||
        app->editor.path[0] || scarp_terrain_has_unsaved_edits(world->terrain) ||
        !rebase_poll(&app->rebase, world, &actor->player.feet_m)) {
        return true;
    }
    minimap *map = &app->overlay.map;
    minimap_size size = map->size;
    scarp_scatter_destroy(app->scatter);
    app->scatter = NULL;
    minimap_destroy(map);
    memset(map, 0, sizeof *map);
    map->size = size;
    app->look.low_m = app->rebase.spare.look.low_m;
    app->look.high_m = app->rebase.spare.look.high_m;
    if (app->look.no_sea == app->began_dry) { // The user has left the sea as it was.
        app->look.no_sea = app->began_dry = app->rebase.spare.look.no_sea;
    }
    bool swapped = scene_swap_terrain(world, &app->rebase.spare, &app->rebase.options, error);
    rebase_end(&app->rebase);
    scene_set_queries_wait(world, false);
    app->editor.terrain = actor->terrain = world->terrain;
    actor->before_m = actor->player.feet_m;
    actor->holds_torch = false;
    app->measured.mark_count = 0;
    if (app->route.paths.count && !track_place(&app->route, world, NULL)) {
        track_free(&app->route);
    }
    forget_track(app);
    report_note(&app->reporter, "moved the origin here, to keep the scale true");
    return swapped && open_scatter(app, error);
}

static void show_window(viewer *app) {
    const view_settings *settings = app->settings;
    SDL_Window *window = app->world.gl.window;
    SDL_SetWindowMinimumSize(window, 64, 64);
    SDL_ShowWindow(window);
    if (settings->fullscreen) {
        SDL_SetWindowFullscreen(window, SDL_WINDOW_FULLSCREEN_DESKTOP);
    }
    SDL_GL_SetSwapInterval(!settings->no_vsync);
    SDL_StopTextInput(); // Or holding a letter may bring up an input method's menu.
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); // Without it there are still keys and a mouse.
    input_capture_mouse(&app->input, !settings->replay);
    app->governor = governor_start(context_is_software());
    if (!settings->no_adapt && context_is_software()) {
        viewer_say(
            app, "there is no GPU, so resolution and quality are lowered (--no-adapt keeps them)");
    }
}

static bool open_parts(viewer *app, const invocation *call, scarp_error *error) {
    const view_settings *settings = app->settings;
    char name[URL_NAME_LIMIT];
    char title[URL_NAME_LIMIT + 16];
    url_redact(call->operand_count ? call->operands[0] : "", name, sizeof name);
    snprintf(title, sizeof title, "%s%sScarp", name, name[0] ? " - " : "");
    scene_options options = camera_options_start(&settings->camera, settings->scene);
    if (options.drawing.edits_path && !path_exists(options.drawing.edits_path)) {
        options.drawing.edits_path = NULL; // The viewer will make it.
    }
    if (!track_read(&app->route, settings->tracks.paths, settings->tracks.count, &call->reporter,
                    error)) {
        return false;
    }
    track_choose_start(&app->route, &options.reading);
    if ((settings->replay && !replay_open(&app->replay, settings->replay, error)) ||
        !scene_open(&app->world, &options, call, settings->headless ? NULL : title, error) ||
        (settings->tracks.count && !show_track(app, &app->route, error))) {
        return false;
    }
    app->rebase.options = options;
    app->rebase.call = *call;
    camera_options_set_lens(&settings->camera, &app->world.view);
    app->view = app->world.view;
    app->look = app->world.look;
    app->began_dry = app->look.no_sea;
    app->editor = editor_make(app->world.terrain, settings->scene.drawing.edits_path);
    if (!spawn_character(app, error) || !overlay_create(&app->overlay, error) ||
        (!settings->replay && !open_scatter(app, error)) ||
        (settings->trace && !output_open_log(&app->trace, settings->trace, error)) ||
        (settings->record && !recorder_open(&app->recorder, settings->record, error))) {
        return false;
    }
    app->overlay.hidden = settings->no_overlay || app->look.shading == SCARP_SHADING_PLAIN;
    return true;
}

viewer *viewer_open(const view_settings *settings, const invocation *call, scarp_error *error) {
    viewer *app = calloc(1, sizeof *app);
    if (!app) {
        fail(error, SCARP_NO_MEMORY, "out of memory");
        return NULL;
    }
    app->settings = settings;
    app->reporter = call->reporter;
    app->pixels_per_point = 1;
    app->torch_out = settings->no_torch;
    app->no_vsync = settings->no_vsync;
    if (!open_parts(app, call, error)) {
        viewer_close(app, NULL);
        return NULL;
    }
    if (!settings->replay && !settings->record) {
        offer_edits(app, call);
    }
    if (!settings->headless) {
        show_window(app);
        // A replay must end where it did, however late its ground is.
        scene_set_queries_wait(&app->world, settings->replay || settings->record);
    }
    return app;
}

bool viewer_close(viewer *app, scarp_error *error) {
    // The last failure is the one reported, so the worst comes last.
    bool closed = output_close(&app->trace, error);
    closed &= recorder_close(&app->recorder, &app->character, error);
    closed &= save_edits(app, false, error);
    recovery_end(&app->recovery);
    input_close(&app->input);
    SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
    overlay_destroy(&app->overlay);
    scarp_scatter_destroy(app->scatter);
    rebase_end(&app->rebase);
    track_lines_destroy(app->lines);
    track_free(&app->route);
    path_list_free(&app->dropped);
    scene_close(&app->world);
    replay_close(&app->replay);
    free(app);
    return closed;
}
