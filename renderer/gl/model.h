// A shape in GL's buffers.
#pragma once

#include "gl/state.h"
#include "mesh/shape.h"

#include <glad/gl.h>

typedef struct model {
    GLuint arrays, buffers[2];
    int index_count; ///< Of one copy.
    int copies;
} model;

/// Stores `copies` of a shape, each vertex with the number of its copy. Drivers pay for every
/// instance, so a small shape is drawn as instances of many copies. Returns false if memory runs
/// out.
bool model_init(model *made, gl_state *gl, const shape *from, int copies);

/// Stores one copy of the shape that `add` makes.
bool model_generate(model *made, gl_state *gl, void (*add)(shape *into));
void model_free(model *own);

/// Draws the first `copies` of it, `instances` times.
void model_draw(const model *own, gl_state *gl, int copies, int instances);
