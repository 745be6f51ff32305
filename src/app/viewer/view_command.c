#include "app/viewer/view_command.h"

#include "app/common/io/notation.h"
#include "app/common/io/shell_line.h"
#include "app/common/scene/time_of_day.h"
#include "base/angles.h"
#include "system/text_buffer.h"

#include <stdlib.h>

typedef struct command_writer {
    path_list words;
    const option_list *given;
    bool is_absolute;
} command_writer;

void words_add_option(path_list *words, const char *name, const char *value) {
    char option[OPTION_TEXT_BYTES];
    snprintf(option, sizeof option, "--%s", name);
    path_list_add(words, option);
    if (value) {
        path_list_add(words, value);
    }
}

/// With the fewest digits, from 15 up, that read back as the same number.
static void print_numbers(int count, const double *values, char text[PATH_LIMIT]) {
    text[0] = '\0';
    for (int i = 0; i < count; i++) {
        char number[32];
        int digits = 15;
        do {
            snprintf(number, sizeof number, "%.*g", digits, values[i]);
        } while (strtod(number, NULL) != values[i] && ++digits <= 17);
        text_append(text, i ? "," : "", PATH_LIMIT);
        text_append(text, number, PATH_LIMIT);
    }
}

static void write_numbers(command_writer *out, const char *name, int count, const double *values) {
    char text[PATH_LIMIT];
    print_numbers(count, values, text);
    words_add_option(&out->words, name, text);
}

#define WRITE_NUMBERS(out, name, ...) \
    write_numbers(out, name, (int)SDL_arraysize(((double[]){__VA_ARGS__})), (double[]){__VA_ARGS__})

/// `name` is that of its option, or NULL for an operand.
static void write_path(command_writer *out, const char *name, const char *path) {
    char word[PATH_LIMIT];
    // A name such as "earth" or an address is no file.
    if (!out->is_absolute || !path_exists(path) || !path_resolve(path, word)) {
        snprintf(word, sizeof word, "%s%s", path[0] == '-' ? "./" : "", path);
    }
    if (name) {
        words_add_option(&out->words, name, word);
    } else {
        path_list_add(&out->words, word);
    }
}

void view_option_text(const option_row *row, const void *field, const option_list *given,
                      char text[PATH_LIMIT]) {
    const char *typed = options_given(given, row->name);
    text[0] = '\0';
    if (row->type == OPTION_INPUT || row->type == OPTION_TEXT) {
        typed = *(const char *const *)field;
        text_copy(text, typed ? typed : "", PATH_LIMIT);
    } else if (row->type == OPTION_NUMBER || row->type == OPTION_INTEGER) {
        double value = row->type == OPTION_NUMBER ? *(const double *)field : *(const int *)field;
        print_numbers(value != (row->preset ? strtod(row->preset, NULL) : 0), &value, text);
    } else if (row->type == OPTION_CHOICE && *(const int *)field != 0) {
        int length = 0;
        const char *word = options_choice_word(row, *(const int *)field, &length);
        snprintf(text, PATH_LIMIT, "%.*s", length, word);
    } else if (row->print) {
        row->print(field, text);
    } else if ((row->type == OPTION_CUSTOM || row->type == OPTION_NUMBERS) && typed) {
        text_copy(text, typed, PATH_LIMIT);
    }
}

/// Writes the rows that are not at their default. For a choice that is 0.
static void write_table(command_writer *out, const option_row *rows, const void *fields) {
    for (const option_row *row = rows; row->name; row++) {
        const void *field = (const char *)fields + row->offset;
        char text[PATH_LIMIT];
        view_option_text(row, field, out->given, text);
        if (row->type == OPTION_FLAG && *(const bool *)field) {
            words_add_option(&out->words, row->name, NULL);
        } else if (text[0] && row->type == OPTION_INPUT) {
            write_path(out, row->name, text);
        } else if (text[0]) {
            words_add_option(&out->words, row->name, text);
        }
    }
}

drawing_options view_drawing(const viewer *app) {
    drawing_options now = app->opened->settings.scene.drawing;
    const scarp_look *look = &app->look;
    now.view = app->view;
    now.look = *look;
    now.world = app->world.version == 1;
    now.answers = app->answers;
    const scene *world = &app->world;
    now.answers.observer.given =
        look->overlay == SCARP_OVERLAY_VIEWSHED && world->has_observer && world->dataset &&
        scarp_dataset_to_degrees(world->dataset,
                                 (scarp_vec2){world->observer_m.x, world->observer_m.z},
                                 &now.answers.observer.place);
    // Giving none would also drain the lakes, so a default that is unchanged stays unsaid.
    now.sea_given |= look->no_sea != app->began_dry || look->sea_level_m != 0;
    return now;
}

/// The moment is in the zone that the panel shows.
static void write_drawing(command_writer *out, const viewer *app) {
    drawing_options now = view_drawing(app);
    now.edits_path = path_exists(app->editor.path) ? app->editor.path : NULL;
    if (now.look.utc_s != 0) {
        char text[OPTION_TEXT_BYTES] = "";
        print_moment_in_zone(now.look.utc_s, look_zone_h(&now.look, app->zone_h), text);
        words_add_option(&out->words, "when", text);
        now.look.utc_s = 0;
    }
    write_table(out, DRAWING_OPTIONS, &now);
}

/// The metres of remote tiles count from their start, which --camera does not say.
static void write_camera(command_writer *out, const viewer *app) {
    const scarp_camera *camera = &app->view.camera;
    scarp_vec3 eye_m = camera->eye_m;
    scarp_location here;
    if (app->world.dataset && scene_is_endless(&app->world) &&
        (app->rebase.options.reading.has_start || app->rebase.options.start_name ||
         app->route.paths.count) &&
        scarp_dataset_locate(app->world.dataset, (scarp_vec2){eye_m.x, eye_m.z}, &here)) {
        WRITE_NUMBERS(out, "lat-lon", here.place.latitude_deg, here.place.longitude_deg);
        WRITE_NUMBERS(out, "altitude", eye_m.y);
        WRITE_NUMBERS(out, "look", wrap_deg(camera->yaw_deg - here.north_yaw_deg),
                      camera->pitch_deg);
    } else {
        WRITE_NUMBERS(out, "camera", eye_m.x, eye_m.y, eye_m.z, camera->yaw_deg, camera->pitch_deg);
    }
}

path_list view_words(const viewer *app, bool is_absolute) {
    const invocation *call = &app->opened->call;
    command_writer out = {.given = &call->given, .is_absolute = is_absolute};
    path_list_add(&out.words, VIEW_COMMAND.name);
    for (int i = 0; i < call->operand_count; i++) {
        write_path(&out, NULL, call->operands[i]);
    }
    write_table(&out, READING_OPTIONS, &app->opened->settings.scene.reading);
    for (int i = 0; i < app->route.paths.count; i++) {
        write_path(&out, "track", app->route.paths.paths[i]);
    }
    write_camera(&out, app);
    write_drawing(&out, app);
    return out.words;
}

char *view_command(const viewer *app) {
    shell_line line = shell_line_start();
    shell_line_add(&line, "scarp");
    path_list words = view_words(app, false);
    for (int i = 0; i < words.count; i++) {
        shell_line_add_word(&line, words.paths[i]);
    }
    path_list_free(&words);
    return line.text;
}
