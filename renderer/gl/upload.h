// Moves texels into wrapping textures, by one of several methods.
#pragma once

#include "gl/wrap_texture.h"

#include <scarp/renderer.h>

typedef struct uploader uploader;

typedef struct uploader_desc {
    scarp_upload_method method;
    size_t frame_bytes; ///< What a usual frame uploads at most; more still works, but may wait.
    bool (*make_current)(void *context); ///< For `thread`, as in `scarp_renderer_desc`.
    void *context;
} uploader_desc;

/// Fails with SCARP_UNSUPPORTED if the driver lacks the method.
uploader *uploader_create(const uploader_desc *desc, scarp_error *error);
void uploader_destroy(uploader *up);

/// As `wrap_textures_create`, but on failure it leaves zeros.
scarp_status uploader_add_textures(uploader *up, wrap_texture *textures, int count,
                                   wrap_texture like, scarp_error *error);

/// The same for one mutable texture.
scarp_status uploader_add_texture(uploader *up, wrap_texture *texture, int size_texels,
                                  texel_format format, scarp_error *error);

/// Deletes a texture and zeroes it. A zeroed texture is left alone.
void uploader_remove_texture(uploader *up, wrap_texture *texture);

/// Lends memory from which `uploader_write` makes no copy of its own. Any thread may fill and read
/// it, over several frames. Returns NULL unless the method is `mapped` or `thread` and has room.
void *uploader_acquire(uploader *up, size_t bytes);

/// Gives that memory back, after its last write. Any other address is left alone.
void uploader_release(uploader *up, const void *memory);

/// Starts a frame's uploads, and sets the unpack state that they need.
void uploader_begin(uploader *up);

/// Writes tightly packed `texels` to `rect`, a box in texture coordinates that crosses no seam.
/// The caller may change `texels` at once, unless they are in acquired memory. This, like adding a
/// texture and ending a frame, may change what the active texture unit has bound.
void uploader_write(uploader *up, const wrap_texture *texture, scarp_box rect, const void *texels);

/// Fills `rect` of one texture from another, starting at `at`, with no trip through client memory.
void uploader_copy(uploader *up, const wrap_texture *from, scarp_texel at, const wrap_texture *to,
                   scarp_box rect);

/// Ends the frame's uploads, leaves no pixel buffer bound, and returns the bytes sent to GL.
/// A texture that is bound after this has its new texels.
size_t uploader_end(uploader *up);
