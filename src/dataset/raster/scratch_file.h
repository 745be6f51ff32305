// Files for data that is too large for memory and is not kept.
#pragma once

#include "system/atomic_file.h"

/// Starts a draft in the cache's folder if that has room for `size_bytes` and more, since the
/// temporary folder is often in memory; else there. End it with `SCARP_CANCELLED`.
scarp_status scratch_file_begin(atomic_file *file, int64_t size_bytes, scarp_error *error);

/// The same, always in the temporary folder.
scarp_status temporary_file_begin(atomic_file *file, scarp_error *error);
