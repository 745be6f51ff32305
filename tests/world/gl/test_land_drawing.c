#include "support/gl.h"
#include "support/served_map.h"
#include "support/shot.h"

#include <scarp/terrain.h>

static shot taken;

static const uint8_t *colour_at(const scarp_dataset *dataset, scarp_terrain *terrain, double x,
                                double z, float *depth_m) {
    scarp_vec2 at_m = map_at_m(dataset, x, z);
    scarp_vec3 seen =
        shot_project(&taken, (scarp_vec3){at_m.x, scarp_terrain_height_m(terrain, at_m), at_m.z});
    int pixel = (int)seen.y * SHOT_WIDTH_PX + (int)seen.x;
    *depth_m = (float)seen.z - taken.depth_m[pixel];
    return taken.colours[pixel];
}

static void a_map_shows_its_lake_wood_sand_and_building(void **state) {
    served_start(state);
    scarp_dataset *dataset = open_with_map(at_server(MAP), NULL);
    scarp_terrain *terrain =
        scarp_terrain_create(&(scarp_terrain_desc){scarp_dataset_heights(dataset), .detail = 1,
                                                   .features = scarp_dataset_features(dataset)},
                             NULL);
    scarp_renderer *renderer = shot_renderer(scarp_terrain_source(terrain), 256);
    scarp_vec2 at_m = map_at_m(dataset, 0.25, 0.05);
    // The sea would cover it all, if it were not for the coast.
    double ground_m = scarp_terrain_height_m(terrain, at_m);
    scarp_look look = {.time_h = 9,
                       .no_clouds = true,
                       .no_scatter = true,
                       .quality = SCARP_QUALITY_LOW,
                       .sea_level_m = ground_m + 100,
                       .has_snow_line = true,
                       9000};
    shot_take_with(&taken, renderer,
                   (scarp_view){.camera = {{at_m.x, ground_m + 1000, at_m.z}, .pitch_deg = -90}},
                   &look);
    float above_m = 0;
    const uint8_t *lake = colour_at(dataset, terrain, 0.05, 0.05, &above_m);
    assert_true(lake[2] > 1.3 * lake[0]);
    const uint8_t *sand = colour_at(dataset, terrain, 0.35, 0, &above_m);
    assert_true(sand[0] > sand[2] && sand[0] > 2 * lake[0]);
    assert_near(above_m, 0, 2);
    const uint8_t *wood = colour_at(dataset, terrain, 0.35, 0.3, &above_m);
    assert_true(wood[1] > wood[0] && wood[1] < 0.7 * sand[1]);
    colour_at(dataset, terrain, 0.31, -0.19, &above_m);
    assert_near(above_m, 20, 2);
    scarp_renderer_destroy(renderer);
    scarp_terrain_destroy(terrain);
    scarp_dataset_close(dataset);
    served_stop(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {gl_test(a_map_shows_its_lake_wood_sand_and_building)};
    return run_gl_tests(tests);
}
