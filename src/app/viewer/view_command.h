// The command line that opens the viewer on what it shows now.
#pragma once

#include "app/viewer/viewer.h"

/// It is quoted for a POSIX shell. The caller frees it; NULL if there is no memory.
char *view_command(const viewer *app);
