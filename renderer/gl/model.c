#include "gl/model.h"

#include <stdlib.h>

typedef struct stored_vertex {
    shape_vertex own;
    float copy;
} stored_vertex;

static void point_attribute(GLuint index, GLint size, size_t offset) {
    glEnableVertexAttribArray(index);
    glVertexAttribPointer(index, size, GL_FLOAT, GL_FALSE, sizeof(stored_vertex),
                          (const void *)offset);
}

bool model_init(model *made, gl_state *gl, const shape *from, int copies) {
    int index_count = 3 * from->triangle_count;
    size_t vertex_bytes = (size_t)copies * (size_t)from->vertex_count * sizeof(stored_vertex);
    size_t index_bytes = (size_t)copies * (size_t)index_count * sizeof(uint32_t);
    stored_vertex *vertices = malloc(vertex_bytes + index_bytes);
    if (!vertices) {
        return false;
    }
    uint32_t *indices = (void *)((char *)vertices + vertex_bytes);
    for (int copy = 0; copy < copies; copy++) {
        int first = copy * from->vertex_count;
        for (int i = 0; i < from->vertex_count; i++) {
            vertices[first + i] = (stored_vertex){from->vertices[i], (float)copy};
        }
        for (int i = 0; i < index_count; i++) {
            indices[copy * index_count + i] = (uint32_t)(first + from->triangles[i / 3][i % 3]);
        }
    }
    *made = (model){.index_count = index_count, .copies = copies};
    glGenVertexArrays(1, &made->arrays);
    glGenBuffers(2, made->buffers);
    state_use_arrays(gl, made->arrays);
    glBindBuffer(GL_ARRAY_BUFFER, made->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)vertex_bytes, vertices, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, made->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)index_bytes, indices, GL_STATIC_DRAW);
    point_attribute(0, 4, offsetof(shape_vertex, place));
    point_attribute(1, 4, offsetof(shape_vertex, normal));
    point_attribute(2, 3, offsetof(shape_vertex, uv));

    free(vertices);
    return true;
}

bool model_generate(model *made, gl_state *gl, void (*add)(shape *into)) {
    shape *from = calloc(1, sizeof *from);
    if (!from) {
        return false;
    }
    add(from);
    bool stored = model_init(made, gl, from, 1);
    free(from);
    return stored;
}

void model_free(model *own) {
    glDeleteVertexArrays(1, &own->arrays);
    glDeleteBuffers(2, own->buffers);
    *own = (model){0};
}

void model_draw(const model *own, gl_state *gl, int copies, int instances) {
    state_use_arrays(gl, own->arrays);
    state_draw_indexed(gl, (indexed_draw){GL_UNSIGNED_INT, .count = copies * own->index_count,
                                          .instances = instances});
}
