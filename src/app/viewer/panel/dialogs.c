#include "app/viewer/panel/dialogs.h"

#include "app/viewer/keys.h"
#include "app/viewer/opening.h"
#include "app/viewer/overlay/widgets.h"
#include "app/viewer/panel/file_chooser.h"
#include "app/viewer/panel/option_controls.h"
#include "app/viewer/view_command.h"
#include "system/text_buffer.h"

#include <SDL.h>

#define MATTERHORN "45.9834, 7.7847"

static void close_button(viewer *app, const char *label) {
    if (widgets_button(label, "Esc", false)) {
        panel_show(&app->panel, DIALOG_NONE);
    }
}

void dialogs_start_walking(viewer *app) {
    if (app->input.next.controls.fly) {
        keys_press(app, KEY(F));
    }
    app->torch = TRISTATE_ON;
    app->editor.active = false;
    panel_show(&app->panel, DIALOG_NONE);
    input_capture_mouse(&app->input, true);
}

static void open_path(viewer *app, const char *path) {
    path_list paths = {0};
    path_list_add(&paths, path);
    opening_drop(app, &paths);
}

/// It is beside the program in a package for Windows, and near it when installed or built.
static void open_sample(viewer *app) {
    static const char *const FOLDERS[] = {"", "../", "../../", "../share/scarp/"};
    char *program = SDL_GetBasePath();
    char path[PATH_LIMIT] = "";
    for (size_t i = 0; i < SDL_arraysize(FOLDERS) && !path_exists(path); i++) {
        snprintf(path, sizeof path, "%s%sdata/jacksboro.tif", program ? program : "", FOLDERS[i]);
    }
    SDL_free(program);
    open_path(app, path);
}

/// A NULL place gives the endless world.
static void open_world(viewer *app, const char *place) {
    path_list words = {0};
    path_list_add(&words, VIEW_COMMAND.name);
    if (place) {
        path_list_add(&words, "earth");
        words_add_option(&words, "place", place);
        words_add_option(&words, "eye", "500");
    }
    opening_start(app, &words, true);
}

static void show_recent(viewer *app) {
    const preferences *kept = &app->kept;
    int chosen = -1;
    widgets_text(TONE_FAINT, "Go on where you left off");
    widgets_begin_list("recent", 19.0F * (float)SDL_min(kept->recent_count, 4));
    for (int i = 0; i < kept->recent_count; i++) {
        char name[NAME_BYTES];
        terrain_name(words_terrain(&kept->recent[i]), name, sizeof name);
        const char *edits = words_value(&kept->recent[i], "--edits");
        const char *remark = strcmp(name, "earth") == 0 ? "connects" : "";
        chosen = widgets_list_item(name, edits ? path_name(edits) : remark) ? i : chosen;
    }
    widgets_end_list();
    widgets_rule();
    if (chosen >= 0) {
        viewer_save_edits(app, false);
        path_list words = {0};
        words_add_all(&words, &kept->recent[chosen], 0);
        opening_start(app, &words, false);
    }
}

static void show_start(viewer *app) {
    panel_state *panel = &app->panel;
    widgets_text(TONE_ACCENT, "Where would you like to go?");
    if (app->kept.recent_count > 0) {
        show_recent(app);
    }
    widgets_share_line(2);
    if (widgets_button("A file or a folder…", "Ctrl+O", false)) {
        panel_show(panel, DIALOG_FILE);
    }
    widgets_tip("A terrain, a track, imagery or edits. You can also drop them on the window.");
    if (widgets_button("The sample: Tennessee", "", false)) {
        open_sample(app);
    }
    widgets_share_line(2);
    if (widgets_button("The endless world", "", false)) {
        panel_show(panel, DIALOG_NONE);
        if (app->world.dataset) {
            open_world(app, NULL);
        }
    }
    if (widgets_button("Walk here with a torch", "", false)) {
        dialogs_start_walking(app);
    }
    widgets_rule();
    bool goes = widgets_entry("A place on Earth", NULL, MATTERHORN, panel->earth_place,
                              sizeof panel->earth_place);
    widgets_text(TONE_FAINT,
                 "A name, or a latitude and a longitude. This connects to the internet, and "
                 "downloads the ground as you go.");
    widgets_share_line(2);
    if (widgets_button("Connect and go", "", false) || goes) {
        open_world(app, panel->earth_place[0] ? panel->earth_place : MATTERHORN);
    }
    close_button(app, "Close");
}

static void show_chooser(viewer *app, float screen_height) {
    bool opens = app->panel.dialog == DIALOG_FILE;
    char chosen[PATH_LIMIT];
    widgets_text(TONE_ACCENT, opens ? "Open a terrain, a track, imagery or edits"
                                    : "Where pictures, films and meshes are saved");
    if (file_chooser_show(&app->panel, app->kept.open_folder, opens,
                          SDL_min(screen_height - 160, 320), chosen)) {
        panel_show(&app->panel, DIALOG_NONE);
        if (opens) {
            open_path(app, chosen);
        } else {
            text_copy(app->kept.save_folder, chosen, PATH_LIMIT);
        }
    }
    close_button(app, "Cancel");
}

/// Those that the library named, and the two that any bare heightmap lacks.
static bool is_asked(const option_row *row, const char *reason) {
    return row->type != OPTION_INPUT &&
           ((row->field && strstr(reason, row->field)) || strcmp(row->name, "spacing") == 0 ||
            strcmp(row->name, "height-scale") == 0);
}

/// Returns true if Enter was pressed.
static bool show_question(const option_row *row, char answer[OPTION_TEXT_BYTES]) {
    char label[OPTION_TEXT_BYTES];
    option_label(row, label);
    if (row->value) {
        char hint[200];
        snprintf(hint, sizeof hint, "%s: %s", row->help, row->value);
        return widgets_entry(label, NULL, hint, answer, OPTION_TEXT_BYTES);
    }
    bool is_set = answer[0];
    widgets_checkbox(label, row->help, &is_set);
    answer[0] = (char)is_set;
    return false;
}

static void show_questions(viewer *app) {
    panel_state *panel = &app->panel;
    bool is_answered = false;
    for (int i = 0; READING_OPTIONS[i].name && i < MOST_QUESTIONS; i++) {
        if (is_asked(&READING_OPTIONS[i], panel->reason)) {
            is_answered |= show_question(&READING_OPTIONS[i], panel->answers[i]);
        }
    }
    widgets_share_line(2);
    if (widgets_button("Open with these", "Enter", false) || is_answered) {
        opening_retry(app);
    }
}

static void show_problem(viewer *app) {
    panel_state *panel = &app->panel;
    char reason[sizeof panel->reason];
    overlay_word_message(panel->reason, reason, sizeof reason);
    widgets_text(TONE_ACCENT, panel->dialog == DIALOG_READING ? "How should this file be read?"
                              : panel->dialog == DIALOG_EARTH
                                  ? "This terrain cannot show that track"
                                  : "That could not be opened");
    widgets_text(TONE_PLAIN, reason);
    widgets_rule();
    if (panel->dialog == DIALOG_READING) {
        show_questions(app);
    } else if (panel->dialog == DIALOG_EARTH &&
               widgets_button("Connect to the internet, and show it on Earth", "", false)) {
        opening_retry(app);
    }
    close_button(app, "Close");
}

static void show_keys(viewer *app, float screen_height) {
    widgets_begin_list("keys", screen_height - 80);
    key_names keys;
    const char *text = NULL;
    for (int line = 0; (text = keys_describe(line, &keys)); line++) {
        if (keys.text[0]) {
            widgets_pair(keys.text, text, 130);
        } else {
            widgets_text(TONE_ACCENT, text);
        }
    }
    widgets_end_list();
    close_button(app, "Close");
}

static void show_filming(viewer *app) {
    filming *shot = &app->filming;
    widgets_pair("Filming", path_name(shot->name), 70);
    widgets_progress((double)shot->row / (double)shot->path.row_count);
    if (widgets_button("Cancel", "Esc", false)) {
        filming_end(shot, NULL);
    }
}

void dialogs_show(viewer *app, float middle_x, float middle_y) {
    dialog_kind kind = app->panel.dialog;
    bool is_loading = app->loading && !app->loading->is_cancelled;
    bool is_filming = filming_is_running(&app->filming);
    if (kind == DIALOG_NONE && !is_loading && !is_filming) {
        return;
    }
    // Each has its own name, so that it starts with its own size.
    char name[16];
    snprintf(name, sizeof name, "dialog %d", is_loading ? -1 : (int)kind);
    widgets_begin_window(name, (widget_window){middle_x, middle_y, 0.5F, 0.5F,
                                               .width = kind == DIALOG_NONE ? 320 : 440,
                                               .is_in_front = true});
    if (is_loading) {
        document_show_progress(app->loading);
    } else if (kind == DIALOG_NONE) {
        show_filming(app);
    } else if (kind == DIALOG_START) {
        show_start(app);
    } else if (kind == DIALOG_FILE || kind == DIALOG_SAVE_FOLDER) {
        show_chooser(app, 2 * middle_y);
    } else if (kind == DIALOG_KEYS) {
        show_keys(app, 2 * middle_y);
    } else {
        show_problem(app);
    }
    widgets_end_window();
}
