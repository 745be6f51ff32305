// A thread that uploads in a second GL context, which shares its textures with the caller's.
#pragma once

#include "gl/wrap_texture.h"

typedef struct upload_thread upload_thread;

/// The thread calls `make_current` with `context` when it starts, and with NULL when it ends.
upload_thread *upload_thread_create(bool (*make_current)(void *context), void *context,
                                    scarp_error *error);

/// NULL is left alone, here and by `upload_thread_finish`.
void upload_thread_destroy(upload_thread *thread);

/// Queues an upload, which GL runs after all that the caller had submitted by the first write since
/// the last finish. `texels` must last until the next finish.
void upload_thread_write(upload_thread *thread, const wrap_texture *texture, scarp_box rect,
                         const void *texels);

/// Waits until the queue is submitted, and makes the caller's later commands wait for it on the
/// GPU. A texture is sure to show its new texels once it has been bound again.
void upload_thread_finish(upload_thread *thread);
