#include "app/viewer/viewer.h"

#include "app/common/io/console.h"
#include "app/common/io/notation.h"
#include "app/common/scene/screen_point.h"
#include "app/common/scene/viewpoint.h"
#include "app/viewer/overlay/widgets.h"
#include "base/clock.h"
#include "system/terminal.h"

#include <SDL.h>
#include <stb_image.h>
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
            app->wants_remembering = true;
            asked = true;
        }
    }
    if (asked && app->announced_path[0]) {
        report_note(&app->reporter, "saved the edits; open them with --edits %s", editing->path);
        overlay_say(&app->overlay, "Saved the edits in %s", editing->path);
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

bool viewer_may_change_ground(viewer *app) {
    bool is_scripted = app->settings->replay || app->settings->record;
    if (is_scripted) {
        overlay_say(&app->overlay, "The ground cannot change during a recording or a replay");
    }
    return !is_scripted;
}

scarp_vec3 viewer_aim(const viewer *app) {
    const scarp_view *view = &app->view;
    const input_state *input = &app->input;
    return input_is_pointing(input) ? screen_ray(view, input->x_px, input->y_px)
                                    : screen_ray(view, view->width_px / 2.0, view->height_px / 2.0);
}

void viewer_use_brush(viewer *app, bool pressed, double dt_s) {
    scarp_error error;
    pressed &= !app->loading; // That may already have read the file of edits.
    if (!editor_update(&app->editor, &app->view, viewer_aim(app), pressed, dt_s, &error)) {
        overlay_say(&app->overlay, "%s", error.message);
    }
    app->may_drop_edits &= !app->editor.stroking;
    if (editor_is_due_to_save(&app->editor)) {
        viewer_save_edits(app, false);
    }
}

void viewer_see_from(viewer *app, scarp_vec3 at_m) {
    scene *world = &app->world;
    observer_option *observer = &app->answers.observer;
    app->look.overlay = SCARP_OVERLAY_VIEWSHED;
    world->observer_m = at_m;
    world->has_observer = true;
    observer->given =
        world->dataset &&
        scarp_dataset_to_degrees(world->dataset, (scarp_vec2){at_m.x, at_m.z}, &observer->place);
}

bool viewer_torch_is_lit(const viewer *app) {
    const double dusk_sine = -0.04; // The sun is over 2 degrees below the horizon.
    return app->torch == TRISTATE_AUTO ? scarp_look_sky(&app->look).sun.y < dusk_sine
                                       : app->torch == TRISTATE_ON;
}

void viewer_ask_to_quit(viewer *app) {
    app->quitting = viewer_save_edits(app, false) || app->may_drop_edits;
    if (!app->quitting) {
        viewer_say(app,
                   "the edits cannot be saved; free some disk space, or quit again to drop them");
        app->may_drop_edits = true;
    }
}

/// Drops what was worked out from the track.
static void forget_track(viewer *app) {
    labels_free(&app->overlay.names);
    app->flight = (track_flight){0};
}

bool viewer_set_track(viewer *app, track *placed, scarp_error *error) {
    track_free(&app->route);
    app->route = *placed;
    *placed = (track){0};
    forget_track(app);
    if (!app->lines && app->route.paths.count) {
        app->lines = track_lines_create(&app->world, &app->route, error);
    }
    return app->lines || !app->route.paths.count;
}

static bool open_scatter(viewer *app, scarp_error *error) {
    scarp_dataset *dataset = app->world.dataset;
    scarp_scatter_desc desc = {.heights = scarp_terrain_source(app->world.terrain),
                               .imagery = dataset ? scarp_dataset_imagery(dataset) : NULL};
    desc.no_wait = desc.heights->request || (desc.imagery && desc.imagery->request);
    app->scatter = scarp_scatter_create(&desc, error);
    return app->scatter != NULL;
}

/// Ends what reads the terrain, before that is replaced.
static void leave_terrain(viewer *app) {
    minimap *map = &app->overlay.map;
    minimap_size size = map->size;
    scarp_scatter_destroy(app->scatter);
    app->scatter = NULL;
    skyline_job_end(&app->overlay.around_eye);
    skyline_job_end(&app->overlay.around_aim);
    minimap_destroy(map);
    memset(map, 0, sizeof *map);
    map->size = size;
    app->measured.mark_count = 0;
    app->camera.left_s = 0;
    app->panel.shows_menu = false;
}

bool viewer_rebase(viewer *app, scarp_error *error) {
    scene *world = &app->world;
    character *actor = &app->character;
    if (app->input.next.controls.fly || app->settings->replay || app->settings->record ||
        filming_is_running(&app->filming) || app->editor.path[0] ||
        scarp_terrain_has_unsaved_edits(world->terrain) ||
        !rebase_poll(&app->rebase, world, &actor->player.feet_m)) {
        return true;
    }
    leave_terrain(app);
    scarp_degrees home;
    scarp_vec2 home_m = {app->home.eye_m.x, app->home.eye_m.z};
    if (scarp_dataset_to_degrees(world->dataset, home_m, &home) &&
        scarp_dataset_from_degrees(app->rebase.spare.dataset, home, &home_m)) {
        app->home.eye_m = (scarp_vec3){home_m.x, app->home.eye_m.y, home_m.z};
    }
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
    if (app->route.paths.count && !track_place(&app->route, world, NULL)) {
        track_free(&app->route);
    }
    forget_track(app);
    report_note(&app->reporter, "moved the origin here, to keep the scale true");
    return swapped && open_scatter(app, error);
}

static void spawn_character(viewer *app) {
    const view_settings *settings = &app->opened->settings;
    const tick_input *start = &app->opened->start;
    scarp_braking braking = SCARP_BRAKING_EXPONENTIAL;
    if (app->settings->replay) {
        replay_start(&app->replay, &braking);
    }
    braking = app->settings->braking ? (scarp_braking)(app->settings->braking - 1) : braking;
    int64_t ticks = app->character.ticks;
    app->character = character_make(app->world.terrain, start->teleport_m, braking);
    app->character.ticks = ticks;
    app->input.next = (tick_input){.controls = start->controls};
    app->is_anchored =
        settings->camera.place.given || (settings->camera.pose.count && !settings->replay);
    app->home = app->view.camera;
    app->is_home_on_foot = !start->controls.fly;
}

bool viewer_adopt(viewer *app, scarp_error *error) {
    document *loaded = app->loading;
    scene *world = &app->world;
    filming_end(&app->filming, NULL);
    leave_terrain(app);
    rebase_end(&app->rebase);
    bool is_shown = (loaded->options.drawing.upload_method != SCARP_UPLOAD_THREAD ||
                     world->upload_gl.gl || context_open_shared(&world->upload_gl, error)) &&
                    scene_swap_terrain(world, &loaded->world, &loaded->options, error) &&
                    viewer_set_track(app, &loaded->route, error);
    app->editor = (editor){0};
    if (!is_shown) {
        return false;
    }
    scene_close(&loaded->world);
    document_destroy(app->opened);
    app->opened = loaded;
    app->loading = NULL;
    app->rebase = (rebase){.options = loaded->options, .call = loaded->call};
    app->view = world->view;
    app->look = world->look;
    app->answers = world->answers;
    app->zone_h = world->zone_h;
    app->began_dry = app->look.no_sea;
    app->editor = editor_make(world->terrain, loaded->settings.scene.drawing.edits_path);
    app->announced_path[0] = app->keyframes_path[0] = '\0';
    app->is_fresh = true;
    spawn_character(app);
    if (!app->settings->headless) {
        char name[NAME_BYTES];
        char title[NAME_BYTES + 16];
        terrain_name(loaded->call.operand_count ? loaded->call.operands[0] : NULL, name,
                     sizeof name);
        snprintf(title, sizeof title, "%s - Scarp", name);
        SDL_SetWindowTitle(world->gl.window, title);
        // A replay must end where it did, however late its ground is.
        scene_set_queries_wait(world, app->settings->replay || app->settings->record);
    }
    return app->settings->replay || open_scatter(app, error);
}

void viewer_fit_window(viewer *app) {
    if (!app->settings->headless) {
        int points = 0;
        SDL_GetWindowSize(app->world.gl.window, &points, NULL);
        SDL_GL_GetDrawableSize(app->world.gl.window, &app->view.width_px, &app->view.height_px);
        app->view.width_px = SDL_max(app->view.width_px, 1);
        app->view.height_px = SDL_max(app->view.height_px, 1);
        app->pixels_per_point = (float)app->view.width_px / (float)SDL_max(points, 1);
    }
}

float viewer_scale(const viewer *app) {
    const scarp_view *view = &app->view;
    // Some desktops give a dense display's pixels as points, so a large window also scales up.
    double scale =
        fmax(app->pixels_per_point, fmin(view->height_px / 900.0, view->width_px / 1200.0));
    scale = fmin(scale * (1 + app->kept.text_size / 4.0), view->width_px / 640.0);
    return (float)clamp(floor(4 * scale + 0.25) / 4, 1, 4);
}

static bool is_on_a_display(const preferences *kept) {
    SDL_Rect display;
    for (int i = 0; SDL_GetDisplayBounds(i, &display) == 0; i++) {
        if (SDL_PointInRect(&(SDL_Point){kept->x + kept->width / 2, kept->y}, &display)) {
            return true;
        }
    }
    return false;
}

static void set_icon(SDL_Window *window) {
    extern const unsigned char window_icon[]; // Embedded by CMakeLists.txt.
    extern const unsigned long window_icon_size;
    int width_px = 0;
    int height_px = 0;
    stbi_uc *rgba =
        stbi_load_from_memory(window_icon, (int)window_icon_size, &width_px, &height_px, NULL, 4);
    SDL_Surface *icon = SDL_CreateRGBSurfaceWithFormatFrom(rgba, width_px, height_px, 32,
                                                           4 * width_px, SDL_PIXELFORMAT_RGBA32);
    SDL_SetWindowIcon(window, icon);
    SDL_FreeSurface(icon);
    stbi_image_free(rgba);
}

static void show_window(viewer *app, bool is_as_kept) {
    const view_settings *settings = app->settings;
    SDL_Window *window = app->world.gl.window;
    set_icon(window);
    SDL_SetWindowMinimumSize(window, 64, 64);
    if (is_as_kept && is_on_a_display(&app->kept)) {
        SDL_SetWindowPosition(window, app->kept.x, app->kept.y);
    }
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_ShowWindow(window);
    if (is_as_kept && app->kept.is_maximised) {
        SDL_MaximizeWindow(window);
    }
    if (settings->fullscreen) {
        SDL_SetWindowFullscreen(window, SDL_WINDOW_FULLSCREEN_DESKTOP);
    }
    SDL_GL_SetSwapInterval(!settings->no_vsync && !app->kept.no_vsync);
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); // Without it there are still keys and a mouse.
    viewer_fit_window(app);
}

/// Shows the progress of the first terrain, while there is no frame loop yet.
static void watch_loading(viewer *app) {
    document *first = app->loading;
    while (!first->is_done) {
        SDL_Event event = {0};
        if (SDL_WaitEventTimeout(&event, 15)) {
            widgets_take_event(&event, app->pixels_per_point);
        }
        if (event.type == SDL_QUIT || interrupt_requested() ||
            (event.type == SDL_KEYDOWN && event.key.keysym.scancode == SDL_SCANCODE_ESCAPE)) {
            first->is_cancelled = true;
        }
        viewer_fit_window(app);
        float scale = viewer_scale(app);
        widgets_begin(app->view.width_px, app->view.height_px, scale, true);
        widgets_begin_window("loading", (widget_window){(float)app->view.width_px / scale / 2,
                                                        (float)app->view.height_px / scale / 2,
                                                        0.5F, 0.5F, .width = 320});
        document_show_progress(first);
        widgets_end_window();
        widgets_end();
        glClear(GL_COLOR_BUFFER_BIT);
        widgets_draw();
        SDL_GL_SwapWindow(app->world.gl.window);
    }
}

/// The terrain loads while GL starts. One that is quick to fail shows no window.
static bool open_first(viewer *app, const invocation *call, scarp_error *error) {
    const double quiet_ms = 400;
    const view_settings *settings = app->settings;
    document *first = app->loading;
    drawing_options *drawing = &first->settings.scene.drawing;
    bool is_as_kept = app->kept.width > 0 && app->kept.height > 0 && !settings->headless &&
                      !options_given(&call->given, "size");
    app->view = drawing->view;
    if (is_as_kept) {
        app->view.width_px = app->kept.width;
        app->view.height_px = app->kept.height;
    }
    if (!drawing->look.quality) {
        drawing->look.quality = (scarp_quality)app->kept.quality;
    }
    double began_ms = clock_ms();
    document_load(first, app->view.width_px, app->view.height_px);
    context_desc window = {settings->headless ? NULL : "Scarp", app->view.width_px,
                           app->view.height_px, .gpu = drawing->gpu};
    bool has_gl =
        context_open(&app->world.gl, &window, error) && overlay_create(&app->overlay, error);
    while (has_gl && !first->is_done && clock_ms() < began_ms + quiet_ms) {
        SDL_Delay(2);
    }
    if (has_gl && !settings->headless && (!first->is_done || first->is_loaded)) {
        show_window(app, is_as_kept);
        watch_loading(app);
    }
    if (!document_finish(first)) {
        return failed(error, first->error.status, "%s", first->error.message);
    }
    if (first->is_cancelled) {
        return failed(error, SCARP_CANCELLED, "the opening was cancelled");
    }
    return has_gl && viewer_adopt(app, error);
}

static bool open_parts(viewer *app, const invocation *call, scarp_error *error) {
    const view_settings *settings = app->settings;
    app->loading = document_create(settings, call, error);
    if (!app->loading) {
        return false;
    }
    if (settings->as_dropped) {
        for (; app->loading->call.operand_count > 0; app->loading->call.operand_count--) {
            path_list_add(&app->dropped, *app->loading->call.operands++);
        }
    }
    if (settings->replay) {
        if (!replay_open(&app->replay, settings->replay, error)) {
            return false;
        }
        int *world = &app->loading->settings.scene.drawing.world;
        *world = *world ? *world : replay_world(&app->replay);
        app->loading->start = replay_start(&app->replay, &(scarp_braking){0});
    }
    return open_first(app, call, error) &&
           (!settings->trace || output_open_log(&app->trace, settings->trace, error)) &&
           (!settings->record ||
            recorder_open(&app->recorder, settings->record, app->world.version, error));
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
    app->camera = (map_camera){.world = &app->world, .view = &app->view, .next = &app->input.next};
    app->torch = settings->no_torch ? TRISTATE_OFF : settings->torch ? TRISTATE_ON : TRISTATE_AUTO;
    preferences_read(&app->kept, settings->preferences_path);
    app->overlay.map.size = (minimap_size)app->kept.minimap;
    if (!open_parts(app, call, error)) {
        viewer_close(app, NULL);
        return NULL;
    }
    app->overlay.hidden = settings->no_overlay || app->look.shading == SCARP_SHADING_PLAIN;
    app->governor = governor_start(context_is_software());
    if (!settings->headless && !settings->no_adapt && context_is_software()) {
        report_note(
            &app->reporter,
            "there is no GPU, so resolution and quality are lowered (--no-adapt keeps them)");
    }
    return app;
}

bool viewer_close(viewer *app, scarp_error *error) {
    // The last failure is the one reported, so the worst comes last.
    bool closed = output_close(&app->trace, error);
    closed &= recorder_close(&app->recorder, &app->character, error);
    closed &= save_edits(app, false, error);
    filming_end(&app->filming, NULL);
    input_close(&app->input);
    SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
    overlay_destroy(&app->overlay);
    scarp_scatter_destroy(app->scatter);
    rebase_end(&app->rebase);
    track_lines_destroy(app->lines);
    track_free(&app->route);
    path_list_free(&app->dropped);
    path_list_free(&app->last_view);
    path_list_free(&app->panel.folders);
    path_list_free(&app->panel.files);
    path_list_free(&app->panel.retry);
    scene_close(&app->world);
    document_destroy(app->loading);
    document_destroy(app->opened);
    preferences_free(&app->kept);
    replay_close(&app->replay);
    free(app);
    return closed;
}
