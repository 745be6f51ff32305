// Loads a shared library at run time.
#pragma once

#include <stdbool.h>

/// Returns NULL if it is not installed. It stays loaded for the life of the process.
void *shared_library_open(const char *name);

/// Sets the function pointer at `function`, or returns false.
bool shared_library_find(void *library, const char *name, void *function);
