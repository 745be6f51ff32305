// The CPU mesh's side of terrain_mesh.h: its triangles go to GL as positions, in every frame.
#include "gl/terrain_mesh.h"

#include "mesh/roam/silhouette.h"

#include <SDL_cpuinfo.h>
#include <stdlib.h>

enum { VERTICES, CORNERS, SILHOUETTE, BUFFER_COUNT };

typedef struct roam_mesh {
    terrain_mesh base;
    error_pyramid pyramids[MAX_LEVELS];
    roam *selector;
    const roam_triangles *triangles;
    silhouette outline;
    GLuint buffers[BUFFER_COUNT];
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
    glDeleteVertexArrays(1, &mesh->silhouette_arrays);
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
        glBindVertexArray(mesh->arrays);
        glBindBuffer(GL_ARRAY_BUFFER, self->buffers[VERTICES]);
        terrain_mesh_send(mesh, GL_ARRAY_BUFFER, made->vertex_count * sizeof(vec3), made->vertices);
        terrain_mesh_send(mesh, GL_ELEMENT_ARRAY_BUFFER,
                          (size_t)mesh->selection.triangle_count * sizeof *made->corners,
                          made->corners);
    }
    return made;
}

static void draw(terrain_mesh *mesh, const batch *part, program_cache *programs) {
    (void)mesh, (void)programs;
    glDrawElements(GL_TRIANGLES, (GLsizei)(3 * part->count), GL_UNSIGNED_INT,
                   (const void *)(part->first * sizeof(uint32_t[3])));
}

static bool trace_silhouette(terrain_mesh *mesh, const clipmap *heights, const projection *view) {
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

static bool draw_silhouette(terrain_mesh *mesh, const batch *part) {
    const uint32_t *first =
        &((roam_mesh *)mesh)->outline.first_vertex[part - mesh->selection.batches];
    if (first[1] > first[0]) {
        glDrawArrays(GL_TRIANGLES, (GLint)first[0], (GLsizei)(first[1] - first[0]));
    }
    return first[1] > first[0];
}

/// GL fills in a missing fourth component as 1, which is a coverage of the whole pixel.
static GLuint create_arrays(GLuint buffer, GLint components) {
    GLuint arrays = 0;
    glGenVertexArrays(1, &arrays);
    glBindVertexArray(arrays);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, components, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    return arrays;
}

terrain_mesh *roam_mesh_create(void) {
    static const terrain_mesh_ops OPS = {destroy,          allocate, heights_written,
                                         select_triangles, draw,     trace_silhouette,
                                         draw_silhouette};
    roam_mesh *self = calloc(1, sizeof *self);
    if (!self || !(self->selector = roam_create(SDL_GetCPUCount(), false))) {
        free(self);
        return NULL;
    }
    self->base.ops = &OPS;
    glGenBuffers(BUFFER_COUNT, self->buffers);
    self->base.silhouette_arrays = create_arrays(self->buffers[SILHOUETTE], 4);
    self->base.arrays = create_arrays(self->buffers[VERTICES], 3);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, self->buffers[CORNERS]);
    glBindVertexArray(0);
    return &self->base;
}
