// Gets the uniform blocks to the GPU without waiting for the draws that read their last contents.
#pragma once

#include "gl/bindings.h"

#include <glad/gl.h>
#include <stdbool.h>
#include <stddef.h>

enum { MAX_BLOCK_BYTES = 768 };

/// Starts as zeros.
typedef struct block_stream {
    unsigned char contents[BLOCK_COUNT][MAX_BLOCK_BYTES];
    unsigned bound; ///< A bit for each block that is known to be at its binding.

    /// With buffer storage, all blocks are appended to the first buffer, which stays mapped.
    GLuint buffers[BLOCK_COUNT];
    GLuint last_bound;
    unsigned char *mapped;
    size_t used_bytes, offsets[BLOCK_COUNT];
} block_stream;

void block_stream_init(block_stream *self, bool may_map);
void block_stream_free(block_stream *self);

void block_stream_bind(block_stream *self, uniform_block block);

/// Sends a block, unless it has these contents, and binds it.
void block_stream_send(block_stream *self, uniform_block block, const void *data, size_t bytes);
