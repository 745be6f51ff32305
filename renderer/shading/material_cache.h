// Keeps the baked materials up to date with the heights and the sun, within a budget.
//
// Strips and edits are baked at once. A level that is new is baked over several updates, while the
// one above stands in for it. New parameters are baked by a sweep from coarse to fine, and so is
// the ground that an edit may shade. Only tiles that have been in view are baked, and
// those whose shadows they need.
#pragma once

#include "gl/frame.h"
#include "shading/material_bake.h"

typedef struct material_cache {
    material_level levels[MAX_LEVELS];
    int finest, coarsest; ///< Those that can be drawn. None can if finest > coarsest.
    bool behind;          ///< Some level is not finished, or a sweep for more than a moving light.
    int64_t baked_texels; ///< In the last call.

    material_params params;
    scarp_box due_m, sweep_m; ///< What the next sweep and the running one cover, in whole metres.
    int sweep_level;          ///< Counts from 1; 0 if no sweep is running.
    int64_t sweep_row;
    bool is_due_drift, is_sweep_drift; ///< Each is only for light that has turned.
} material_cache;

/// Call after every change of the heights' levels, even if nothing is baked in between.
void material_cache_invalidate(material_cache *all, const frame *frm);

typedef struct material_work {
    const frame *frm;
    material_params params;
    int64_t budget_texels;
} material_work;

void material_cache_bake(material_cache *all, const material_work *work);

void material_cache_free(material_cache *all, gl_state *gl);
