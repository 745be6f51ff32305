// `scarp pack` and `scarp export`: a terrain in another format, with its edits baked in.
#include "app/cli/crop_option.h"
#include "app/products/export/mesh_export.h"
#include "base/status.h"
#include "system/terminal.h"

#include <scarp/terrain.h>

typedef struct convert_settings {
    scene_options scene; ///< A pack has only its reading and its edits.
    const char *output;
    double max_error_m;
    scarp_area crop_m;
    bool stretch;
    int texture_px;
    option_numbers base_m;
} convert_settings;

typedef scarp_status dataset_saver(const scarp_dataset *dataset, const scarp_save_desc *desc,
                                   scarp_error *error);

static bool save_with_edits(const scarp_dataset *dataset, const char *edits_path,
                            dataset_saver *save, scarp_save_desc desc, scarp_error *error) {
    scarp_terrain *terrain =
        scarp_terrain_create(&(scarp_terrain_desc){.base = scarp_dataset_heights(dataset)}, error);
    bool done = terrain && load_edits(terrain, dataset, edits_path, &desc.reporter, error);
    if (done) {
        desc.heights = scarp_terrain_source(terrain);
        done = save(dataset, &desc, error) == SCARP_OK;
    }
    scarp_terrain_destroy(terrain);
    return done;
}

static bool convert(const convert_settings *settings, const invocation *call, dataset_saver *save,
                    scarp_error *error) {
    const char *edits_path = settings->scene.drawing.edits_path;
    scarp_dataset_desc from = reading_desc(&settings->scene.reading, call, call->operand_count);
    scarp_save_desc to = {settings->output, settings->max_error_m, .reporter = call->reporter,
                          .crop_m = settings->crop_m, .stretch = settings->stretch};
    if (save == scarp_dataset_pack) {
        reading_add_features(&from);
    }
    interrupt_catch();
    if (save == scarp_dataset_pack && !edits_path) {
        return scarp_pack_files(&from, &to, error) == SCARP_OK;
    }
    scarp_dataset *dataset = scarp_dataset_open(&from, error);
    bool done = dataset && (edits_path ? save_with_edits(dataset, edits_path, save, to, error)
                                       : save(dataset, &to, error) == SCARP_OK);
    scarp_dataset_close(dataset);
    return done;
}

static bool run_pack(const void *settings, const invocation *call, scarp_error *error) {
    // In `pack -o tiles/*.tif`, the shell makes the first tile the output.
    const char *path = ((const convert_settings *)settings)->output;
    if (!path_is_stream(path) && path_stamp(path).size_bytes > 0 &&
        scarp_dataset_path_kind(path) != SCARP_PATH_PACK) {
        return failed(error, SCARP_BAD_ARGUMENT,
                      "%s is not a pack, so it is not replaced; write to another file", path);
    }
    return convert(settings, call, scarp_dataset_pack, error);
}

static bool export_mesh(const convert_settings *settings, const invocation *call,
                        scarp_error *error) {
    scene_options options = settings->scene;
    options.without_gl = path_has_extension(settings->output, "stl");
    options.drawing.sea_given |= options.without_gl; // Or else it would tell of the sea.
    mesh_export_desc desc = {settings->output, settings->crop_m, settings->max_error_m,
                             settings->texture_px,
                             settings->base_m.count ? settings->base_m.values[0] : NAN};
    scene world;
    if (!scene_open(&world, &options, call, NULL, error)) {
        return false;
    }
    bool done = mesh_export(&world, &desc, &call->reporter, error);
    scene_close(&world);
    return done;
}

static bool run_export(const void *options, const invocation *call, scarp_error *error) {
    const convert_settings *settings = options;
    const char *path = settings->output;
    bool is_mesh = path_has_extension(path, "stl glb");
    const char *problem = NULL;
    if (!is_mesh && !path_has_extension(path, "r32 f32 r16 raw png tif tiff")) {
        problem = "an export's name must end in .r32, .r16, .png, .tif, .stl or .glb";
    } else if (settings->stretch && !path_has_extension(path, "png r16 raw")) {
        problem = "--stretch is for .png and .r16";
    } else if (settings->base_m.count &&
               (!path_has_extension(path, "stl") || settings->scene.drawing.look.block_m > 0)) {
        problem = "--base is for .stl, in place of --block";
    } else if (!is_mesh && settings->scene.drawing.view.exaggeration != 1) {
        problem = "--exaggeration is for .stl and .glb; --height-scale scales heights";
    } else {
        return is_mesh ? export_mesh(settings, call, error)
                       : convert(settings, call, scarp_dataset_export, error);
    }
    return failed(error, SCARP_BAD_ARGUMENT, "%s: %s", path, problem);
}

#define FIELD(name) .offset = offsetof(convert_settings, name)

static const option_row PACK_OPTIONS[] = {
    {"output", "OUT.scarp", "The pack", OPTION_OUTPUT, FIELD(output), .letter = 'o',
     .required = true},
    {"max-error", "METRES", "How far a height may move, for a smaller pack", OPTION_NUMBER,
     FIELD(max_error_m), .preset = "0", .max = 1e6},
    {"edits", "FILE", "Edits to bake in", OPTION_INPUT, FIELD(scene.drawing.edits_path)},
    {0},
};

static const option_row EXPORT_OPTIONS[] = {
    {"output", "OUT", "Heights as .r32, .r16, .png or .tif, or a mesh as .stl or .glb",
     OPTION_OUTPUT, FIELD(output), .letter = 'o', .required = true},
    CROP_OPTION("Only this part: its north-west corner and its size, in metres",
                offsetof(convert_settings, crop_m)),
    {"stretch", NULL, "Spreads the heights over all of a .png's or .r16's range", OPTION_FLAG,
     FIELD(stretch), .field = "stretch"},
    {"max-error", "METRES", "How far a mesh may be from the data, for fewer triangles",
     OPTION_NUMBER, FIELD(max_error_m), .preset = "0", .max = 1e6},
    {"base", "METRES", "The height of an .stl's base above the sea", OPTION_NUMBERS, FIELD(base_m),
     .min = -1e7, .max = 1e7},
    {"texture", "PX", "The longer side of a .glb's texture", OPTION_INTEGER, FIELD(texture_px),
     .preset = "2048", .min = 1, .max = 8192},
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
               {"Reading", READING_OPTIONS, offsetof(convert_settings, scene.reading)}},
    .run = run_pack,
};

const command EXPORT_COMMAND = {
    .name = "export",
    .operands = "TERRAIN",
    .summary = "Writes the heights, or a mesh, for other programs",
    .details =
        "GeoTIFF keeps the georeferencing. It and .r32 are exact; .r16 and .png have 16 bits.\n"
        "An .stl is a closed solid, and a .glb is a surface with the imagery or the look on it.\n"
        "Of the drawing options, --edits counts for all, --exaggeration for both meshes, and\n"
        "--block for the solid's base. Those of the look are for the .glb's texture.",
    .example = "scarp export alps.scarp -o alps.tif",
    .min_operands = 1,
    .max_operands = ANY_OPERANDS,
    .settings_bytes = sizeof(convert_settings),
    .groups = {{"Options", EXPORT_OPTIONS, 0}, SCENE_GROUPS(convert_settings)},
    .run = run_export,
};
