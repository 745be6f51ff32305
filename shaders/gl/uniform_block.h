// Lets one declaration be a uniform block in GLSL and a struct in C. Their layouts agree as long as
// wider members come first, and each vec3 is followed by a float.
#ifndef SCARP_UNIFORM_BLOCK_H
#define SCARP_UNIFORM_BLOCK_H

#ifdef GL_core_profile
#define SCARP_BLOCK(name) layout(std140) uniform name
#else
#include <cglm/types.h>

#define SCARP_BLOCK(name) struct name
#endif

#endif
