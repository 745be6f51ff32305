// The level: a valley of the endless world, with a stream, a lake, a village, a road and a cave dug
// into it.
#pragma once

#include "models.h"

#include <scarp/scatter.h>
#include <scarp/terrain.h>

enum {
    HUTS = 5,
    FIXED_PROPS = HUTS + 2,
    PILLARS = 2 * HUTS + 2,
    ROAD_POINTS = 25,
    MOST_OBSTACLES = 64
};

/// The cave runs north from its mouth.
#define CAVE_LENGTH_M 22.0

typedef struct level {
    scarp_terrain *terrain;
    scarp_scatter *scatter;
    scarp_look look; ///< The renderer and the scatter share it, and so agree on what grows.
    scarp_vec3 road_m[ROAD_POINTS]; ///< From the forest down to the village.
    scarp_model *models[MODELS];
    scarp_prop props[FIXED_PROPS]; ///< The huts, the jetty and the cave.
    scarp_vec3 campfire_m, cave_m;
} level;

/// Free it even on failure.
bool level_build(level *world, scarp_error *error);
void level_free(level *world);

/// Lists `PILLARS` that stand in for walls, for the truck, and then the trunks and boulders within
/// a few metres. Returns their number.
int level_obstacles(const level *world, scarp_vec3 near_m, scarp_scatter_item out[MOST_OBSTACLES]);
