#include "gl/terrain_mesh.h"

// Orphaning the buffer spares the wait for the frame that still reads it. Its size is rounded up so
// that the driver can hand back storage that it already has.
void terrain_mesh_send(terrain_mesh *mesh, GLenum target, size_t bytes, const void *data) {
    size_t rounded_bytes = 1 << 16;
    while (rounded_bytes < bytes) {
        rounded_bytes *= 2;
    }
    glBufferData(target, (GLsizeiptr)rounded_bytes, NULL, GL_STREAM_DRAW);
    glBufferSubData(target, 0, (GLsizeiptr)bytes, data);
    mesh->sent_bytes += (int64_t)bytes;
}
