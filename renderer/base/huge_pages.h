// Memory for large arrays.
#pragma once

#include <stddef.h>

/// Like calloc, and freed like it. Linux is asked to back it with huge pages, as faulting in small
/// ones is slow.
void *huge_calloc(size_t count, size_t item_bytes);
