#include "gl/staging_ring.h"

#include <stdlib.h>

bool staging_ring_init(staging_ring *ring, size_t segment_bytes, upload_thread *reader,
                       bool readable) {
    *ring = (staging_ring){.reader = reader, .segment_bytes = segment_bytes};
    size_t bytes = segment_bytes * RING_SEGMENTS;
    if (reader) {
        ring->memory = malloc(bytes);
        return ring->memory != NULL;
    }
    // Memory that is mapped only for writing is usually uncached, and very slow to read.
    GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT |
                        (readable ? GL_MAP_READ_BIT : 0);
    glGenBuffers(1, &ring->buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, ring->buffer);
    glBufferStorage(GL_PIXEL_UNPACK_BUFFER, (GLsizeiptr)bytes, NULL,
                    access | (readable ? GL_CLIENT_STORAGE_BIT : 0));
    ring->memory = glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, (GLsizeiptr)bytes, access);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    return ring->memory != NULL;
}

void staging_ring_free(staging_ring *ring) {
    for (int i = 0; i < RING_SEGMENTS; i++) {
        glDeleteSync(ring->fences[i]);
    }
    if (ring->buffer) {
        glDeleteBuffers(1, &ring->buffer);
    } else {
        free(ring->memory);
    }
}

/// A segment's last upload has been issued once it is no longer current and no block is held.
static void fence_if_retired(staging_ring *ring, int segment) {
    if (ring->buffer && segment != ring->segment && ring->held[segment] == 0) {
        ring->fences[segment] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    }
}

static bool next_segment(staging_ring *ring) {
    int last = ring->segment;
    int next = (last + 1) % RING_SEGMENTS;
    if (ring->held[next] > 0) {
        return false;
    }
    ring->segment = next;
    ring->used_bytes = 0;
    fence_if_retired(ring, last);

    upload_thread_finish(ring->reader);
    if (ring->fences[next]) {
        const GLuint64 second_ns = 1000000000;
        GLenum result = glClientWaitSync(ring->fences[next], GL_SYNC_FLUSH_COMMANDS_BIT, second_ns);
        if (result == GL_TIMEOUT_EXPIRED || result == GL_WAIT_FAILED) {
            glFinish();
        }
        glDeleteSync(ring->fences[next]);
        ring->fences[next] = NULL;
    }
    return true;
}

void *staging_ring_acquire(staging_ring *ring, size_t bytes) {
    if (bytes == 0 || bytes > ring->segment_bytes ||
        (ring->used_bytes + bytes > ring->segment_bytes && !next_segment(ring))) {
        return NULL;
    }
    size_t offset = (size_t)ring->segment * ring->segment_bytes + ring->used_bytes;
    ring->used_bytes += staging_aligned(bytes);
    ring->held[ring->segment]++;
    return ring->memory + offset;
}

void staging_ring_release(staging_ring *ring, const void *block) {
    int segment =
        (int)((size_t)((const unsigned char *)block - ring->memory) / ring->segment_bytes);
    ring->held[segment]--;
    fence_if_retired(ring, segment);
}

bool staging_ring_holds(const staging_ring *ring, const void *address) {
    return (uintptr_t)address - (uintptr_t)ring->memory < ring->segment_bytes * RING_SEGMENTS;
}
