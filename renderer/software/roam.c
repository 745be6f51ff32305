#include "software/roam.h"

#include "base/cover_source.h"

#include "software/screen_slice.h"

#include <stdlib.h>

enum { MAX_SLICES = 6 };

struct roam {
    job_system *jobs;
    job selecting;
    screen_slice_input input;
    screen_slice slices[MAX_SLICES];
    bool selected[MAX_SLICES];
    resident_surface ground;

    vec3 *vertices;
    uint32_t (*corners)[3];
    size_t capacity; ///< Of each of the two.
    roam_triangles made;
};

static void select_slice(void *user, int index) {
    roam *self = user;
    self->selected[index] = screen_slice_select(&self->slices[index], &self->input, index);
}

roam *roam_create(job_system *jobs, int slice_count, bool keep_hidden) {
    roam *self = calloc(1, sizeof *self);
    if (self) {
        self->input.slice_count = slice_count < MAX_SLICES ? slice_count : MAX_SLICES;
        self->input.keep_hidden = keep_hidden;
        self->input.ground = &self->ground;
        self->jobs = jobs;
        self->selecting = (job){select_slice, self, .priority = JOB_URGENT};
    }
    return self;
}

void roam_destroy(roam *self) {
    if (self) {

        for (int i = 0; i < self->input.slice_count; i++) {
            screen_slice_free(&self->slices[i]);
        }
        free(self->vertices);
        free(self->corners);
        free(self);
    }
}

/// Makes room for all that the slices could hold, so that it only grows when they do.
static bool reserve(roam *self) {
    size_t capacity = 0;
    for (int i = 0; i < self->input.slice_count; i++) {
        if (!self->selected[i]) {
            return false;
        }
        capacity += (size_t)self->slices[i].set.capacity * TRIANGLES_PER_DIAMOND;
    }
    if (capacity > self->capacity) {
        free(self->vertices);
        free(self->corners);
        self->vertices = malloc(capacity * sizeof *self->vertices);
        self->corners = malloc(capacity * sizeof *self->corners);
        self->capacity = self->vertices && self->corners ? capacity : 0;
    }
    return self->capacity > 0;
}

static void join_slices(roam *self, mesh_selection *out) {
    batcher *batchers[MAX_SLICES];
    for (int i = 0; i < self->input.slice_count; i++) {
        batchers[i] = &self->slices[i].sorting;
    }
    out->triangle_count = batchers_join(batchers, self->input.slice_count, out);
    uint32_t first_vertex = 0;
    for (int i = 0; i < self->input.slice_count; i++) {
        const screen_slice *slice = &self->slices[i];
        memcpy(self->vertices + first_vertex, slice->vertices, slice->vertex_count * sizeof(vec3));
        for (uint32_t found = 0; found < slice->triangle_count; found++) {
            const slice_triangle *each = &slice->triangles[found];
            uint32_t *corners = self->corners[batcher_next_place(batchers[i], each->batch)];
            for (int corner = 0; corner < 3; corner++) {
                corners[corner] = first_vertex + each->corners[corner];
            }
        }
        first_vertex += slice->vertex_count;
    }
    self->made = (roam_triangles){(const vec3 *)self->vertices, first_vertex,
                                  (const uint32_t(*)[3])self->corners};
}

const roam_triangles *roam_select(roam *self, const mesh_input *input,
                                  const error_pyramid *pyramids, mesh_selection *out) {
    self->made = (roam_triangles){0};
    if (!mesh_selection_start(out, input)) {
        return &self->made;
    }
    surface_init(&self->ground, input, pyramids, out);
    self->input.view = input->view;
    const scarp_cover_source *cover = input->heights->source.cover;
    scarp_area holes_m = {0};
    self->input.has_holes = cover && cover->find_holes(cover->control.user, &holes_m);
    scarp_vec3 eye_m = input->view->eye_m;
    self->input.holes_m = (scarp_area){{holes_m.min.x - eye_m.x, holes_m.min.z - eye_m.z},
                                       {holes_m.max.x - eye_m.x, holes_m.max.z - eye_m.z}};
    job_post(self->jobs, &self->selecting, self->input.slice_count);
    job_help(self->jobs, &self->selecting);
    if (!reserve(self)) {
        return NULL;
    }
    join_slices(self, out);
    return &self->made;
}
