#include "gl/residency.h"

#include "base/job_system.h"
#include "base/status.h"

enum {
    DEFAULT_BUDGET_BYTES = 4 << 20,
    LEAST_BUDGET_BYTES = 1024,
};
#define MAX_SAMPLES (INT64_C(1) << 26)

scarp_status residency_check(const scarp_renderer_desc *desc, scarp_error *error) {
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
    } else if ((unsigned)desc->mesh > SCARP_MESH_CPU) {
        problem = "mesh is not a scarp_mesh";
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

scarp_status residency_init(residency *self, const scarp_renderer_desc *desc, terrain_mesh *mesh,
                            job_system *jobs, scarp_error *error) {
    self->heights.mesh = mesh;
    self->heights.has_floats = self->overlay.has_floats = true;
    self->heights.jobs = self->imagery.jobs = self->overlay.jobs = self->cover.control.jobs = jobs;
    self->land.texels.jobs = jobs;
    scarp_renderer_desc full = *desc;
    full.upload_budget_bytes =
        desc->upload_budget_bytes ? desc->upload_budget_bytes : DEFAULT_BUDGET_BYTES;

    self->size_texels = full.size_texels;
    self->budget_bytes = full.upload_budget_bytes;
    self->has_imagery = desc->imagery != NULL;
    self->uploads = uploader_create(&(uploader_desc){full.upload_method, full.upload_budget_bytes,
                                                     full.make_current, full.upload_context},
                                    error);
    if (!self->uploads) {
        return SCARP_UNSUPPORTED;
    }
    layer *heights = &self->heights;
    heights->uploads = self->imagery.uploads = self->overlay.uploads = self->uploads;
    self->land.texels.uploads = self->uploads;
    scarp_source source = *desc->heights;
    source.origin_m = (scarp_vec2){0};
    scarp_status status = layer_init(heights, &source, &full, error);
    if (status == SCARP_OK && desc->imagery) {
        status = layer_init(&self->imagery, desc->imagery, &full, error);
    }
    status = status == SCARP_OK ? land_layer_init(&self->land, &full, error) : status;
    return status == SCARP_OK ? cover_layer_init(&self->cover, &full, self->uploads, error)
                              : status;
}

void residency_free(residency *self) {
    cover_layer_free(&self->cover);
    land_layer_free(&self->land);
    layer_free(&self->overlay);
    layer_free(&self->imagery);
    layer_free(&self->heights);
    uploader_destroy(self->uploads);
}

/// Moves the focus. Its speed is the lesser of its last two steps, so that a jump does not count.
static void follow_view(residency *self, level_needs *needs) {
    needs->centre = select_focus(needs);
    scarp_vec3 from_m = self->centre.at_m;
    scarp_vec3 to_m = needs->centre.at_m;
    double step_m = fmax(fabs(to_m.x - from_m.x), fabs(to_m.z - from_m.z));
    needs->step_m = needs->wait ? 0 : fmin(step_m, self->last_step_m);
    self->centre = needs->centre;
    self->last_step_m = step_m;
}

static scarp_status update_layer(residency *self, layer *own, level_needs *needs,
                                 scarp_error *error) {
    clipmap *map = &own->map;
    if (needs->wait) {
        stream_workers_retry(map->workers);
    }
    do {
        self->filled_bytes +=
            clipmap_collect(map, needs->wait ? SIZE_MAX : self->budget_bytes - self->filled_bytes);
        if (own == &self->heights) {
            follow_view(self, needs);
        }
        if (own == &self->cover.control) {
            follower_select_levels(own, needs->heights, self->cover.edited.area_m);
        } else if (own == &self->overlay || own == &self->land.texels) {
            follower_select_levels(own, needs->heights, (scarp_area){{-1e18, -1e18}, {1e18, 1e18}});
        } else {
            select_levels(needs, map);
        }
        scarp_status status = clipmap_follow(map, needs->wait, error);
        if (status != SCARP_OK) {
            return status;
        }
    } while (needs->wait && stream_workers_wait(map->workers));
    self->loaded = self->loaded && clipmap_is_loaded(map);
    return needs->wait ? clipmap_check_coarsest(map, error) : SCARP_OK;
}

void residency_pause(residency *self) {
    clipmap_begin(&self->heights.map);
    clipmap_begin(&self->imagery.map);
    clipmap_begin(&self->overlay.map);
    clipmap_begin(&self->land.texels.map);
    clipmap_begin(&self->cover.control.map);
}

static scarp_status choose_overlay(residency *self, const residency_request *request,
                                   scarp_error *error) {
    scarp_overlay values = request->overlay_values;
    const scarp_source *given = values > SCARP_OVERLAY_ASPECT ? request->overlay_source : NULL;
    if (values == self->overlay_values && given == self->overlay_source) {
        return SCARP_OK;
    }
    layer *own = &self->overlay;
    layer_free(own);
    own->map.level_count = 0;
    own->map.source = (scarp_source){0};
    self->overlay_values = SCARP_OVERLAY_NONE;
    self->overlay_source = NULL;
    if (values == SCARP_OVERLAY_NONE) {
        return SCARP_OK;
    }
    const scarp_source *heights = &self->heights.map.source;
    scarp_source source = given                           ? *given
                          : values == SCARP_OVERLAY_SLOPE ? scarp_slope_source(heights)
                                                          : scarp_aspect_source(heights);
    if (!source.fill || source.cols != heights->cols || source.rows != heights->rows) {
        return fail(error, SCARP_BAD_ARGUMENT,
                    "scarp_look.overlay_source needs a fill, and the heights' columns and rows");
    }
    source.spacing_m = heights->spacing_m;
    source.origin_m = heights->origin_m;
    source.finest_level = 0;
    scarp_status status = layer_init(own, &source, &self->cover.streaming, error);
    if (status == SCARP_OK) {
        self->overlay_values = values;
        self->overlay_source = given;
    }
    return status;
}

scarp_status residency_update(residency *self, const residency_request *request,
                              scarp_error *error) {
    level_needs needs = {.view = request->view,
                         .heights = &self->heights.map,
                         .size_texels = self->size_texels,
                         .sizes = self->heights.mesh->sizes,
                         .wait = request->wait};
    self->loaded = true;
    self->filled_bytes = 0;
    layer *control = &self->cover.control;

    scarp_status status = cover_layer_refresh(&self->cover, error);
    status = status == SCARP_OK ? choose_overlay(self, request, error) : status;
    if (status != SCARP_OK) {
        return status;
    }
    residency_pause(self);
    uploader_begin(self->uploads);
    status = update_layer(self, &self->heights, &needs, error);
    if (status == SCARP_OK && cover_layer_is_used(&self->cover)) {
        status = update_layer(self, control, &needs, error);
        cover_layer_measure(&self->cover, needs.heights, needs.view);
    }
    if (status == SCARP_OK && self->land.source && request->is_full) {
        status = update_layer(self, &self->land.texels, &needs, error);
        self->loaded &= land_layer_follow(&self->land, request->view->eye_m, request->wait);
    }
    if (status == SCARP_OK && self->has_imagery && request->is_full) {
        status = update_layer(self, &self->imagery, &needs, error);
    }
    if (status == SCARP_OK && self->overlay.map.workers) {
        status = update_layer(self, &self->overlay, &needs, error);
    }
    self->sent_bytes = uploader_end(self->uploads);
    return status;
}
