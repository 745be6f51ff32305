// The public renderer: stream, select the mesh, bake, draw.
#include "base/clock.h"
#include "base/status.h"
#include "full_shading.h"
#include "gl/program.h"
#include "gl/residency.h"
#include "gl/state.h"
#include "gl/temporal_aa.h"
#include "shading/plain_shading.h"

#include <stdlib.h>

struct scarp_renderer {
    residency resident;
    gpu_timers timers;
    GLuint no_arrays; ///< For passes that need no vertices.
    program_store *programs;
    plain plain_pass;
    temporal_aa antialiasing;
    full_shading *full; ///< NULL until the shading has been full.
    frame frm;          ///< Has no mesh until an update has succeeded.
    scarp_stats stats;
};

static scarp_status init(scarp_renderer *renderer, const scarp_renderer_desc *desc,
                         scarp_error *error) {
    scarp_renderer_desc chosen = *desc;
    if (desc->mesh == SCARP_MESH_AUTO) {
        chosen.mesh = state_is_software() ? SCARP_MESH_CPU : SCARP_MESH_GPU;
    }
    scarp_status status = residency_init(&renderer->resident, &chosen, error);
    if (status != SCARP_OK) {
        return status;
    }
    renderer->programs = program_store_acquire(desc->share ? desc->share->programs : NULL);
    if (!renderer->programs) {
        return fail(error, SCARP_NO_MEMORY, "not enough memory for a renderer");
    }
    renderer->plain_pass.programs.store = renderer->antialiasing.programs.store =
        renderer->programs;
    glGenVertexArrays(1, &renderer->no_arrays);
    renderer->stats.mesh = chosen.mesh;
    renderer->frm = (frame){.heights = &renderer->resident.heights,
                            .imagery = desc->imagery ? &renderer->resident.imagery : NULL,
                            .cover = &renderer->resident.cover,
                            .timers = &renderer->timers,
                            .avoids_filtering = chosen.mesh == SCARP_MESH_CPU};
    return SCARP_OK;
}

scarp_renderer *scarp_renderer_create(const scarp_renderer_desc *desc, scarp_error *error) {
    if (!desc || !desc->get_proc) {
        fail(error, SCARP_BAD_ARGUMENT, "scarp_renderer_desc.get_proc is NULL");
        return NULL;
    }
    if (state_load_gl(desc->get_proc, error) != SCARP_OK) {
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
    if (renderer) {
        full_shading_destroy(renderer->full);
        plain_free(&renderer->plain_pass);
        temporal_aa_free(&renderer->antialiasing);
        program_store_release(renderer->programs);
        glDeleteVertexArrays(1, &renderer->no_arrays);
        gpu_timers_free(&renderer->timers);
        residency_free(&renderer->resident);
        free(renderer);
    }
}

/// Returns the time since `*start_ms`, and starts the next lap.
static double lap_ms(double *start_ms) {
    double before_ms = *start_ms;
    *start_ms = clock_ms();
    return *start_ms - before_ms;
}

static bool is_full(const scarp_look *look) {
    return look->shading == SCARP_SHADING_FULL;
}

static scarp_status stream(scarp_renderer *renderer, bool wait, scarp_error *error) {
    residency *resident = &renderer->resident;
    frame *frm = &renderer->frm;
    scarp_status status = residency_update(
        resident, &(residency_request){&frm->view, is_full(&frm->look), wait}, error);
    renderer->stats.loaded = resident->loaded;
    renderer->stats.uploaded_texels = (int64_t)(resident->filled_bytes / TEXEL_BYTES);
    renderer->stats.uploaded_bytes = (int64_t)resident->sent_bytes;
    return status;
}

static scarp_status select_mesh(scarp_renderer *renderer, scarp_error *error) {
    frame *frm = &renderer->frm;
    terrain_mesh *mesh = frm->heights->mesh;
    mesh_input input = {&frm->view, &renderer->resident.centre, &frm->heights->map,
                        frm->imagery && is_full(&frm->look) ? &frm->imagery->map : NULL};
    frm->mesh = &mesh->selection;
    return mesh->ops->select(mesh, &input)
               ? SCARP_OK
               : fail(error, SCARP_NO_MEMORY, "not enough memory for the mesh; raise error_px");
}

static scarp_status create_full_shading(scarp_renderer *renderer, bool wait, scarp_error *error) {
    const frame *frm = &renderer->frm;
    const scarp_source *heights = &frm->heights->map.source;
    renderer->full = full_shading_create(heights, renderer->programs);
    if (!renderer->full) {
        return fail(error, SCARP_NO_MEMORY, "not enough memory for full shading");
    }
    if (wait && !heights->request) { // A network would cost a round trip more.
        state_target target = state_save_target();
        full_shading_start_early(renderer->full, frm);
        state_restore_target(&target);
    }
    return SCARP_OK;
}

static scarp_status bake(scarp_renderer *renderer, bool wait, scarp_error *error) {
    const frame *frm = &renderer->frm;
    state_target target = state_save_target();
    glBindVertexArray(renderer->no_arrays);
    scarp_status status =
        renderer->full ? full_shading_update(renderer->full, frm, wait, error) : SCARP_OK;
    if (is_full(&frm->look)) {
        plain_invalidate(&renderer->plain_pass);
        renderer->stats.loaded = renderer->stats.loaded && !full_shading_is_behind(renderer->full);
    } else {
        status = plain_update(&renderer->plain_pass, frm, error);
    }
    state_restore_target(&target);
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

/// Starts the statistics of an update, with the latest times that the GPU has given.
static void begin_stats(scarp_renderer *renderer) {
    gpu_timers_begin_frame(&renderer->timers);
    const gpu_times *times = &renderer->timers.latest;
    scarp_stats *stats = &renderer->stats;
    *stats = (scarp_stats){.loaded = stats->loaded, .mesh = stats->mesh, .gpu_frame = times->frame};
    for (int pass = 0; pass < SCARP_PASS_COUNT; pass++) {
        stats->gpu_pass_ms[pass] = times->pass_ms[pass];
        stats->gpu_ms += times->pass_ms[pass];
    }
    renderer->resident.heights.mesh->sent_bytes = 0;
}

static scarp_status update(scarp_renderer *renderer, const scarp_view *view, const scarp_look *look,
                           bool wait, scarp_error *error) {
    if (!renderer || !view) {
        return fail(error, SCARP_BAD_ARGUMENT, "the renderer or the view is NULL");
    }
    frame *frm = &renderer->frm;
    scarp_status status = projection_make(&frm->view, view, error);
    if (status != SCARP_OK) {
        return status;
    }
    frm->look = look ? *look : (scarp_look){0};
    if (view->orthographic_m > 0) { // These are made for an eye that is among or under them.
        frm->look.no_scatter = frm->look.no_clouds = true;
    }
    frm->is_linear = view->linear;
    frm->no_clear = view->no_clear;
    scarp_stats *stats = &renderer->stats;
    begin_stats(renderer);
    bool frozen = view->frozen && frm->mesh;
    double start_ms = clock_ms();
    state_reset();
    if (is_full(&frm->look) && !renderer->full) {
        status = create_full_shading(renderer, wait, error);
        stats->bake_ms = lap_ms(&start_ms);
    }

    gpu_timers_mark(frm->timers, SCARP_PASS_UPLOAD);
    if (frozen) {
        residency_pause(&renderer->resident);
    } else if (status == SCARP_OK) {
        status = stream(renderer, wait, error);
    }
    gpu_timers_mark(frm->timers, SCARP_PASS_COUNT);
    stats->stream_ms = lap_ms(&start_ms);

    if (status == SCARP_OK && !frozen) {
        status = select_mesh(renderer, error);
    }
    stats->plan_ms = lap_ms(&start_ms);

    gpu_timers_mark(frm->timers, SCARP_PASS_BAKE);
    if (status == SCARP_OK) {
        status = bake(renderer, wait, error);
    }
    gpu_timers_mark(frm->timers, SCARP_PASS_COUNT);
    stats->bake_ms += lap_ms(&start_ms);

    if (status != SCARP_OK) {
        plain_invalidate(&renderer->plain_pass);
        frm->mesh = NULL;
        return status;
    }
    frm->depth = depth_slices_make(&frm->view, farthest_m(frm));
    stats->triangles = (int)frm->mesh->triangle_count;
    stats->geometry_bytes = frm->heights->mesh->sent_bytes;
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

static int draw_opaque(scarp_renderer *renderer) {
    renderer->stats.draw_calls = 0;
    renderer->stats.draw_ms = 0;
    return is_full(&renderer->frm.look) ? full_shading_draw_opaque(renderer->full, &renderer->frm)
                                        : plain_draw(&renderer->plain_pass, &renderer->frm);
}

static int draw_transparent(scarp_renderer *renderer) {
    return is_full(&renderer->frm.look)
               ? full_shading_draw_transparent(renderer->full, &renderer->frm)
               : 0;
}

/// `draw_passes` returns the number of draw calls.
static void draw_part(scarp_renderer *renderer, int (*draw_passes)(scarp_renderer *renderer)) {
    if (!renderer || !renderer->frm.mesh) {
        return;
    }
    double start_ms = clock_ms();
    state_reset();
    const frame *frm = &renderer->frm;
    scarp_rect rect = frm->view.viewport;
    glViewport(rect.x_px, rect.y_px, rect.width_px, rect.height_px);
    int calls = draw_passes(renderer);
    gpu_timers_mark(&renderer->timers, SCARP_PASS_COUNT);
    mat4 unused;
    depth_use(&frm->depth, frm->depth.count - 1, &frm->view, unused);
    glBindVertexArray(0);
    glActiveTexture(GL_TEXTURE0);
    renderer->stats.draw_calls += calls;
    renderer->stats.draw_ms += lap_ms(&start_ms);
}

void scarp_renderer_draw_opaque(scarp_renderer *renderer) {
    draw_part(renderer, draw_opaque);
}

void scarp_renderer_draw_transparent(scarp_renderer *renderer) {
    draw_part(renderer, draw_transparent);
}

void scarp_renderer_draw(scarp_renderer *renderer) {
    scarp_renderer_draw_opaque(renderer);
    scarp_renderer_draw_transparent(renderer);
}

scarp_status scarp_renderer_antialias(scarp_renderer *renderer, scarp_error *error) {
    if (!renderer || !renderer->frm.mesh || renderer->frm.view.orthographic_m > 0) {
        return SCARP_OK;
    }
    if (frame_is_multisampled()) {
        return fail(error, SCARP_BAD_ARGUMENT,
                    "the framebuffer is multisampled; resolve its colour and depth first");
    }
    double start_ms = clock_ms();
    state_reset();
    glBindVertexArray(renderer->no_arrays);
    gpu_timers_mark(&renderer->timers, SCARP_PASS_ANTIALIAS);
    bool applied = temporal_aa_apply(&renderer->antialiasing, &renderer->frm, error);
    gpu_timers_mark(&renderer->timers, SCARP_PASS_COUNT);
    glBindVertexArray(0);
    glActiveTexture(GL_TEXTURE0);
    renderer->stats.draw_calls += 2;
    renderer->stats.draw_ms += lap_ms(&start_ms);
    return applied ? SCARP_OK : SCARP_UNSUPPORTED;
}

int scarp_renderer_slice_count(const scarp_renderer *renderer) {
    return renderer && renderer->frm.mesh ? renderer->frm.depth.count : 0;
}

void scarp_renderer_use_slice(scarp_renderer *renderer, int slice, float matrix[16]) {
    mat4 to_clip = GLM_MAT4_ZERO_INIT;
    if (slice >= 0 && slice < scarp_renderer_slice_count(renderer)) {
        depth_use(&renderer->frm.depth, slice, &renderer->frm.view, to_clip);
    }
    memcpy(matrix, to_clip, sizeof to_clip);
}

const char *scarp_lighting_glsl(void) {
    return shader_text("shading/lighting.glsl");
}

bool scarp_renderer_use_lighting(scarp_renderer *renderer, unsigned program) {
    if (!renderer || !renderer->frm.mesh || !is_full(&renderer->frm.look) || !program) {
        return false;
    }
    glUseProgram(program);
    full_shading_use_lighting(renderer->full, program);
    glActiveTexture(GL_TEXTURE0);
    return true;
}

void scarp_renderer_cast_shadows(scarp_renderer *renderer,
                                 void (*draw)(void *user, const float matrix[16]), void *user) {
    if (renderer && renderer->frm.mesh && is_full(&renderer->frm.look) && draw) {
        state_target target = state_save_target();
        state_reset();
        full_shading_cast_shadows(renderer->full, draw, user);
        state_reset();
        state_restore_target(&target);
    }
}

void scarp_renderer_read_depth(scarp_renderer *renderer, float *depth_m) {
    if (renderer && renderer->frm.mesh && depth_m) {
        depth_read_m(&renderer->frm.depth, &renderer->frm.view, depth_m);
    }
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
