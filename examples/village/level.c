#include "level.h"

enum { GRAVEL, ASPHALT, EARTH }; // The renderer's default paints.

/// The middle of the village. All else is measured from here.
static const scarp_vec3 GREEN_M = {-7060, 289.6, -7830};

/// At a yaw of 0, a hut's door faces south.
static const scarp_prop HUTS_FROM_GREEN[HUTS] = {{.at_m = {-16, 0, 10}, -40},
                                                 {.at_m = {-27, 0, -3}, -20},
                                                 {.at_m = {12, 0, -5}, 30},
                                                 {.at_m = {14, 0, 16}, 60},
                                                 {.at_m = {-39, 0, -16}, -15}};

enum { STREAM_POINTS = 50 };

#define LAKE_M (GREEN_M.y - 1.3)

static scarp_vec3 from_green(double east_m, double up_m, double south_m) {
    return moved(GREEN_M, vec(east_m, up_m, south_m), 1);
}

static bool edit(level *world, scarp_brush brush, scarp_error *error) {
    return scarp_terrain_edit(world->terrain, &brush, error) == SCARP_OK;
}

static bool edit_line(level *world, scarp_brush brush, scarp_vec3 from_m, scarp_vec3 to_m,
                      scarp_error *error) {
    brush.path_m = (scarp_vec3[]){from_m, to_m};
    brush.path_count = 2;
    return edit(world, brush, error);
}

// The water fills whatever is below its level, so the basin gives it its shore.
static bool dig_lake(level *world, scarp_error *error) {
    scarp_brush rim = {SCARP_BRUSH_FLATTEN, on_map(from_green(0, 0, -85)), 270,
                       .target_m = GREEN_M.y};
    scarp_brush basin = {SCARP_BRUSH_LOWER, on_map(from_green(8, 0, -100)), 92, .strength = 6};
    scarp_brush bay = {SCARP_BRUSH_LOWER, on_map(from_green(-40, 0, -140)), 70, .strength = 4};
    scarp_brush water = {SCARP_BRUSH_FILL, basin.centre_m, 200, .target_m = LAKE_M};
    world->props[HUTS] =
        (scarp_prop){world->models[MODEL_JETTY], .at_m = from_green(1, -0.35, -16)};
    return edit(world, rim, error) && edit(world, basin, error) && edit(world, bay, error) &&
           edit(world, water, error);
}

// The brush finds the water's levels, so the path needs no heights.
static bool cut_stream(level *world, scarp_error *error) {
    scarp_vec3 path_m[STREAM_POINTS];
    for (int i = 0; i < STREAM_POINTS; i++) {
        double south_m = 4.0 * i - 26;
        path_m[i] = from_green(-9 - 0.0012 * south_m * south_m + 2 * sin(south_m / 7), 0, south_m);
    }
    scarp_brush stream = {SCARP_BRUSH_RIVER, .radius_m = 1.4, .path_m = path_m,
                          .path_count = STREAM_POINTS};
    return edit(world, stream, error);
}

// The road winds down at an even grade, through whatever lies in its way.
static bool lay_road(level *world, scarp_error *error) {
    for (int i = 0; i < ROAD_POINTS; i++) {
        double left_m = 8.0 * (ROAD_POINTS - 1 - i);
        world->road_m[i] =
            from_green(9 * (1 - cos(left_m / 22)), 0.07 * fmax(left_m - 48, 0), 2 + left_m);
    }
    scarp_brush road = {SCARP_BRUSH_ROAD, .radius_m = 4.2, .path_m = world->road_m,
                        .path_count = ROAD_POINTS, .paint = GRAVEL};
    return edit(world, road, error);
}

static bool settle(level *world, scarp_error *error) {
    world->campfire_m = from_green(-4, 0, -3);
    scarp_brush yard = {SCARP_BRUSH_PAINT, on_map(from_green(-2, 0, 0)), 8, .paint = EARTH};
    bool done = edit(world, yard, error);
    for (int i = 0; i < HUTS && done; i++) {
        scarp_prop *own = &world->props[i];
        *own = HUTS_FROM_GREEN[i];
        own->model = world->models[MODEL_HUT];
        own->at_m = moved(GREEN_M, own->at_m, 1);
        scarp_brush pad = {SCARP_BRUSH_FLATTEN, on_map(own->at_m), 9, .target_m = own->at_m.y};
        scarp_brush floor = {SCARP_BRUSH_PAINT, pad.centre_m, 5.5, .paint = EARTH};
        scarp_brush path = {SCARP_BRUSH_PAINT, .radius_m = 1, .strength = 0.8, .paint = EARTH};
        scarp_vec3 door_m = moved(own->at_m, turned(vec(0, 0, 4), own->yaw_deg), 1);
        done = edit(world, pad, error) && edit(world, floor, error) &&
               edit_line(world, path, door_m, GREEN_M, error);
    }
    return done;
}

// Crags on a spiral, and a shoulder that joins them to the valley's side.
static bool roughen(level *world, scarp_vec2 middle_m, scarp_error *error) {
    bool done = edit(
        world,
        (scarp_brush){SCARP_BRUSH_RAISE, {middle_m.x + 46, middle_m.z - 16}, 56, .strength = 11},
        error);
    for (int i = 0; i < 40 && done; i++) {
        scarp_vec3 off_m = turned(vec(0, 0, 3.6 * sqrt(i)), 137.5 * i);
        scarp_brush crag = {SCARP_BRUSH_RAISE,
                            {middle_m.x + off_m.x, middle_m.z + off_m.z},
                            4 + 3 * i % 5,
                            .strength = 0.7 + 0.5 * (i % 4)};
        bool is_at_mouth = off_m.z > 9 && fabs(off_m.x) < crag.radius_m + 3;
        done = is_at_mouth || edit(world, crag, error);
    }
    return done;
}

// A knoll, with a hole where its surface would cross the tunnel. The rock's mesh hides the rim.
static bool dig_cave(level *world, scarp_error *error) {
    scarp_vec3 mouth_m = world->cave_m = from_green(34, 0, -8);
    world->props[HUTS + 1] = (scarp_prop){world->models[MODEL_CAVE], .at_m = mouth_m};
    scarp_brush knoll = {
        SCARP_BRUSH_FLATTEN, {mouth_m.x, mouth_m.z - 23}, 24, .target_m = mouth_m.y + 7.5};
    scarp_brush hole = {SCARP_BRUSH_HOLE, .radius_m = 2.7};
    scarp_brush path = {SCARP_BRUSH_ROAD, .radius_m = 2, .paint = EARTH};
    return edit(world, knoll, error) && roughen(world, knoll.centre_m, error) &&
           edit_line(world, path, moved(mouth_m, vec(0, 0, 1), 2), moved(mouth_m, vec(0, 0, 1), 9),
                     error) &&
           edit_line(world, hole, moved(mouth_m, vec(0, 0, -1), 2),
                     moved(mouth_m, vec(0, 0, -1), 3.2), error);
}

bool level_build(level *world, scarp_error *error) {
    *world = (level){
        .terrain = scarp_terrain_create(&(scarp_terrain_desc){.detail = 1}, error),
        .look = {.ground = SCARP_GROUND_ALPINE,
                 .high_m = 3000,
                 .time_h = 8.7,
                 .wind_m_s = {0.12, -0.05},
                 .glade_m = {on_map(from_green(-10, 0, -10)), on_map(from_green(10, 0, 10))}}};
    if (!world->terrain) {
        return false;
    }
    for (model which = 0; which < MODELS; which++) {
        world->models[which] = model_build(which, error);
        if (!world->models[which]) {
            return false;
        }
    }
    world->scatter = scarp_scatter_create(
        &(scarp_scatter_desc){.heights = scarp_terrain_source(world->terrain)}, error);
    return world->scatter && dig_lake(world, error) && settle(world, error) &&
           lay_road(world, error) && dig_cave(world, error) && cut_stream(world, error);
}

void level_free(level *world) {
    for (model which = 0; which < MODELS; which++) {
        scarp_model_destroy(world->models[which]);
    }
    scarp_scatter_destroy(world->scatter);
    scarp_terrain_destroy(world->terrain);
}

static scarp_scatter_item pillar(scarp_vec3 foot_m, double radius_m) {
    return (scarp_scatter_item){
        .kind = SCARP_SCATTER_STONE, .foot_m = foot_m, .radius_m = radius_m, .height_m = 5};
}

int level_obstacles(const level *world, scarp_vec3 near_m, scarp_scatter_item out[MOST_OBSTACLES]) {
    int count = 0;
    for (int side = -1; side <= 1; side += 2) {
        for (const scarp_prop *own = world->props; own < world->props + HUTS; own++) {
            out[count++] = pillar(moved(own->at_m, turned(vec(0, 0, 1), own->yaw_deg), side), 2.9);
        }
        out[count++] = pillar(moved(world->cave_m, vec(3.4 * side, 0, -1.2), 1), 1.5);
    }
    scarp_area area_m = {{near_m.x - 5, near_m.z - 5}, {near_m.x + 5, near_m.z + 5}};
    int room = MOST_OBSTACLES - count;
    int found = scarp_scatter_list(world->scatter, &world->look, area_m, out + count, room, NULL);
    return count + (found < 0 ? 0 : found < room ? found : room);
}
