#include "gl/upload.h"

#include "base/box.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

enum {
    /// The driver may still be reading two of the ring's segments while the third is filled.
    RING_SEGMENTS = 3,
    /// Drivers copy from a buffer fastest, or only, at offsets that are multiples of this.
    STAGING_ALIGNMENT = 256,
    /// Holds a row of the widest texture that any driver offers.
    SEGMENT_MIN_BYTES = 256 << 10,
    SEGMENT_MAX_BYTES = 256 << 20,
};

typedef struct gl_format {
    GLint internal;
    GLenum channels, type;
    size_t bytes;
} gl_format;

static const gl_format gl_formats[] = {
    [TEXEL_R32F] = {GL_R32F, GL_RED, GL_FLOAT, 4},
    [TEXEL_R16] = {GL_R16, GL_RED, GL_UNSIGNED_SHORT, 2},
    [TEXEL_RG8] = {GL_RG8, GL_RG, GL_UNSIGNED_BYTE, 2},
    [TEXEL_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
};

/// The copy of a texture that `full` sends every frame.
typedef struct mirror {
    struct mirror *next;
    wrap_texture texture;
    bool written;
    unsigned char texels[];
} mirror;

struct uploader {
    scarp_upload_method method;
    size_t sent_bytes;

    // `orphan` and `ring` append to a segment of `buffer`, over as many frames as it takes to fill.
    GLuint buffer;
    size_t segment_bytes, used_bytes;

    unsigned char *ring;
    int ring_segment;
    GLsync ring_fences[RING_SEGMENTS];

    mirror *mirrors;
};

size_t texel_format_bytes(texel_format format) {
    return gl_formats[format].bytes;
}

void wrap_texture_read(const wrap_texture *texture, void *texels) {
    gl_format format = gl_formats[texture->format];
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glGetTexImage(GL_TEXTURE_2D, 0, format.channels, format.type, texels);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
}

static size_t aligned(size_t bytes) {
    return (bytes + STAGING_ALIGNMENT - 1) / STAGING_ALIGNMENT * STAGING_ALIGNMENT;
}

static size_t row_bytes(const wrap_texture *texture, scarp_box rect) {
    return (size_t)box_width(rect) * texel_format_bytes(texture->format);
}

static scarp_box whole(const wrap_texture *texture) {
    return (scarp_box){.max = {texture->size_texels, texture->size_texels}};
}

/// `texels` is an offset into `buffer`, or an address if that is 0.
static void send_rect(uploader *up, const wrap_texture *texture, scarp_box rect, GLuint buffer,
                      const void *texels) {
    gl_format format = gl_formats[texture->format];
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glTexSubImage2D(GL_TEXTURE_2D, 0, (GLint)rect.min.x, (GLint)rect.min.z,
                    (GLsizei)box_width(rect), (GLsizei)box_height(rect), format.channels,
                    format.type, texels);
    up->sent_bytes += (size_t)box_area(rect) * format.bytes;
}

static bool map_ring(uploader *up) {
    GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    GLsizeiptr bytes = (GLsizeiptr)(up->segment_bytes * RING_SEGMENTS);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, up->buffer);
    glBufferStorage(GL_PIXEL_UNPACK_BUFFER, bytes, NULL, access);
    up->ring = glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, bytes, access);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    return up->ring != NULL;
}

/// Moves on to the next segment, once the driver has read what was last put there.
static void turn_ring(uploader *up) {
    up->ring_fences[up->ring_segment] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    up->ring_segment = (up->ring_segment + 1) % RING_SEGMENTS;
    up->used_bytes = 0;

    GLsync *fence = &up->ring_fences[up->ring_segment];
    if (*fence) {
        const GLuint64 second_ns = 1000000000;
        GLenum result = glClientWaitSync(*fence, GL_SYNC_FLUSH_COMMANDS_BIT, second_ns);
        if (result == GL_TIMEOUT_EXPIRED || result == GL_WAIT_FAILED) {
            glFinish();
        }
        glDeleteSync(*fence);
        *fence = NULL;
    }
}

/// Copies texels to the buffer and returns their offset.
static ptrdiff_t stage_in_ring(uploader *up, const void *texels, size_t bytes) {
    if (up->used_bytes + bytes > up->segment_bytes) {
        turn_ring(up);
    }
    size_t offset = (size_t)up->ring_segment * up->segment_bytes + up->used_bytes;
    memcpy(up->ring + offset, texels, bytes);
    return (ptrdiff_t)offset;
}

/// The same, or -1 if the driver lost the mapping, as it may when the display mode changes.
/// A full buffer is specified anew, which leaves its old memory to the uploads that still read it.
/// No range of the new memory is written twice, so mapping it need not wait.
static ptrdiff_t stage_in_orphan(uploader *up, const void *texels, size_t bytes) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, up->buffer);
    if (up->used_bytes + bytes > up->segment_bytes) {
        glBufferData(GL_PIXEL_UNPACK_BUFFER, (GLsizeiptr)up->segment_bytes, NULL, GL_STREAM_DRAW);
        up->used_bytes = 0;
    }
    ptrdiff_t offset = (ptrdiff_t)up->used_bytes;
    GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_UNSYNCHRONIZED_BIT;
    void *mapped = glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, offset, (GLsizeiptr)bytes, access);
    if (!mapped) {
        return -1;
    }
    memcpy(mapped, texels, bytes);
    return glUnmapBuffer(GL_PIXEL_UNPACK_BUFFER) ? offset : -1;
}

/// Sends a rectangle through the buffer, in bands of rows if it is larger than a segment.
static void write_staged(uploader *up, const wrap_texture *texture, scarp_box rect,
                         const unsigned char *texels) {
    int64_t band_rows = (int64_t)(up->segment_bytes / row_bytes(texture, rect));
    for (int64_t z = rect.min.z; z < rect.max.z; z += band_rows) {
        scarp_box band = {{rect.min.x, z}, {rect.max.x, min_i64(z + band_rows, rect.max.z)}};
        size_t bytes = row_bytes(texture, band) * (size_t)box_height(band);
        ptrdiff_t offset =
            up->ring ? stage_in_ring(up, texels, bytes) : stage_in_orphan(up, texels, bytes);
        if (offset >= 0) {
            send_rect(up, texture, band, up->buffer, (const void *)offset);
        } else {
            send_rect(up, texture, band, 0, texels);
        }
        up->used_bytes += aligned(bytes);
        texels += bytes;
    }
}

/// The link that points at a texture's mirror, or the list's final NULL.
static mirror **find_mirror(uploader *up, GLuint name) {
    mirror **link = &up->mirrors;
    while (*link && (*link)->texture.name != name) {
        link = &(*link)->next;
    }
    return link;
}

static bool add_mirror(uploader *up, const wrap_texture *texture) {
    size_t bytes = row_bytes(texture, whole(texture)) * (size_t)texture->size_texels;
    mirror *added = calloc(1, sizeof *added + bytes);
    if (!added) {
        return false;
    }
    added->next = up->mirrors;
    added->texture = *texture;
    up->mirrors = added;
    return true;
}

static void drop_mirror(mirror **link) {
    mirror *dropped = *link;
    if (dropped) {
        *link = dropped->next;
        free(dropped);
    }
}

static void write_mirror(mirror *copy, scarp_box rect, const unsigned char *texels) {
    size_t bytes = row_bytes(&copy->texture, rect);
    for (int64_t z = rect.min.z; z < rect.max.z; z++, texels += bytes) {
        size_t first = (size_t)(z * copy->texture.size_texels + rect.min.x);
        memcpy(copy->texels + first * texel_format_bytes(copy->texture.format), texels, bytes);
    }
    copy->written = true;
}

uploader *uploader_create(scarp_upload_method method, size_t frame_bytes, scarp_error *error) {
    if ((unsigned)method > SCARP_UPLOAD_FULL) {
        fail(error, SCARP_BAD_ARGUMENT, "upload_method: %d is not a method", (int)method);
        return NULL;
    }
    if (method == SCARP_UPLOAD_RING && !GLAD_GL_ARB_buffer_storage) {
        fail(error, SCARP_UNSUPPORTED,
             "the upload method ring needs GL_ARB_buffer_storage, which this driver lacks; "
             "use direct or orphan");
        return NULL;
    }
    uploader *up = calloc(1, sizeof *up);
    if (!up) {
        fail(error, SCARP_NO_MEMORY, "out of memory for the uploader");
        return NULL;
    }
    up->method = method == SCARP_UPLOAD_DEFAULT ? SCARP_UPLOAD_DIRECT : method;
    if (method != SCARP_UPLOAD_ORPHAN && method != SCARP_UPLOAD_RING) {
        return up;
    }

    frame_bytes = frame_bytes < SEGMENT_MIN_BYTES ? SEGMENT_MIN_BYTES : frame_bytes;
    up->segment_bytes = aligned(frame_bytes > SEGMENT_MAX_BYTES ? SEGMENT_MAX_BYTES : frame_bytes);
    glGenBuffers(1, &up->buffer);
    if (method == SCARP_UPLOAD_ORPHAN) {
        up->used_bytes = up->segment_bytes; // So that the first write specifies the buffer.
    } else if (!map_ring(up)) {
        fail(error, SCARP_NO_MEMORY, "the driver could not map %zu bytes for the upload ring",
             up->segment_bytes * RING_SEGMENTS);
        uploader_destroy(up);
        return NULL;
    }
    return up;
}

void uploader_destroy(uploader *up) {
    if (!up) {
        return;
    }
    for (int i = 0; i < RING_SEGMENTS; i++) {
        glDeleteSync(up->ring_fences[i]);
    }
    glDeleteBuffers(1, &up->buffer);
    while (up->mirrors) {
        drop_mirror(&up->mirrors);
    }
    free(up);
}

scarp_status uploader_add_texture(uploader *up, wrap_texture *texture, int size_texels,
                                  texel_format format, scarp_error *error) {
    *texture = (wrap_texture){0};
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    if (size_texels < 1 || size_texels > limit) {
        return fail(error, size_texels < 1 ? SCARP_BAD_ARGUMENT : SCARP_UNSUPPORTED,
                    "a texture of %d texels a side: this driver allows 1 to %d", size_texels,
                    limit);
    }
    *texture = (wrap_texture){.size_texels = size_texels, .format = format};
    glGenTextures(1, &texture->name);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    // Toroidal addressing: texel `t` lives at `t mod size` (Tanner et al. 1998).
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_REPEAT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, gl_formats[format].internal, size_texels, size_texels, 0,
                 gl_formats[format].channels, gl_formats[format].type, NULL);

    // Asking for the width, not for glGetError, leaves the caller's errors to the caller.
    GLint width = 0;
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    if (width != size_texels || (up->method == SCARP_UPLOAD_FULL && !add_mirror(up, texture))) {
        uploader_remove_texture(up, texture);
        return fail(error, SCARP_NO_MEMORY, "out of memory for a texture of %d texels a side",
                    size_texels);
    }
    return SCARP_OK;
}

void uploader_remove_texture(uploader *up, wrap_texture *texture) {
    if (texture->name) {
        drop_mirror(find_mirror(up, texture->name));
        glDeleteTextures(1, &texture->name);
        *texture = (wrap_texture){0};
    }
}

void uploader_begin(uploader *up) {
    up->sent_bytes = 0;
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 0);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
    glPixelStorei(GL_UNPACK_SWAP_BYTES, GL_FALSE);
}

void uploader_write(uploader *up, const wrap_texture *texture, scarp_box rect, const void *texels) {
    if (box_is_empty(rect) || !box_equals(box_intersect(rect, whole(texture)), rect)) {
        return;
    }
    mirror *copy = *find_mirror(up, texture->name);
    if (copy) {
        write_mirror(copy, rect, texels);
    } else if (up->buffer) {
        write_staged(up, texture, rect, texels);
    } else {
        send_rect(up, texture, rect, 0, texels);
    }
}

size_t uploader_end(uploader *up) {
    for (const mirror *copy = up->mirrors; copy; copy = copy->next) {
        if (copy->written) {
            send_rect(up, &copy->texture, whole(&copy->texture), 0, copy->texels);
        }
    }
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4); // GL's initial value, which other code may count on.
    return up->sent_bytes;
}
