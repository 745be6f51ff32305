// Finds programs and DLLs. Unlike the system's own search, it never looks in the working folder,
// which may hold a stranger's files.
#pragma once

#include "system/files.h"

/// The folder of a loaded DLL or program, with a slash at its end. NULL means Scarp's own.
bool search_folder_of(void *module, char folder[PATH_LIMIT]);

/// Writes the folder of the PATH that has this index, with a slash at its end, or returns false.
bool search_folder_on_path(int index, char folder[PATH_LIMIT]);

/// Looks beside Scarp, and then on the PATH.
bool search_file(const char *name, char path[PATH_LIMIT]);
