// `scarp pack` and `scarp export`: a terrain in another format, with its edits baked in.
#include "app/cli/crop_option.h"
#include "app/cli/overwrite_check.h"
#include "app/common/scene/camera_options.h"
#include "app/products/export/mesh_export.h"
#include "base/reporter.h"
#include "base/status.h"
#include "system/terminal.h"

#include <scarp/terrain.h>

typedef enum layer_kind {
    LAYER_NONE,
    LAYER_SLOPE,
    LAYER_ASPECT,
    LAYER_HILLSHADE,
    LAYER_VIEWSHED,
    LAYER_SUN_HOURS,
} layer_kind;

enum { MOST_PIECES_A_SIDE = 32 };

typedef struct convert_settings {
    scene_options scene; ///< A pack has only its reading and its edits.
    const char *output;
    double max_error_m;
    scarp_area crop_m;
    bool stretch;
    int texture_px;
    option_numbers base_m;
    double print_width_mm, print_base_mm;
    scarp_texel pieces;
    option_paths tracks;
    layer_kind layer;
    camera_options standpoint;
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
    scarp_save_desc to = {settings->output,
                          settings->max_error_m,
                          .reporter = call->reporter,
                          .crop_m = settings->crop_m,
                          .stretch = settings->stretch,
                          .derive = settings->layer == LAYER_SLOPE       ? scarp_slope_source
                                    : settings->layer == LAYER_ASPECT    ? scarp_aspect_source
                                    : settings->layer == LAYER_HILLSHADE ? scarp_hillshade_source
                                                                         : NULL,
                          .in_bytes = settings->layer == LAYER_HILLSHADE};
    if (save == scarp_dataset_pack) {
        reading_add_features(&from);
    }
    interrupt_catch();
    if (save == scarp_dataset_pack && !edits_path) {
        return scarp_pack_files(&from, &to, error) == SCARP_OK;
    }
    from.on_demand = !edits_path;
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

static bool check_piece_names(const mesh_export_desc *desc, const invocation *call,
                              scarp_error *error) {
    path_list outputs = {0};
    bool listed = true;
    for (int64_t i = 0; i < desc->pieces.x * desc->pieces.z && listed; i++) {
        char name[PATH_LIMIT];
        listed = path_list_add(&outputs, mesh_piece_name(desc, i, name));
    }
    bool safe = (listed || fail_memory(error, desc->path) == SCARP_OK) &&
                overwrite_check(call, &outputs, error);
    path_list_free(&outputs);
    return safe;
}

static bool export_mesh(const convert_settings *settings, const invocation *call,
                        scarp_error *error) {
    scene_options options = settings->scene;
    options.without_gl = path_has_extension(settings->output, "stl");
    options.drawing.sea_given |= options.without_gl; // Or else it would tell of the sea.
    track route = {0};
    mesh_export_desc desc = {settings->output,
                             settings->crop_m,
                             options_given(&call->given, "max-error") ? settings->max_error_m : NAN,
                             settings->texture_px,
                             settings->base_m.count ? settings->base_m.values[0] : NAN,
                             settings->print_width_mm,
                             settings->print_base_mm,
                             &route,
                             settings->pieces};
    scene world = {0};
    bool done = check_piece_names(&desc, call, error) &&
                track_read(&route, settings->tracks.paths, settings->tracks.count, &call->reporter,
                           error) &&
                scene_open(&world, &options, call, NULL, error) &&
                (!settings->tracks.count || track_place(&route, &world, error)) &&
                mesh_export(&world, &desc, &call->reporter, error);
    track_free(&route);
    scene_close(&world);
    return done;
}

/// Returns NULL on failure.
static scarp_analysis *start_analysis(const convert_settings *settings, scene *world,
                                      const scarp_reporter *reporter, scarp_error *error) {
    bool is_viewshed = settings->layer == LAYER_VIEWSHED;
    if (is_viewshed && !camera_options_stand(&settings->standpoint, world, &(track){0}, reporter,
                                             &world->view.camera.eye_m, error)) {
        return NULL;
    }
    if (!is_viewshed && world->look.utc_s == 0) {
        scene_adopt_today(world, &world->look);
        report_note(reporter, world->look.has_place
                                  ? "the hours of sun are today's; --when gives another day"
                                  : "the terrain has no place on Earth, so the hours of sun are "
                                    "those of early April at 40 degrees north");
    }
    scarp_analysis_desc desc =
        scene_analysis_desc(world, is_viewshed ? SCARP_ANALYSIS_VIEWSHED : SCARP_ANALYSIS_SUN_HOURS,
                            world->view.camera.eye_m);
    return scarp_analysis_create(&desc, error);
}

static bool export_analysis(const convert_settings *settings, const invocation *call,
                            scarp_error *error) {
    scene_options options = camera_options_start(&settings->standpoint, settings->scene);
    options.without_gl = true;
    options.drawing.detail = 0;
    scene world;
    interrupt_catch();
    if (!scene_open(&world, &options, call, NULL, error)) {
        return false;
    }
    scarp_analysis *analysis = start_analysis(settings, &world, &call->reporter, error);
    bool done = analysis && scarp_dataset_export(
                                world.dataset,
                                &(scarp_save_desc){settings->output, .reporter = call->reporter,
                                                   .crop_m = settings->crop_m,
                                                   .layer = scarp_analysis_source(analysis),
                                                   .in_bytes = settings->layer == LAYER_VIEWSHED},
                                error) == SCARP_OK;
    scarp_analysis_destroy(analysis);
    scene_close(&world);
    return done;
}

/// What is wrong with the options of a layer or a print, or NULL.
static const char *product_problem(const convert_settings *settings) {
    const char *path = settings->output;
    const camera_options *standpoint = &settings->standpoint;
    bool has_base = settings->print_base_mm > 0;
    if (settings->layer != LAYER_NONE && !path_has_extension(path, "tif tiff")) {
        return "--layer is for .tif";
    }
    if (settings->layer != LAYER_VIEWSHED &&
        (camera_options_have_place(standpoint) || camera_options_have_height(standpoint))) {
        return "a standpoint is for --layer viewshed";
    }
    if ((settings->print_width_mm > 0 || settings->pieces.x * settings->pieces.z > 1) &&
        !path_has_extension(path, "stl")) {
        return "--print-width and --pieces are for .stl";
    }
    if (settings->print_width_mm == 0 && (has_base || settings->tracks.count)) {
        return "--print-base and --track need --print-width";
    }
    return has_base && (settings->base_m.count || settings->scene.drawing.look.block_m > 0)
               ? "give only one of --print-base, --base and --block"
               : NULL;
}

static bool run_export(const void *options, const invocation *call, scarp_error *error) {
    const convert_settings *settings = options;
    const char *path = settings->output;
    bool is_mesh = path_has_extension(path, "stl glb");
    const char *problem = product_problem(settings);
    if (!is_mesh && !path_has_extension(path, "r32 f32 r16 raw png tif tiff")) {
        problem = "an export's name must end in .r32, .r16, .png, .tif, .stl or .glb";
    } else if (settings->stretch && !path_has_extension(path, "png r16 raw")) {
        problem = "--stretch is for .png and .r16";
    } else if (settings->base_m.count &&
               (!path_has_extension(path, "stl") || settings->scene.drawing.look.block_m > 0)) {
        problem = "--base is for .stl, in place of --block";
    } else if (!is_mesh && settings->scene.drawing.view.exaggeration != 1) {
        problem = "--exaggeration is for .stl and .glb; --height-scale scales heights";
    } else if (!problem && settings->layer >= LAYER_VIEWSHED) {
        return (settings->layer != LAYER_VIEWSHED ||
                camera_options_check_standpoint(&settings->standpoint, "a viewshed", error)) &&
               export_analysis(settings, call, error);
    } else if (!problem) {
        return is_mesh ? export_mesh(settings, call, error)
                       : convert(settings, call, scarp_dataset_export, error);
    }
    return failed(error, SCARP_BAD_ARGUMENT, "%s: %s", path, problem);
}

static bool read_pieces(const char *text, void *field) {
    scarp_texel *pieces = field;
    return read_dimensions(text, MOST_PIECES_A_SIDE, &pieces->x, &pieces->z);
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
    {"layer", "slope|aspect|hillshade|viewshed|sun-hours",
     "Writes this to a .tif in place of the heights", OPTION_CHOICE, FIELD(layer),
     .min = LAYER_SLOPE},
    {"stretch", NULL, "Spreads the heights over all of a .png's or .r16's range", OPTION_FLAG,
     FIELD(stretch), .field = "stretch"},
    {"max-error", "METRES", "How far a mesh may be from the data, for fewer triangles",
     OPTION_NUMBER, FIELD(max_error_m), .preset = "0", .max = 1e6},
    {"base", "METRES", "The height of an .stl's base above the sea", OPTION_NUMBERS, FIELD(base_m),
     .min = -1e7, .max = 1e7},
    {"print-width", "MM", "An .stl's size from west to east; it is then in millimetres",
     OPTION_NUMBER, FIELD(print_width_mm), .min = 1, .max = 1e5},
    {"print-base", "MM", "A print's thickness under its lowest ground (default 3)", OPTION_NUMBER,
     FIELD(print_base_mm), .min = 0.1, .max = 1e4},
    {"pieces", "COLSxROWS", "Cuts an .stl into files that join, named as OUT_r1_c2.stl",
     OPTION_CUSTOM, FIELD(pieces), .preset = "1x1", .parse = read_pieces,
     .expected = "COLSxROWS, each from 1 to 32"},
    {"track", "FILE", "Raises its lines on a print; may be repeated", OPTION_INPUTS, FIELD(tracks),
     .field = "scarp_vectors_read"},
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
    .summary = "Writes the heights, a layer such as slope, or a mesh, for other programs",
    .details =
        "GeoTIFF keeps the georeferencing. It and .r32 are exact; .r16 and .png have 16 bits.\n"
        "An .stl is a closed solid, and a .glb is a surface with the imagery or the look on it.\n"
        "Of the drawing options, --edits counts for all, --exaggeration for both meshes,\n"
        "--block for the solid's base, and --when for hours of sun. Those of the look are for the\n"
        ".glb's texture.",
    .example = "scarp export alps.scarp -o alps.tif",
    .min_operands = 1,
    .max_operands = ANY_OPERANDS,
    .settings_bytes = sizeof(convert_settings),
    .groups = {{"Options", EXPORT_OPTIONS, 0},
               {"Standpoint, for a viewshed", STANDPOINT_OPTIONS,
                offsetof(convert_settings, standpoint)},
               SCENE_GROUPS(convert_settings)},
    .run = run_export,
};
