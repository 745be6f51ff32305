// The rules: drive the truck, or get out and walk with a torch. Nothing here needs GL.
#pragma once

#include "vehicle.h"

#include <scarp/motion.h>
#include <scarp/renderer.h>

#define STEP_S (1.0 / 120)

/// It points into itself, so it must not be moved once it is started.
typedef struct game {
    level world;
    vehicle *truck;
    bool is_driving;
    bool hits_tree; ///< In the last step.
    scarp_player player;
    scarp_scatter_item obstacles[MOST_OBSTACLES];
    scarp_flame flame;
    scarp_vec3 torch_m;
    scarp_camera camera;
    double clock_s;
} game;

/// Starts in the truck, at the top of the road. End it even on failure.
bool game_start(game *play, scarp_error *error);
void game_end(game *play);

/// In the truck, `forward` is the throttle and `strafe` steers.
void game_step(game *play, const scarp_controls *controls);

/// Leaves the truck and stands at a point.
void game_get_out(game *play, scarp_vec3 at_m);
