#include "app/bench/stream_sweep.h"

#include "base/status.h"

#include <SDL_stdinc.h>
#include <math.h>
#include <string.h>

/// In the order of their enums.
static const char *const METHODS[] = {"direct", "orphan", "ring", "full", "mapped", "thread", NULL};
static const char *const FORMATS[] = {"r32f", "r16", "rg8", "rgba8", "bc1", "bc4", "bc7", NULL};
static const char *const STORAGES[] = {"mutable", "immutable", "array", NULL};
static const char *const MOTIONS[] = {"x", "z", "diagonal", "circle", "jitter", "teleport", NULL};

/// The first value on each axis is the base case's.
static const option_numbers USUAL[AXIS_COUNT] = {
    [AXIS_SIZE] = {4, {1024, 256, 512, 2048}},
    [AXIS_FORMAT] = {7,
                     {FORMAT_R32F, FORMAT_R16, FORMAT_RG8, FORMAT_RGBA8, FORMAT_BC1, FORMAT_BC4,
                      FORMAT_BC7}},
    [AXIS_MULTIPLE] = {4, {4, 1, 16, 64}},
    [AXIS_LEVELS] = {3, {1, 2, 4}},
    [AXIS_SPEED] = {4, {4, 1, 16, 64}},
    [AXIS_MOTION] = {6,
                     {MOTION_DIAGONAL, MOTION_X, MOTION_Z, MOTION_CIRCLE, MOTION_JITTER,
                      MOTION_TELEPORT}},
    [AXIS_STORAGE] = {3, {STORAGE_MUTABLE, STORAGE_IMMUTABLE, STORAGE_ARRAY}},
    [AXIS_TILE] = {2, {0, 64}},
    [AXIS_METHOD] = {6, {0, 1, 2, 4, 5, 3}}, // With `full` last.
};

/// The most texels that a case may have, so that a slip of the hand does not exhaust the memory.
#define MAX_CASE_TEXELS 0x1p28

const char *sweep_method_name(scarp_upload_method method) {
    return METHODS[method - SCARP_UPLOAD_DIRECT];
}

const char *sweep_method_summary(const char *name) {
    static const char *const summaries[] = {"glTexSubImage2D from client memory",
                                            "through a pixel buffer, orphaned when full",
                                            "copied into a persistently mapped buffer",
                                            "the whole texture in every frame: no streaming",
                                            "generated in a persistently mapped buffer",
                                            "from a second thread with a shared context"};
    for (size_t i = 0; i < sizeof summaries / sizeof *summaries; i++) {
        if (strcmp(METHODS[i], name) == 0) {
            return summaries[i];
        }
    }
    return "";
}

const char *sweep_format_name(stream_format format) {
    return FORMATS[format];
}

const char *sweep_motion_name(stream_motion motion) {
    return MOTIONS[motion];
}

const char *sweep_storage_name(texture_storage storage) {
    return STORAGES[storage];
}

static bool read_words(const char *text, const char *const *names, option_numbers *places) {
    for (places->count = 0; places->count < OPTION_MAX_NUMBERS; text++) {
        size_t length = strcspn(text, ",");
        int place = 0;
        while (names[place] && (strlen(names[place]) != length ||
                                SDL_strncasecmp(names[place], text, length) != 0)) {
            place++;
        }
        places->values[places->count++] = place;
        text += length;
        if (!names[place] || !*text) {
            return names[place] != NULL;
        }
    }
    return false;
}

static bool read_methods(const char *text, void *field) {
    return read_words(text, METHODS, field);
}

static bool read_formats(const char *text, void *field) {
    return read_words(text, FORMATS, field);
}

static bool read_motions(const char *text, void *field) {
    return read_words(text, MOTIONS, field);
}

static bool read_storages(const char *text, void *field) {
    return read_words(text, STORAGES, field);
}

#define AXIS(axis) .offset = offsetof(sweep_options, axes[axis])

/// In the order of the axes.
const option_row SWEEP_OPTIONS[] = {
    {"size", "TEXELS,...", "The side of each texture (base 1024)", OPTION_NUMBERS, AXIS(AXIS_SIZE),
     .min = 8, .max = 16384},
    {"format", "NAME,...", "r32f (base), r16, rg8, rgba8, bc1, bc4, bc7", OPTION_CUSTOM,
     AXIS(AXIS_FORMAT), .parse = read_formats,
     .expected = "some of r32f,r16,rg8,rgba8,bc1,bc4,bc7"},
    {"multiple", "TEXELS,...", "The step by which a window moves (base 4)", OPTION_NUMBERS,
     AXIS(AXIS_MULTIPLE), .min = 1, .max = 4096},
    {"levels", "N,...", "Each moves at half the speed of the one before (base 1)", OPTION_NUMBERS,
     AXIS(AXIS_LEVELS), .min = 1, .max = STREAM_MAX_LEVELS},
    {"speed", "TEXELS,...", "A frame, on the finest level (base 4)", OPTION_NUMBERS,
     AXIS(AXIS_SPEED), .min = 1, .max = 16384},
    {"motion", "NAME,...",
     "x (column strips), z (row strips), diagonal (base), circle, jitter, teleport", OPTION_CUSTOM,
     AXIS(AXIS_MOTION), .parse = read_motions,
     .expected = "some of x,z,diagonal,circle,jitter,teleport"},
    {"storage", "NAME,...", "mutable (base), immutable, array (immutable, a layer for each level)",
     OPTION_CUSTOM, AXIS(AXIS_STORAGE), .parse = read_storages,
     .expected = "some of mutable,immutable,array"},
    {"tile", "TEXELS,...",
     "Moves by tiles of this side, and uploads each alone; 0 (base) for strips", OPTION_NUMBERS,
     AXIS(AXIS_TILE), .max = 4096},
    {"method", "NAME,...", "direct, orphan, ring, mapped, thread, full (default all)",
     OPTION_CUSTOM, AXIS(AXIS_METHOD), .parse = read_methods,
     .expected = "some of direct,orphan,ring,mapped,thread,full"},
    {0},
};

static stream_case case_of(const int values[AXIS_COUNT]) {
    stream_case config = {.method =
                              (scarp_upload_method)(SCARP_UPLOAD_DIRECT + values[AXIS_METHOD]),
                          .format = (stream_format)values[AXIS_FORMAT],
                          .motion = (stream_motion)values[AXIS_MOTION],
                          .size_texels = values[AXIS_SIZE],
                          .multiple_texels = values[values[AXIS_TILE] ? AXIS_TILE : AXIS_MULTIPLE],
                          .levels = values[AXIS_LEVELS],
                          .speed_texels = values[AXIS_SPEED],
                          .storage = (texture_storage)values[AXIS_STORAGE],
                          .tile_texels = values[AXIS_TILE]};
    // These two have no speed to choose: one gets nowhere, and one crosses a window a frame.
    if (config.motion == MOTION_JITTER || config.motion == MOTION_TELEPORT) {
        config.speed_texels = config.motion == MOTION_JITTER ? 0 : config.size_texels;
    }
    return config;
}

static bool add_case(sweep *plan, stream_case config, scarp_error *error) {
    for (int i = 0; i < plan->count; i++) {
        if (memcmp(&plan->cases[i], &config, sizeof config) == 0) {
            return true;
        }
    }
    if (plan->count == SWEEP_MAX_CASES) {
        return failed(error, SCARP_BAD_ARGUMENT,
                      "the sweep has over %d combinations; give fewer values", SWEEP_MAX_CASES);
    }
    if ((double)config.size_texels * config.size_texels * config.levels > MAX_CASE_TEXELS) {
        return failed(error, SCARP_BAD_ARGUMENT,
                      "--levels %d with --size %d is over the limit of 2^28 texels", config.levels,
                      config.size_texels);
    }
    plan->cases[plan->count++] = config;
    return true;
}

/// Adds every combination of the axes from `axis` on.
static bool add_product(sweep *plan, const option_numbers *axes, int axis, int values[AXIS_COUNT],
                        scarp_error *error) {
    if (axis == AXIS_COUNT) {
        return add_case(plan, case_of(values), error);
    }
    for (int i = 0; i < axes[axis].count; i++) {
        double value = axes[axis].values[i];
        if (value != floor(value)) {
            return failed(error, SCARP_BAD_ARGUMENT, "--%s needs whole numbers, not %g",
                          SWEEP_OPTIONS[axis].name, value);
        }
        values[axis] = (int)value;
        if (!add_product(plan, axes, axis + 1, values, error)) {
            return false;
        }
    }
    return true;
}

bool sweep_plan(sweep *plan, const sweep_options *options, scarp_error *error) {
    option_numbers axes[AXIS_COUNT];
    bool chosen = false;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        bool given = options->axes[axis].count > 0;
        axes[axis] = given ? options->axes[axis] : USUAL[axis];
        if (axis != AXIS_METHOD) {
            axes[axis].count = given ? axes[axis].count : 1;
            chosen |= given;
        }
    }
    plan->count = 0;
    int values[AXIS_COUNT] = {0};
    bool planned = add_product(plan, axes, 0, values, error);
    for (int axis = 0; axis < AXIS_METHOD && planned && !chosen; axis++) {
        axes[axis].count = USUAL[axis].count;
        planned = add_product(plan, axes, 0, values, error);
        axes[axis].count = 1;
    }
    return planned;
}
