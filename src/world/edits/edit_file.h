// The edit file, as docs/world.md describes it.
#pragma once

#include "world/edits/decals.h"
#include "world/edits/edit_tiles.h"

/// The grid that edits were made on.
typedef struct terrain_identity {
    int64_t cols, rows;
    scarp_vec2 spacing_m;
    uint32_t world_version; ///< Of the procedural world's shape; 0 for any other source.
    uint64_t world_seed;
} terrain_identity;

enum { PROBE_LIMIT = 16 };

/// A sample of the data under the edits. What is unknown is NaN.
typedef struct edit_probe {
    scarp_texel sample;
    scarp_vec2 degrees[2]; ///< Of the sample, and of the next to the south-east.
    float ground_m, offset_m;
} edit_probe;

/// Where edits were made, and on what heights. A file before version 3 has no probes.
typedef struct edit_site {
    terrain_identity identity;
    scarp_vec2 start; ///< As in `scarp_provenance`.
    uint32_t probe_count;
    edit_probe probes[PROBE_LIMIT];
} edit_site;

/// Leaves out the decals before `first_decal`.
scarp_status edit_file_write(const char *path, edit_site site, const edit_tiles *tiles,
                             const decal_list *decals, size_t first_decal, scarp_error *error);

/// Fills the empty `tiles` and `decals`, which the caller frees even on failure. If they are NULL,
/// it reads the site alone.
scarp_status edit_file_read(const char *path, edit_site *site, edit_tiles *tiles,
                            decal_list *decals, scarp_error *error);
