#include "game.h"

#include <stdio.h>

bool game_start(game *play, scarp_error *error) {
    *play = (game){.is_driving = true, .flame = scarp_flame_make()};
    if (!level_build(&play->world, error)) {
        return false;
    }
    const scarp_vec3 *road_m = play->world.road_m;
    play->truck = vehicle_create(&play->world, road_m[1], yaw_toward_deg(road_m[1], road_m[2]));
    if (!play->truck) {
        snprintf(error->message, sizeof error->message, "not enough memory");
        return false;
    }
    game_step(play, &(scarp_controls){0});
    return true;
}

void game_end(game *play) {
    vehicle_destroy(play->truck);
    level_free(&play->world);
}

void game_get_out(game *play, scarp_vec3 at_m) {
    play->is_driving = false;
    play->player = scarp_player_make(play->world.terrain, on_map(at_m));
    play->player.props = play->world.props;
    play->player.prop_count = FIXED_PROPS;
    play->player.obstacles = play->obstacles + PILLARS;
}

static void walk(game *play, const scarp_controls *controls) {
    scarp_player *player = &play->player;
    player->obstacle_count =
        level_obstacles(&play->world, player->feet_m, play->obstacles) - PILLARS;
    scarp_player_step(player, controls, play->world.terrain, STEP_S);

    play->camera = (scarp_camera){.eye_m = moved(player->feet_m, vec(0, 1.7, 0), 1),
                                  .yaw_deg = controls->yaw_deg,
                                  .pitch_deg = controls->pitch_deg};
    scarp_vec3 hand_m =
        moved(play->camera.eye_m, turned(vec(0.42, -0.3, -0.9), controls->yaw_deg), 1);
    scarp_flame_step(&play->flame, on_map(moved(hand_m, play->torch_m, -1)), STEP_S);
    play->torch_m = hand_m;
}

// The eye trails the truck as if on a rope, and stays above the ground.
static void follow_truck(game *play) {
    pose truck = vehicle_chassis(play->truck);
    scarp_vec3 from_m = moved(play->camera.eye_m, truck.z, 0.05);
    if (map_distance(from_m, truck.at_m) > 12) {
        from_m = moved(truck.at_m, truck.z, 1);
    }
    double yaw_deg = yaw_toward_deg(from_m, truck.at_m);
    scarp_vec3 eye_m = moved(truck.at_m, turned(vec(0, 2.6, 8), yaw_deg), 1);
    eye_m.y = fmax(eye_m.y, scarp_terrain_height_m(play->world.terrain, on_map(eye_m)) + 1);
    play->camera = (scarp_camera){.eye_m = eye_m, .yaw_deg = yaw_deg, .pitch_deg = -6};
}

void game_step(game *play, const scarp_controls *controls) {
    play->clock_s += STEP_S;
    if (play->is_driving) {
        play->hits_tree = vehicle_step(play->truck, controls->forward, controls->strafe, STEP_S);
        follow_truck(play);
    } else {
        vehicle_step(play->truck, 0, 0, STEP_S);
        walk(play, controls);
    }
}
