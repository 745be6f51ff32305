// The level: a valley of the endless world, with a lake, a village, a road and a cave dug into it.
#pragma once

#include "vec.h"

#include <scarp/scatter.h>
#include <scarp/terrain.h>

enum { HUTS = 5, ROAD_POINTS = 25, MOST_OBSTACLES = 64 };

/// The cave runs north from its mouth.
#define CAVE_LENGTH_M 22.0

typedef struct hut {
    scarp_vec3 at_m;
    double yaw_deg; ///< At 0 the door faces south.
} hut;

typedef struct level {
    scarp_terrain *terrain;
    scarp_scatter *scatter;
    scarp_look look; ///< The renderer and the scatter share it, and so agree on what grows.
    scarp_vec3 road_m[ROAD_POINTS]; ///< From the forest down to the village.
    hut huts[HUTS];
    scarp_vec3 campfire_m, jetty_m, cave_m;
} level;

/// Free it even on failure.
bool level_build(level *world, scarp_error *error);
void level_free(level *world);

/// Lists the trunks, boulders and walls within a few metres, and returns their number.
int level_obstacles(const level *world, scarp_vec3 near_m, scarp_scatter_item out[MOST_OBSTACLES]);

/// The floor of the cave, as a player's `other_ground`. `user` is the level.
double level_cave_floor_m(void *user, scarp_vec3 at_m);
