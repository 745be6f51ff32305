#include "app/common/scene/reading.h"

#include "app/common/io/console.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool read_dimensions(const char *text, double most, int64_t *width, int64_t *height) {
    double sides[2];
    if (options_split_numbers(text, strchr(text, 'X') ? 'X' : 'x', sides, 2) != 2) {
        return false;
    }
    for (int i = 0; i < 2; i++) {
        if (sides[i] < 1 || sides[i] > most || sides[i] != floor(sides[i])) {
            return false;
        }
    }
    *width = (int64_t)sides[0];
    *height = (int64_t)sides[1];
    return true;
}

static bool read_spacing(const char *text, void *field) {
    double metres[2];
    int count = options_split_numbers(text, ',', metres, 2);
    if (count == 0) {
        return false;
    }
    scarp_vec2 spacing_m = {metres[0], metres[count - 1]};
    *(scarp_vec2 *)field = spacing_m;
    return fmin(spacing_m.x, spacing_m.z) >= 1e-6 && fmax(spacing_m.x, spacing_m.z) <= 1e6;
}

static void explain_spacing(const char *text, const void *field, const scarp_reporter *reporter) {
    const scarp_vec2 *spacing_m = field;
    if (strchr(text, ',') && !strchr(text, '.')) {
        report_note(
            reporter,
            "--spacing %s is read as %g m eastward by %g m southward; decimals follow a point",
            text, spacing_m->x, spacing_m->z);
    }
}

static bool read_scale(const char *text, void *field) {
    return options_split_numbers(text, ',', field, 1) == 1 && *(double *)field != 0;
}

static bool read_nodata(const char *text, void *field) {
    scarp_dataset_desc *desc = field;
    char *end = NULL;
    desc->nodata = strtod(text, &end);
    desc->has_nodata = true;
    return end != text && !*end;
}

static bool read_raw_size(const char *text, void *field) {
    scarp_dataset_desc *desc = field;
    return read_dimensions(text, 1e15, &desc->raw_cols, &desc->raw_rows);
}

static bool read_bbox(const char *text, void *field) {
    scarp_dataset_desc *desc = field;
    double degrees[4] = {0};
    desc->has_bbox = options_split_numbers(text, ',', degrees, 4) == 4;
    desc->south_west = (scarp_degrees){degrees[1], degrees[0]};
    desc->north_east = (scarp_degrees){degrees[3], degrees[2]};
    return desc->has_bbox && fmax(fabs(degrees[0]), fabs(degrees[2])) <= 180 &&
           degrees[0] != degrees[2] && degrees[1] >= -90 && degrees[1] < degrees[3] &&
           degrees[3] <= 90;
}

#define FIELD(name) .offset = offsetof(scarp_dataset_desc, name), .field = #name

const option_row READING_OPTIONS[] = {
    {"spacing", "X[,Z]", "Metres between samples", OPTION_CUSTOM, FIELD(spacing_m),
     .parse = read_spacing, .explain = explain_spacing,
     .expected = "X or X,Z in metres, from 0.000001 to 1000000"},
    {"height-scale", "METRES", "Metres per stored unit", OPTION_CUSTOM, FIELD(height_scale),
     .parse = read_scale, .expected = "a number other than 0"},
    {"height-offset", "METRES", "Added to every height", OPTION_NUMBER, FIELD(height_offset_m)},
    {"nodata", "VALUE", "The stored value that marks a missing sample", OPTION_CUSTOM,
     .field = "nodata", .parse = read_nodata, .expected = "a number"},
    {"raw-size", "WxH", "Columns and rows of a raw file", OPTION_CUSTOM,
     .field = "raw_cols, raw_rows", .parse = read_raw_size, .expected = "WxH, such as 1025x513"},
    {"big-endian", NULL, "A raw file has its high byte first", OPTION_FLAG, FIELD(big_endian)},
    {"flip-rows", NULL, "The file has its south row first", OPTION_FLAG, FIELD(flip_rows)},
    {"encoding", "terrain-rgb|terrarium", "How a colour picture holds heights", OPTION_CHOICE,
     FIELD(encoding), .min = SCARP_ENCODING_TERRAIN_RGB},
    {"imagery", "FILE", "A photo or map to drape over the terrain, or its URL", OPTION_INPUT,
     FIELD(imagery_path)},
    {"features", "FILE|URL|earth|none", "Vector tiles of woods, water, roads, buildings and names",
     OPTION_INPUT, FIELD(features_path)},
    {"bbox", "W,S,E,N", "Takes only this region, in degrees; a remote one is downloaded whole",
     OPTION_CUSTOM, .field = "south_west, north_east", .parse = read_bbox,
     .expected = "west, south, east and north in degrees"},
    {"max-zoom", "N", "The finest zoom of tiles to use", OPTION_INTEGER, FIELD(max_zoom), .min = 1,
     .max = 22},
    {0},
};

scarp_dataset_desc reading_desc(const scarp_dataset_desc *options, const invocation *call,
                                int path_count) {
    scarp_dataset_desc desc = *options;
    desc.paths = call->operands;
    desc.path_count = path_count;
    desc.reporter = call->reporter;
    return desc;
}

bool reading_may_use(const scarp_dataset_desc *desc, const char *variable) {
    const char *heights_url = getenv("SCARP_EARTH_URL");
    const char *own_url = getenv(variable);
    return desc->path_count == 1 && strcmp(desc->paths[0], "earth") == 0 &&
           scarp_dataset_path_kind(desc->paths[0]) == SCARP_PATH_REMOTE &&
           (!heights_url || !heights_url[0] || (own_url && own_url[0]));
}

void reading_add_features(scarp_dataset_desc *desc) {
    if (!desc->features_path && reading_may_use(desc, "SCARP_FEATURES_URL")) {
        desc->features_path = "earth";
    }
}

bool load_edits(scarp_terrain *terrain, const scarp_dataset *dataset, const char *path,
                const scarp_reporter *reporter, scarp_error *error) {
    if (scarp_terrain_load_edits(terrain, path, error) != SCARP_OK) {
        return false;
    }
    if (dataset && scarp_dataset_describe(dataset).body != SCARP_BODY_UNKNOWN &&
        !scarp_edits_describe(path).has_place) {
        report_note(reporter,
                    "%s does not say where its edits were made, so check that they are in the "
                    "right place; the viewer's next save keeps them there",
                    path);
    }
    return true;
}
