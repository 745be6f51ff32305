#include "gl/roam_mesh.h"

mesh_buffers mesh_buffers_make(void) {
    mesh_buffers buffers = {0};
    glGenVertexArrays(1, &buffers.arrays);
    glGenBuffers(1, &buffers.vertices);
    glGenBuffers(1, &buffers.triangles);
    glBindVertexArray(buffers.arrays);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers.triangles);
    glBindBuffer(GL_ARRAY_BUFFER, buffers.vertices);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(vec3), NULL);
    glEnableVertexAttribArray(0);
    glBindVertexArray(0);
    return buffers;
}

void mesh_buffers_free(mesh_buffers *buffers) {
    glDeleteVertexArrays(1, &buffers->arrays);
    glDeleteBuffers(1, &buffers->vertices);
    glDeleteBuffers(1, &buffers->triangles);
}

/// Specifying a buffer anew spares the wait for the frame that still reads it. Its size is rounded
/// up so that the driver can hand back storage that it already has.
static void refill(GLenum target, size_t bytes, const void *data) {
    size_t rounded_bytes = 1 << 16;
    while (rounded_bytes < bytes) {
        rounded_bytes *= 2;
    }
    glBufferData(target, (GLsizeiptr)rounded_bytes, NULL, GL_STREAM_DRAW);
    glBufferSubData(target, 0, (GLsizeiptr)bytes, data);
}

void mesh_buffers_fill(const mesh_buffers *buffers, const plan *mesh) {
    glBindVertexArray(buffers->arrays);
    glBindBuffer(GL_ARRAY_BUFFER, buffers->vertices);
    refill(GL_ARRAY_BUFFER, mesh->vertex_count * sizeof mesh->vertices[0], mesh->vertices);
    refill(GL_ELEMENT_ARRAY_BUFFER, mesh->triangle_count * sizeof mesh->triangles[0],
           mesh->triangles);
    glBindVertexArray(0);
}
