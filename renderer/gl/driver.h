// Loads GL, and asks what kind of driver it is.
#pragma once

#include <glad/gl.h>
#include <scarp/base.h>

/// Loads GL's functions, and checks that the current context is new enough.
scarp_status driver_load(void *(*get_proc)(const char *name), scarp_error *error);

/// Whether the context rasterises on the CPU.
bool driver_is_software(void);

/// Has uploads read client memory, in rows that are padded to `alignment` bytes. GL starts with 4.
void driver_reset_unpack(GLint alignment);
