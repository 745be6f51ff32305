// The interface that both meshes sit behind. The layer of heights tells a mesh what has arrived,
// the renderer has it select a frame's batches, and frame.c has it draw them.
#pragma once

#include "clipmap/level_selection.h"
#include "gl/state.h"
#include "gl/wrap_texture.h"
#include "mesh/batch_block.h"
#include "mesh/mesh_selection.h"

typedef struct terrain_mesh terrain_mesh;

typedef struct terrain_mesh_ops {
    void (*destroy)(terrain_mesh *mesh);

    /// Makes room for a level's size, which may be 0, and for its `heights`.
    bool (*allocate)(terrain_mesh *mesh, int index, level *lv);
    void (*heights_written)(terrain_mesh *mesh, int index, const level *lv, scarp_box box);

    /// Fills `selection`, and sends the geometry to GL.
    bool (*select)(terrain_mesh *mesh, const mesh_input *input);

    /// Optional. Runs on a worker between two updates, with the view that the next may have.
    void (*plan)(terrain_mesh *mesh, const mesh_input *input);

    /// Completes and sends the block, and draws with the current program, whose vertex shader
    /// includes shaders/mesh/mesh.glsl.
    void (*draw)(terrain_mesh *mesh, const batch *part, struct batch_block *block);
} terrain_mesh_ops;

/// The first member of each mesh. Calls that return false have run out of memory.
struct terrain_mesh {
    const terrain_mesh_ops *ops;
    gl_state *gl;
    size_rule sizes;
    GLuint arrays;
    int64_t sent_bytes; ///< Since the last selection began.
    mesh_selection selection;
};

/// `size_texels` is as in the renderer's descriptor, and `textures` are those of the heights.
/// Returns NULL if memory runs out.
terrain_mesh *patch_mesh_create(gl_state *gl, int size_texels, const wrap_texture *textures);

/// Replaces the content of the buffer that is bound to `target`, and counts the bytes.
void terrain_mesh_send(terrain_mesh *mesh, GLenum target, size_t bytes, const void *data);
