// The heights, imagery and map that decide what grows. Each is one fixed level of its source, so no
// decision depends on the eye, or on what a renderer holds. Calls no GL.
#pragma once

#include "clipmap/cpu_level.h"
#include "shading/biome.h"

/// Placement reads heights this far around an instance.
#define SITE_MARGIN_M 60.0

/// Starts as zeros.
typedef struct site {
    cpu_level heights;
    cpu_level imagery, land; ///< The level of each is NULL if there is none.
} site;

/// `imagery` may be NULL. Free the site even on failure.
scarp_status site_init(site *self, job_system *jobs, const scarp_source *heights,
                       const scarp_source *imagery, scarp_error *error);
void site_free(site *self);

/// Streams what placement reads for a square.
scarp_status site_update(site *self, scarp_vec2 centre_m, double half_side_m, bool wait,
                         scarp_error *error);

bool site_is_loaded(const site *self);

/// Whether it has all that placement reads for an area.
bool site_holds(const site *self, scarp_area area_m);

/// Returns false on or beside a road, a building or water.
bool site_read_map(const site *self, scarp_vec2 at_m, mapped_cover *found);

/// Plants stand only where the imagery is green, and stones off its snow and water. Nothing stands
/// on grey, which may be a road or a roof. Where there is no imagery, anything may.
bool site_allows(const site *self, scarp_vec2 at_m, bool is_stone);

/// Whether `texels` of a level enclose all of an area that is within the level's extent.
bool texels_cover(const level *lv, scarp_box texels, scarp_area area_m);
