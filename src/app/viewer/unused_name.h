// Names for the files that the viewer makes without being given one.
#pragma once

#include "system/folders.h"

#include <stdio.h>

/// Writes the first of FOLDERscarp-001.EXTENSION, -002 and so on that does not exist.
static inline void unused_name(const char *folder, const char *extension, char path[PATH_LIMIT]) {
    int number = 0;
    do {
        snprintf(path, PATH_LIMIT, "%.*sscarp-%03d.%s", PATH_LIMIT - 32, folder, ++number,
                 extension);
    } while (path_exists(path));
}
