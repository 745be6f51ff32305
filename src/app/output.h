// Finishes files that are written with stdio.
#pragma once

#include <scarp/base.h>
#include <stdio.h>

/// Closes `file`, which is NULL if it could not be opened, and reports any failure so far.
bool output_close(FILE *file, const char *path, scarp_error *error);
