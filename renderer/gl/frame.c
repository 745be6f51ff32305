#include "gl/frame.h"

enum { DRAWN_EDGES = 4 };

mesh_uniforms mesh_uniforms_find(GLuint program) {
    return (mesh_uniforms){glGetUniformLocation(program, "u_to_clip"),
                           glGetUniformLocation(program, "u_drawn_m")};
}

void frame_set_uniforms(const frame *now, mesh_uniforms uniforms, mat4 to_clip) {
    scarp_area drawn_m = now->mesh->drawn_m;
    glUniformMatrix4fv(uniforms.to_clip, 1, GL_FALSE, to_clip[0]);
    glUniform4f(uniforms.drawn_m, (float)drawn_m.min.x, (float)drawn_m.min.z, (float)drawn_m.max.x,
                (float)drawn_m.max.z);
}

void frame_clip_to_edges(bool enabled) {
    for (GLenum edge = 0; edge < DRAWN_EDGES; edge++) {
        (enabled ? glEnable : glDisable)(GL_CLIP_DISTANCE0 + edge);
    }
}

/// Depth is less than distance, most of all in the view's corners. The finest level's triangles can
/// be far wider than their distance, so its batches may come nearer than any of their vertices.
static bool may_reach(const batch *part, bool is_nearest, const depth_slice *slice,
                      const projection *view) {
    float edge_secant = hypotf(1, hypotf(view->tan_half_x, view->tan_half_y));
    return part->far_m >= slice->near_m &&
           (is_nearest || 0.5F * part->near_m <= slice->far_m * edge_secant);
}

int frame_draw_mesh(const frame *now, batch_setup *set_up, void *user) {
    const plan *mesh = now->mesh;
    scarp_vec3 eye_m = now->view.eye_m;
    vec3 shift_m = {(float)(mesh->eye_m.x - eye_m.x), (float)(mesh->eye_m.y - eye_m.y),
                    (float)(mesh->eye_m.z - eye_m.z)};
    bool shifted = glm_vec3_norm2(shift_m) > 0;
    int calls = 0;
    glBindVertexArray(now->mesh_arrays);
    glEnable(GL_CULL_FACE);
    frame_clip_to_edges(true);
    for (int slice = 0; slice < now->depth.count; slice++) {
        mat4 to_clip;
        depth_use(&now->depth, slice, &now->view, to_clip);
        glm_translate(to_clip, shift_m);
        for (int i = 0; i < mesh->batch_count; i++) {
            const batch *part = &mesh->batches[i];
            if (!shifted && !may_reach(part, i == 0, &now->depth.slices[slice], &now->view)) {
                continue;
            }
            frame_set_uniforms(now, set_up(user, now, part), to_clip);
            glDrawElements(GL_TRIANGLES, (GLsizei)(3 * part->triangle_count), GL_UNSIGNED_INT,
                           (const void *)(part->first_triangle * sizeof mesh->triangles[0]));
            calls++;
        }
    }
    frame_clip_to_edges(false);
    glDisable(GL_CULL_FACE);
    return calls;
}

void frame_clear(const frame *now, const float colour[4]) {
    glViewport(0, 0, now->view.width_px, now->view.height_px);
    glDepthMask(GL_TRUE);
    glClearColor(colour[0], colour[1], colour[2], colour[3]);
    glClearDepth(0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}
