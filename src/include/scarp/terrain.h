/// A terrain: a file, the procedural world or your own source, with invented detail and edits on
/// top. It needs no GL.
#ifndef SCARP_TERRAIN_H
#define SCARP_TERRAIN_H

#include <scarp/dataset.h>

typedef struct scarp_terrain scarp_terrain;

typedef struct scarp_terrain_desc {
    /// The ground, such as `scarp_dataset_heights`. Copied; its `user` must outlive the terrain.
    /// NULL gives the endless procedural world.
    const scarp_source *base;
    uint64_t seed; ///< Of the procedural world and of invented detail.
    double detail; ///< Relief invented below the base's resolution: 0 for none, 1 for natural.
} scarp_terrain_desc;

/// Returns NULL on failure.
SCARP_API scarp_terrain *scarp_terrain_create(const scarp_terrain_desc *desc, scarp_error *error);
SCARP_API void scarp_terrain_destroy(scarp_terrain *terrain);

/// The source to give a renderer. It lives as long as the terrain.
SCARP_API const scarp_source *scarp_terrain_source(const scarp_terrain *terrain);

/// The height of the finest surface, which is the one drawn near the eye. NaN where there is none.
SCARP_API double scarp_terrain_height_m(scarp_terrain *terrain, scarp_vec2 at_m);

/// The unit normal of that surface; straight up where there is none.
SCARP_API scarp_vec3 scarp_terrain_normal(scarp_terrain *terrain, scarp_vec2 at_m);

#endif
