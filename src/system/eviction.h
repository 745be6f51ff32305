// Keeps a folder of the user's cache within a size.
#pragma once

#include "system/folders.h"

/// Among the files with `extension` in the folder of `kept`, removes others, the one that was
/// accessed longest ago first, until all take at most `limit_bytes` of the disk.
void evict_beside(const char *kept, const char *extension, int64_t limit_bytes);
