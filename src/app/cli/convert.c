// `scarp pack` and `scarp export`: a terrain in another format, with its edits baked in.
#include "app/reading.h"
#include "base/status.h"
#include "dataset/input_files.h"
#include "system/terminal.h"

#include <scarp/terrain.h>

typedef struct convert_settings {
    reading_options reading;
    const char *output, *edits_path;
    double max_error_m;
} convert_settings;

typedef scarp_status dataset_saver(const scarp_dataset *dataset, const scarp_save_desc *desc,
                                   scarp_error *error);

static bool save_with_edits(const scarp_dataset *dataset, const char *edits_path,
                            dataset_saver *save, scarp_save_desc desc, scarp_error *error) {
    scarp_terrain *terrain =
        scarp_terrain_create(&(scarp_terrain_desc){.base = scarp_dataset_heights(dataset)}, error);
    bool done = terrain && scarp_terrain_load_edits(terrain, edits_path, error) == SCARP_OK;
    if (done) {
        desc.heights = scarp_terrain_source(terrain);
        done = save(dataset, &desc, error) == SCARP_OK;
    }
    scarp_terrain_destroy(terrain);
    return done;
}

static bool convert(const convert_settings *settings, const invocation *call, dataset_saver *save,
                    scarp_error *error) {
    scarp_dataset_desc from = reading_desc(&settings->reading, call, call->operand_count);
    scarp_save_desc to = {settings->output, settings->max_error_m, .reporter = call->reporter};
    interrupt_catch();
    if (save == scarp_dataset_pack && !settings->edits_path) {
        return scarp_pack_files(&from, &to, error) == SCARP_OK;
    }
    scarp_dataset *dataset = scarp_dataset_open(&from, error);
    bool done = dataset && (settings->edits_path
                                ? save_with_edits(dataset, settings->edits_path, save, to, error)
                                : save(dataset, &to, error) == SCARP_OK);
    scarp_dataset_close(dataset);
    return done;
}

static bool run_pack(const void *settings, const invocation *call, scarp_error *error) {
    // In `pack -o tiles/*.tif`, the shell makes the first tile the output.
    const char *path = ((const convert_settings *)settings)->output;
    if (!path_is_stream(path) && path_stamp(path).size_bytes > 0 && !dataset_is_pack(path)) {
        fail(error, SCARP_BAD_ARGUMENT,
             "%s is not a pack, so it is not replaced; write to another file", path);
        return false;
    }
    return convert(settings, call, scarp_dataset_pack, error);
}

static bool run_export(const void *settings, const invocation *call, scarp_error *error) {
    return convert(settings, call, scarp_dataset_export, error);
}

#define FIELD(name) .offset = offsetof(convert_settings, name)
#define EDITS_ROW \
    { "edits", "FILE", "Edits to bake into the heights", OPTION_INPUT, FIELD(edits_path) }

static const option_row PACK_OPTIONS[] = {
    {"output", "OUT.scarp", "The pack", OPTION_OUTPUT, FIELD(output), .letter = 'o',
     .required = true},
    {"max-error", "METRES", "How far a height may move, for a smaller pack", OPTION_NUMBER,
     FIELD(max_error_m), .preset = "0", .max = 1e6},
    EDITS_ROW,
    {0},
};

static const option_row EXPORT_OPTIONS[] = {
    {"output", "OUT", "The heights, as .r32, .r16, .png or .tif", OPTION_OUTPUT, FIELD(output),
     .letter = 'o', .required = true},
    EDITS_ROW,
    {0},
};

const command PACK_COMMAND = {
    .name = "pack",
    .operands = "TERRAIN",
    .summary = "Writes a pack, which opens at once and streams from disk at any size",
    .example = "scarp pack tiles/ --imagery photo.tif -o alps.scarp",
    .min_operands = 1,
    .max_operands = ANY_OPERANDS,
    .settings_bytes = sizeof(convert_settings),
    .groups = {{"Options", PACK_OPTIONS, 0},
               {"Reading", READING_OPTIONS, offsetof(convert_settings, reading)}},
    .run = run_pack,
};

const command EXPORT_COMMAND = {
    .name = "export",
    .operands = "TERRAIN",
    .summary = "Writes the heights for other programs",
    .details =
        "GeoTIFF keeps the georeferencing. It and .r32 are exact; .r16 and .png have 16 bits.",
    .example = "scarp export alps.scarp -o alps.tif",
    .min_operands = 1,
    .max_operands = ANY_OPERANDS,
    .settings_bytes = sizeof(convert_settings),
    .groups = {{"Options", EXPORT_OPTIONS, 0},
               {"Reading", READING_OPTIONS, offsetof(convert_settings, reading)}},
    .run = run_export,
};
