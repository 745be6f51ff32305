#include "app/common/scene/path.h"

#include "app/common/io/output.h"
#include "app/common/scene/screen_point.h"
#include "app/common/scene/time_of_day.h"
#include "base/reporter.h"
#include "base/status.h"
#include "system/folders.h"

#include <SDL_rwops.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/// Interpolated rows have one more column, which is 1 in the rows next to a keyframe.
enum { IS_AT_KEY = PATH_COLUMN_COUNT, FRAME_COLUMNS };
enum { MAX_FRAMES = 1000000, KEYFRAME_STEP_S = 4 };

/// A camera that is lower is in the ground, as --eye has it.
static const double LEAST_HEIGHT_M = 0.099;
/// A raised camera is as high above the ground as the keyframes around it, up to above the trees.
static const double MOST_CLEARANCE_M = 50, USUAL_CLEARANCE_M = 1.7;
static const double EASING_S = 4;

const table_column PATH_COLUMNS[] = {
    [PATH_T] = {"t", .min = -1e12, .max = 1e12, .rising = true},
    [PATH_X] = {"x", .min = -MAX_COORDINATE_M, .max = MAX_COORDINATE_M},
    [PATH_Y] = {"y", .min = -MAX_COORDINATE_M, .max = MAX_COORDINATE_M},
    [PATH_Z] = {"z", .min = -MAX_COORDINATE_M, .max = MAX_COORDINATE_M},
    [PATH_YAW] = {"yaw", .min = -1e9, .max = 1e9},
    [PATH_PITCH] = {"pitch", .min = -90, .max = 90},
    [PATH_LENS] = {"lens", .min = 1, .max = 50000, .optional = true},
    [PATH_HOUR] = {"hour", .min = -1e4, .max = 1e4, .optional = true},
    {0},
};

double path_place_camera(const table *path, size_t row, scarp_camera *camera) {
    const double *cells = table_row(path, row);
    camera->eye_m = (scarp_vec3){cells[PATH_X], cells[PATH_Y], cells[PATH_Z]};
    camera->yaw_deg = cells[PATH_YAW];
    camera->pitch_deg = cells[PATH_PITCH];
    return cells[PATH_T];
}

void path_set_lens_and_hour(const table *path, size_t row, double zone_h, scarp_view *view,
                            scarp_look *look) {
    const double *cells = table_row(path, row);
    if (!isnan(cells[PATH_LENS])) {
        camera_set_lens(view, cells[PATH_LENS]);
    }
    if (!isnan(cells[PATH_HOUR])) {
        look_set_hour(look, zone_h, cells[PATH_HOUR]);
    }
}

static double *cell_at(table *path, size_t row, int column) {
    return path->values + row * (size_t)path->column_count + column;
}

void path_drop_if_constant(table *path, int column) {
    double low = NAN;
    double high = NAN;
    for (size_t row = 0; row < path->row_count; row++) {
        low = fmin(low, *cell_at(path, row, column));
        high = fmax(high, *cell_at(path, row, column));
    }
    for (size_t row = 0; row < path->row_count && low == high; row++) {
        *cell_at(path, row, column) = NAN;
    }
}

/// An empty cell takes the value above it, and those at the top take the first that there is.
static void fill_empty_cells(table *keys, int column) {
    double held = NAN;
    for (size_t row = 0; row < keys->row_count && isnan(held); row++) {
        held = *cell_at(keys, row, column);
    }
    for (size_t row = 0; row < keys->row_count; row++) {
        double *cell = cell_at(keys, row, column);
        held = *cell = isnan(*cell) ? held : *cell;
    }
}

static double duration_s(const table *keys, size_t from) {
    return table_row(keys, from + 1)[PATH_T] - table_row(keys, from)[PATH_T];
}

static double change(const table *keys, size_t from, int column) {
    double by = table_row(keys, from + 1)[column] - table_row(keys, from)[column];
    return column == PATH_YAW ? remainder(by, 360) : by;
}

/// A column's rate at a keyframe: the weighted harmonic mean of those before and after it, which
/// keeps the curve monotone (PCHIP; Fritsch and Butland 1984). An end or a cut has only one.
static double tangent(const table *keys, size_t key, int column) {
    double before_s = key > 0 ? duration_s(keys, key - 1) : 0;
    double after_s = key + 1 < keys->row_count ? duration_s(keys, key) : 0;
    double before = before_s > 0 ? change(keys, key - 1, column) / before_s : 0;
    double after = after_s > 0 ? change(keys, key, column) / after_s : 0;
    if (before_s == 0 || after_s == 0) {
        return before + after;
    }
    double weight = (before_s + 2 * after_s) / (3 * (before_s + after_s));
    return before * after > 0 ? 1 / (weight / before + (1 - weight) / after) : 0;
}

/// The cubic Hermite curve from `key` to the next.
static double interpolate(const table *keys, size_t key, int column, double time_s) {
    const double *from = table_row(keys, key);
    if (key + 1 == keys->row_count) {
        return from[column];
    }
    double span_s = duration_s(keys, key);
    double t = (time_s - from[PATH_T]) / span_s;
    return from[column] + t * t * (3 - 2 * t) * change(keys, key, column) +
           span_s * t * (1 - t) *
               ((1 - t) * tangent(keys, key, column) - t * tangent(keys, key + 1, column));
}

bool path_make_frames(table *frames, const char *name, double length_s, double fps,
                      scarp_error *error) {
    double count = floor(length_s * fps + 1e-3) + 1;
    if (count > MAX_FRAMES) {
        return failed(error, SCARP_BAD_INPUT, "%s: %g s make %.0f frames, and the limit is %d",
                      name, length_s, count, MAX_FRAMES);
    }
    *frames =
        (table){(size_t)count, FRAME_COLUMNS, calloc((size_t)count, sizeof(double[FRAME_COLUMNS]))};
    if (!frames->values) {
        fail_memory(error, name);
        return false;
    }
    for (size_t row = 0; row < frames->row_count; row++) {
        *cell_at(frames, row, PATH_T) = (double)row / fps;
        *cell_at(frames, row, PATH_LENS) = *cell_at(frames, row, PATH_HOUR) = NAN;
    }
    return true;
}

bool path_interpolate(table *path, const char *name, double fps, scarp_error *error) {
    double start_s = table_row(path, 0)[PATH_T];
    double length_s = table_row(path, path->row_count - 1)[PATH_T] - start_s;
    table frames = {0};
    if (!path_make_frames(&frames, name, length_s, fps, error)) {
        return false;
    }
    fill_empty_cells(path, PATH_LENS);
    fill_empty_cells(path, PATH_HOUR);
    for (size_t frame = 0, key = 0; frame < frames.row_count; frame++) {
        double *cells = frames.values + frame * FRAME_COLUMNS;
        cells[PATH_T] += start_s;
        size_t former_key = key;
        while (key + 1 < path->row_count && table_row(path, key + 1)[PATH_T] <= cells[PATH_T]) {
            key++;
        }
        cells[IS_AT_KEY] = key > former_key || frame == 0 || frame + 1 == frames.row_count;
        if (frame > 0 && key > former_key + 1) { // The last frame before a cut.
            cells[IS_AT_KEY - FRAME_COLUMNS] = 1;
        }
        for (int column = PATH_X; column < PATH_COLUMN_COUNT; column++) {
            cells[column] = interpolate(path, key, column, cells[PATH_T]);
        }
    }
    table_free(path);
    *path = frames;
    return true;
}

typedef struct clearing {
    double height_m; ///< Above the ground; NaN where there is none.
    double lift_m;
    bool is_fixed; ///< A keyframe above the ground.
} clearing;

/// Lifts the rows from `first` to `last`, of which only those two may be fixed. Each row that is
/// too low asks for a bump, which falls to nothing within `reach` rows and at the fixed rows.
static void lift_stretch(clearing *rows, int first, int last, int reach) {
    bool is_buried = false;
    for (int i = first; i <= last; i++) {
        is_buried |= rows[i].height_m < LEAST_HEIGHT_M;
    }
    double clearance_m = fmin(rows[first].is_fixed ? rows[first].height_m : NAN,
                              rows[last].is_fixed ? rows[last].height_m : NAN);
    clearance_m = isnan(clearance_m) ? USUAL_CLEARANCE_M : fmin(clearance_m, MOST_CLEARANCE_M);
    for (int peak = first; is_buried && peak <= last; peak++) {
        double need_m = clearance_m - rows[peak].height_m;
        int before = rows[first].is_fixed ? SDL_min(peak - first, reach) : reach;
        int after = rows[last].is_fixed ? SDL_min(last - peak, reach) : reach;
        for (int i = SDL_max(peak - before + 1, first); need_m > 0 && i < peak + after && i <= last;
             i++) {
            double t = 1 - (double)abs(i - peak) / (i < peak ? before : after);
            rows[i].lift_m = fmax(rows[i].lift_m, need_m * t * t * (3 - 2 * t));
        }
    }
}

bool path_clear_ground(table *path, const char *name, double fps, scarp_terrain *terrain,
                       const scarp_reporter *reporter, scarp_error *error) {
    int count = (int)path->row_count;
    clearing *rows = calloc(path->row_count, sizeof *rows);
    if (!rows) {
        return fail_memory(error, name) == SCARP_OK;
    }
    for (int i = 0, first = 0; i < count; i++) {
        const double *cells = table_row(path, (size_t)i);
        double ground_m =
            scarp_terrain_height_m(terrain, (scarp_vec2){cells[PATH_X], cells[PATH_Z]});
        rows[i].height_m = cells[PATH_Y] - ground_m;
        rows[i].is_fixed =
            (fps == 0 || cells[IS_AT_KEY] > 0) && !(rows[i].height_m < LEAST_HEIGHT_M);
        if (rows[i].is_fixed || i + 1 == count) {
            lift_stretch(rows, first, i, 1 + (int)(EASING_S * fps));
            first = i;
        }
    }
    int highest = 0;
    for (int i = 0; i < count; i++) {
        path->values[i * path->column_count + PATH_Y] += rows[i].lift_m;
        highest = rows[i].lift_m > rows[highest].lift_m ? i : highest;
    }
    if (rows[highest].lift_m > 0) {
        report_note(reporter,
                    "%s: the camera would go under the ground, so it is raised by up to %.1f m, at "
                    "%.4g s; --through-ground leaves it",
                    name, rows[highest].lift_m, table_row(path, (size_t)highest)[PATH_T]);
    }
    free(rows);
    return true;
}

/// Writes `kept` and then `line`, if a reader would take that line as `cells`.
static size_t write_with_line(const char *name, const char *kept, size_t kept_size,
                              const char *line, const double *cells, scarp_error *error) {
    size_t size = kept_size + strlen(line);
    char *text = malloc(size + 1);
    if (!text) {
        fail_memory(error, name);
        return 0;
    }
    memcpy(text, kept, kept_size);
    memcpy(text + kept_size, line, strlen(line) + 1);
    table keys = {0};
    bool agrees = table_parse(&keys, name, text, size, PATH_COLUMNS, NULL);
    for (int column = 0; agrees && column < PATH_COLUMN_COUNT; column++) {
        // An optional column that the file lacks reads as NaN.
        agrees = !(fabs(table_row(&keys, keys.row_count - 1)[column] - cells[column]) >= 0.01);
    }
    output out;
    size_t count = 0;
    if (!agrees) {
        fail(error, SCARP_BAD_INPUT, "%s: only a file with the header t,x,y,z,yaw,pitch can grow",
             name);
    } else if (output_open(&out, name, error)) {
        fwrite(text, 1, size, out.file);
        count = output_close(&out, error) ? keys.row_count : 0;
    }
    table_free(&keys);
    free(text);
    return count;
}

size_t path_append_keyframe(const char *name, const scarp_view *view, double hour,
                            scarp_error *error) {
    static const char HEADER[] = "t,x,y,z,yaw,pitch,lens,hour\n";
    const scarp_camera *camera = &view->camera;
    scarp_vec3 eye_m = camera->eye_m;
    double cells[] = {
        0,   eye_m.x, eye_m.y, eye_m.z, camera->yaw_deg, camera->pitch_deg, camera_lens_mm(view),
        hour};
    char optional[64];
    snprintf(optional, sizeof optional, ",%.3f,%.4f", cells[PATH_LENS], hour);
    char *kept = NULL;
    size_t size = strlen(HEADER);
    if (path_stamp(name).size_bytes > 0) {
        table keys;
        if (!table_read(&keys, name, PATH_COLUMNS, error)) {
            return 0;
        }
        const double *last = table_row(&keys, keys.row_count - 1);
        cells[PATH_T] = last[PATH_T] + KEYFRAME_STEP_S;
        if (isnan(last[PATH_LENS] + last[PATH_HOUR])) {
            optional[0] = '\0';
        }
        table_free(&keys);
        kept = SDL_LoadFile(name, &size);
        if (!kept || size == 0) {
            SDL_free(kept);
            fail(error, SCARP_IO_FAILED, "%s: cannot read", name);
            return 0;
        }
    }
    char line[256];
    snprintf(line, sizeof line, "%s%.15g,%.3f,%.3f,%.3f,%.4f,%.4f%s\n",
             kept && kept[size - 1] != '\n' ? "\n" : "", cells[PATH_T], eye_m.x, eye_m.y, eye_m.z,
             camera->yaw_deg, camera->pitch_deg, optional);
    size_t count = write_with_line(name, kept ? kept : HEADER, size, line, cells, error);
    SDL_free(kept);
    return count;
}
