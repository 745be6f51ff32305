// Memory for large arrays.
#pragma once

#include <stddef.h>

/// Like `malloc`, but in huge pages where the system has them: filling it takes far fewer faults.
void *memory_allocate_large(size_t bytes);
