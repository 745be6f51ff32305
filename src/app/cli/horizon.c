// `scarp horizon`: the skyline of a place, the summits in sight, and when the sun and the moon are.
#include "app/common/io/notation.h"
#include "app/common/scene/camera_options.h"
#include "app/common/scene/landmarks.h"
#include "app/common/scene/time_of_day.h"
#include "base/angles.h"
#include "base/reporter.h"
#include "base/status.h"

#include <cJSON.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_PERIODS = 64, TABLE_ROWS = 16 };

static const double POINT_DEG = 360.0 / SCARP_SKYLINE_POINTS;

typedef struct horizon_settings {
    scene_options scene;
    camera_options standpoint;
    option_paths tracks;
    bool json;
} horizon_settings;

typedef struct seen_peak {
    scarp_sighting seen; ///< First, so that they sort by its azimuth.
    const landmark *point;
} seen_peak;

typedef struct horizon_job {
    scene world;
    track route;
    scarp_observer observer;
    scarp_skyline skyline;
    bool is_open[SCARP_SKYLINE_POINTS];
    int period_counts[2]; ///< For each `scarp_luminary`.
    scarp_period periods[2][MOST_PERIODS];
    bool has_names;
    landmarks named;
    seen_peak *peaks;
    int peak_count;
} horizon_job;

static bool find_peaks(horizon_job *job, scarp_error *error) {
    const scene *world = &job->world;
    scarp_vec3 eye_m = job->observer.eye_m;
    job->has_names =
        job->route.paths.count || (world->dataset && scarp_dataset_features(world->dataset));
    landmarks_add_track(&job->named, &job->route);
    landmarks_add_whole_map(&job->named, world, (scarp_vec2){eye_m.x, eye_m.z});
    job->peaks = calloc((size_t)job->named.count + 1, sizeof *job->peaks);
    if (!job->peaks) {
        return failed(error, SCARP_NO_MEMORY, "out of memory for the summits");
    }
    for (int i = 0; i < job->named.count; i++) {
        const landmark *point = &job->named.items[i];
        if (point->kind == SCARP_FEATURE_SUMMIT || point->kind == LANDMARK_OF_TRACK) {
            scarp_sighting seen = scarp_sight_landmark(&job->observer, point->at_m);
            job->peaks[job->peak_count] = (seen_peak){seen, point};
            job->peak_count += isnan(seen.blocked_m);
        }
    }
    qsort(job->peaks, (size_t)job->peak_count, sizeof *job->peaks, compare_doubles);
    return true;
}

static bool is_open_toward(const horizon_job *job, scarp_luminary body, double utc_s) {
    scarp_look look = job->world.look;
    look.utc_s = utc_s;
    look.north_yaw_deg = 0;
    scarp_sky sky = scarp_look_sky(&look);
    long point = lround(yaw_deg_of(body == SCARP_SUN ? sky.sun : sky.moon) / POINT_DEG);
    return job->is_open[point % SCARP_SKYLINE_POINTS];
}

/// Finds the bearings on which the data ends before the horizon does, and tells of them.
static void note_open_bearings(horizon_job *job, const scarp_reporter *reporter) {
    int count = 0;
    double nearest_m = INFINITY;
    for (int i = 0; i < SCARP_SKYLINE_POINTS; i++) {
        scarp_skyline_point point = job->skyline.points[i];
        job->is_open[i] = scene_skyline_is_open(&job->world, &job->observer, point);
        count += job->is_open[i];
        nearest_m = job->is_open[i] ? fmin(nearest_m, point.data_ends_m) : nearest_m;
    }
    if (count > 0) {
        report_note(reporter,
                    "on %.0f%% of the bearings the data ends before the horizon does, as little as "
                    "%.1f km away; ground beyond it may stand higher",
                    ceil(100.0 * count / SCARP_SKYLINE_POINTS), nearest_m / 1e3);
    }
}

/// By the clock of --when.
static const char *clock_text(const horizon_job *job, double utc_s, bool is_iso, char text[40]) {
    long zone_min = lround(60 * look_zone_h(&job->world.look, job->world.zone_h));
    time_t seconds = (time_t)llround(utc_s + (is_iso ? 0 : 29.5)) + 60 * zone_min;
    const struct tm *local = gmtime(&seconds);
    size_t used = local ? strftime(text, 32, is_iso ? "%Y-%m-%dT%H:%M:%S" : "%H:%M", local) : 0;
    text[used] = '\0';
    if (is_iso) {
        snprintf(text + used, 8, "%c%02ld:%02ld", zone_min < 0 ? '-' : '+',
                 labs(zone_min) / 60 % 100, labs(zone_min) % 60);
    }
    return text;
}

static void add_rounded(cJSON *object, const char *name, double value, double per_unit) {
    if (!isnan(value)) {
        cJSON_AddNumberToObject(object, name, round(value * per_unit) / per_unit);
    }
}

static cJSON *add_entry(cJSON *list) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(list, entry);
    return entry;
}

static bool print_json(const horizon_job *job, scarp_error *error) {
    cJSON *all = cJSON_CreateObject();
    for (int body = 0; body < 2 && job->world.look.utc_s != 0; body++) {
        cJSON *list = cJSON_AddArrayToObject(all, body == SCARP_SUN ? "sunlit" : "moonlit");
        for (int i = 0; i < job->period_counts[body]; i++) {
            char text[40];
            cJSON *entry = add_entry(list);
            scarp_period period = job->periods[body][i];
            cJSON_AddStringToObject(entry, "from", clock_text(job, period.from_s, true, text));
            cJSON_AddStringToObject(entry, "to", clock_text(job, period.to_s, true, text));
        }
    }
    cJSON *list = job->has_names ? cJSON_AddArrayToObject(all, "peaks") : NULL;
    for (const seen_peak *peak = job->peaks; peak < job->peaks + job->peak_count; peak++) {
        cJSON *entry = add_entry(list);
        cJSON_AddStringToObject(entry, "name", peak->point->name);
        add_rounded(entry, "azimuth_deg", peak->seen.azimuth_deg, 1e3);
        add_rounded(entry, "elevation_deg", peak->seen.elevation_deg, 1e3);
        add_rounded(entry, "distance_m", peak->seen.distance_m, 1);
    }
    list = cJSON_AddArrayToObject(all, "horizon");
    for (int i = 0; i < SCARP_SKYLINE_POINTS; i++) {
        scarp_skyline_point point = job->skyline.points[i];
        cJSON *entry = add_entry(list);
        add_rounded(entry, "azimuth_deg", i * POINT_DEG, 1e3);
        add_rounded(entry, "elevation_deg", point.elevation_deg, 1e3);
        add_rounded(entry, "distance_m", point.distance_m, 1);
        add_rounded(entry, "data_ends_m", job->is_open[i] ? point.data_ends_m : NAN, 1);
    }
    char *text = cJSON_PrintUnformatted(all);
    bool printed = text && puts(text) != 0;
    cJSON_free(text);
    cJSON_Delete(all);
    return printed || failed(error, SCARP_NO_MEMORY, "out of memory for the JSON");
}

static void print_periods(const horizon_job *job, scarp_luminary body) {
    scarp_period day = look_day(&job->world.look, job->world.zone_h);
    double total_s = 0;
    fputs(body == SCARP_SUN ? "sun   " : "moon  ", stdout);
    for (int i = 0; i < job->period_counts[body]; i++) {
        scarp_period period = job->periods[body][i];
        char from[40];
        char to[40];
        printf("%s%s%s to %s%s", i ? ", " : "", clock_text(job, period.from_s, false, from),
               period.from_s > day.from_s && is_open_toward(job, body, period.from_s) ? "*" : "",
               period.to_s < day.to_s ? clock_text(job, period.to_s, false, to) : "24:00",
               period.to_s < day.to_s && is_open_toward(job, body, period.to_s) ? "*" : "");
        total_s += period.to_s - period.from_s;
    }
    long minutes = lround(total_s / 60);
    printf(total_s > 0 ? " (%ld h %02ld min)\n" : "never over the skyline\n", minutes / 60,
           minutes % 60);
}

static void print_tables(const horizon_job *job) {
    static const char *const WINDS[TABLE_ROWS] = {"N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE",
                                                  "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW"};
    if (job->world.look.utc_s != 0) {
        print_periods(job, SCARP_SUN);
        print_periods(job, SCARP_MOON);
        puts("");
    }
    puts("azimuth  elevation  distance");
    for (int row = 0; row < TABLE_ROWS; row++) {
        int i = row * SCARP_SKYLINE_POINTS / TABLE_ROWS;
        scarp_skyline_point point = job->skyline.points[i];
        printf("%-7s  %9.2f", WINDS[row], point.elevation_deg);
        printf(isnan(point.distance_m) ? "          " : "  %5.1f km", point.distance_m / 1e3);
        printf(job->is_open[i] ? "  * the data ends at %.1f km\n" : "\n", point.data_ends_m / 1e3);
    }
    fputs(job->peak_count > 0 ? "\n"
          : job->has_names    ? "\nno named summit is in sight\n"
                              : "",
          stdout);
    for (const seen_peak *peak = job->peaks; peak < job->peaks + job->peak_count; peak++) {
        printf("%7.1f  %9.2f  %5.1f km  ", peak->seen.azimuth_deg, peak->seen.elevation_deg,
               peak->seen.distance_m / 1e3);
        for (const char *at = peak->point->name; *at; at++) { // A map must not drive the terminal.
            putchar((unsigned char)*at < ' ' ? '?' : *at);
        }
        puts("");
    }
}

static bool answer(horizon_job *job, const horizon_settings *settings,
                   const scarp_reporter *reporter, scarp_error *error) {
    scene *world = &job->world;
    if ((settings->tracks.count && !track_place(&job->route, world, error)) ||
        !camera_options_stand(&settings->standpoint, world, &job->route, reporter,
                              &world->view.camera.eye_m, error)) {
        return false;
    }
    job->observer = scene_observer(world, world->view.camera.eye_m);
    if (scarp_skyline_find(&job->observer, &job->skyline, error) || !find_peaks(job, error)) {
        return false;
    }
    note_open_bearings(job, reporter);
    scene_locate(world, &world->view, &world->look);
    for (int body = 0; body < 2 && world->look.utc_s != 0; body++) {
        job->period_counts[body] = scarp_skyline_periods(
            &job->skyline, job->observer.location.place, (scarp_luminary)body,
            look_day(&world->look, world->zone_h), job->periods[body], MOST_PERIODS);
    }
    if (!settings->json) {
        print_tables(job);
    }
    return !settings->json || print_json(job, error);
}

static bool run(const void *given, const invocation *call, scarp_error *error) {
    const horizon_settings *settings = given;
    scene_options options = camera_options_start(&settings->standpoint, settings->scene);
    options.without_gl = true;
    horizon_job job = {0};
    bool done = camera_options_check_standpoint(&settings->standpoint, "a horizon", error) &&
                track_read(&job.route, settings->tracks.paths, settings->tracks.count,
                           &call->reporter, error) &&
                scene_open(&job.world, &options, call, NULL, error) &&
                answer(&job, settings, &call->reporter, error);
    free(job.peaks);
    free(job.named.items);
    track_free(&job.route);
    scene_close(&job.world);
    return done;
}

#define FIELD(name) .offset = offsetof(horizon_settings, name)

static const option_row OPTIONS[] = {
    {"when", "TIME", "Adds when the sun and the moon are in sight on that day, by that clock",
     OPTION_CUSTOM, FIELD(scene.drawing.look.utc_s), .parse = read_moment,
     .expected = MOMENT_EXPECTED},
    {"track", "FILE", "Lists its named points that are in sight; may be repeated", OPTION_INPUTS,
     FIELD(tracks), .field = "scarp_vectors_read"},
    {"edits", "FILE", "Edits to lay over the terrain", OPTION_INPUT,
     FIELD(scene.drawing.edits_path)},
    {"json", NULL, "Prints one JSON object, with a bearing every quarter of a degree", OPTION_FLAG,
     FIELD(json)},
    {0},
};

const command HORIZON_COMMAND = {
    .name = "horizon",
    .operands = "TERRAIN",
    .summary = "Prints the skyline, the summits in sight, and when the sun clears it",
    .details =
        "Angles are in degrees, from true north and from level. A star marks where the data\n"
        "ends before the horizon does.",
    .example = "scarp horizon canyon.tif --lat-lon 36.1,-112.09 --when 2026-12-21T12:00-07:00",
    .min_operands = 1,
    .max_operands = ANY_OPERANDS,
    .settings_bytes = sizeof(horizon_settings),
    .groups = {{"Options", OPTIONS, 0},
               {"Standpoint", STANDPOINT_OPTIONS, offsetof(horizon_settings, standpoint)},
               {"Reading", READING_OPTIONS, offsetof(horizon_settings, scene.reading)}},
    .run = run,
};
