// What is resident: the layers of heights, imagery, the overlay and cover, kept around the eye.
#pragma once

#include "gl/cover_layer.h"
#include "gl/land_layer.h"

typedef struct residency {
    uploader *uploads;
    layer heights, imagery;
    layer overlay; ///< Has levels only while a look needs it.
    scarp_overlay overlay_values;
    const scarp_source *overlay_source;
    cover_layer cover;
    land_layer land;
    bool has_imagery;
    int size_texels;
    size_t budget_bytes;

    focus centre; ///< Of the last update.
    double last_step_m;

    bool loaded;                     ///< After the last update, no level was waiting for texels.
    size_t filled_bytes, sent_bytes; ///< In the last update: from the sources, and to GL.
} residency;

scarp_status residency_check(const scarp_renderer_desc *desc, scarp_error *error);

/// The descriptor has been checked. It takes over the mesh. Free it even on failure.
scarp_status residency_init(residency *self, const scarp_renderer_desc *desc, terrain_mesh *mesh,
                            job_system *jobs, scarp_error *error);
void residency_free(residency *self);

typedef struct residency_request {
    const projection *view;
    bool is_full; ///< Full shading needs the imagery and the land cover.
    scarp_overlay overlay_values;
    const scarp_source *overlay_source; ///< Of those that are not made from the heights here.
    bool wait;                          ///< Until all is loaded, with no budget.
} residency_request;

/// Uploads what has been filled, moves the levels, and hands their new strips to the workers.
scarp_status residency_update(residency *self, const residency_request *request,
                              scarp_error *error);

/// Stands in for an update while the view is frozen: nothing moves, and nothing is fresh.
void residency_pause(residency *self);
