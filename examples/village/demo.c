#include "demo.h"

#include <stdio.h>

/// How far a wheel may sink into the ground or a trunk into the chassis, and how high the lowest
/// wheel may bounce.
#define MOST_DEPTH_M 0.1
#define MOST_BOUNCE_M 0.5

typedef struct findings {
    double sunk_m, bounce_m, trunk_depth_m;
    bool has_hit_tree;
} findings;

static double dot(scarp_vec3 a, scarp_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static bool is_tree(const scarp_scatter_item *own) {
    return own->kind != SCARP_SCATTER_BUSH && own->kind != SCARP_SCATTER_STONE;
}

// Compares where ODE has put the truck with what Scarp says is there.
static void measure(const game *play, findings *found) {
    double lowest_m = INFINITY;
    for (int i = 0; i < WHEELS; i++) {
        scarp_vec3 hub_m = vehicle_wheel(play->truck, i).at_m;
        double ground_m = scarp_terrain_height_m(play->world.terrain, on_map(hub_m));
        lowest_m = fmin(lowest_m, hub_m.y - WHEEL_RADIUS_M - ground_m);
    }
    found->sunk_m = fmax(found->sunk_m, -lowest_m);
    found->bounce_m = fmax(found->bounce_m, lowest_m);

    pose truck = vehicle_chassis(play->truck);
    scarp_scatter_item items[MOST_OBSTACLES];
    int count = level_obstacles(&play->world, truck.at_m, items);
    for (const scarp_scatter_item *own = items; own < items + count; own++) {
        scarp_vec3 to_m = vec(own->foot_m.x - truck.at_m.x, 0, own->foot_m.z - truck.at_m.z);
        double gap_m = hypot(fmax(fabs(dot(to_m, truck.x)) - CHASSIS_M.x, 0),
                             fmax(fabs(dot(to_m, truck.z)) - CHASSIS_M.z, 0));
        if (is_tree(own)) {
            found->trunk_depth_m = fmax(found->trunk_depth_m, own->radius_m - gap_m);
        }
    }
    found->has_hit_tree |= play->hits_tree;
}

static void drive(game *play, findings *found, double throttle, double steering, double for_s) {
    for (double until_s = play->clock_s + for_s; play->clock_s < until_s;) {
        game_step(play, &(scarp_controls){.forward = throttle, .strafe = steering});
        measure(play, found);
    }
}

// Steers toward a point until it is near, or ten seconds have passed.
static bool drive_to(game *play, findings *found, scarp_vec3 goal_m, double throttle) {
    for (double until_s = play->clock_s + 10; play->clock_s < until_s;) {
        pose truck = vehicle_chassis(play->truck);
        if (map_distance(truck.at_m, goal_m) < 4) {
            return true;
        }
        scarp_vec3 way_m = moved(goal_m, truck.at_m, -1);
        double off_rad = atan2(dot(way_m, truck.x), -dot(way_m, truck.z));
        drive(play, found, throttle, fmin(fmax(2 * off_rad, -1), 1), STEP_S);
    }
    return false;
}

// Rams the tree that is nearest to a bend in the road, keeps pushing, and backs off.
static void ram_a_tree(game *play, findings *found) {
    enum { CAPACITY = 512 };
    const level *world = &play->world;
    scarp_vec3 bend_m = world->road_m[3];
    scarp_area area_m = {{bend_m.x - 25, bend_m.z - 25}, {bend_m.x + 25, bend_m.z + 5}};
    scarp_scatter_item items[CAPACITY];
    int count = scarp_scatter_list(world->scatter, &world->look, area_m, items, CAPACITY, NULL);
    scarp_vec3 tree_m = {0};
    for (int i = 0; i < count && i < CAPACITY; i++) {
        if (is_tree(&items[i]) &&
            map_distance(items[i].foot_m, bend_m) < map_distance(tree_m, bend_m)) {
            tree_m = items[i].foot_m;
        }
    }
    drive_to(play, found, tree_m, 0.5);
    drive(play, found, 0.5, 0, 1.5);
    drive(play, found, -0.4, 0, 3.5);
}

static bool visit_cave(game *play) {
    scarp_vec3 mouth_m = play->world.cave_m;
    game_get_out(play, moved(mouth_m, vec(0, 0, 6), 1));
    for (int i = 0; i < 6 / STEP_S; i++) {
        game_step(play, &(scarp_controls){.forward = 1, .run = true});
    }
    scarp_vec3 feet_m = play->player.feet_m;
    double roof_m = scarp_terrain_height_m(play->world.terrain, on_map(feet_m)) - feet_m.y;
    printf("Walked %.1f m into the cave, under %.1f m of rock.\n", mouth_m.z - feet_m.z, roof_m);
    play->is_driving = true;
    return roof_m > 4 && mouth_m.z - feet_m.z < CAVE_LENGTH_M;
}

const char *demo_play(game *play) {
    if (!visit_cave(play)) {
        return "the walk did not end at the back of the cave";
    }
    findings found = {0};
    ram_a_tree(play, &found);
    bool arrives = true;
    for (int i = 3; i < ROAD_POINTS - 1 && arrives; i++) {
        arrives = drive_to(play, &found, play->world.road_m[i], i < ROAD_POINTS - 4 ? 0.8 : 0.3);
    }
    drive(play, &found, 0, 0, 2);
    printf(
        "Drove for %.0f s. The wheels kept from %.3f m under the ground to %.3f m over it, and a "
        "trunk went %.3f m into the chassis.\n",
        play->clock_s - 6, found.sunk_m, found.bounce_m, found.trunk_depth_m);
    play->camera = (scarp_camera){.eye_m = moved(play->world.campfire_m, vec(-5, 11, 44), 1),
                                  .yaw_deg = 11,
                                  .pitch_deg = 1,
                                  .fov_deg = 54};
    if (found.sunk_m > MOST_DEPTH_M || found.bounce_m > MOST_BOUNCE_M) {
        return "the truck left the ground's surface";
    }
    if (found.trunk_depth_m > MOST_DEPTH_M) {
        return "the truck passed through a trunk";
    }
    return !found.has_hit_tree ? "the truck hit no tree"
           : !arrives          ? "the truck did not reach the village"
                               : NULL;
}
