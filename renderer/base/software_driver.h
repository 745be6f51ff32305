// Tells a driver that draws on the CPU by its name.
#pragma once

#include <stdbool.h>
#include <string.h>

/// `name` is the GL_RENDERER string, or NULL.
static inline bool is_software_driver(const char *name) {
    return name && (strstr(name, "llvmpipe") || strstr(name, "softpipe") ||
                    strstr(name, "Software") || strstr(name, "SwiftShader"));
}
