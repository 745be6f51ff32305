#include "software/roam_mesh.h"

#include "base/job_system.h"
#include "software/silhouette.h"

#include <stdlib.h>

enum { VERTICES, CORNERS, SILHOUETTE, BUFFER_COUNT };

typedef struct roam_mesh {
    terrain_mesh base;
    error_pyramid pyramids[MAX_LEVELS];
    roam *selector;
    const roam_triangles *triangles;
    silhouette outline;
    GLuint buffers[BUFFER_COUNT], silhouette_arrays;
} roam_mesh;

static void destroy(terrain_mesh *mesh) {
    roam_mesh *self = (roam_mesh *)mesh;
    for (int i = 0; i < MAX_LEVELS; i++) {
        error_pyramid_free(&self->pyramids[i]);
    }
    roam_destroy(self->selector);
    silhouette_free(&self->outline);
    glDeleteBuffers(BUFFER_COUNT, self->buffers);
    glDeleteVertexArrays(1, &mesh->arrays);
    glDeleteVertexArrays(1, &self->silhouette_arrays);
    free(self);
}

static bool allocate(terrain_mesh *mesh, int index, level *lv) {
    return error_pyramid_allocate(&((roam_mesh *)mesh)->pyramids[index], lv);
}

static void heights_written(terrain_mesh *mesh, int index, const level *lv, scarp_box box) {
    error_pyramid_update(&((roam_mesh *)mesh)->pyramids[index], lv, box);
}

static bool select_triangles(terrain_mesh *mesh, const mesh_input *input) {
    roam_mesh *self = (roam_mesh *)mesh;
    const roam_triangles *made =
        roam_select(self->selector, input, self->pyramids, &mesh->selection);
    self->triangles = made;
    if (made) {
        state_use_arrays(mesh->gl, mesh->arrays);
        glBindBuffer(GL_ARRAY_BUFFER, self->buffers[VERTICES]);
        terrain_mesh_send(mesh, GL_ARRAY_BUFFER, made->vertex_count * sizeof(vec3), made->vertices);
        terrain_mesh_send(mesh, GL_ELEMENT_ARRAY_BUFFER,
                          (size_t)mesh->selection.triangle_count * sizeof *made->corners,
                          made->corners);
    }
    return made;
}

static void draw(terrain_mesh *mesh, const batch *part, struct batch_block *block) {
    state_send_block(mesh->gl, BLOCK_BATCH, block, sizeof *block);
    state_use_arrays(mesh->gl, mesh->arrays);
    state_draw_indexed(mesh->gl, (indexed_draw){GL_UNSIGNED_INT, part->first * sizeof(uint32_t[3]),
                                                (int)(3 * part->count), .instances = 1});
}

bool roam_mesh_trace_silhouette(terrain_mesh *mesh, const clipmap *heights,
                                const projection *view) {
    roam_mesh *self = (roam_mesh *)mesh;
    silhouette *outline = &self->outline;
    if (!silhouette_trace(outline, self->triangles, &mesh->selection, heights, view)) {
        return false;
    }
    glBindBuffer(GL_ARRAY_BUFFER, self->buffers[SILHOUETTE]);
    terrain_mesh_send(mesh, GL_ARRAY_BUFFER,
                      outline->first_vertex[mesh->selection.batch_count] * sizeof(vec4),
                      outline->vertices);
    return true;
}

bool roam_mesh_has_silhouette(const terrain_mesh *mesh, int batch_index) {
    const uint32_t *first = &((const roam_mesh *)mesh)->outline.first_vertex[batch_index];
    return first[1] > first[0];
}

void roam_mesh_draw_silhouette(const terrain_mesh *mesh, int batch_index) {
    const roam_mesh *self = (const roam_mesh *)mesh;
    const uint32_t *first = &self->outline.first_vertex[batch_index];
    state_use_arrays(mesh->gl, self->silhouette_arrays);
    state_draw(mesh->gl, GL_TRIANGLES, (int)first[0], (int)(first[1] - first[0]), 1);
}

/// GL fills in a missing fourth component as 1, which is a coverage of the whole pixel.
static GLuint create_arrays(gl_state *gl, GLuint buffer, GLint components) {
    GLuint arrays = 0;
    glGenVertexArrays(1, &arrays);
    state_use_arrays(gl, arrays);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, components, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    return arrays;
}

terrain_mesh *roam_mesh_create(gl_state *gl, job_system *jobs) {
    static const terrain_mesh_ops OPS = {destroy, allocate, heights_written, select_triangles,
                                         .draw = draw};
    roam_mesh *self = calloc(1, sizeof *self);
    if (!self || !(self->selector = roam_create(jobs, job_core_count(), false))) {
        free(self);
        return NULL;
    }
    self->base.ops = &OPS;
    self->base.gl = gl;
    glGenBuffers(BUFFER_COUNT, self->buffers);
    self->silhouette_arrays = create_arrays(gl, self->buffers[SILHOUETTE], 4);
    self->base.arrays = create_arrays(gl, self->buffers[VERTICES], 3);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, self->buffers[CORNERS]);
    state_use_arrays(gl, 0);
    return &self->base;
}
