#include "gl/upload.h"

#include "base/box.h"
#include "base/status.h"
#include "gl/driver.h"
#include "gl/staging_ring.h"

#include <stdlib.h>
#include <string.h>

enum {
    /// Holds a row of the widest texture that any driver offers.
    SEGMENT_MIN_BYTES = 256 << 10,
    SEGMENT_MAX_BYTES = 256 << 20,
};

/// The copy in client memory of a texture that `full` sends every frame.
typedef struct shadow_copy {
    struct shadow_copy *next;
    wrap_texture texture;
    bool written;
    unsigned char texels[];
} shadow_copy;

struct uploader {
    scarp_upload_method method;
    size_t sent_bytes;
    GLuint bound;         ///< The texture of the last write, unless another has been bound since.
    size_t segment_bytes; ///< Of staging memory, which may take many frames to fill; 0 for none.

    GLuint orphan_buffer;
    size_t orphan_used_bytes;
    staging_ring ring; ///< Of `ring`, `mapped` and `thread`.
    upload_thread *thread;
    shadow_copy *shadow_copies;
};

static scarp_box whole(const wrap_texture *texture) {
    return (scarp_box){.max = {texture->size_texels, texture->size_texels}};
}

/// Of one row of blocks.
static size_t row_bytes(const wrap_texture *texture, scarp_box rect) {
    return (size_t)(box_width(rect) / texture->format.block) * texture->format.bytes;
}

static void write_from_ring(uploader *up, const wrap_texture *texture, scarp_box rect,
                            const unsigned char *texels) {
    if (up->thread) {
        upload_thread_write(up->thread, texture, rect, texels);
    } else {
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, up->ring.buffer);
        wrap_texture_write(texture, rect, (const void *)(texels - up->ring.memory), &up->bound);
    }
}

/// Returns false if the ring has no room.
static bool write_through_ring(uploader *up, const wrap_texture *texture, scarp_box rect,
                               const void *texels) {
    size_t bytes = texel_box_bytes(texture->format, rect);
    void *block = staging_ring_acquire(&up->ring, bytes);
    if (block) {
        write_from_ring(up, texture, rect, memcpy(block, texels, bytes));
        staging_ring_release(&up->ring, block);
    }
    return block != NULL;
}

/// Returns false if the driver lost the mapping, as it may when the display mode changes.
/// A full buffer is specified anew, which leaves its old memory to the uploads that still read it.
/// No range of the new memory is written twice, so mapping it need not wait.
static bool write_through_orphan(uploader *up, const wrap_texture *texture, scarp_box rect,
                                 const void *texels) {
    size_t bytes = texel_box_bytes(texture->format, rect);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, up->orphan_buffer);
    if (up->orphan_used_bytes + bytes > up->segment_bytes) {
        glBufferData(GL_PIXEL_UNPACK_BUFFER, (GLsizeiptr)up->segment_bytes, NULL, GL_STREAM_DRAW);
        up->orphan_used_bytes = 0;
    }
    GLintptr offset = (GLintptr)up->orphan_used_bytes;
    up->orphan_used_bytes += staging_aligned(bytes);
    GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_UNSYNCHRONIZED_BIT;
    void *mapped = glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, offset, (GLsizeiptr)bytes, access);
    if (!mapped) {
        return false;
    }
    memcpy(mapped, texels, bytes);
    if (!glUnmapBuffer(GL_PIXEL_UNPACK_BUFFER)) {
        return false;
    }
    wrap_texture_write(texture, rect, (const void *)offset, &up->bound);
    return true;
}

/// Copies a rectangle through staging memory, in bands of rows if it is larger than a segment.
static void write_staged(uploader *up, const wrap_texture *texture, scarp_box rect,
                         const unsigned char *texels) {
    int64_t band_rows =
        (int64_t)(up->segment_bytes / row_bytes(texture, rect)) * texture->format.block;
    for (int64_t z = rect.min.z; z < rect.max.z; z += band_rows) {
        scarp_box band = {{rect.min.x, z}, {rect.max.x, min_i64(z + band_rows, rect.max.z)}};
        if (!(up->orphan_buffer ? write_through_orphan : write_through_ring)(up, texture, band,
                                                                             texels)) {
            upload_thread_finish(up->thread); // Keeps the writes in order.
            glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
            wrap_texture_write(texture, band, texels, &up->bound);
        }
        texels += texel_box_bytes(texture->format, band);
    }
}

/// The link that points at a texture's copy, or the list's final NULL.
static shadow_copy **find_shadow_copy(uploader *up, const wrap_texture *texture) {
    shadow_copy **link = &up->shadow_copies;
    while (*link &&
           ((*link)->texture.name != texture->name || (*link)->texture.layer != texture->layer)) {
        link = &(*link)->next;
    }
    return link;
}

static bool add_shadow_copy(uploader *up, const wrap_texture *texture) {
    shadow_copy *added =
        calloc(1, sizeof *added + texel_box_bytes(texture->format, whole(texture)));
    if (added) {
        *added = (shadow_copy){.next = up->shadow_copies, .texture = *texture};
        up->shadow_copies = added;
    }
    return added != NULL;
}

static void drop_shadow_copy(shadow_copy **link) {
    shadow_copy *dropped = *link;
    if (dropped) {
        *link = dropped->next;
        free(dropped);
    }
}

static void write_shadow_copy(shadow_copy *copy, scarp_box rect, const unsigned char *texels) {
    const wrap_texture *texture = &copy->texture;
    int block = texture->format.block;
    size_t bytes = row_bytes(texture, rect);
    size_t stride = row_bytes(texture, whole(texture));
    size_t left = (size_t)(rect.min.x / block) * texture->format.bytes;
    for (int64_t row = rect.min.z / block; row < rect.max.z / block; row++, texels += bytes) {
        memcpy(copy->texels + (size_t)row * stride + left, texels, bytes);
    }
    copy->written = true;
}

static scarp_status check_method(const uploader_desc *desc, scarp_error *error) {
    if ((unsigned)desc->method > SCARP_UPLOAD_THREAD) {
        return fail(error, SCARP_BAD_ARGUMENT, "upload_method: %d is not a method",
                    (int)desc->method);
    }
    if ((desc->method == SCARP_UPLOAD_RING || desc->method == SCARP_UPLOAD_MAPPED) &&
        !GLAD_GL_ARB_buffer_storage) {
        return fail(error, SCARP_UNSUPPORTED,
                    "the upload methods ring and mapped need GL_ARB_buffer_storage, which this "
                    "driver lacks; use direct or orphan");
    }
    if (desc->method == SCARP_UPLOAD_THREAD && !desc->make_current) {
        return fail(error, SCARP_BAD_ARGUMENT,
                    "the upload method thread needs make_current and a shared upload_context");
    }
    return SCARP_OK;
}

static bool start_staging(uploader *up, const uploader_desc *desc, scarp_error *error) {
    up->segment_bytes = staging_aligned(
        (size_t)clamp_i64((int64_t)desc->frame_bytes, SEGMENT_MIN_BYTES, SEGMENT_MAX_BYTES));
    if (desc->method == SCARP_UPLOAD_ORPHAN) {
        glGenBuffers(1, &up->orphan_buffer);
        up->orphan_used_bytes = up->segment_bytes; // So that the first write specifies the buffer.
        return true;
    }
    if (desc->method == SCARP_UPLOAD_THREAD) {
        up->thread = upload_thread_create(desc->make_current, desc->context, error);
        if (!up->thread) {
            return false;
        }
    }
    if (!staging_ring_init(&up->ring, up->segment_bytes, up->thread,
                           desc->method == SCARP_UPLOAD_MAPPED)) {
        return failed(error, SCARP_NO_MEMORY, "out of memory for an upload ring of %zu bytes",
                      up->segment_bytes * RING_SEGMENTS);
    }
    return true;
}

uploader *uploader_create(const uploader_desc *desc, scarp_error *error) {
    if (check_method(desc, error) != SCARP_OK) {
        return NULL;
    }
    uploader *up = calloc(1, sizeof *up);
    if (!up) {
        fail(error, SCARP_NO_MEMORY, "out of memory for the uploader");
        return NULL;
    }
    up->method = desc->method == SCARP_UPLOAD_DEFAULT ? SCARP_UPLOAD_DIRECT : desc->method;
    if (up->method != SCARP_UPLOAD_DIRECT && up->method != SCARP_UPLOAD_FULL &&
        !start_staging(up, desc, error)) {
        uploader_destroy(up);
        return NULL;
    }
    return up;
}

void uploader_destroy(uploader *up) {
    if (!up) {
        return;
    }
    upload_thread_destroy(up->thread);
    staging_ring_free(&up->ring);
    glDeleteBuffers(1, &up->orphan_buffer);
    while (up->shadow_copies) {
        drop_shadow_copy(&up->shadow_copies);
    }
    free(up);
}

scarp_status uploader_add_textures(uploader *up, wrap_texture *textures, int count,
                                   wrap_texture like, scarp_error *error) {
    up->bound = 0;
    upload_thread_finish(up->thread); // So that its next fence comes after the allocation.
    scarp_status status = wrap_textures_create(textures, count, like, error);
    for (int i = 0; i < count && status == SCARP_OK && up->method == SCARP_UPLOAD_FULL; i++) {
        if (!add_shadow_copy(up, &textures[i])) {
            status = fail(error, SCARP_NO_MEMORY, "out of memory for a copy of %d texels a side",
                          like.size_texels);
        }
    }
    for (int i = 0; i < count && status != SCARP_OK; i++) {
        uploader_remove_texture(up, &textures[i]);
    }
    return status;
}

scarp_status uploader_add_texture(uploader *up, wrap_texture *texture, int size_texels,
                                  texel_format format, scarp_error *error) {
    return uploader_add_textures(
        up, texture, 1, (wrap_texture){.size_texels = size_texels, .format = format}, error);
}

void uploader_remove_texture(uploader *up, wrap_texture *texture) {
    if (texture->name) {
        upload_thread_finish(up->thread);
        drop_shadow_copy(find_shadow_copy(up, texture));
        wrap_texture_destroy(texture);
    }
}

void *uploader_acquire(uploader *up, size_t bytes) {
    bool lends = up->method == SCARP_UPLOAD_MAPPED || up->method == SCARP_UPLOAD_THREAD;
    return lends ? staging_ring_acquire(&up->ring, bytes) : NULL;
}

void uploader_release(uploader *up, const void *memory) {
    if (staging_ring_holds(&up->ring, memory)) {
        staging_ring_release(&up->ring, memory);
    }
}

void uploader_begin(uploader *up) {
    up->sent_bytes = 0;
    up->bound = 0;
    driver_reset_unpack(1);
}

void uploader_write(uploader *up, const wrap_texture *texture, scarp_box rect, const void *texels) {
    if (box_is_empty(rect) || !box_equals(box_intersect(rect, whole(texture)), rect)) {
        return;
    }
    shadow_copy *copy = *find_shadow_copy(up, texture);
    if (copy) {
        write_shadow_copy(copy, rect, texels);
        return;
    }
    if (staging_ring_holds(&up->ring, texels)) {
        write_from_ring(up, texture, rect, texels);
    } else if (up->segment_bytes) {
        write_staged(up, texture, rect, texels);
    } else {
        wrap_texture_write(texture, rect, texels, &up->bound);
    }
    up->sent_bytes += texel_box_bytes(texture->format, rect);
}

void uploader_copy(uploader *up, const wrap_texture *from, scarp_texel at, const wrap_texture *to,
                   scarp_box rect) {
    const shadow_copy *source = *find_shadow_copy(up, from);
    for (int64_t row = 0; source && row < box_height(rect); row++) {
        scarp_box line = {{rect.min.x, rect.min.z + row}, {rect.max.x, rect.min.z + row + 1}};
        int64_t first = (at.z + row) * from->size_texels + at.x;
        uploader_write(up, to, line, source->texels + (size_t)first * from->format.bytes);
    }
    if (!source) {
        upload_thread_finish(up->thread);
        wrap_texture_copy(from, at, to, rect);
        up->bound = to->name;
    }
}

size_t uploader_end(uploader *up) {
    for (const shadow_copy *copy = up->shadow_copies; copy; copy = copy->next) {
        if (copy->written) {
            wrap_texture_write(&copy->texture, whole(&copy->texture), copy->texels, &up->bound);
            up->sent_bytes += texel_box_bytes(copy->texture.format, whole(&copy->texture));
        }
    }
    upload_thread_finish(up->thread);
    if (up->segment_bytes) {
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    }
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4); // GL's initial value, which other code may count on.
    return up->sent_bytes;
}
