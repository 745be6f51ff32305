// One level of a source, streamed into memory around a point. Calls no GL.
#pragma once

#include "clipmap/clipmap.h"

/// It must not be moved once it is made. Its level's `heights` hold the texels, also of imagery.
typedef struct cpu_level {
    clipmap map;
    level *lv; ///< NULL until it is made.
    float *texels;
} cpu_level;

/// Takes the finest level whose texels are at least `texel_m` wide, or else the coarsest. Free it
/// even on failure.
scarp_status cpu_level_init(cpu_level *self, job_system *jobs, const scarp_source *source,
                            bool are_heights, double texel_m, scarp_error *error);
void cpu_level_free(cpu_level *self);

/// Moves the window so that it holds a square. Fails only if memory runs out.
scarp_status cpu_level_update(cpu_level *self, scarp_vec2 centre_m, double half_side_m, bool wait,
                              scarp_error *error);
