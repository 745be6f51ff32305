// What the renderer needs of the operating system, beyond ISO C and POSIX threads.
#pragma once

#include <stdio.h>

enum { PATH_LIMIT = 4096 }; ///< Bytes of a path, with its terminator. Paths are UTF-8.

int platform_core_count(void);

/// Like calloc, and freed like it. Linux is asked to back it with huge pages, as faulting in small
/// ones is slow.
void *huge_calloc(size_t count, size_t item_bytes);

/// Like fopen, which on Windows would take the path for another encoding.
FILE *stream_open(const char *path, const char *mode);
