#define _POSIX_C_SOURCE 200809L
#include "app/viewer/view_command.h"

#include "app/utf8.h"
#include "base/angles.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/// A control character becomes $'\ooo', so that the command is one line and safe on a terminal.
static void write_word(FILE *out, const char *word) {
    static const char PLAIN[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+.,/:@%";
    if (word[0] && !word[strspn(word, PLAIN)]) {
        fprintf(out, " %s", word);
        return;
    }
    fputs(" '", out);
    while (*word) {
        const char *start = word;
        bool is_control = utf8_is_control(utf8_next(&word));
        for (; start < word; start++) {
            if (is_control) {
                fprintf(out, "'$'\\%03o''", (unsigned char)*start);
            } else if (*start == '\'') {
                fputs("'\\''", out);
            } else {
                fputc(*start, out);
            }
        }
    }
    fputc('\'', out);
}

/// With the fewest digits, from 15 up, that read back as the same number.
static void write_numbers(FILE *out, const char *name, int count, const double *values) {
    fprintf(out, " --%s", name);
    for (int i = 0; i < count; i++) {
        char text[32];
        int digits = 15;
        do {
            snprintf(text, sizeof text, "%.*g", digits, values[i]);
        } while (strtod(text, NULL) != values[i] && ++digits <= 17);
        fprintf(out, "%c%s", i ? ',' : ' ', text);
    }
}

#define WRITE_NUMBERS(out, name, ...) \
    write_numbers(out, name, (int)SDL_arraysize(((double[]){__VA_ARGS__})), (double[]){__VA_ARGS__})

static void write_choice(FILE *out, const option_row *row, int choice) {
    const char *word = row->value;
    for (int place = (int)row->min; place < choice; place++) {
        word = strchr(word, '|') + 1;
    }
    fprintf(out, " --%s %.*s", row->name, (int)strcspn(word, "|"), word);
}

/// Writes the rows of plain types that are not at their default. For a choice that is 0.
static void write_table(FILE *out, const option_row *rows, const void *fields) {
    for (const option_row *row = rows; row->name; row++) {
        const void *field = (const char *)fields + row->offset;
        double preset = row->preset ? strtod(row->preset, NULL) : 0;
        if (row->type == OPTION_FLAG && *(const bool *)field) {
            fprintf(out, " --%s", row->name);
        } else if (row->type == OPTION_INPUT && *(const char *const *)field) {
            fprintf(out, " --%s", row->name);
            write_word(out, *(const char *const *)field);
        } else if (row->type == OPTION_NUMBER && *(const double *)field != preset) {
            write_numbers(out, row->name, 1, field);
        } else if (row->type == OPTION_INTEGER && *(const int *)field != preset) {
            fprintf(out, " --%s %d", row->name, *(const int *)field);
        } else if (row->type == OPTION_CHOICE && *(const int *)field != 0) {
            write_choice(out, row, *(const int *)field);
        }
    }
}

static void write_reading(FILE *out, const reading_options *reading) {
    const scarp_dataset_desc *given = &reading->dataset;
    write_table(out, READING_OPTIONS, reading);
    if (given->spacing_m.x != 0) {
        double sides_m[] = {given->spacing_m.x, given->spacing_m.z};
        write_numbers(out, "spacing", sides_m[0] == sides_m[1] ? 1 : 2, sides_m);
    }
    if (given->height_scale != 0) {
        WRITE_NUMBERS(out, "height-scale", given->height_scale);
    }
    if (given->has_nodata) {
        WRITE_NUMBERS(out, "nodata", given->nodata);
    }
    if (given->raw_cols != 0) {
        fprintf(out, " --raw-size %lldx%lld", (long long)given->raw_cols,
                (long long)given->raw_rows);
    }
    if (given->has_bbox) {
        WRITE_NUMBERS(out, "bbox", given->south_west.longitude_deg, given->south_west.latitude_deg,
                      given->north_east.longitude_deg, given->north_east.latitude_deg);
    }
}

static void write_time(FILE *out, const scarp_look *look) {
    double ms = round(look->utc_s * 1e3);
    time_t seconds = (time_t)floor(ms / 1e3);
    struct tm utc;
    if (look->utc_s != 0 && gmtime_r(&seconds, &utc)) {
        fprintf(out, " --when %04d-%02d-%02dT%02d:%02d:%02d.%03.0fZ", utc.tm_year + 1900,
                utc.tm_mon + 1, utc.tm_mday, utc.tm_hour, utc.tm_min, utc.tm_sec,
                ms - 1e3 * (double)seconds);
    } else if (look->time_h != 0) {
        fprintf(out, " --time %.0f:%02.13g", floor(look->time_h),
                fmin(60 * fmod(look->time_h, 1), 60 - 1e-10));
    }
}

static void write_drawing(FILE *out, const viewer *app) {
    drawing_options now = app->settings->scene.drawing;
    const scarp_look *look = &app->look;
    now.view = app->view;
    now.look = *look;
    now.edits_path = path_exists(app->editor.path) ? app->editor.path : NULL;
    fprintf(out, " --size %dx%d", now.view.width_px, now.view.height_px);
    write_table(out, DRAWING_OPTIONS, &now);
    write_time(out, look);
    if (now.seed != 0) {
        fprintf(out, " --seed %llu", (unsigned long long)now.seed);
    }
    if (look->has_snow_line) {
        WRITE_NUMBERS(out, "snow-line", look->snow_line_m);
    }
    if (look->haze != 1) {
        WRITE_NUMBERS(out, "haze", look->haze);
    }
    if (look->wind_m_s.x != 0 || look->wind_m_s.z != 0) {
        WRITE_NUMBERS(out, "wind", look->wind_m_s.x, look->wind_m_s.z);
    }
    // Giving none would also drain the lakes, so a default that is unchanged stays unsaid.
    if (now.sea_given || look->no_sea != app->began_dry || look->sea_level_m != 0) {
        if (look->no_sea) {
            fputs(" --sea-level none", out);
        } else {
            WRITE_NUMBERS(out, "sea-level", look->sea_level_m);
        }
    }
}

/// The metres of remote tiles count from their start, which --camera does
/// not say.
static void write_camera(FILE *out, const viewer *app) {
    const scarp_camera *camera = &app->view.camera;
    scarp_vec3 eye_m = camera->eye_m;
    scarp_location here;
    if (app->world.dataset && scene_is_endless(&app->world) &&
        (app->rebase.options.reading.dataset.has_start || app->route.path[0]) &&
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
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) {
        return NULL;
    }
    fputs("scarp view", out);
    const invocation *call = &app->rebase.call;
    for (int i = 0; i < call->operand_count; i++) {
        const char *path = call->operands[i];
        char word[PATH_LIMIT + 2];
        snprintf(word, sizeof word, "%s%s", path[0] == '-' ? "./" : "", path);
        write_word(out, word);
    }
    write_reading(out, &app->settings->scene.reading);
    if (app->route.path[0]) {
        fputs(" --track", out);
        write_word(out, app->route.path);
    }
    write_camera(out, app);
    write_drawing(out, app);
    fclose(out);
    return text;
}
