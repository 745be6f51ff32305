#include "app/viewer/view_command.h"

#include "app/common/io/shell_line.h"
#include "base/angles.h"
#include "system/text_buffer.h"

#include <stdlib.h>
#include <string.h>

/// With the fewest digits, from 15 up, that read back as the same number.
static void write_numbers(shell_line *out, const char *name, int count, const double *values) {
    char list[256] = "";
    for (int i = 0; i < count; i++) {
        char text[32];
        int digits = 15;
        do {
            snprintf(text, sizeof text, "%.*g", digits, values[i]);
        } while (strtod(text, NULL) != values[i] && ++digits <= 17);
        text_append(list, i ? "," : "", sizeof list);
        text_append(list, text, sizeof list);
    }
    shell_line_add(out, " --%s", name);
    shell_line_add_word(out, list); // PowerShell would split it at the commas.
}

#define WRITE_NUMBERS(out, name, ...) \
    write_numbers(out, name, (int)SDL_arraysize(((double[]){__VA_ARGS__})), (double[]){__VA_ARGS__})

/// A custom value that the viewer cannot change is as the user gave it.
static void write_custom(shell_line *out, const option_row *row, const void *field,
                         const option_list *given) {
    char printed[OPTION_TEXT_BYTES] = "";
    const char *text = printed;
    if (row->print) {
        row->print(field, printed);
    }
    for (int i = 0; !row->print && i < given->count; i++) {
        text = given->rows[i] == row && given->texts[i] ? given->texts[i] : text;
    }
    if (text[0]) {
        shell_line_add(out, " --%s", row->name);
        shell_line_add_word(out, text);
    }
}

/// Writes the rows that are not at their default. For a choice that is 0.
static void write_table(shell_line *out, const option_row *rows, const void *fields,
                        const option_list *given) {
    for (const option_row *row = rows; row->name; row++) {
        const void *field = (const char *)fields + row->offset;
        double preset = row->preset ? strtod(row->preset, NULL) : 0;
        bool is_text = row->type == OPTION_INPUT || row->type == OPTION_TEXT;
        if (row->type == OPTION_FLAG && *(const bool *)field) {
            shell_line_add(out, " --%s", row->name);
        } else if (is_text && *(const char *const *)field) {
            shell_line_add(out, " --%s", row->name);
            shell_line_add_word(out, *(const char *const *)field);
        } else if (row->type == OPTION_NUMBER && *(const double *)field != preset) {
            write_numbers(out, row->name, 1, field);
        } else if (row->type == OPTION_INTEGER && *(const int *)field != preset) {
            shell_line_add(out, " --%s %d", row->name, *(const int *)field);
        } else if (row->type == OPTION_CHOICE && *(const int *)field != 0) {
            int length = 0;
            const char *word = options_choice_word(row, *(const int *)field, &length);
            shell_line_add(out, " --%s %.*s", row->name, length, word);
        } else if (row->type == OPTION_CUSTOM || row->type == OPTION_NUMBERS) {
            write_custom(out, row, field, given);
        }
    }
}

static void write_drawing(shell_line *out, const viewer *app) {
    drawing_options now = app->settings->scene.drawing;
    const scarp_look *look = &app->look;
    now.view = app->view;
    now.look = *look;
    now.edits_path = path_exists(app->editor.path) ? app->editor.path : NULL;
    // Giving none would also drain the lakes, so a default that is unchanged stays unsaid.
    now.sea_given |= look->no_sea != app->began_dry || look->sea_level_m != 0;
    write_table(out, DRAWING_OPTIONS, &now, &app->rebase.call.given);
}

/// The metres of remote tiles count from their start, which --camera does
/// not say.
static void write_camera(shell_line *out, const viewer *app) {
    const scarp_camera *camera = &app->view.camera;
    scarp_vec3 eye_m = camera->eye_m;
    scarp_location here;
    if (app->world.dataset && scene_is_endless(&app->world) &&
        (app->rebase.options.reading.has_start || app->route.paths.count) &&
        scarp_dataset_locate(app->world.dataset, (scarp_vec2){eye_m.x, eye_m.z}, &here)) {
        WRITE_NUMBERS(out, "lat-lon", here.place.latitude_deg, here.place.longitude_deg);
        WRITE_NUMBERS(out, "altitude", eye_m.y);
        WRITE_NUMBERS(out, "look", wrap_deg(camera->yaw_deg - here.north_yaw_deg),
                      camera->pitch_deg);
    } else {
        WRITE_NUMBERS(out, "camera", eye_m.x, eye_m.y, eye_m.z, camera->yaw_deg, camera->pitch_deg);
    }
}

char *view_command(const viewer *app) {
    shell_line line = shell_line_start();
    shell_line *out = &line;
    shell_line_add(out, "scarp view");
    const invocation *call = &app->rebase.call;
    for (int i = 0; i < call->operand_count; i++) {
        const char *path = call->operands[i];
        char word[PATH_LIMIT + 2];
        snprintf(word, sizeof word, "%s%s", path[0] == '-' ? "./" : "", path);
        shell_line_add_word(out, word);
    }
    write_table(out, READING_OPTIONS, &app->settings->scene.reading, &call->given);
    for (int i = 0; i < app->route.paths.count; i++) {
        shell_line_add(out, " --track");
        shell_line_add_word(out, app->route.paths.paths[i]);
    }
    write_camera(out, app);
    write_drawing(out, app);
    return line.text;
}
