// Gathers the statistics of a terrain's heights on a worker thread. Calls no GL.
#pragma once

#include "clipmap/clipmap.h"
#include "shading/biome.h"

typedef struct surveyor {
    terrain_survey found;
    stream_workers *workers;
    int level; ///< With `box`, the coarse texels that are read: at most 64 by 64.
    scarp_box box;
    bool is_due, is_reading;
    bool has_read; ///< Until then, `found` is an estimate from the clipmap's coarsest level.
} surveyor;

/// False if memory runs out.
bool surveyor_init(surveyor *self, job_system *jobs, const scarp_source *heights);
void surveyor_free(surveyor *self);

/// Takes in a read that has ended, and starts one if `map` suggests that voids were filled. With
/// `wait`, no read is left running but one that keeps failing.
void surveyor_update(surveyor *self, const clipmap *map, bool wait);
