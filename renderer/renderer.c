// The public renderer: stream, select the mesh, bake, draw.
#include "base/angles.h"
#include "base/clock.h"
#include "base/look_rules.h"
#include "base/status.h"
#include "gl/driver.h"
#include "renderer_draw.h"
#include "software/roam_mesh.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DEFAULT_WORKERS = 8 };
enum { PLAN_MESH, PLAN_SHADING, PLAN_COUNT };

static mesh_input mesh_input_of(const frame *frm, const projection *view, const focus *centre) {
    return (mesh_input){view, centre, &frm->heights->map,
                        frm->imagery && is_full(frm) ? &frm->imagery->map : NULL, frm->is_moving};
}

static void plan_ahead(void *user, int index) {
    scarp_renderer *renderer = user;
    const frame *frm = &renderer->frm;
    const projection *next = &renderer->ahead.next;
    terrain_mesh *mesh = frm->heights->mesh;
    if (index == PLAN_MESH && mesh->ops->plan) {
        focus centre = renderer->resident.centre;
        centre.at_m = vec3_step(centre.at_m, vec3_step(next->eye_m, frm->view.eye_m, -1), 1);
        mesh_input input = mesh_input_of(frm, next, &centre);
        mesh->ops->plan(mesh, &input);
    } else if (index == PLAN_SHADING && is_full(frm)) {
        full_shading_plan(renderer->full, &(plan_request){next, &renderer->is_awaited});
    }
}

static scarp_status init(scarp_renderer *renderer, const scarp_renderer_desc *desc,
                         scarp_error *error) {
    gl_state *gl = &renderer->gl;
    residency *resident = &renderer->resident;
    gl->is_software =
        desc->mesh == SCARP_MESH_AUTO ? driver_is_software() : desc->mesh == SCARP_MESH_CPU;
    gl->features = gl->is_software ? WITH_SOFTWARE : desc->imagery ? WITH_IMAGERY : 0U;
    // A GPU has all its programs from the start, and a brush may cut a river at any time.
    const scarp_cover_source *edits = desc->heights->cover;
    gl->features |= edits && (edits->land || !gl->is_software) ? WITH_LAND : 0U;
    gl->programs =
        program_cache_acquire(desc->share ? desc->share->gl.programs : NULL, desc->cache_folder);
    state_init(gl);
    renderer->timers.draw_calls = &gl->draw_calls;
    // At least two, so that one slow read does not hold up everything.
    int spare_cores = (int)clamp_i64(job_core_count() - 1, 2, MOST_DEFAULT_WORKERS);
    renderer->jobs =
        job_system_create(desc->worker_count ? desc->worker_count : spare_cores, JOB_THREAD_LIMIT);
    renderer->planning = (job){plan_ahead, renderer, .priority = JOB_URGENT};
    renderer->stats.mesh = gl->is_software ? SCARP_MESH_CPU : SCARP_MESH_GPU;
    renderer->frm = (frame){gl,
                            &renderer->targets,
                            &renderer->timers,
                            &resident->heights,
                            desc->imagery ? &resident->imagery : NULL,
                            .cover = &resident->cover,
                            .land = &resident->land,
                            .overlay = &resident->overlay};
    terrain_mesh *mesh = NULL;
    if (gl->programs && renderer->jobs) {
        mesh = gl->is_software
                   ? roam_mesh_create(gl, renderer->jobs)
                   : patch_mesh_create(gl, desc->size_texels, resident->heights.textures);
    }
    return mesh ? residency_init(resident, desc, mesh, renderer->jobs, error)
                : fail(error, SCARP_NO_MEMORY, "not enough memory for a renderer");
}

scarp_renderer *scarp_renderer_create(const scarp_renderer_desc *desc, scarp_error *error) {
    if (!desc || !desc->get_proc) {
        fail(error, SCARP_BAD_ARGUMENT, "scarp_renderer_desc.get_proc is NULL");
        return NULL;
    }
    if (driver_load(desc->get_proc, error) != SCARP_OK ||
        residency_check(desc, error) != SCARP_OK) {
        return NULL;
    }
    scarp_renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) {
        fail(error, SCARP_NO_MEMORY, "not enough memory for a renderer");
    } else if (init(renderer, desc, error) != SCARP_OK) {
        scarp_renderer_destroy(renderer);
        renderer = NULL;
    }
    return renderer;
}

void scarp_renderer_destroy(scarp_renderer *renderer) {
    if (!renderer) {
        return;
    }
    if (renderer->jobs) {
        atomic_store(&renderer->is_awaited, true);
        job_cancel(renderer->jobs, &renderer->planning);
    }
    gl_state *gl = &renderer->gl;
    full_shading_destroy(renderer->full, gl);
    plain_bake_free(&renderer->plain_light, gl);
    temporal_aa_free(&renderer->antialiasing, gl);
    exposure_free(&renderer->meter, gl);
    frame_targets_resize(&renderer->targets, gl, 0, 0);
    gpu_timers_free(&renderer->timers);
    residency_free(&renderer->resident);
    job_system_destroy(renderer->jobs);
    state_free(gl);
    free(renderer);
}

/// Returns the time since `*start_ms`, and starts the next lap.
static double lap_ms(double *start_ms) {
    double before_ms = *start_ms;
    *start_ms = clock_ms();
    return *start_ms - before_ms;
}

static scarp_status stream(scarp_renderer *renderer, scarp_error *error) {
    residency *resident = &renderer->resident;
    const frame *frm = &renderer->frm;
    scarp_status status = residency_update(
        resident,
        &(residency_request){&frm->view, is_full(frm),
                             is_full(frm) ? look_overlay_values(&frm->look) : SCARP_OVERLAY_NONE,
                             frm->look.overlay_source, frm->waits},
        error);
    renderer->gl.features |= cover_layer_is_used(&resident->cover) ? WITH_LAND : 0U;
    renderer->gl.now.has_plain_unpack = status == SCARP_OK; // As the uploader leaves it.
    renderer->stats.loaded = resident->loaded;
    renderer->stats.waits_for = resident->loaded ? SCARP_WAIT_NONE : SCARP_WAIT_TEXELS;
    renderer->stats.uploaded_texels = (int64_t)(resident->filled_bytes / TEXEL_BYTES);
    renderer->stats.uploaded_bytes = (int64_t)resident->sent_bytes;
    return status;
}

static double farthest_m(const frame *frm) {
    const mesh_selection *mesh = frm->mesh;
    scarp_vec3 eye_m = frm->view.eye_m;
    double shift_m = hypot(hypot(eye_m.x - mesh->eye_m.x, eye_m.z - mesh->eye_m.z),
                           (eye_m.y - mesh->eye_m.y) * frm->view.exaggeration);
    double far_m = 0;
    for (int i = 0; i < mesh->batch_count; i++) {
        far_m = fmax(far_m, mesh->batches[i].far_m);
    }
    return shift_m + far_m;
}

static scarp_status select_mesh(scarp_renderer *renderer, frame *frm, scarp_error *error) {
    terrain_mesh *mesh = frm->heights->mesh;
    mesh_input input = mesh_input_of(frm, &frm->view, &renderer->resident.centre);
    frm->mesh = &mesh->selection;
    if (!mesh->ops->select(mesh, &input)) {
        return fail(error, SCARP_NO_MEMORY, "not enough memory for the mesh; raise error_px");
    }
    return SCARP_OK;
}

/// Every program that a GPU may need is started here, so that none is built in play.
static scarp_status start_shading(scarp_renderer *renderer, scarp_error *error) {
    const frame *frm = &renderer->frm;
    if (!is_full(frm) || renderer->full) {
        return SCARP_OK;
    }
    renderer->full = full_shading_create(frm);
    if (!renderer->full) {
        return fail(error, SCARP_NO_MEMORY, "not enough memory for full shading");
    }
    state_start_programs(frm->gl, &TEMPORAL_AA_PROGRAM);
    state_start_programs(frm->gl, &PRESENT_PROGRAM);
    if (frm->waits &&
        !frm->heights->map.source.request) { // A network would cost a round trip more.
        full_shading_start_early(renderer->full, frm);
        state_flush(frm->gl);
        state_forget(frm->gl); // Streaming deletes textures behind its back.
    }
    return SCARP_OK;
}

static scarp_status bake(scarp_renderer *renderer, scarp_error *error) {
    frame *frm = &renderer->frm;
    frm->depth = depth_slices_make(&frm->view, farthest_m(frm));
    if (renderer->full && !full_shading_update(renderer->full, frm, error)) {
        return error->status;
    }
    if (is_full(frm)) {
        full_shading_add_stats(renderer->full, &renderer->stats);
    } else {
        plain_bake_update(&renderer->plain_light, frm);
    }
    return SCARP_OK;
}

/// Draws the whole picture as a thumbnail, for the meter. That has a mesh of its own where
/// the frame's is only a tile's, or would cost more to draw than to replace.
static scarp_status meter(scarp_renderer *renderer, scarp_error *error) {
    frame small = renderer->frm;
    bool has_own_mesh = small.waits || small.gl->is_software;
    for (int i = 0; i < 4; i++) {
        has_own_mesh |= small.view.edges[i / 2][i % 2] != small.view.picture_edges[i / 2][i % 2];
    }
    draw_target target = exposure_target(&renderer->meter, small.gl);
    small.view = projection_thumbnail(&small.view, METER_WIDTH_PX, METER_HEIGHT_PX);
    small.targets = &renderer->meter.targets;
    small.timers = NULL;
    small.is_linear = small.no_clear = false;
    small.is_multisampled = true; // Its ridges need no antialiasing.
    scarp_status status = has_own_mesh ? select_mesh(renderer, &small, error) : SCARP_OK;
    if (status == SCARP_OK) {
        renderer_draw_thumbnail(renderer, &small, target);
        exposure_read(&renderer->meter, small.waits);
        status = has_own_mesh ? select_mesh(renderer, &renderer->frm, error) : SCARP_OK;
    }
    return status;
}

static scarp_status expose(scarp_renderer *renderer, bool frozen, scarp_error *error) {
    const frame *frm = &renderer->frm;
    double share = frm->view.orthographic_m > 0 || frm->look.no_metering
                       ? 0
                       : full_shading_metered_share(renderer->full);
    bool has_changed =
        frm->is_moving || !renderer->stats.loaded || renderer->stats.uploaded_texels > 0;
    bool is_due = exposure_is_due(&renderer->meter, has_changed) || frm->waits;
    scarp_status status = is_due && share > 0 && !frozen ? meter(renderer, error) : SCARP_OK;
    full_shading_expose(renderer->full, frm->gl,
                        share * exposure_adapt(&renderer->meter) +
                            finite_or_zero(frm->look.exposure_stops));
    return status;
}

/// Starts the statistics of an update, with the latest times that the GPU has given.
static void begin_stats(scarp_renderer *renderer) {
    gpu_timers_begin_frame(&renderer->timers);
    const gpu_times *times = &renderer->timers.latest;
    scarp_stats *stats = &renderer->stats;
    *stats = (scarp_stats){.loaded = stats->loaded,
                           .waits_for = stats->waits_for,
                           .mesh = stats->mesh,
                           .gpu_frame = times->frame};
    for (int pass = 0; pass < SCARP_PASS_COUNT; pass++) {
        stats->gpu_pass_ms[pass] = times->pass_ms[pass];
        stats->gpu_ms += times->pass_ms[pass];
    }
    renderer->resident.heights.mesh->sent_bytes = 0;
}

static scarp_status begin_frame(scarp_renderer *renderer, const scarp_view *view,
                                const scarp_look *look, bool wait, scarp_error *error) {
    frame *frm = &renderer->frm;
    projection before = frm->view;
    scarp_status status = projection_make(&frm->view, view, error);
    if (status != SCARP_OK) {
        return status;
    }
    frm->look = look ? *look : (scarp_look){0};
    frm->look.map = look_shown_map(&frm->look);
    frm->look.no_scatter |= frm->look.overlay != SCARP_OVERLAY_NONE; // Plants would hide it.
    if (view->orthographic_m > 0) { // These are made for an eye that is among or under them.
        frm->look.no_scatter = frm->look.no_clouds = true;
    }
    scarp_vec3 sun = is_full(frm) ? scarp_look_sky(&frm->look).sun : (scarp_vec3){0};
    scarp_vec3 turn = vec3_step(sun, renderer->last_sun, -1);
    renderer->last_sun = sun;
    frm->is_moving =
        !wait && (vec3_dot(turn, turn) > 0 || !projection_is_near(&before, &frm->view, 0));
    frm->number++;
    frm->waits = wait;
    frm->is_linear = view->linear;
    frm->no_clear = view->no_clear;
    glm_vec2_zero(frm->jitter_px);
    renderer->antialiases = view->antialias;
    if (view->cut) {
        temporal_aa_reset(&renderer->antialiasing);
    }
    forecast_update(&renderer->ahead, view, &frm->view);
    begin_stats(renderer);
    return SCARP_OK;
}

static scarp_status prepare_frame(scarp_renderer *renderer, bool frozen, scarp_error *error) {
    frame *frm = &renderer->frm;
    scarp_stats *stats = &renderer->stats;
    double start_ms = clock_ms();
    state_set_linear(frm->gl, frm->is_linear);
    plain_start_programs(frm->gl);
    scarp_status status = start_shading(renderer, error);
    stats->bake_ms = lap_ms(&start_ms);

    gpu_timers_mark(frm->timers, SCARP_PASS_UPLOAD);
    if (frozen) {
        residency_pause(&renderer->resident);
    } else if (status == SCARP_OK) {
        status = stream(renderer, error);
    }
    gpu_timers_mark(frm->timers, SCARP_PASS_COUNT);
    stats->stream_ms = lap_ms(&start_ms);

    if (status == SCARP_OK && !frozen) {
        status = select_mesh(renderer, frm, error);
    }
    stats->plan_ms = lap_ms(&start_ms);
    stats->geometry_bytes = frm->heights->mesh->sent_bytes;

    gpu_timers_mark(frm->timers, SCARP_PASS_BAKE);
    status = status == SCARP_OK ? bake(renderer, error) : status;
    status = status == SCARP_OK && is_full(frm) ? expose(renderer, frozen, error) : status;
    gpu_timers_mark(frm->timers, SCARP_PASS_COUNT);
    stats->bake_ms += lap_ms(&start_ms);
    return status == SCARP_OK ? scarp_renderer_check(renderer, error) : status;
}

static scarp_status update(scarp_renderer *renderer, const scarp_view *view, const scarp_look *look,
                           bool wait, scarp_error *error) {
    if (!renderer || !view) {
        return fail(error, SCARP_BAD_ARGUMENT, "the renderer or the view is NULL");
    }
    double start_ms = clock_ms();
    atomic_store(&renderer->is_awaited, true);
    job_help(renderer->jobs, &renderer->planning);
    atomic_store(&renderer->is_awaited, false);
    double waited_ms = lap_ms(&start_ms);
    scarp_status status = begin_frame(renderer, view, look, wait, error);
    if (status != SCARP_OK) {
        return status;
    }
    frame *frm = &renderer->frm;
    bool frozen = view->frozen && frm->mesh;
    draw_target target = state_begin(frm->gl);
    status = prepare_frame(renderer, frozen, error ? error : &(scarp_error){0});
    state_end(frm->gl, target);
    renderer->stats.plan_ms += waited_ms;
    if (status != SCARP_OK) {
        frm->mesh = NULL;
        frm->number++; // Whatever follows the updates has missed one.
        return status;
    }
    renderer->stats.triangles += (int)frm->mesh->triangle_count;
    if (!frozen && !wait) {
        job_post(renderer->jobs, &renderer->planning, PLAN_COUNT);
    }
    return SCARP_OK;
}

scarp_status scarp_renderer_update(scarp_renderer *renderer, const scarp_view *view,
                                   const scarp_look *look, scarp_error *error) {
    return update(renderer, view, look, false, error);
}

scarp_status scarp_renderer_load(scarp_renderer *renderer, const scarp_view *view,
                                 const scarp_look *look, scarp_error *error) {
    return update(renderer, view, look, true, error);
}

scarp_stats scarp_renderer_stats(const scarp_renderer *renderer) {
    return renderer ? renderer->stats : (scarp_stats){0};
}

bool scarp_renderer_level(const scarp_renderer *renderer, int index, scarp_level_info *info) {
    if (!renderer || index < 0 || index >= renderer->resident.heights.map.level_count) {
        return false;
    }
    const layer *heights = &renderer->resident.heights;
    const level *lv = &heights->map.levels[index];
    *info = (scarp_level_info){.level = lv->number,
                               .active = lv->active,
                               .texture = heights->textures[index].name,
                               .bounds = lv->bounds,
                               .valid = lv->valid,
                               .strips = lv->arrived};
    return true;
}
