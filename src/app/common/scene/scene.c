#include "app/common/scene/scene.h"

#include "app/common/gl/picture.h"
#include "app/common/io/console.h"
#include "app/common/io/notation.h"
#include "app/common/scene/default_sea.h"
#include "app/common/scene/height_grid.h"
#include "base/cover_source.h"
#include "base/status.h"
#include "system/folders.h"

#include <scarp/vectors.h>

#include <SDL_thread.h>
#include <stdlib.h>
#include <string.h>

typedef struct terrain_job {
    scene *world;
    const scene_options *options;
    const invocation *call;
    scarp_error error;
} terrain_job;

/// Endless tiles near their edits are opened where those were made, to get the same detail.
static void start_at_edits(scarp_dataset_desc *dataset, const scarp_edits_info *edits) {
    const double near_deg = 1;
    bool is_near = hypot(dataset->start.latitude_deg - edits->start.latitude_deg,
                         dataset->start.longitude_deg - edits->start.longitude_deg) < near_deg;
    if (edits->has_start && (is_near || !dataset->has_start)) {
        dataset->has_start = true;
        dataset->start = edits->start;
    }
}

/// Also suits the look and the terrain's descriptor to it.
static bool open_dataset(terrain_job *job, scarp_terrain_desc *terrain) {
    scene *world = job->world;
    const drawing_options *drawing = &job->options->drawing;
    scarp_dataset_desc dataset =
        reading_desc(&job->options->reading, job->call, job->call->operand_count);
    scarp_edits_info edits = scarp_edits_describe(drawing->edits_path);
    bool is_full = world->look.shading == SCARP_SHADING_FULL;
    world->may_search = reading_may_use(&dataset, "SCARP_SEARCH_URL");
    if (job->options->start_name && !dataset.has_start && world->may_search) {
        scarp_vectors found;
        if (scarp_vectors_search(&found, job->options->start_name, NULL, &job->error) != SCARP_OK) {
            return false;
        }
        dataset.has_start = found.point_count > 0;
        dataset.start = dataset.has_start ? found.points[0].place : dataset.start;
        scarp_vectors_free(&found);
    }
    if (is_full) {
        reading_add_features(&dataset);
    }
    start_at_edits(&dataset, &edits);
    world->dataset = scarp_dataset_open(&dataset, &job->error);
    if (!world->dataset) {
        return false;
    }
    scarp_dataset_info info = scarp_dataset_describe(world->dataset);
    scarp_look *look = &world->look;
    look->low_m = info.min_m;
    look->high_m = info.max_m;
    if (info.body == SCARP_BODY_OTHER && look->ground == SCARP_GROUND_AUTO) {
        look->ground = SCARP_GROUND_BARREN;
        look->no_clouds = true;
    }
    const scarp_feature_source *features = scarp_dataset_features(world->dataset);
    if (!drawing->sea_given && (is_full || info.cols > 0)) {
        look->no_sea = !dataset_has_sea(world->dataset, &job->call->reporter);
    }
    bool is_seen = is_full && (!job->options->without_gl || job->options->is_drawn_later);
    terrain->find_lakes = info.body == SCARP_BODY_EARTH && !(drawing->sea_given && look->no_sea) &&
                          is_seen && !features;
    terrain->features = is_seen ? features : NULL;
    // A map draws roads on the finer levels, and reads its heights from the data's own.
    terrain->detail =
        features && look->map != SCARP_MAP_NONE ? fmax(terrain->detail, 1e-9) : terrain->detail;
    terrain->base = scarp_dataset_heights(world->dataset);
    return true;
}

static void note_guessed_lakes(const terrain_job *job) {
    const scarp_cover_source *cover = scarp_terrain_source(job->world->terrain)->cover;
    lake_bounds lakes[LAKE_LIMIT];
    if (cover->list_lakes(cover->control.user, lakes) > 0 && lakes[0].is_flat &&
        job->world->look.map == SCARP_MAP_NONE) {
        report_note(&job->call->reporter, "level ground in hollows is drawn as lakes, which is a "
                                          "guess; --sea-level none leaves it dry");
    }
}

static int open_terrain(void *user) {
    terrain_job *job = user;
    scene *world = job->world;
    const drawing_options *drawing = &job->options->drawing;
    scarp_terrain_desc terrain = {.seed = drawing->seed, .detail = drawing->detail};
    if (job->call->operand_count == 0) {
        int stored = scarp_edits_describe(drawing->edits_path).world;
        world->version = terrain.world = drawing->world ? drawing->world : stored ? stored : 2;
        // The endless world has its view north from the origin.
        world->look.glade_m = (scarp_area){{-25, -170}, {25, 0}};
    } else if (!open_dataset(job, &terrain)) {
        return 1;
    }
    world->terrain = scarp_terrain_create(&terrain, &job->error);
    if (!world->terrain ||
        (drawing->edits_path && !load_edits(world->terrain, world->dataset, drawing->edits_path,
                                            &job->call->reporter, &job->error))) {
        return 1;
    }
    note_guessed_lakes(job);
    scarp_source data = *scarp_terrain_source(world->terrain);
    // The procedural world's finest surface is its truth.
    data.finest_level = world->dataset ? 0 : data.finest_level;
    data.provenance = NULL;
    data.request = terrain.base && terrain.base->request ? data.request : NULL;
    world->data = scarp_terrain_create(&(scarp_terrain_desc){.base = &data}, &job->error);
    return 0;
}

static bool open_terrain_and_context(terrain_job *job, const char *title, scarp_error *error) {
    scene *world = job->world;
    const drawing_options *drawing = &job->options->drawing;
    context_desc window = {title, world->view.width_px, world->view.height_px, .gpu = drawing->gpu};
    SDL_Thread *opener = SDL_CreateThread(open_terrain, "open terrain", job);
    if (!opener) {
        open_terrain(job);
    }
    bool has_gl = !job->options->without_gl && context_open(&world->gl, &window, error) &&
                  (drawing->upload_method != SCARP_UPLOAD_THREAD ||
                   context_open_shared(&world->upload_gl, error));
    SDL_WaitThread(opener, NULL);
    if (has_gl && !drawing->gpu.given && context_is_software() && context_device_count() > 1) {
        job->call->reporter.note(
            job->call->reporter.user,
            "drawing in software, though there are other devices; see 'scarp gpus'");
    }
    if (!world->data) {
        fail(error, job->error.status, "%s", job->error.message);
    }
    return (has_gl || job->options->without_gl) && world->data;
}

static scarp_dataset_info describe(const scene *world) {
    return world->dataset ? scarp_dataset_describe(world->dataset) : (scarp_dataset_info){0};
}

static bool check_moment(const scene *world, scarp_error *error) {
    scarp_view view = world->view;
    scarp_look look = world->look;
    scene_locate(world, &view, &look);
    return look.utc_s == 0 || look.has_place ||
           failed(error, SCARP_BAD_INPUT,
                  "--when needs a terrain that has latitudes and longitudes on Earth; give --time");
}

static void create_renderer(scene *world, const scene_options *options, scarp_error *error) {
    char programs[PATH_LIMIT];
    world->renderer = scarp_renderer_create(
        &(scarp_renderer_desc){
            .get_proc = SDL_GL_GetProcAddress,
            .heights = scarp_terrain_source(world->terrain),
            .imagery = world->dataset ? scarp_dataset_imagery(world->dataset) : NULL,
            .upload_method = options->drawing.upload_method,
            .mesh = options->drawing.mesh,
            .upload_context = &world->upload_gl,
            .make_current = context_make_current,
            .cache_folder = cache_path("programs/", true, programs) ? programs : NULL,
        },
        error);
}

bool scene_open(scene *opened, const scene_options *options, const invocation *call,
                const char *title, scarp_error *error) {
    *opened = (scene){.view = options->drawing.view,
                      .look = options->drawing.look,
                      .zone_h = moment_zone_h(options_given(&call->given, "when")),
                      .answers = options->drawing.answers,
                      .curvature = options->drawing.curvature,
                      .taa = options->drawing.taa,
                      .is_rescaled = options->reading.spacing_m.x != 0};
    opened->look.weather = drawing_weather(&options->drawing);
    opened->look.has_haze = true;
    if (opened->look.utc_s != 0 && opened->look.time_h != 0) {
        return failed(error, SCARP_BAD_ARGUMENT, "give only one of --time and --when");
    }
    if (call->operand_count == 0 && options->reading.imagery_path) {
        return failed(error, SCARP_BAD_ARGUMENT, "--imagery needs a TERRAIN to lie on");
    }
    if (!options->in_tiles &&
        !picture_fits_memory(opened->view.width_px, opened->view.height_px, error)) {
        return false;
    }
    terrain_job job = {opened, options, call, {0}};
    bool is_open = open_terrain_and_context(&job, title, error) && check_moment(opened, error) &&
                   scene_place_observer(opened, error);
    if (is_open && !options->without_gl) {
        create_renderer(opened, options, error);
        is_open = opened->renderer;
    }
    if (!is_open) {
        scene_close(opened);
    }
    return is_open;
}

bool scene_swap_terrain(scene *world, scene *spare, const scene_options *options,
                        scarp_error *error) {
    scarp_renderer_destroy(world->renderer);
    scene former = *world;
    *world = *spare;
    world->gl = former.gl;
    world->upload_gl = former.upload_gl;
    world->frame = former.frame;
    world->draw_meshes = former.draw_meshes;
    world->meshes_user = former.meshes_user;
    former.gl = former.upload_gl = (context){0};
    former.frame = (target){0};
    former.renderer = NULL;
    *spare = former;
    create_renderer(world, options, error);
    return world->renderer;
}

void scene_close(scene *opened) {
    target_destroy(&opened->frame);

    scarp_renderer_destroy(opened->renderer);
    scarp_analysis_destroy(opened->analysis);
    context_close(&opened->upload_gl);
    context_close(&opened->gl);
    scarp_terrain_destroy(opened->data);
    scarp_terrain_destroy(opened->terrain);
    scarp_dataset_close(opened->dataset);
    *opened = (scene){0};
}

static double over_sea_m(const scene *world, scarp_vec2 at_m, double ground_m) {
    const scarp_look *look = &world->look;
    return look->shading == SCARP_SHADING_FULL && !look->no_sea && ground_m < look->sea_level_m &&
                   !scarp_terrain_cover(world->terrain, at_m).is_inland
               ? look->sea_level_m
               : ground_m;
}

double scene_surface_m(const scene *world, scarp_vec2 at_m) {
    return over_sea_m(world, at_m, scarp_terrain_height_m(world->terrain, at_m));
}

double scene_data_surface_m(const scene *world, scarp_vec2 at_m) {
    return over_sea_m(world, at_m, scarp_terrain_height_m(world->data, at_m));
}

scarp_vec3 scene_data_eye_m(const scene *world, scarp_vec3 eye_m) {
    const double near_m = 30;
    scarp_vec2 at_m = {eye_m.x, eye_m.z};
    double drawn_m = scene_surface_m(world, at_m);
    double shift_m = scene_data_surface_m(world, at_m) - drawn_m;
    eye_m.y += eye_m.y - drawn_m < near_m && !isnan(shift_m) ? shift_m : 0;
    return eye_m;
}

void scene_set_queries_wait(scene *world, bool wait) {
    world->is_impatient = !wait;
    scarp_terrain_set_queries_wait(world->terrain, wait);
    scarp_terrain_set_queries_wait(world->data, wait);
}

scarp_location scene_locate(const scene *world, scarp_view *view, scarp_look *look) {
    scarp_dataset_info info = describe(world);
    // A terrain around a pole has a body, but no location.
    bool is_earthlike = info.body != SCARP_BODY_OTHER;
    scarp_location here = {.globe = {is_earthlike ? SCARP_EARTH_RADIUS_M : info.body_radius_m,
                                     .no_air = !is_earthlike}};
    scarp_vec2 at_m = {view->camera.eye_m.x, view->camera.eye_m.z};
    bool is_block = world->dataset && look->block_m > 0;
    if (is_block) { // It is seen from far outside.
        scarp_vec2 size_m = source_area_m(scarp_dataset_heights(world->dataset)).max;
        at_m = (scarp_vec2){size_m.x / 2, size_m.z / 2};
    }
    bool is_located = world->dataset && scarp_dataset_locate(world->dataset, at_m, &here);
    bool is_landscape = look->shading == SCARP_SHADING_FULL && look->map == SCARP_MAP_NONE;
    bool is_round = world->curvature == TRISTATE_AUTO
                        ? is_landscape && (info.body != SCARP_BODY_UNKNOWN || !world->dataset)
                        : world->curvature == TRISTATE_ON;
    view->globe = is_round && !is_block ? here.globe : (scarp_globe){0};
    if (world->is_rescaled) {
        memset(view->globe.terms, 0, sizeof view->globe.terms);
    }
    look->has_place = is_located && is_earthlike;
    look->latitude_deg = here.place.latitude_deg;
    look->longitude_deg = here.place.longitude_deg;
    look->north_yaw_deg = here.north_yaw_deg;
    return here;
}

bool scene_shows_imagery(const scene *world) {
    return world->dataset && scarp_dataset_imagery(world->dataset) &&
           world->look.shading == SCARP_SHADING_FULL && world->look.map == SCARP_MAP_NONE;
}

/// The CPU mesh antialiases its own silhouette, so in software only films and `high` pay for more.
static void choose_antialiasing(scene *world, frame_kind kind) {
    bool is_full = world->look.shading == SCARP_SHADING_FULL;
    bool is_gpu = is_full && scarp_renderer_stats(world->renderer).mesh == SCARP_MESH_GPU &&
                  world->look.quality != SCARP_QUALITY_LOW;
    bool suits =
        is_gpu || (is_full && (kind == FRAME_FILM || world->look.quality == SCARP_QUALITY_HIGH));
    bool blends =
        kind != FRAME_STILL && (world->taa == TRISTATE_AUTO ? suits : world->taa == TRISTATE_ON);
    world->view.antialias = blends || (is_gpu && (kind == FRAME_STILL || kind == FRAME_FILM));
    world->view.cut = !blends;
}

bool scene_draw(scene *world, frame_kind kind, scarp_error *error) {
    bool wait = kind != FRAME_LIVE;
    if (!scene_update_overlay(world, error)) {
        return false;
    }
    choose_antialiasing(world, kind);
    if (world->look.shading == SCARP_SHADING_FULL || world->curvature == TRISTATE_ON) {
        scene_locate(world, &world->view, &world->look);
    }
    scarp_status status =
        wait ? scarp_renderer_load(world->renderer, &world->view, &world->look, error)
             : scarp_renderer_update(world->renderer, &world->view, &world->look, error);
    scarp_rect tile = world->view.tile;
    int width_px = tile.width_px ? tile.width_px : world->view.width_px;
    int height_px = tile.height_px ? tile.height_px : world->view.height_px;
    if (status != SCARP_OK || !target_use(&world->frame, width_px, height_px, error)) {
        return false;
    }
    if (world->draw_meshes) {
        scarp_renderer_draw_opaque(world->renderer);
        world->draw_meshes(world->meshes_user);
        scarp_renderer_draw_transparent(world->renderer);
    } else {
        scarp_renderer_draw(world->renderer);
    }
    return scarp_renderer_check(world->renderer, error) == SCARP_OK;
}

float *scene_read_depth(scene *world) {
    const target *frame = &world->frame;
    float *depth_m = calloc((size_t)frame->width_px * (size_t)frame->height_px, sizeof *depth_m);
    glBindFramebuffer(GL_FRAMEBUFFER, frame->framebuffer);
    scarp_renderer_read_depth(world->renderer, depth_m);
    return depth_m;
}

bool scene_write_depth(scene *world, const char *path, scarp_error *error) {
    const target *frame = &world->frame;
    float *depth_m = scene_read_depth(world);
    output out = {0};
    bool opened = depth_m ? picture_begin_pfm(&out, path, frame->width_px, frame->height_px, error)
                          : failed(error, SCARP_NO_MEMORY, "%s: out of memory", path);
    if (opened) {
        fwrite(depth_m, sizeof *depth_m, (size_t)frame->width_px * (size_t)frame->height_px,
               out.file);
    }
    free(depth_m);
    return output_end(&out, opened, error);
}
