// Ties edits to the ground that they were made on, so that they open there and nowhere else.
#pragma once

#include "world/edits/edit_file.h"

/// How stored edits lie on the ground at hand.
typedef struct edit_placement {
    scarp_vec2 shift; ///< In samples.
    scarp_vec2 from_spacing_m, to_spacing_m;
} edit_placement;

/// It does not wait for a slow source.
edit_site edit_site_survey(const scarp_source *ground, terrain_identity identity,
                           const edit_tiles *tiles, const decal_list *decals);

bool edit_site_has_place(const edit_site *site);

/// Fails if the edits are for other ground, or are baked into this. `path` is for errors.
scarp_status edit_site_place(const edit_site *site, const scarp_source *ground,
                             const terrain_identity *identity, const char *path,
                             edit_placement *placement, scarp_error *error);
