// Keeps a command from writing over what it reads, or over another of its own outputs.
#pragma once

#include "app/common/io/command.h"

/// Compares files, not names, so links and other spellings are caught. The inputs are those of the
/// call, with the terrain's tiles and sidecars. Devices and pipes may be shared.
bool overwrite_check(const invocation *call, const path_list *outputs, scarp_error *error);
