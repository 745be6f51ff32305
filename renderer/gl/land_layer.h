// What is resident of a terrain's map: the land cover, whose levels follow those of the heights,
// and the lakes and buildings around the eye.
#pragma once

#include "base/job_system.h"
#include "base/land_cover.h"
#include "gl/follower.h"

#include <stdatomic.h>

typedef struct land_layer {
    const land_cover_source *source; ///< NULL if the heights have no map.
    layer texels;

    neighbourhood near;
    int64_t near_serial; ///< Counts its changes.
    neighbourhood next;  ///< A worker has it while `is_surveying`.
    job surveying;
    bool is_surveying;
    atomic_bool has_surveyed;
} land_layer;

/// Starts as zeros, but for what `layer_init` needs. Free it even on failure.
scarp_status land_layer_init(land_layer *self, const scarp_renderer_desc *desc, scarp_error *error);
void land_layer_free(land_layer *self);

/// Has the neighbourhood follow the eye. Returns whether it is up to date.
bool land_layer_follow(land_layer *self, scarp_vec3 eye_m, bool wait);

/// Binds the finest land cover that holds what is drawn from a level of the heights, and writes
/// its `level_mapping`; or zeros, if there is none.
void land_layer_bind(const land_layer *self, const clipmap *heights, int index, scarp_vec3 eye_m,
                     gl_state *gl, float mapping[4]);
