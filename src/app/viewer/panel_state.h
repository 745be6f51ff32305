// What the panel and the dialogs show. They are in panel/, and the rest of the viewer opens them
// through this.
#pragma once

#include "app/viewer/document.h"

typedef enum panel_tab {
    TAB_NONE,
    TAB_PLACE,
    TAB_TIME,
    TAB_LOOK,
    TAB_MAP,
    TAB_TRACKS,
    TAB_MEASURE,
    TAB_EDIT,
    TAB_SAVE,
    TAB_WINDOW,
    TAB_DEVELOPER, ///< Is a window of its own.
} panel_tab;

typedef enum dialog_kind {
    DIALOG_NONE,
    DIALOG_START,
    DIALOG_FILE,        ///< Chooses something to open.
    DIALOG_SAVE_FOLDER, ///< Chooses where pictures, films and meshes go.
    DIALOG_FAILURE,     ///< Shows `reason`.
    DIALOG_READING,     ///< Also asks for reading options, to try `retry` with.
    DIALOG_EARTH,       ///< Also offers `retry`, which shows a track on the network's terrain.
    DIALOG_KEYS,
} dialog_kind;

enum { MOST_QUESTIONS = 24 };

/// Starts as zeros.
typedef struct panel_state {
    panel_tab tab;
    dialog_kind dialog;
    bool focuses_place; ///< The keyboard is to go to the entry of a place.
    char place[96], earth_place[96];
    bool shows_offer; ///< Of the viewer's `last_view`.
    double offered_s;

    double print_width_mm; ///< 0 until the Save tab has been shown.

    bool shows_menu; ///< Of the ground at `menu_m`.
    scarp_vec3 menu_m;
    double menu_x_px, menu_y_px;

    bool is_listed; ///< `folders` and `files` are those of the folder that is shown.
    char typed_path[PATH_LIMIT];
    path_list folders, files;

    char reason[2 * NOTE_BYTES];
    path_list retry;
    char answers[MOST_QUESTIONS][OPTION_TEXT_BYTES]; ///< For each of the reading options.
} panel_state;

static inline void panel_show(panel_state *self, dialog_kind dialog) {
    self->dialog = dialog;
    self->is_listed = false;
}
