// `scarp info` and `scarp sample`: what a terrain's data is, before voids are filled.
#include "app/common/io/console.h"
#include "app/common/io/notation.h"
#include "app/common/scene/camera_options.h"
#include "base/angles.h"
#include "base/status.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLACES = 4096 };

/// For more, reading all of a file at once is quicker.
enum { FEW_POINTS = 64 };

typedef struct place_list {
    int count;
    scarp_degrees places[MAX_PLACES];
} place_list;

typedef struct inspect_settings {
    scarp_dataset_desc reading;
    bool json;
    place_option place;
    double utc_s;
    place_list sampled;
} inspect_settings;

static bool find_centre(const scarp_dataset *dataset, scarp_degrees *centre) {
    scarp_dataset_info info = scarp_dataset_describe(dataset);
    scarp_vec2 at_m = {fmax((double)info.cols - 1, 0) * info.spacing_m.x / 2,
                       fmax((double)info.rows - 1, 0) * info.spacing_m.z / 2};
    return scarp_dataset_to_degrees(dataset, at_m, centre);
}

/// `sky` may be NULL.
static void print_json(const scarp_dataset *dataset, const scarp_sky *sky) {
    scarp_dataset_info info = scarp_dataset_describe(dataset);
    printf("{\"cols\": %" PRId64 ", \"rows\": %" PRId64 ", \"spacing_m\": [%.17g, %.17g], "
           "\"min_m\": %.9g, \"max_m\": %.9g, \"nodata_count\": %" PRId64,
           info.cols, info.rows, info.spacing_m.x, info.spacing_m.z, info.min_m, info.max_m,
           info.nodata_count);
    fputs(info.is_estimate ? ", \"is_estimate\": true" : "", stdout);
    scarp_degrees centre;
    if (find_centre(dataset, &centre)) {
        printf(", \"centre\": {\"latitude_deg\": %.8f, \"longitude_deg\": %.8f}",
               centre.latitude_deg, centre.longitude_deg);
    }
    const scarp_source *imagery = scarp_dataset_imagery(dataset);
    if (imagery) {
        printf(", \"imagery\": {\"cols\": %" PRId64 ", \"rows\": %" PRId64
               ", \"spacing_m\": [%.17g, %.17g]}",
               imagery->cols, imagery->rows, imagery->spacing_m.x, imagery->spacing_m.z);
    }
    if (sky) {
        printf(", \"sun\": {\"azimuth_deg\": %.4f, \"elevation_deg\": %.4f}, "
               "\"moon\": {\"azimuth_deg\": %.4f, \"elevation_deg\": %.4f, \"lit_share\": %.3f}",
               yaw_deg_of(sky->sun), pitch_deg_of(sky->sun), yaw_deg_of(sky->moon),
               pitch_deg_of(sky->moon), sky->moon_lit);
    }
    puts("}");
}

static void print_grid(scarp_dataset_info info) {
    if (info.cols == 0) {
        printf("samples  endless, from tiles\n");
        printf("spacing  %g x %g m at the centre\n", info.spacing_m.x, info.spacing_m.z);
        printf("heights  %g to %g m around the centre\n", info.min_m, info.max_m);
        return;
    }
    printf("samples  %" PRId64 " x %" PRId64 "\n", info.cols, info.rows);
    printf("spacing  %g x %g m\n", info.spacing_m.x, info.spacing_m.z);
    printf("extent   %.4g x %.4g km\n", (double)(info.cols - 1) * info.spacing_m.x / 1e3,
           (double)(info.rows - 1) * info.spacing_m.z / 1e3);
    double nodata_percent = 100 * (double)info.nodata_count / (double)(info.cols * info.rows);
    if (info.is_estimate) {
        printf("heights  about %.0f to %.0f m, from a coarse survey\n", info.min_m, info.max_m);
        printf("no-data  about %.2g%%\n", nodata_percent);
        return;
    }
    printf("heights  %g to %g m\n", info.min_m, info.max_m);
    printf("no-data  %" PRId64 " samples (%.3g%%)\n", info.nodata_count, nodata_percent);
}

static void print_table(const scarp_dataset *dataset, const scarp_sky *sky) {
    print_grid(scarp_dataset_describe(dataset));
    scarp_degrees centre;
    if (find_centre(dataset, &centre)) {
        printf("centre   %.5f %c, %.5f %c\n", fabs(centre.latitude_deg),
               centre.latitude_deg < 0 ? 'S' : 'N', fabs(centre.longitude_deg),
               centre.longitude_deg < 0 ? 'W' : 'E');
    }
    const scarp_source *imagery = scarp_dataset_imagery(dataset);
    if (imagery && imagery->cols == 0) {
        printf("imagery  pixels of %g x %g m\n", imagery->spacing_m.x, imagery->spacing_m.z);
    } else if (imagery) {
        printf("imagery  %" PRId64 " x %" PRId64 " pixels of %g x %g m\n", imagery->cols,
               imagery->rows, imagery->spacing_m.x, imagery->spacing_m.z);
    }
    if (sky) {
        printf("sun      azimuth %.2f, elevation %.2f degrees\n", yaw_deg_of(sky->sun),
               pitch_deg_of(sky->sun));
        printf("moon     azimuth %.2f, elevation %.2f degrees, %.0f%% lit\n", yaw_deg_of(sky->moon),
               pitch_deg_of(sky->moon), 100 * sky->moon_lit);
    }
}

/// At --lat-lon, or else at the terrain's centre.
static bool find_sky(const inspect_settings *settings, const scarp_dataset *dataset, scarp_sky *sky,
                     scarp_error *error) {
    scarp_degrees place = settings->place.degrees;
    if (!settings->place.given && (scarp_dataset_describe(dataset).body != SCARP_BODY_EARTH ||
                                   !find_centre(dataset, &place))) {
        return failed(error, SCARP_BAD_INPUT,
                      "the terrain is not georeferenced on Earth, so --when needs --lat-lon");
    }
    *sky = scarp_look_sky(&(scarp_look){.has_place = true,
                                        .latitude_deg = place.latitude_deg,
                                        .longitude_deg = place.longitude_deg,
                                        .utc_s = settings->utc_s});
    return true;
}

static bool run_info(const void *options, const invocation *call, scarp_error *error) {
    const inspect_settings *settings = options;
    bool has_sky = settings->utc_s != 0;
    if (settings->place.given && !has_sky) {
        return failed(error, SCARP_BAD_ARGUMENT,
                      "--lat-lon needs --when; 'scarp sample' gives its height");
    }
    scarp_dataset_desc desc = reading_desc(&settings->reading, call, call->operand_count);
    desc.on_demand =
        !desc.imagery_path && scarp_dataset_path_kind(desc.paths[0]) != SCARP_PATH_PACK;
    scarp_dataset *dataset = scarp_dataset_open(&desc, error);
    scarp_sky sky;
    bool done = dataset && scarp_dataset_measure(dataset, error) == SCARP_OK &&
                (!has_sky || find_sky(settings, dataset, &sky, error));
    if (done) {
        (settings->json ? print_json : print_table)(dataset, has_sky ? &sky : NULL);
    }
    scarp_dataset_close(dataset);
    return done;
}

static bool add_place(const char *text, void *field) {
    place_list *list = field;
    return list->count < MAX_PLACES && read_place(text, &list->places[list->count++]);
}

static bool read_point(const char *text, scarp_vec2 *at_m) {
    double metres[2] = {0};
    bool read = options_split_numbers(text, ',', metres, 2) == 2;
    *at_m = (scarp_vec2){metres[0], metres[1]};
    return read;
}

/// The fewest digits that give the same float back.
static void print_height(double height_m) {
    char text[32] = "nodata";
    for (int digits = 6; digits <= 9 && !isnan(height_m); digits++) {
        snprintf(text, sizeof text, "%.*g", digits, height_m);
        if (strtof(text, NULL) == (float)height_m) {
            break;
        }
    }
    puts(text);
}

static bool print_sample(const scarp_dataset *dataset, scarp_vec2 at_m, scarp_error *error) {
    double height_m = 0;
    bool done = scarp_dataset_sample(dataset, at_m, &height_m, error) == SCARP_OK;
    if (done) {
        print_height(height_m);
    }
    return done;
}

static bool print_place(const scarp_dataset *dataset, scarp_degrees place, scarp_error *error) {
    scarp_vec2 at_m;
    if (!find_centre(dataset, &(scarp_degrees){0})) {
        return failed(error, SCARP_BAD_INPUT,
                      "the terrain is not georeferenced; give X,Z in metres");
    }
    if (!scarp_dataset_from_degrees(dataset, place, &at_m)) {
        print_height(NAN);
        return true;
    }
    return print_sample(dataset, at_m, error);
}

/// Whether a point that is not in whole metres would lie on the terrain if it were in degrees.
static bool looks_like_degrees(const scarp_dataset *dataset, scarp_vec2 point) {
    scarp_dataset_info info = scarp_dataset_describe(dataset);
    bool is_whole =
        point.x == floor(point.x) && point.z == floor(point.z) && point.x >= 0 && point.z >= 0;
    bool fits = false;
    for (int i = 0; i < 2 && !fits && !is_whole; i++) {
        scarp_degrees place = {i ? point.z : point.x, i ? point.x : point.z};
        scarp_vec2 at_m;
        fits = fabs(place.latitude_deg) <= 90 && fabs(place.longitude_deg) <= 180 &&
               scarp_dataset_from_degrees(dataset, place, &at_m) && at_m.x >= 0 && at_m.z >= 0 &&
               at_m.x <= (double)info.cols * info.spacing_m.x &&
               at_m.z <= (double)info.rows * info.spacing_m.z;
    }
    return fits;
}

static bool run_sample(const void *options, const invocation *call, scarp_error *error) {
    const inspect_settings *settings = options;
    const place_list *list = &settings->sampled;
    scarp_vec2 at_m;
    int path_count = 1;
    while (path_count + !list->count < call->operand_count &&
           !strchr(call->operands[path_count], ',')) {
        path_count++;
    }
    if ((path_count == call->operand_count) == (list->count == 0)) {
        return failed(error, SCARP_BAD_ARGUMENT, "give either points X,Z or --lat-lon LAT,LON");
    }
    for (int i = path_count; i < call->operand_count; i++) {
        if (!read_point(call->operands[i], &at_m)) {
            return failed(error, SCARP_BAD_ARGUMENT, "'%s' is not a point X,Z in metres",
                          call->operands[i]);
        }
    }
    scarp_dataset_desc desc = reading_desc(&settings->reading, call, path_count);
    desc.has_start = list->count > 0;
    desc.start = list->places[0];
    desc.on_demand = list->count + call->operand_count - path_count <= FEW_POINTS;
    scarp_dataset *dataset = scarp_dataset_open(&desc, error);
    bool done = dataset != NULL;
    bool warned = false;
    for (int i = path_count; done && i < call->operand_count; i++) {
        read_point(call->operands[i], &at_m);
        if (!warned && looks_like_degrees(dataset, at_m)) {
            report_note(&call->reporter,
                        "%s is read as metres; for degrees, give --lat-lon LAT,LON",
                        call->operands[i]);
            warned = true;
        }
        done = print_sample(dataset, at_m, error);
    }
    for (int i = 0; done && i < list->count; i++) {
        done = print_place(dataset, list->places[i], error);
    }
    scarp_dataset_close(dataset);
    return done;
}

#define FIELD(name) .offset = offsetof(inspect_settings, name)

static const option_row INFO_OPTIONS[] = {
    {"json", NULL, "Prints one JSON object", OPTION_FLAG, FIELD(json)},
    {"when", "TIME", "Adds the sun and the moon at a moment, such as 2026-06-21T06:30-07:00",
     OPTION_CUSTOM, FIELD(utc_s), .parse = read_moment, .expected = MOMENT_EXPECTED},
    {"lat-lon", "LAT,LON", "Where they are seen from (default: the terrain's centre)",
     OPTION_CUSTOM, FIELD(place), .parse = read_place_option, .expected = PLACE_EXPECTED},
    {0},
};

static const option_row SAMPLE_OPTIONS[] = {
    {"lat-lon", "LAT,LON", "A point in degrees, in place of X,Z; give up to 4096", OPTION_CUSTOM,
     FIELD(sampled), .parse = add_place, .expected = PLACE_EXPECTED},
    {0},
};

const command INFO_COMMAND = {
    .name = "info",
    .operands = "TERRAIN",
    .summary = "Prints a terrain's size, spacing, heights and place",
    .example = "scarp info canyon.tif --json",
    .min_operands = 1,
    .max_operands = ANY_OPERANDS,
    .settings_bytes = sizeof(inspect_settings),
    .groups = {{"Options", INFO_OPTIONS, 0},
               {"Reading", READING_OPTIONS, offsetof(inspect_settings, reading)}},
    .run = run_info,
};

const command SAMPLE_COMMAND = {
    .name = "sample",
    .operands = "TERRAIN X,Z...",
    .summary = "Prints the height at each point",
    .details =
        "Points are in metres east and south of the north-west sample. A point in a void or\n"
        "off the terrain gives 'nodata'.",
    .example = "scarp sample canyon.tif 0,0 1500,2400",
    .min_operands = 1,
    .max_operands = ANY_OPERANDS,
    .settings_bytes = sizeof(inspect_settings),
    .groups = {{"Options", SAMPLE_OPTIONS, 0},
               {"Reading", READING_OPTIONS, offsetof(inspect_settings, reading)}},
    .run = run_sample,
};
