// The rules of Beacons. They need no window and no GL, so they could run on a server.
#pragma once

#include <scarp/motion.h>

#define RADIANS_PER_DEG 0.017453292519943295
#define STEP_S (1.0 / 120)

/// How long the torch burns away from a fire.
#define TORCH_S 180.0

enum { BEACONS = 5, ANSWERS = 8 };

typedef struct game {
    scarp_terrain *terrain;
    scarp_vec3 beacons_m[BEACONS];
    scarp_vec3 answers_m[ANSWERS]; ///< The far summits whose fires answer the last beacon.

    // What a saved game holds.
    int lit; ///< The beacons are lit in their order.
    scarp_player player;
    double yaw_deg, pitch_deg, torch_s;

    scarp_flame flame;
    scarp_vec3 torch_m;
    double clock_s, won_s; ///< Since the start, and since the last beacon was lit.
} game;

/// Starts a new game. Returns false on failure. Destroy `terrain` afterwards.
bool game_start(game *play, scarp_error *error);

/// Advances by `STEP_S`. Returns news for the player, or NULL.
const char *game_step(game *play, const scarp_controls *controls);

/// From the player to the next beacon, on the ground plane.
scarp_vec2 game_way_m(const game *play);

/// A point in front of the player's eye: to the right, up and ahead.
scarp_vec3 game_in_hand_m(const game *play, double right_m, double up_m, double ahead_m);

/// Each returns NULL, or what went wrong. A missing file loads as a new game.
const char *game_load(game *play, const char *path);
const char *game_save(const game *play, const char *path);
