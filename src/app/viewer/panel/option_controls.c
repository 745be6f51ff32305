#include "app/viewer/panel/option_controls.h"

#include "app/viewer/keys.h"
#include "app/viewer/opening.h"
#include "app/viewer/overlay/widgets.h"
#include "app/viewer/view_command.h"
#include "system/text_buffer.h"
#include "system/url.h"

#include <SDL.h>

/// Only what differs from the default: the table's own tab, no key, and the option's own name and
/// range.
static const struct option_place {
    const char *name;
    panel_tab tab; ///< None if another control or a dialog stands for it.
    SDL_Scancode keys[2];
    const char *label;
    widget_range range;
} PLACES[] = {
    {.name = "size"},
    {.name = "fov"},
    {.name = "edits"},
    {.name = "time"},
    {.name = "when"},
    {.name = "sea-level"},
    {.name = "gpu"},
    {.name = "block"},
    {.name = "spacing"},
    {.name = "height-scale"},
    {.name = "height-offset"},
    {.name = "nodata"},
    {.name = "raw-size"},
    {.name = "big-endian"},
    {.name = "flip-rows"},
    {.name = "encoding"},
    {.name = "bbox"},
    {.name = "max-zoom"},
    {"weather", .tab = TAB_LOOK},
    {"ground", TAB_LOOK, .keys = {KEY(G)}},
    {"no-clouds", TAB_LOOK, .keys = {KEY(K)}},
    {"no-scatter", TAB_LOOK, .keys = {KEY(P)}, "Plants"},
    {"haze", TAB_LOOK, .range = {0, 5, "%.2f", false}},
    {"exposure", TAB_LOOK, .range = {-3, 3, "%+.1f stops", false}},
    {"map", TAB_MAP, .keys = {KEY(M)}, "Style"},
    {"overlay", .tab = TAB_MAP},
    {"seen-from", .tab = TAB_MAP},
    {"seen-eye", TAB_MAP, .label = "Eye", .range = {0.5, 2000, "%.1f m", true}},
    {"contour", TAB_MAP, .label = "Contours"},
    {"feet", .tab = TAB_MAP},
    {"sun-path", TAB_TIME, .label = "Paths of the sun and the moon"},
    {"exaggeration", TAB_MAP, {KEY(MINUS), KEY(EQUALS)}, .range = {0.25, 16, "%.2f", true}},
    {"curvature", .tab = TAB_MAP},
    {"detail", .tab = TAB_MAP},
    {"seed", .tab = TAB_MAP},
    {"quality", TAB_WINDOW, .keys = {KEY(U)}},
    {"shading", TAB_DEVELOPER, .keys = {KEY(V)}},
    {"pixel-error", TAB_DEVELOPER, .range = {0.25, 16, "%.2f", true}},
    {"taa", TAB_DEVELOPER, .label = "TAA"},
    {"mesh", .tab = TAB_DEVELOPER},
    {"upload", .tab = TAB_DEVELOPER},
};

static struct option_place place_of(const option_row *row, panel_tab usual) {
    for (size_t i = 0; i < SDL_arraysize(PLACES); i++) {
        if (strcmp(PLACES[i].name, row->name) == 0) {
            return PLACES[i];
        }
    }
    return (struct option_place){.tab = usual};
}

static bool is_negative(const option_row *row) {
    return strncmp(row->name, "no-", 3) == 0;
}

void option_label(const option_row *row, char label[OPTION_TEXT_BYTES]) {
    SDL_strlcpy(label, row->name + (is_negative(row) ? 3 : 0), OPTION_TEXT_BYTES);
    label[0] = (char)SDL_toupper(label[0]);
    for (char *dash = strchr(label, '-'); dash; dash = strchr(dash, '-')) {
        *dash = ' ';
    }
}

/// A field of the view, the look or the answers shows in the next frame. Any other takes opening
/// the terrain again.
static bool is_live(const option_row *row) {
    const option_row *drawing = DRAWING_OPTIONS;
    while (drawing->name && drawing != row) {
        drawing++;
    }
    return drawing == row &&
           (row->offset == offsetof(drawing_options, weather) ||
            row->offset - offsetof(drawing_options, look) < sizeof(scarp_look) ||
            row->offset - offsetof(drawing_options, answers) < sizeof(answer_options) ||
            (row->offset > 0 && row->offset < sizeof(scarp_view)));
}

/// The copied command has a custom value as it was last typed.
static void keep_text(document *opened, const option_row *row, const char *text) {
    option_list *given = &opened->call.given;
    for (int i = 0; i < given->count; i++) {
        given->texts[i] = given->rows[i] == row ? text : given->texts[i];
    }
}

/// An empty text gives the default.
static bool read_typed(viewer *app, const option_row *row, const char *typed, void *field) {
    path_list *words = &app->opened->words;
    if (!is_live(row) || !typed[0]) {
        opening_change(app, row, typed[0] ? typed : NULL);
        return false;
    }
    const char *text = path_list_add(words, typed) ? words->paths[words->count - 1] : "";
    scarp_error error;
    if (!options_read_value(row, text, field, &error)) {
        overlay_say(&app->overlay, "%s", error.message);
        return false;
    }
    keep_text(app->opened, row, text);
    return true;
}

static bool show_entry(viewer *app, const option_row *row, const char *label, const char *key,
                       void *field) {
    char value[PATH_LIMIT];
    char typed[PATH_LIMIT];
    view_option_text(row, field, &app->opened->call.given, value);
    url_redact(value, typed, sizeof typed);
    char hint[OPTION_TEXT_BYTES];
    text_copy(hint, row->preset ? row->preset : row->value, sizeof hint);
    return widgets_entry(label, key, text_lower(hint), typed, sizeof typed) &&
           !strstr(typed, URL_MASK) && strcmp(typed, value) != 0 &&
           read_typed(app, row, typed, field);
}

/// Returns whether the field was changed.
static bool show_control(viewer *app, const option_row *row, struct option_place place,
                         void *field) {
    char own_label[OPTION_TEXT_BYTES];
    option_label(row, own_label);
    const char *label = place.label ? place.label : own_label;
    key_names key = keys_name(place.keys[0], place.keys[1]);
    if (row->type == OPTION_FLAG) {
        bool is_on = *(bool *)field != is_negative(row);
        bool is_used = widgets_checkbox(label, key.text, &is_on);
        *(bool *)field = is_on != is_negative(row);
        return is_used;
    }
    if (row->type == OPTION_CHOICE) {
        // A first word that is not 0 leaves 0 to mean that there is no choice.
        char words[256];
        snprintf(words, sizeof words, "%s%s", row->min > 0 ? "auto|" : "", row->value);
        int first = row->min > 0 ? (int)row->min - 1 : 0;
        int choice = SDL_max(*(int *)field - first, 0);
        bool is_used = widgets_choice(label, key.text, words, &choice);
        *(int *)field = choice > 0 ? first + choice : 0;
        return is_used;
    }
    if (row->type == OPTION_NUMBER && is_live(row) && row->preset && row->max > row->min) {
        widget_range whole = {row->min, row->max, "%.3g", row->min > 0};
        return widgets_slider(label, key.text, place.range.format ? place.range : whole, field);
    }
    return show_entry(app, row, label, key.text, field);
}

/// Shows either the live rows or the others. Returns whether a live field was changed.
static bool show_table(viewer *app, panel_tab tab, const option_row *rows, panel_tab usual,
                       bool are_live, void *fields) {
    bool is_any_changed = false;
    for (const option_row *row = rows; row->name; row++) {
        struct option_place place = place_of(row, usual);
        bool is_idle =
            strncmp(row->name, "seen-", 5) == 0 && app->look.overlay != SCARP_OVERLAY_VIEWSHED;
        if (place.tab != tab || is_idle || is_live(row) != are_live) {
            continue;
        }
        void *field = (char *)fields + row->offset;
        bool is_changed = show_control(app, row, place, field);
        widgets_tip(row->help);
        is_any_changed |= is_changed && are_live;
        if (is_changed && !are_live) {
            char text[PATH_LIMIT];
            view_option_text(row, field, &app->opened->call.given, text);
            bool is_set = row->type == OPTION_FLAG ? *(bool *)field : text[0] != '\0';
            opening_change(app, row, is_set ? text : NULL);
        }
    }
    return is_any_changed;
}

void option_controls_show(viewer *app, panel_tab tab) {
    drawing_options now = view_drawing(app);
    if (show_table(app, tab, DRAWING_OPTIONS, TAB_LOOK, true, &now)) {
        if (now.look.quality != app->look.quality) {
            app->kept.quality = (int)now.look.quality;
        }
        app->view = now.view;
        app->look = now.look;
        app->answers = now.answers;
        app->look.weather = drawing_weather(&now);
        app->opened->settings.scene.drawing.weather = now.weather;
    }
    scarp_dataset_desc reading = app->opened->settings.scene.reading;
    if (app->world.dataset) {
        show_table(app, tab, READING_OPTIONS, TAB_MAP, false, &reading);
    }
    show_table(app, tab, DRAWING_OPTIONS, TAB_LOOK, false, &now);
}
