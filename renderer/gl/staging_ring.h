// Memory in which texels wait to be uploaded: three segments, filled in turn. A segment is used
// again once its blocks are released and their reader, the GPU or the upload thread, is done.
#pragma once

#include "gl/upload_thread.h"

enum {
    /// The reader may still be at two segments while the third is filled.
    RING_SEGMENTS = 3,
    /// Drivers copy from a buffer fastest, or only, at offsets that are multiples of this.
    STAGING_ALIGNMENT = 256,
};

static inline size_t staging_aligned(size_t bytes) {
    return (bytes + STAGING_ALIGNMENT - 1) / STAGING_ALIGNMENT * STAGING_ALIGNMENT;
}

typedef struct staging_ring {
    unsigned char *memory;
    GLuint buffer;         ///< The pixel buffer that `memory` maps; 0 for client memory.
    upload_thread *reader; ///< Of client memory.
    size_t segment_bytes, used_bytes;
    int segment;
    int held[RING_SEGMENTS]; ///< Blocks that are not yet released.
    GLsync fences[RING_SEGMENTS];
} staging_ring;

/// In client memory if there is a `reader`, and else in a persistently mapped pixel buffer, which
/// the CPU may read if it is `readable`. Returns false if there is no memory; free it even then.
bool staging_ring_init(staging_ring *ring, size_t segment_bytes, upload_thread *reader,
                       bool readable);
void staging_ring_free(staging_ring *ring);

/// May wait for the reader. Returns NULL if `bytes` is over a segment, or the next is still held.
void *staging_ring_acquire(staging_ring *ring, size_t bytes);

/// Call it after the last upload from the block.
void staging_ring_release(staging_ring *ring, const void *block);

bool staging_ring_holds(const staging_ring *ring, const void *address);
