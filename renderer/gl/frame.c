#include "gl/frame.h"

#include "gl/curvature_constants.h"

_Static_assert(sizeof(curvature_terms) == SCARP_CURVATURE_VEC4S * sizeof(vec4), "As in shaders");

enum { DRAWN_EDGES = 4 };

unsigned frame_clip_features(const frame *frm) {
    return frm->mesh->curve.is_round ? WITH_ROUND : 0U;
}

unsigned frame_mesh_features(const frame *frm) {
    return frm->heights->mesh->features | frame_clip_features(frm);
}

static void set_up(const frame *frm, mesh_pass pass, const batch *part) {
    pass.set_up(pass.user, frm, part);
    if (cover_layer_is_used(frm->cover)) {
        cover_layer_bind(frm->cover, &frm->heights->map, part->heights, frm->mesh->eye_m,
                         pass.programs);
    }
}

void frame_set_clip(const frame *frm, program_cache *programs, mat4 to_clip) {
    set_mat4(programs, "u_to_clip", to_clip[0]);
    set_area(programs, "u_drawn_m", frm->mesh->drawn_m, (scarp_vec3){0});
    if (frm->mesh->curve.is_round) {
        set_vec4s(programs, "u_curvature", SCARP_CURVATURE_VEC4S,
                  (const float *)&frm->mesh->curve.terms);
    }
}

void frame_clip_to_edges(bool enabled) {
    for (GLenum edge = 0; edge < DRAWN_EDGES; edge++) {
        (enabled ? glEnable : glDisable)(GL_CLIP_DISTANCE0 + edge);
    }
}

void frame_set_lod_metric(const frame *frm, program_cache *programs) {
    set_vec4s(programs, "u_lod_metric", 2, (const float *)&frm->mesh->heights.metric);
}

/// Depth is less than distance, most of all in the view's corners. The finest level's triangles can
/// be far wider than their distance, so its batches may come nearer than any of their vertices.
static bool may_reach(const batch *part, bool is_nearest, const depth_slice *slice,
                      const projection *view) {
    float edge_secant = hypotf(1, hypotf(view->tan_half_x, view->tan_half_y));
    return part->far_m >= slice->near_m &&
           (is_nearest || 0.5F * part->near_m <= slice->far_m * edge_secant);
}

int frame_draw_mesh(const frame *frm, mesh_pass pass) {
    terrain_mesh *geometry = frm->heights->mesh;
    const mesh_selection *mesh = frm->mesh;
    scarp_vec3 eye_m = frm->view.eye_m;
    vec3 shift_m = {(float)(mesh->eye_m.x - eye_m.x), (float)(mesh->eye_m.y - eye_m.y),
                    (float)(mesh->eye_m.z - eye_m.z)};
    bool shifted = glm_vec3_norm2(shift_m) > 0;
    int calls = 0;
    glBindVertexArray(geometry->arrays);
    glEnable(GL_CULL_FACE);
    frame_clip_to_edges(true);
    for (int slice = 0; slice < frm->depth.count; slice++) {
        mat4 to_clip;
        depth_use(&frm->depth, slice, &frm->view, to_clip);
        glm_translate(to_clip, shift_m);
        for (int i = 0; i < mesh->batch_count; i++) {
            const batch *part = &mesh->batches[i];
            if (shifted || may_reach(part, i == 0, &frm->depth.slices[slice], &frm->view)) {
                set_up(frm, pass, part);
                frame_set_clip(frm, pass.programs, to_clip);
                geometry->ops->draw(geometry, part, pass.programs);
                calls++;
            }
        }
    }
    frame_clip_to_edges(false);
    glDisable(GL_CULL_FACE);
    return calls;
}

bool frame_trace_silhouette(const frame *frm) {
    terrain_mesh *geometry = frm->heights->mesh;
    return !geometry->ops->trace_silhouette ||
           geometry->ops->trace_silhouette(geometry, &frm->heights->map, &frm->view);
}

bool frame_is_multisampled(void) {
    GLint samples = 0;
    glGetIntegerv(GL_SAMPLES, &samples);
    return samples > 1;
}

int frame_draw_silhouette(const frame *frm, mesh_pass pass) {
    terrain_mesh *geometry = frm->heights->mesh;
    if (!geometry->ops->draw_silhouette || frame_is_multisampled()) {
        return 0;
    }
    int calls = 0;
    glBindVertexArray(geometry->silhouette_arrays);
    frame_clip_to_edges(true);
    for (int slice = frm->depth.count - 1; slice >= 0; slice--) {
        mat4 to_clip;
        depth_use(&frm->depth, slice, &frm->view, to_clip);
        glDepthMask(GL_FALSE);
        for (int i = frm->mesh->batch_count - 1; i >= 0; i--) {
            set_up(frm, pass, &frm->mesh->batches[i]);
            frame_set_clip(frm, pass.programs, to_clip);
            calls += geometry->ops->draw_silhouette(geometry, &frm->mesh->batches[i]);
        }
    }
    frame_clip_to_edges(false);
    return calls;
}

/// As in shaders/shading/output.glsl.
static float to_output(const frame *frm, float shown) {
    float a = 6.5F - 6.2F * shown;
    float b = 0.47F - 1.6F * shown;
    return frm->is_linear ? (sqrtf(b * b + 0.24F * a * shown) - b) / (2 * a) : shown;
}

void frame_clear(const frame *frm, const float colour[4]) {
    if (frm->no_clear) {
        return;
    }
    scarp_rect rect = frm->view.viewport;
    glScissor(rect.x_px, rect.y_px, rect.width_px, rect.height_px);
    glEnable(GL_SCISSOR_TEST);
    glDepthMask(GL_TRUE);
    glClearColor(to_output(frm, colour[0]), to_output(frm, colour[1]), to_output(frm, colour[2]),
                 colour[3]);
    glClearDepth(0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}
