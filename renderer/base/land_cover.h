// What a map says is on the ground, as texels on the grid of the heights, and the buildings and
// lakes around an eye.
#pragma once

#include <scarp/source.h>

/// shaders/shading/land_cover.glsl has the twins of these.
enum {
    GROUND_TOWN = 1,
    GROUND_FARMLAND,
    GROUND_GRASS,
    GROUND_WETLAND,
    GROUND_SAND,
    GROUND_ROCK,
    GROUND_ICE
};
enum {
    SURFACE_STREAM = 1,
    SURFACE_STILL_WATER,
    SURFACE_SEA,
    SURFACE_PATH,
    SURFACE_TRACK,
    SURFACE_ROAD,
    SURFACE_ROOF
};

/// How deep a mapped lake is dug.
#define LAKE_DEPTH_M 3.0

/// shaders/shading/land_cover.glsl reads it. All zeros is ground that the map says nothing of.
typedef struct land_texel {
    int8_t woods;    ///< From -126 for open ground to 126, in even steps; plus 1 by a known coast.
    uint8_t ground;  ///< A GROUND_ class, and 8 times its share in 31sts.
    uint8_t surface; ///< The same for a SURFACE_ class, which lies on top.
    uint8_t flow;    ///< The bearing of flowing water, in 256ths of a turn from east to south.
} land_texel;

static inline int land_class(uint8_t packed) {
    return packed & 7;
}

static inline double land_share(uint8_t packed) {
    return (packed >> 3) / 31.0;
}

typedef struct mapped_lake {
    scarp_area area_m;
    double level_m;
} mapped_lake;

typedef struct building_vertex {
    float at_m[3]; ///< x and z count from the centre of the neighbourhood.
    float storeys; ///< Below the roof.
    float along_m; ///< From the middle of its wall.
    int8_t normal[3];
    int8_t tint; ///< Any number, and the same for a whole building.
} building_vertex;

enum { MAPPED_LAKE_LIMIT = 12 };

/// Set the centre, and start the rest as zeros. Its owner frees `vertices`.
typedef struct neighbourhood {
    scarp_vec2 centre_m;
    int lake_count;
    mapped_lake lakes[MAPPED_LAKE_LIMIT]; ///< Those that look largest from the centre.
    building_vertex *vertices;            ///< Three for each triangle.
    int vertex_count, vertex_capacity;
} neighbourhood;

typedef struct land_cover_source {
    scarp_source texels;
    scarp_source site_texels; ///< The same, from the map's full detail on every level.

    /// As `scarp_feature_source.request`, for `survey`. Both take the `user` of `texels`.
    bool (*request)(void *user, scarp_vec2 centre_m);
    void (*survey)(void *user, neighbourhood *around);

    /// In world 2, from its seed: plants, clouds and regions of climate follow it. Otherwise 0.
    uint64_t world_key;
    bool has_coast; ///< Some ground below the sea may be dry.
} land_cover_source;
