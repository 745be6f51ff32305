#include "gl/land_layer.h"

#include "base/cover_source.h"

#include <stdlib.h>
#include <string.h>

/// The neighbourhood's centre is a multiple of this, so that a place always has the same one.
#define STEP_M 256.0

static void survey(void *user, int index) {
    (void)index;
    land_layer *self = user;
    self->source->survey(self->source->texels.user, &self->next);
    self->has_surveyed = true;
}

scarp_status land_layer_init(land_layer *self, const scarp_renderer_desc *desc,
                             scarp_error *error) {
    self->source = desc->heights->cover ? desc->heights->cover->land : NULL;
    self->surveying = (job){survey, self, .priority = JOB_BACKGROUND};
    return self->source ? layer_init(&self->texels, &self->source->texels, desc, error) : SCARP_OK;
}

void land_layer_free(land_layer *self) {
    if (self->is_surveying) {
        job_cancel(self->texels.jobs, &self->surveying);
    }
    layer_free(&self->texels);
    free(self->near.vertices);
    free(self->next.vertices);
}

static void collect(land_layer *self, bool wait) {
    if (self->is_surveying && (wait || self->has_surveyed)) {
        job_help(self->texels.jobs, &self->surveying);
        neighbourhood former = self->near;
        self->near = self->next;
        self->next = former;
        self->near_serial++;
        self->is_surveying = false;
        self->has_surveyed = false;
    }
}

bool land_layer_follow(land_layer *self, scarp_vec3 eye_m, bool wait) {
    collect(self, wait);
    scarp_vec2 had_m = self->near.centre_m;
    if (self->near_serial > 0 &&
        fmax(fabs(eye_m.x - had_m.x), fabs(eye_m.z - had_m.z)) <= (wait ? 0.5 : 0.75) * STEP_M) {
        return true;
    }
    scarp_vec2 centre_m = {eye_m.x - remainder(eye_m.x, STEP_M),
                           eye_m.z - remainder(eye_m.z, STEP_M)};
    if (!self->is_surveying &&
        (self->source->request(self->source->texels.user, centre_m) || wait)) {
        self->next.centre_m = centre_m;
        self->is_surveying = true;
        job_post(self->texels.jobs, &self->surveying, 1);
        collect(self, wait);
    }
    return wait;
}

void land_layer_bind(const land_layer *self, const clipmap *heights, int index, scarp_vec3 eye_m,
                     gl_state *gl, float mapping[4]) {
    memset(mapping, 0, sizeof(float[4]));
    if (self->source) {
        bind_texture(gl, UNIT_LAND,
                     follower_texture(&self->texels, heights, index, eye_m, mapping));
    }
}
