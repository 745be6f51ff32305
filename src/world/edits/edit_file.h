// The edit file, as docs/world.md describes it.
#pragma once

#include "world/edits/decals.h"
#include "world/edits/edit_tiles.h"

/// What edits were made on. They fit no other ground.
typedef struct terrain_identity {
    int64_t cols, rows;
    scarp_vec2 spacing_m;
    uint32_t world_version; ///< Of the procedural world's shape; 0 for any other source.
    uint64_t world_seed;
} terrain_identity;

scarp_status edit_file_write(const char *path, const terrain_identity *identity,
                             const edit_tiles *tiles, const decal_list *decals, scarp_error *error);

/// Fills the empty `tiles` and `decals`, which stay empty on failure.
scarp_status edit_file_read(const char *path, const terrain_identity *identity, edit_tiles *tiles,
                            decal_list *decals, scarp_error *error);
