// GL's functions, and programs that have Scarp's lighting.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <SDL.h>
#include <SDL_opengl.h>
#include <scarp/base.h>

/// A real game would use a GL loader. This one asks SDL for each function as it calls.
#define GL(name) (__extension__(__typeof__(&(name))) SDL_GL_GetProcAddress(#name))

/// Puts `scarp_lighting_glsl()` before both stages. Returns 0 on failure.
GLuint program_build(const char *vertex, const char *fragment, scarp_error *error);
