// The GL state that the renderer counts on, whatever the caller left behind.
#pragma once

#include <glad/gl.h>
#include <scarp/base.h>

/// Loads GL's functions, and checks that the current context is new enough.
scarp_status state_load_gl(void *(*get_proc)(const char *name), scarp_error *error);

/// Whether the context rasterises on the CPU.
bool state_is_software(void);

/// Turns off all that could change a pass's result, and unbinds sampler objects and pixel buffers.
void state_reset(void);

/// Has uploads read client memory, in rows that are padded to `alignment` bytes. GL starts with 4.
void state_reset_unpack(GLint alignment);

/// Where the caller draws.
typedef struct state_target {
    GLint framebuffer, viewport[4];
} state_target;

state_target state_save_target(void);
void state_restore_target(const state_target *saved);
