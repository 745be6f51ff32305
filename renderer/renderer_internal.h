// What renderer.c, which updates a frame, shares with renderer_draw.c, which draws it.
#pragma once

#include "base/forecast.h"
#include "base/job_system.h"
#include "full_shading.h"
#include "gl/residency.h"
#include "post/exposure.h"
#include "post/temporal_aa.h"
#include "shading/plain_shading.h"

struct scarp_renderer {
    gl_state gl;
    job_system *jobs;
    residency resident;
    gpu_timers timers;
    frame_targets targets;
    plain_bake plain_light;
    full_shading *full; ///< NULL until the shading has been full.
    exposure_meter meter;
    frame frm; ///< Has no mesh until an update has succeeded.
    scarp_stats stats;

    /// Workers plan for the view that is forecast, from the end of an update until the next begins.
    job planning;
    forecast ahead;
    atomic_bool is_awaited;
    scarp_vec3 last_sun;

    temporal_aa antialiasing;
    bool antialiases;           ///< The view asks for it.
    bool is_antialiased;        ///< The frame was, before it was presented.
    int64_t antialiased_number; ///< The last update that the caller antialiased by a call.
};

static inline bool is_full(const frame *frm) {
    return frm->look.shading == SCARP_SHADING_FULL;
}
