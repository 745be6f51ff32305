#include "game.h"

#include <math.h>

#define EYE_M 1.7
#define REACH_M 4.0

/// The level: a start and five hilltops in world 1 of seed 0, south of its mountains. Saved games
/// depend on that.
static const scarp_vec2 START_M = {5700, -3990};
static const scarp_vec2 HILLS_M[BEACONS] = {
    {5648, -3904}, {5520, -3568}, {5184, -3472}, {4784, -2944}, {4864, -2528}};

// The highest point near `at_m`: the best of a patch of a coarse level, and then of each finer one.
static scarp_vec3 find_summit(scarp_terrain *terrain, scarp_vec2 at_m, int level) {
    enum { SIDE = 16 };
    for (; level >= -3; level--) {
        double texel_m = scarp_source_spacing_m(scarp_terrain_source(terrain), level).x;
        scarp_texel min = {llround(at_m.x / texel_m) - SIDE / 2,
                           llround(at_m.z / texel_m) - SIDE / 2};
        float heights_m[SIDE * SIDE] = {0};
        scarp_terrain_read(terrain, level, (scarp_box){min, {min.x + SIDE, min.z + SIDE}},
                           heights_m, NULL);
        int best = 0;
        for (int i = 0; i < SIDE * SIDE; i++) {
            best = heights_m[i] > heights_m[best] ? i : best;
        }
        scarp_texel top = {min.x + best % SIDE, min.z + best / SIDE};
        at_m = (scarp_vec2){(double)top.x * texel_m, (double)top.z * texel_m};
    }
    return (scarp_vec3){at_m.x, scarp_terrain_height_m(terrain, at_m), at_m.z};
}

// Back to the last fire that was lit, with a full torch.
static void return_to_fire(game *play) {
    scarp_vec3 fire_m =
        play->lit > 0 ? play->beacons_m[play->lit - 1] : (scarp_vec3){START_M.x, 0, START_M.z};
    play->player = scarp_player_make(play->terrain, (scarp_vec2){fire_m.x, fire_m.z + REACH_M});
    play->torch_s = TORCH_S;
}

bool game_start(game *play, scarp_error *error) {
    *play = (game){.terrain =
                       scarp_terrain_create(&(scarp_terrain_desc){.detail = 1, .world = 1}, error),
                   .yaw_deg = 210,
                   .flame = scarp_flame_make()};
    if (!play->terrain) {
        return false;
    }
    for (int i = 0; i < BEACONS; i++) {
        play->beacons_m[i] = find_summit(play->terrain, HILLS_M[i], -2);
    }
    for (int i = 0; i < ANSWERS; i++) {
        play->answers_m[i] = find_summit(play->terrain, (scarp_vec2){-1500 + 2000 * i, -13500}, 3);
    }
    return_to_fire(play);
    return true;
}

scarp_vec2 game_way_m(const game *play) {
    scarp_vec3 goal_m = play->beacons_m[play->lit < BEACONS ? play->lit : BEACONS - 1];
    return (scarp_vec2){goal_m.x - play->player.feet_m.x, goal_m.z - play->player.feet_m.z};
}

scarp_vec3 game_in_hand_m(const game *play, double right_m, double up_m, double ahead_m) {
    double yaw = play->yaw_deg * RADIANS_PER_DEG;
    double pitch = play->pitch_deg * RADIANS_PER_DEG;
    double level_m = ahead_m * cos(pitch) - up_m * sin(pitch);
    scarp_vec3 feet_m = play->player.feet_m;
    return (scarp_vec3){feet_m.x + level_m * sin(yaw) + right_m * cos(yaw),
                        feet_m.y + EYE_M + ahead_m * sin(pitch) + up_m * cos(pitch),
                        feet_m.z - level_m * cos(yaw) + right_m * sin(yaw)};
}

static void carry_torch(game *play) {
    scarp_vec3 was_m = play->torch_m;
    play->torch_m = game_in_hand_m(play, 0.42, -0.33, 0.9);
    scarp_vec2 step_m = {play->torch_m.x - was_m.x, play->torch_m.z - was_m.z};
    scarp_flame_step(&play->flame, step_m, STEP_S);
}

const char *game_step(game *play, const scarp_controls *controls) {
    play->clock_s += STEP_S;
    if (play->lit == BEACONS) {
        play->won_s += STEP_S;
        return NULL;
    }
    play->yaw_deg = controls->yaw_deg;
    play->pitch_deg = controls->pitch_deg;
    scarp_player_step(&play->player, controls, play->terrain, STEP_S);
    carry_torch(play);

    play->torch_s -= STEP_S;
    scarp_vec3 feet_m = play->player.feet_m;
    for (int i = 0; i < play->lit; i++) {
        if (hypot(play->beacons_m[i].x - feet_m.x, play->beacons_m[i].z - feet_m.z) < REACH_M) {
            play->torch_s = TORCH_S;
        }
    }
    if (play->torch_s <= 0 || play->torch_m.y < 0) {
        return_to_fire(play);
        return "The torch went out. You feel your way back, and light it again.";
    }
    scarp_vec2 way_m = game_way_m(play);
    if (hypot(way_m.x, way_m.z) >= REACH_M) {
        return NULL;
    }
    play->torch_s = TORCH_S;
    return ++play->lit < BEACONS ? "The beacon burns."
                                 : "The last beacon burns, and the mountains answer. You have won.";
}
