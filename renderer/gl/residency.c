#include "gl/residency.h"

#include "base/status.h"
#include "clipmap/level_selection.h"

#include <SDL_cpuinfo.h>

enum {
    DEFAULT_BUDGET_BYTES = 4 << 20,
    LEAST_BUDGET_BYTES = 1024,
    MOST_DEFAULT_WORKERS = 8,
};
#define MAX_SAMPLES (INT64_C(1) << 26)

static scarp_status check_desc(const scarp_renderer_desc *desc, scarp_error *error) {
    const char *problem = NULL;
    int size = desc->size_texels;
    if (!desc->heights) {
        problem = "heights is NULL";
    } else if (size != 0 && (size < 64 || size > 4096 || (size & (size - 1)))) {
        problem = "size_texels must be a power of two from 64 to 4096";
    } else if (desc->upload_budget_bytes != 0 && desc->upload_budget_bytes < LEAST_BUDGET_BYTES) {
        problem = "upload_budget_bytes must be at least 1024";
    } else if (desc->worker_count < 0) {
        problem = "worker_count is negative";
    }
    if (problem) {
        return fail(error, SCARP_BAD_ARGUMENT, "scarp_renderer_desc.%s", problem);
    }
    scarp_status status =
        source_check(desc->heights, "scarp_renderer_desc.heights", MAX_SAMPLES, error);
    return status == SCARP_OK && desc->imagery
               ? source_check(desc->imagery, "scarp_renderer_desc.imagery", MAX_SAMPLES, error)
               : status;
}

/// At least two, so that one slow read does not hold up everything.
static int default_worker_count(void) {
    int spare_cores = SDL_GetCPUCount() - 1;
    return spare_cores < 2                      ? 2
           : spare_cores > MOST_DEFAULT_WORKERS ? MOST_DEFAULT_WORKERS
                                                : spare_cores;
}

scarp_status residency_init(residency *self, const scarp_renderer_desc *desc, scarp_error *error) {
    scarp_status status = check_desc(desc, error);
    if (status != SCARP_OK) {
        return status;
    }
    scarp_renderer_desc full = *desc;
    full.upload_budget_bytes =
        desc->upload_budget_bytes ? desc->upload_budget_bytes : DEFAULT_BUDGET_BYTES;
    full.worker_count = desc->worker_count ? desc->worker_count : default_worker_count();
    self->size_texels = full.size_texels;
    self->budget_bytes = full.upload_budget_bytes;
    self->has_imagery = desc->imagery != NULL;
    self->uploads = uploader_create(full.upload_method, full.upload_budget_bytes, error);
    if (!self->uploads) {
        return SCARP_UNSUPPORTED;
    }
    scarp_source heights = *desc->heights;
    heights.origin_m = (scarp_vec2){0};
    status = layer_init(&self->heights, &heights, TEXEL_R32F, self->uploads, &full, error);
    if (status == SCARP_OK && desc->imagery) {
        status =
            layer_init(&self->imagery, desc->imagery, TEXEL_RGBA8, self->uploads, &full, error);
    }
    return status;
}

void residency_free(residency *self) {
    layer_free(&self->imagery);
    layer_free(&self->heights);
    uploader_destroy(self->uploads);
}

typedef struct clearance_query {
    const layer *heights;
    const projection *view;
} clearance_query;

static double clearance_m(const void *user, double reach_m) {
    const clearance_query *query = user;
    return layer_clearance_m(query->heights, query->view, reach_m);
}

/// The lesser of the eye's last two steps, so that one jump does not count as speed.
static double steady_step_m(residency *self, scarp_vec3 eye_m) {
    double step_m = fmax(fabs(eye_m.x - self->last_eye_m.x), fabs(eye_m.z - self->last_eye_m.z));
    double steady_m = fmin(step_m, self->last_step_m);
    self->last_eye_m = eye_m;
    self->last_step_m = step_m;
    return steady_m;
}

static scarp_status update_layer(residency *self, layer *own, const level_needs *need, bool wait,
                                 scarp_error *error) {
    clipmap *map = &own->map;
    scarp_vec2 eye_m = {need->view->eye_m.x, need->view->eye_m.z};
    for (;;) {
        self->filled_bytes +=
            clipmap_collect(map, wait ? SIZE_MAX : self->budget_bytes - self->filled_bytes);
        int sizes_texels[MAX_LEVELS];
        select_levels(need, map, sizes_texels);
        scarp_status status = clipmap_follow(map, eye_m, sizes_texels, error);
        if (status != SCARP_OK || !wait || !clipmap_is_busy(map)) {
            self->loaded = self->loaded && clipmap_is_loaded(map);
            return status;
        }
        stream_workers_wait(map->workers);
    }
}

void residency_pause(residency *self) {
    clipmap_begin(&self->heights.map);
    clipmap_begin(&self->imagery.map);
}

scarp_status residency_update(residency *self, const residency_request *request,
                              scarp_error *error) {
    double step_m = steady_step_m(self, request->view->eye_m);
    clearance_query query = {&self->heights, request->view};
    level_needs need = {request->view, self->size_texels, request->wait ? 0 : step_m, clearance_m,
                        &query};
    self->loaded = true;
    self->filled_bytes = 0;
    residency_pause(self);
    uploader_begin(self->uploads);
    scarp_status status = update_layer(self, &self->heights, &need, request->wait, error);
    if (status == SCARP_OK && self->has_imagery && request->with_imagery) {
        status = update_layer(self, &self->imagery, &need, request->wait, error);
    }
    self->sent_bytes = uploader_end(self->uploads);
    return status;
}
