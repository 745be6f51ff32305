#include "app/viewer/opening.h"

#include "app/viewer/view_command.h"
#include "base/reporter.h"
#include "system/text_buffer.h"

#include <SDL.h>

/// Other files, such as a CSV or a ZIP, are tried as tracks once they have failed as a terrain.
#define TRACK_EXTENSIONS "gpx kml kmz tcx fit igc geojson shp fgb"

static void tell(viewer *app, dialog_kind dialog, const char *reason, const path_list *retry) {
    panel_state *panel = &app->panel;
    panel_show(panel, dialog);
    text_copy(panel->reason, reason, sizeof panel->reason);
    path_list_free(&panel->retry);
    if (retry) {
        words_add_all(&panel->retry, retry, 0);
    }
    SDL_zeroa(panel->answers);
    input_capture_mouse(&app->input, false);
}

void opening_start(viewer *app, path_list *words, bool is_new) {
    scarp_error error;
    if (!viewer_may_change_ground(app) || !viewer_save_edits(app, false)) {
        path_list_free(words);
        return;
    }
    document_destroy(app->loading);
    app->loading = document_from_words(words, &app->reporter, &error);
    panel_show(&app->panel, DIALOG_NONE);
    if (!app->loading) {
        tell(app, DIALOG_FAILURE, error.message, NULL);
        return;
    }
    if (is_new) { // These suit the computer, and not the terrain.
        drawing_options *drawing = &app->loading->settings.scene.drawing;
        drawing->look.quality = app->look.quality;
        drawing->mesh = app->opened->options.drawing.mesh;
        drawing->upload_method = app->opened->options.drawing.upload_method;
    }
    app->loading->is_new = is_new;
    document_load(app->loading, app->view.width_px, app->view.height_px);
}

void opening_retry(viewer *app) {
    panel_state *panel = &app->panel;
    path_list words = {0};
    words_add_all(&words, &panel->retry, 0);
    for (int i = 0; READING_OPTIONS[i].name && i < MOST_QUESTIONS; i++) {
        const option_row *row = &READING_OPTIONS[i];
        const char *answer = panel->answers[i];
        scarp_dataset_desc tried = {0};
        scarp_error error;
        if (answer[0] && !options_read_value(row, answer, (char *)&tried + row->offset, &error)) {
            overlay_say(&app->overlay, "%s", error.message);
            path_list_free(&words);
            return;
        }
        if (answer[0]) {
            words_add_option(&words, row->name, row->value ? answer : NULL);
        }
    }
    opening_start(app, &words, true);
}

static bool names_option(const char *word, const option_row *row) {
    return strncmp(word, "--", 2) == 0 && strcmp(word + 2, row->name) == 0;
}

void opening_change(viewer *app, const option_row *row, const char *value) {
    viewer_save_edits(app, false);
    path_list now = view_words(app, false);
    path_list words = {0};
    for (int i = 0; i < now.count; i++) {
        if (names_option(now.paths[i], row)) {
            i += row->value != NULL;
        } else {
            path_list_add(&words, now.paths[i]);
        }
    }
    if (value) {
        words_add_option(&words, row->name, row->value ? value : NULL);
    }
    path_list_free(&now);
    opening_start(app, &words, false);
}

/// Fails, with `is_read` set, if they miss the terrain.
static bool add_tracks(viewer *app, const path_list *added, bool *is_read, scarp_error *error) {
    path_list paths = {0};
    words_add_all(&paths, added, 0);
    track both;
    *is_read =
        track_read(&both, (const char *const *)paths.paths, paths.count, &app->reporter, error);
    bool is_placed = *is_read && track_place(&both, &app->world, error);
    if (is_placed && both.length_m > 0 && !app->settings->replay) {
        app->world.view = app->view;
        track_frame(&both, &app->world);
        map_camera_glide(&app->camera, app->world.view.camera, false);
    }
    for (int i = 0; i < app->route.paths.count; i++) {
        bool is_again = false;
        for (int k = 0; k < added->count; k++) {
            is_again |= path_is_same(added->paths[k], app->route.paths.paths[i]);
        }
        if (!is_again) {
            path_list_add(&paths, app->route.paths.paths[i]);
        }
    }
    if (is_placed && paths.count > added->count) {
        track_free(&both);
        is_placed = track_read(&both, (const char *const *)paths.paths, paths.count, &app->reporter,
                               error) &&
                    track_place(&both, &app->world, error);
    }
    is_placed = is_placed && viewer_set_track(app, &both, error);
    track_free(&both);
    path_list_free(&paths);
    return is_placed;
}

static void add_track_options(path_list *words, const path_list *tracks) {
    for (int i = 0; i < tracks->count; i++) {
        words_add_option(words, "track", tracks->paths[i]);
    }
}

/// Returns false, and says nothing, if they cannot be read.
static bool show_tracks(viewer *app, const path_list *paths, scarp_error *error) {
    bool is_read = false;
    if (add_tracks(app, paths, &is_read, error)) {
        app->panel.tab = TAB_TRACKS;
    } else if (is_read) {
        path_list words = {0};
        path_list_add(&words, VIEW_COMMAND.name);
        path_list_add(&words, "earth");
        add_track_options(&words, paths);
        tell(app, DIALOG_EARTH, error->message, &words);
        path_list_free(&words);
    }
    return is_read;
}

static void load_other_edits(viewer *app, const char *path) {
    scarp_error error;
    if (!viewer_may_change_ground(app) || !viewer_save_edits(app, false)) {
        return;
    }
    if (!load_edits(app->world.terrain, app->world.dataset, path, &app->reporter, &error)) {
        tell(app, DIALOG_FAILURE, error.message, NULL);
        return;
    }
    app->editor = editor_make(app->world.terrain, path);
    app->announced_path[0] = '\0';
    viewer_say(app, "now editing %s", path);
}

/// A raw file is asked about only once.
static void add_known_reading(const viewer *app, path_list *words) {
    const path_list *known = preferences_find(&app->kept, words);
    for (int i = 1; known && i < known->count; i++) {
        for (const option_row *row = READING_OPTIONS; row->name; row++) {
            const char *word = known->paths[i];
            if (names_option(word, row) && row->type != OPTION_INPUT) {
                words_add_option(words, row->name, row->value ? words_value(known, word) : NULL);
            }
        }
    }
}

/// `layer` is NULL, or the one of the paths that is known to belong to `layer_row`, as imagery
/// does.
static void open_paths(viewer *app, const path_list *paths, const char *layer,
                       const option_row *layer_row) {
    path_list words = {0};
    path_list tracks = {0};
    const char *edits = NULL;
    path_list_add(&words, VIEW_COMMAND.name);
    for (int i = 0; i < paths->count; i++) {
        const char *path = paths->paths[i];
        char absolute[PATH_LIMIT];
        if (path_has_extension(path, "edits")) {
            edits = path;
        } else if (path != layer) {
            path_list_add(path_has_extension(path, TRACK_EXTENSIONS) ? &tracks : &words,
                          path_resolve(path, absolute) ? absolute : path);
        }
    }
    bool is_new = words.count > 1;
    scarp_error error;
    if (is_new || layer) {
        if (is_new) {
            add_known_reading(app, &words);
        } else {
            path_list_free(&words);
            viewer_save_edits(app, false);
            words = view_words(app, false);
        }
        add_track_options(&words, &tracks);
        if (edits) {
            words_add_option(&words, "edits", edits);
        }
        if (layer) {
            words_add_option(&words, layer_row->name, layer);
        }
        opening_start(app, &words, is_new);
    } else {
        if (edits) {
            load_other_edits(app, edits);
        }
        if (tracks.count && !show_tracks(app, &tracks, &error)) {
            tell(app, DIALOG_FAILURE, error.message, NULL);
        }
    }
    if (is_new && !layer && app->loading) {
        words_add_all(&app->loading->dropped, paths, 0);
    }
    path_list_free(&words);
    path_list_free(&tracks);
}

void opening_drop(viewer *app, path_list *paths) {
    panel_show(&app->panel, DIALOG_NONE);
    open_paths(app, paths, NULL, NULL);
    path_list_free(paths);
}

void opening_offer(viewer *app) {
    path_list now = view_words(app, true);
    const path_list *last = preferences_find(&app->kept, &now);
    path_list_free(&app->last_view);
    if (last) {
        words_add_all(&app->last_view, last, 0);
    }
    const char *edits = words_value(&app->last_view, "--edits");
    app->panel.shows_offer = last && (!camera_options_have_place(&app->opened->settings.camera) ||
                                      (edits && !path_is_same(edits, app->editor.path)));
    app->panel.offered_s = app->time_s;
    path_list_free(&now);
}

void opening_take_offer(viewer *app) {
    app->panel.shows_offer = false;
    if (app->last_view.count) {
        opening_start(app, &app->last_view, false);
    } else {
        overlay_say(&app->overlay, "There is no earlier view to bring back");
    }
}

/// Whether a message of the library names one of the options that a heightmap often needs.
static bool asks_for_reading(const char *message) {
    return strstr(message, "`raw_cols") || strstr(message, "`spacing_m`") ||
           strstr(message, "`height_scale`") || strstr(message, "`encoding`");
}

/// The option that a message says its file belongs to, or NULL.
static const option_row *suggested_input(const char *message) {
    for (const option_row *row = READING_OPTIONS; row->name; row++) {
        if (row->type == OPTION_INPUT && strstr(message, row->field)) {
            return row;
        }
    }
    return NULL;
}

/// What is no terrain may yet be imagery, map features or a track.
static void explain_failure(viewer *app, const document *broken) {
    const char *message = broken->error.message;
    const path_list *dropped = &broken->dropped;
    bool has_ground = app->world.dataset || broken->call.operand_count > 1;
    const option_row *row = has_ground ? suggested_input(message) : NULL;
    for (int i = 0; row && i < dropped->count; i++) {
        if (strstr(message, path_name(dropped->paths[i]))) {
            open_paths(app, dropped, dropped->paths[i], row);
            return;
        }
    }
    if (!dropped->count || !show_tracks(app, dropped, &(scarp_error){0})) {
        report_note(&app->reporter, "%s", message);
        bool asks = broken->is_new && asks_for_reading(message);
        tell(app, asks ? DIALOG_READING : DIALOG_FAILURE, message, &broken->words);
    }
}

bool opening_poll(viewer *app, scarp_error *error) {
    document *ended = app->loading;
    if (!ended || !ended->is_done) {
        return true;
    }
    if (!document_finish(ended) || ended->is_cancelled || !viewer_save_edits(app, false)) {
        app->loading = NULL;
        if (!ended->is_loaded && !ended->is_cancelled) {
            explain_failure(app, ended);
        }
        document_destroy(ended);
        return true;
    }
    opening_remember(app);
    if (!viewer_adopt(app, error)) {
        return false;
    }
    app->panel.shows_offer = false;
    if (ended->is_new) {
        opening_offer(app);
    }
    if (ended->dropped.count && asks_for_reading(ended->guesses)) {
        tell(app, DIALOG_READING, ended->guesses, &ended->words);
    }
    return true;
}

static void note_window(viewer *app) {
    preferences *kept = &app->kept;
    SDL_Window *window = app->world.gl.window;
    Uint32 flags = SDL_GetWindowFlags(window);
    if (app->settings->headless || (flags & (SDL_WINDOW_FULLSCREEN | SDL_WINDOW_MINIMIZED))) {
        return;
    }
    kept->is_maximised = (flags & SDL_WINDOW_MAXIMIZED) != 0;
    if (!kept->is_maximised || kept->width == 0) {
        SDL_GetWindowPosition(window, &kept->x, &kept->y);
        SDL_GetWindowSize(window, &kept->width, &kept->height);
    }
}

void opening_remember(viewer *app) {
    const char *path = app->settings->preferences_path;
    if (!app->may_drop_edits) {
        viewer_save_edits(app, false);
    }
    app->wants_remembering = false;
    if (!path) {
        return;
    }
    note_window(app);
    app->kept.minimap = (int)app->overlay.map.size;
    // The endless world behind the first dialog is no view that the user chose.
    bool is_backdrop = !app->world.dataset && !app->editor.path[0] &&
                       hypot(app->view.camera.eye_m.x, app->view.camera.eye_m.z) < 1;
    path_list words = is_backdrop ? (path_list){0} : view_words(app, true);
    scarp_error error;
    if (!preferences_write(&app->kept, path, &words, &error)) {
        report_note(&app->reporter, "the view and the settings were not kept: %s", error.message);
    }
}
