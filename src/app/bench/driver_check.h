// Draws reference views of made-up hills, and holds them against what the CPU expects.
#pragma once

#include <cJSON.h>
#include <scarp/renderer.h>

/// Needs a current context. Adds a row to `views` for each view that was drawn. Returns false, and
/// names the first fault, if the driver draws one wrongly or cannot draw at all.
bool driver_check(void *(*get_proc)(const char *name), scarp_mesh mesh, cJSON *views,
                  scarp_error *error);
