// The buffers that carry a plan's mesh to the GPU.
#pragma once

#include "mesh/roam/roam.h"

#include <glad/gl.h>

typedef struct mesh_buffers {
    GLuint arrays, vertices, triangles;
} mesh_buffers;

mesh_buffers mesh_buffers_make(void);
void mesh_buffers_free(mesh_buffers *buffers);
void mesh_buffers_fill(const mesh_buffers *buffers, const plan *mesh);
