// `scarp info` and `scarp sample`: what a terrain's data is, before voids are filled.
#include "app/reading.h"
#include "base/status.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct inspect_settings {
    reading_options reading;
    bool json;
} inspect_settings;

static bool find_centre(const scarp_dataset *dataset, scarp_degrees *centre) {
    scarp_dataset_info info = scarp_dataset_describe(dataset);
    scarp_vec2 at_m = {(double)(info.cols - 1) * info.spacing_m.x / 2,
                       (double)(info.rows - 1) * info.spacing_m.z / 2};
    return scarp_dataset_to_degrees(dataset, at_m, centre);
}

static void print_json(const scarp_dataset *dataset) {
    scarp_dataset_info info = scarp_dataset_describe(dataset);
    printf("{\"cols\": %" PRId64 ", \"rows\": %" PRId64 ", \"spacing_m\": [%.17g, %.17g], "
           "\"min_m\": %.9g, \"max_m\": %.9g, \"nodata_count\": %" PRId64,
           info.cols, info.rows, info.spacing_m.x, info.spacing_m.z, info.min_m, info.max_m,
           info.nodata_count);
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
    puts("}");
}

static void print_table(const scarp_dataset *dataset) {
    scarp_dataset_info info = scarp_dataset_describe(dataset);
    printf("samples  %" PRId64 " x %" PRId64 "\n", info.cols, info.rows);
    printf("spacing  %g x %g m\n", info.spacing_m.x, info.spacing_m.z);
    printf("extent   %.4g x %.4g km\n", (double)(info.cols - 1) * info.spacing_m.x / 1e3,
           (double)(info.rows - 1) * info.spacing_m.z / 1e3);
    printf("heights  %g to %g m\n", info.min_m, info.max_m);
    printf("no-data  %" PRId64 " samples (%.3g%%)\n", info.nodata_count,
           100 * (double)info.nodata_count / (double)(info.cols * info.rows));
    scarp_degrees centre;
    if (find_centre(dataset, &centre)) {
        printf("centre   %.5f %c, %.5f %c\n", fabs(centre.latitude_deg),
               centre.latitude_deg < 0 ? 'S' : 'N', fabs(centre.longitude_deg),
               centre.longitude_deg < 0 ? 'W' : 'E');
    }
    const scarp_source *imagery = scarp_dataset_imagery(dataset);
    if (imagery) {
        printf("imagery  %" PRId64 " x %" PRId64 " pixels of %g x %g m\n", imagery->cols,
               imagery->rows, imagery->spacing_m.x, imagery->spacing_m.z);
    }
}

static bool run_info(const void *options, const invocation *call, scarp_error *error) {
    const inspect_settings *settings = options;
    scarp_dataset_desc desc = reading_desc(&settings->reading, call, call->operand_count);
    scarp_dataset *dataset = scarp_dataset_open(&desc, error);
    if (!dataset) {
        return false;
    }
    (settings->json ? print_json : print_table)(dataset);
    scarp_dataset_close(dataset);
    return true;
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

static bool run_sample(const void *options, const invocation *call, scarp_error *error) {
    const inspect_settings *settings = options;
    scarp_vec2 at_m;
    int path_count = 1;
    while (path_count + 1 < call->operand_count && !strchr(call->operands[path_count], ',')) {
        path_count++;
    }
    for (int i = path_count; i < call->operand_count; i++) {
        if (!read_point(call->operands[i], &at_m)) {
            fail(error, SCARP_BAD_ARGUMENT, "'%s' is not a point X,Z in metres", call->operands[i]);
            return false;
        }
    }
    scarp_dataset_desc desc = reading_desc(&settings->reading, call, path_count);
    scarp_dataset *dataset = scarp_dataset_open(&desc, error);
    bool done = dataset != NULL;
    for (int i = path_count; done && i < call->operand_count; i++) {
        double height_m = 0;
        read_point(call->operands[i], &at_m);
        done = scarp_dataset_sample(dataset, at_m, &height_m, error) == SCARP_OK;
        if (done) {
            print_height(height_m);
        }
    }
    scarp_dataset_close(dataset);
    return done;
}

static const option_row INFO_OPTIONS[] = {
    {"json", NULL, "Prints one JSON object", OPTION_FLAG,
     .offset = offsetof(inspect_settings, json)},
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
    .min_operands = 2,
    .max_operands = ANY_OPERANDS,
    .settings_bytes = sizeof(inspect_settings),
    .groups = {{"Reading", READING_OPTIONS, offsetof(inspect_settings, reading)}},
    .run = run_sample,
};
