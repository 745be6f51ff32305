#include "gl/block_stream.h"

#include <assert.h>
#include <string.h>

enum { STREAM_BYTES = 1024 * MAX_BLOCK_BYTES };

static void append(block_stream *self, uniform_block block) {
    memcpy(self->mapped + self->used_bytes, self->contents[block], MAX_BLOCK_BYTES);
    self->offsets[block] = self->used_bytes;
    self->used_bytes += MAX_BLOCK_BYTES;
    self->bound &= ~(1U << block);
}

// The driver keeps a deleted buffer for as long as the GPU reads it, so no fence is needed.
static void replace_buffers(block_stream *self, bool maps) {
    block_stream_free(self);
    glGenBuffers(BLOCK_COUNT, self->buffers);
    self->used_bytes = 0;
    self->mapped = NULL;
    if (maps) {
        GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
        glBindBuffer(GL_UNIFORM_BUFFER, self->buffers[0]);
        glBufferStorage(GL_UNIFORM_BUFFER, STREAM_BYTES, NULL, access);
        self->mapped = glMapBufferRange(GL_UNIFORM_BUFFER, 0, STREAM_BYTES, access);
    }
}

static void start(block_stream *self, bool maps) {
    replace_buffers(self, maps);
    if (maps && !self->mapped) {
        replace_buffers(self, false);
    }
    unsigned were_bound = self->bound;
    self->bound = 0;
    for (uniform_block block = 0; block < BLOCK_COUNT; block++) {
        if (self->mapped) {
            append(self, block);
        } else {
            glBindBuffer(GL_UNIFORM_BUFFER, self->last_bound = self->buffers[block]);
            glBufferData(GL_UNIFORM_BUFFER, MAX_BLOCK_BYTES, self->contents[block], GL_STREAM_DRAW);
        }
        if (were_bound >> block & 1) {
            block_stream_bind(self, block);
        }
    }
}

void block_stream_init(block_stream *self, bool may_map) {
    start(self, may_map && GLAD_GL_ARB_buffer_storage);
}

void block_stream_free(block_stream *self) {
    glDeleteBuffers(BLOCK_COUNT, self->buffers);
}

void block_stream_bind(block_stream *self, uniform_block block) {
    if (!(self->bound >> block & 1)) {
        self->bound |= 1U << block;
        self->last_bound = self->buffers[self->mapped ? 0 : block];
        glBindBufferRange(GL_UNIFORM_BUFFER, block_binding(block), self->last_bound,
                          self->mapped ? (GLintptr)self->offsets[block] : 0, MAX_BLOCK_BYTES);
    }
}

void block_stream_send(block_stream *self, uniform_block block, const void *data, size_t bytes) {
    assert(bytes <= MAX_BLOCK_BYTES);
    bool differs = memcmp(self->contents[block], data, bytes) != 0;
    memcpy(self->contents[block], data, bytes);
    if (differs && self->mapped && self->used_bytes == STREAM_BYTES) {
        start(self, true);
    } else if (differs && self->mapped) {
        append(self, block);
    }
    block_stream_bind(self, block);
    if (differs && !self->mapped) { // Specifying it anew leaves its old memory to earlier draws.
        if (self->last_bound != self->buffers[block]) {
            glBindBuffer(GL_UNIFORM_BUFFER, self->last_bound = self->buffers[block]);
        }
        glBufferData(GL_UNIFORM_BUFFER, MAX_BLOCK_BYTES, self->contents[block], GL_STREAM_DRAW);
    }
}
