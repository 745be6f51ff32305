// Draws the look's props, and casts their shadows: one instanced draw for each model in each view.
#include "base/angles.h"
#include "base/prop_model.h"
#include "base/status.h"
#include "gl/uniforms.h"
#include "shading/pass.h"

#include <stdlib.h>
#include <string.h>

static const program_desc PROP_PROGRAM = {"scatter/prop.vert", .fragment = "scatter/prop.frag"};
static const program_desc CASTER_PROGRAM = {"scatter/prop.vert", .fragment = "gl/depth_only.frag"};

/// A prop whose radius on screen is less than this is culled.
#define LEAST_RADIUS_PX 0.2F

/// The views of the shadow maps come first, and then the eye's depth slices.
enum { PROP_VIEWS = SHADOW_VIEWS + 2 };

enum { FIRST_INSTANCE_ATTRIBUTE = 4, MOST_PROPS = 1 << 20 };

/// The rows of the matrix from a model to metres from the eye.
typedef struct prop_instance {
    float rows[3][4];
} prop_instance;

typedef struct sent_model {
    scarp_model *own;
    GLuint arrays, buffer;
    int first[PROP_VIEWS], count[PROP_VIEWS]; ///< Of its instances in this frame.
} sent_model;

typedef struct placed_prop {
    prop_instance instance;
    int model;
    unsigned views; ///< A bit for each that may show it.
} placed_prop;

typedef struct prop_lists {
    sent_model *models; ///< In the order of their addresses.
    placed_prop *placed;
    prop_instance *instances;
    int model_count, placed_count;
    size_t model_room, placed_room, instance_room;
    GLuint instance_buffer;
    unsigned views; ///< Those that have any prop.
} prop_lists;

/// Returns false if memory runs out, and then leaves the array as it was.
static bool reserve(void *array, size_t *room, size_t count, size_t item_bytes) {
    void *items = NULL;
    memcpy((void *)&items, array, sizeof items);
    if (count > *room) {
        items = realloc(items, 2 * count * item_bytes);
        if (!items) {
            return false;
        }
        memcpy(array, (void *)&items, sizeof items);
        *room = 2 * count;
    }
    return true;
}

static void point_attribute(GLuint index, GLint size, size_t stride, size_t offset) {
    glVertexAttribPointer(index, size, GL_FLOAT, GL_FALSE, (GLsizei)stride, (const void *)offset);
}

static sent_model send_model(const scarp_model *from, gl_state *gl) {
    sent_model sent = {.own = prop_model_acquire(from)};
    glGenVertexArrays(1, &sent.arrays);
    glGenBuffers(1, &sent.buffer);
    state_use_arrays(gl, sent.arrays);
    glBindBuffer(GL_ARRAY_BUFFER, sent.buffer);
    glBufferData(GL_ARRAY_BUFFER, from->vertex_count * (GLsizeiptr)sizeof(scarp_vertex),
                 from->vertices, GL_STATIC_DRAW);
    point_attribute(0, 3, sizeof(scarp_vertex), offsetof(scarp_vertex, at_m));
    point_attribute(1, 3, sizeof(scarp_vertex), offsetof(scarp_vertex, colour));
    point_attribute(2, 2, sizeof(scarp_vertex), offsetof(scarp_vertex, glow));
    point_attribute(3, 3, sizeof(scarp_vertex), offsetof(scarp_vertex, normal));
    for (GLuint i = 0; i < FIRST_INSTANCE_ATTRIBUTE + 3; i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribDivisor(i, i >= FIRST_INSTANCE_ATTRIBUTE);
    }
    return sent;
}

static void drop_models(prop_lists *self, gl_state *gl, bool drops_all) {
    int kept = 0;
    for (int i = 0; i < self->model_count; i++) {
        sent_model *sent = &self->models[i];
        if (drops_all || atomic_load(&sent->own->is_destroyed)) {
            state_use_arrays(gl, gl->no_arrays); // GL may give the name to the next model.
            glDeleteVertexArrays(1, &sent->arrays);
            glDeleteBuffers(1, &sent->buffer);
            prop_model_release(sent->own);
        } else {
            self->models[kept++] = *sent;
        }
    }
    self->model_count = kept;
}

/// Its index, or the one that it should get.
static int find_model(const prop_lists *self, const scarp_model *wanted) {
    int low = 0;
    for (int high = self->model_count; low < high;) {
        int middle = (low + high) / 2;
        if ((uintptr_t)self->models[middle].own < (uintptr_t)wanted) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/// Also those out of view, so that turning round uploads nothing.
static bool send_new_models(prop_lists *self, const frame *frm) {
    for (int i = 0; i < frm->look.prop_count; i++) {
        const scarp_model *wanted = frm->look.props[i].model;
        int index = find_model(self, wanted);
        if (!wanted || (index < self->model_count && self->models[index].own == wanted)) {
            continue;
        }
        if (!reserve(&self->models, &self->model_room, (size_t)self->model_count + 1,
                     sizeof(sent_model))) {
            return false;
        }
        sent_model *slot = &self->models[index];
        memmove(slot + 1, slot, (size_t)(self->model_count++ - index) * sizeof *slot);
        *slot = send_model(wanted, frm->gl);
    }
    return true;
}

/// Culls against the whole picture and not a tile, as the exposure is metered from that.
static unsigned slices_showing(const frame *frm, const vec3 centre_m, float radius_m) {
    const projection *view = &frm->view;
    vec3 shown_m;
    curvature_to_drawn(&view->curve, centre_m, shown_m);
    shown_m[1] *= view->exaggeration;
    radius_m *= fmaxf(view->exaggeration, view->curve.most_scale) +
                2 * view->curve.sag_per_m * view->exaggeration * glm_vec3_norm((float *)centre_m);
    float depth_m = glm_vec3_dot(shown_m, (float *)view->ahead);
    bool is_orthographic = view->orthographic_m > 0;
    float scale_m = is_orthographic ? view->orthographic_m : depth_m;
    if (radius_m * view->focal_px < LEAST_RADIUS_PX * scale_m) {
        return 0;
    }
    for (int side = 0; side < 4; side++) {
        double edge = view->picture_edges[side / 2][side % 2];
        double past_m =
            glm_vec3_dot(shown_m, (float *)(side < 2 ? view->right : view->up)) - edge * scale_m;
        if ((side % 2 ? past_m : -past_m) > radius_m * (is_orthographic ? 1 : hypot(1, edge))) {
            return 0;
        }
    }
    unsigned views = 0;
    for (int i = 0; i < frm->depth.count; i++) {
        const depth_slice *range = &frm->depth.slices[i];
        bool is_in = depth_m + radius_m > range->near_m && depth_m - radius_m < range->far_m;
        views |= is_in || is_orthographic ? 1U << (SHADOW_VIEWS + i) : 0;
    }
    return views;
}

/// A cascade reaches all the way to the sun, so only its sides cull (Gribb and Hartmann, 2001).
static bool casts_in(const shadow_view *view, bool is_cube, const vec3 centre_m, float radius_m,
                     float exaggeration) {
    vec3 shown_m = {centre_m[0], centre_m[1] * exaggeration, centre_m[2]};
    if (view->radius_m == 0 ||
        (is_cube && glm_vec3_distance(shown_m, (float *)view->centre_m) >
                        view->radius_m + radius_m * fmaxf(exaggeration, 1))) {
        return false;
    }
    for (int side = 0; side < 4; side++) {
        vec4 plane;
        for (int i = 0; i < 4; i++) {
            plane[i] = view->to_clip[i][3] + (side % 2 ? -1.0F : 1.0F) * view->to_clip[i][side / 2];
        }
        if (glm_vec3_dot(plane, (float *)centre_m) + plane[3] < -radius_m * glm_vec3_norm(plane)) {
            return false;
        }
    }
    return true;
}

/// Returns false if no view shows it.
static bool place(placed_prop *out, const scarp_prop *prop, const shadow_maps *maps,
                  const frame *frm) {
    prop_transform transform;
    if (!prop->model || !prop_transform_make(&transform, prop, frm->view.eye_m)) {
        return false;
    }
    const scarp_vec3 *axes = transform.axes;
    put4(out->instance.rows[0], axes[0].x, axes[1].x, axes[2].x, transform.origin_m.x);
    put4(out->instance.rows[1], axes[0].y, axes[1].y, axes[2].y, transform.origin_m.y);
    put4(out->instance.rows[2], axes[0].z, axes[1].z, axes[2].z, transform.origin_m.z);
    scarp_vec3 low_m = prop_transform_point(&transform, prop->model->bounds.min_m);
    scarp_vec3 high_m = prop_transform_point(&transform, prop->model->bounds.max_m);
    scarp_vec3 across_m = vec3_step(high_m, low_m, -1);
    vec3 centre_m;
    put3(centre_m, (low_m.x + high_m.x) / 2, (low_m.y + high_m.y) / 2, (low_m.z + high_m.z) / 2);
    float radius_m = (float)sqrt(vec3_dot(across_m, across_m)) / 2;
    out->views = slices_showing(frm, centre_m, radius_m);
    for (int i = 0; i < SHADOW_VIEWS && !prop->no_shadow; i++) {
        bool casts =
            casts_in(&maps->views[i], i >= CASCADES, centre_m, radius_m, frm->view.exaggeration);
        out->views |= casts ? 1U << i : 0;
    }
    return out->views != 0;
}

/// Culls the props, and counts each model's instances in each view.
static void place_all(prop_lists *self, const shadow_maps *maps, const frame *frm) {
    for (int i = 0; i < self->model_count; i++) {
        memset(self->models[i].count, 0, sizeof self->models[i].count);
    }
    self->placed_count = 0;
    for (int i = 0; i < frm->look.prop_count; i++) {
        placed_prop *own = &self->placed[self->placed_count];
        if (place(own, &frm->look.props[i], maps, frm)) {
            self->placed_count++;
            own->model = find_model(self, frm->look.props[i].model);
            for (int view = 0; view < PROP_VIEWS; view++) {
                self->models[own->model].count[view] += (int)(own->views >> view & 1);
            }
        }
    }
}

/// A counting sort, by model and view.
static bool send_instances(prop_lists *self) {
    int total = 0;
    for (sent_model *sent = self->models; sent < self->models + self->model_count; sent++) {
        for (int view = 0; view < PROP_VIEWS; view++) {
            total += sent->count[view];
            sent->first[view] = total;
        }
    }
    if (!reserve(&self->instances, &self->instance_room, (size_t)total, sizeof(prop_instance))) {
        return false;
    }
    for (const placed_prop *own = self->placed; own < self->placed + self->placed_count; own++) {
        self->views |= own->views;
        for (int view = 0; view < PROP_VIEWS; view++) {
            if (own->views >> view & 1) {
                self->instances[--self->models[own->model].first[view]] = own->instance;
            }
        }
    }
    if (!self->instance_buffer) {
        glGenBuffers(1, &self->instance_buffer);
    }
    glBindBuffer(GL_ARRAY_BUFFER, self->instance_buffer);
    glBufferData(GL_ARRAY_BUFFER, total * (GLsizeiptr)sizeof(prop_instance), self->instances,
                 GL_STREAM_DRAW);
    return true;
}

static void draw_view(const prop_lists *self, gl_state *gl, int view, unsigned features) {
    state_use_program(gl, view < SHADOW_VIEWS ? &CASTER_PROGRAM : &PROP_PROGRAM, features);
    set_float(gl, "u_is_caster", view < SHADOW_VIEWS);
    glBindBuffer(GL_ARRAY_BUFFER, self->instance_buffer);
    for (const sent_model *sent = self->models; sent < self->models + self->model_count; sent++) {
        if (sent->count[view] > 0) {
            state_use_arrays(gl, sent->arrays);
            for (GLuint row = 0; row < 3; row++) { // GL 4.1 has no base instance.
                point_attribute(FIRST_INSTANCE_ATTRIBUTE + row, 4, sizeof(prop_instance),
                                (size_t)sent->first[view] * sizeof(prop_instance) +
                                    row * sizeof(vec4));
            }
            state_draw(gl, GL_TRIANGLES, 0, sent->own->vertex_count, sent->count[view]);
        }
    }
}

/// Into the maps' copy, so that a prop that moves does not have the plants drawn again.
static void cast_shadows(const prop_lists *self, shadow_maps *maps, const frame *frm) {
    for (int view = 0; view < SHADOW_VIEWS; view++) {
        if (self->views >> view & 1) {
            shadow_maps_begin_copy(maps, frm->gl, view);
            mat4 to_clip;
            depth_fit_clip_range(maps->views[view].to_clip, to_clip);
            frame_send_view(frm, to_clip);
            draw_view(self, frm->gl, view, 0);
        }
    }
}

static bool update(void *state, shading_context *ctx, const frame *frm, scarp_error *error) {
    prop_lists *self = state;
    int count = frm->look.props ? frm->look.prop_count : 0;
    self->views = 0;
    drop_models(self, frm->gl, false);
    if (count <= 0) {
        return true;
    }
    if (count > MOST_PROPS) {
        return failed(error, SCARP_BAD_ARGUMENT, "prop_count is %d; the most is %d", count,
                      MOST_PROPS);
    }
    bool has_room = send_new_models(self, frm) &&
                    reserve(&self->placed, &self->placed_room, (size_t)count, sizeof(placed_prop));
    if (has_room) {
        place_all(self, &ctx->light.cast, frm);
    }
    if (!has_room || (self->placed_count > 0 && !send_instances(self))) {
        return failed(error, SCARP_NO_MEMORY, "not enough memory for %d props", count);
    }
    cast_shadows(self, &ctx->light.cast, frm);
    return true;
}

static void draw(const void *state, const shading_context *ctx, const frame *frm) {
    const prop_lists *self = state;
    for (int slice = 0; slice < frm->depth.count; slice++) {
        if (self->views >> (SHADOW_VIEWS + slice) & 1) {
            state_switch(frm->gl, SWITCH_DEPTH_TEST);
            frame_use_slice(frm, slice, true);
            draw_view(self, frm->gl, SHADOW_VIEWS + slice,
                      shadow_maps_features(&ctx->light.cast, 0) |
                          scene_light_fire_features(&ctx->light, 0));
        }
    }
}

static void free_props(void *state, gl_state *gl) {
    prop_lists *self = state;
    drop_models(self, gl, true);
    glDeleteBuffers(1, &self->instance_buffer);
    free(self->models);
    free(self->placed);
    free(self->instances);
}

const render_pass PROP_PASS = {SCARP_PASS_SCATTER,           {&PROP_PROGRAM, &CASTER_PROGRAM},
                               sizeof(prop_lists),           update,
                               .draw[STAGE_GEOMETRY] = draw, .free = free_props};
