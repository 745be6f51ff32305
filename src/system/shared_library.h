// Loads a shared library at run time. It stays loaded for the life of the process.
#pragma once

#include "system/files.h"

/// Returns NULL if it is not installed. Windows has it beside Scarp, or on the PATH.
void *shared_library_open(const char *name);

/// On Windows, where every distributor names a library differently, the first DLL on the PATH that
/// is called `stem`, with or without "lib" and a version. Elsewhere NULL.
void *shared_library_open_any(const char *stem);

/// Sets the function pointer at `function`, or returns false.
bool shared_library_find(void *library, const char *name, void *function);

/// On Windows, which has no fixed place for a library's data, finds the folder `name` beside it.
bool shared_library_data(void *library, const char *name, char folder[PATH_LIMIT]);
