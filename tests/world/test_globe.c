// A round world: sight lines, the map's distortion, and the commands that take degrees.
#include "base/angles.h"
#include "support/gis_files.h"
#include "support/grounds.h"
#include "support/run.h"

#include <stdlib.h>
#include <string.h>

static const scarp_globe EARTH = {.radius_m = SCARP_EARTH_RADIUS_M};

/// Whether the sea leaves a point in sight of an eye 320 m above it.
static bool is_seen(scarp_terrain *sea, const scarp_globe *globe, double height_m) {
    scarp_vec3 drawn_m = scarp_globe_to_drawn(globe, (scarp_vec3){263e3, height_m - 320, 0});
    return !scarp_terrain_pick(sea, globe, (scarp_vec3){0, 320, 0}, drawn_m, 263e3, NULL);
}

// It is 2,785 m high and 263 km away, and shows its top 250 m.
static void only_refraction_shows_the_canigo_from_allauch(void **state) {
    (void)state;
    plane level = {{500, 500}, 0, 0, 0};
    scarp_source source = plane_source(&level);
    scarp_terrain *sea = terrain_on(&source, 0);
    assert_true(is_seen(sea, &EARTH, 2785 - 235));
    assert_false(is_seen(sea, &EARTH, 2785 - 265));
    assert_false(is_seen(sea, &(scarp_globe){SCARP_EARTH_RADIUS_M, .no_air = true}, 2785));
    assert_true(is_seen(sea, &(scarp_globe){0}, 1));
    scarp_terrain_destroy(sea);
}

static void a_picked_point_is_on_the_ground_and_is_drawn_on_the_ray(void **state) {
    (void)state;
    hills ground = {.spacing_m = 90, .height_m = 1500};
    scarp_source source = hills_source(&ground);
    scarp_terrain *terrain = terrain_on(&source, 0);
    scarp_vec3 eye_m = {500, 6000, 700};
    for (int i = 0; i < 8; i++) {
        scarp_vec3 ahead = axes_of(50 * i, -4 - i * i).ahead;
        scarp_hit hit;
        assert_true(scarp_terrain_pick(terrain, &DISTORTED_GLOBE, eye_m, ahead, 3e5, &hit));
        assert_near(hit.at_m.y, hills_surface_m(&ground, hit.at_m.x, hit.at_m.z), 0.01);
        scarp_vec3 drawn_m = scarp_globe_to_drawn(&DISTORTED_GLOBE, vec3_step(hit.at_m, eye_m, -1));
        scarp_vec3 miss_m = vec3_step(drawn_m, ahead, -hit.distance_m);
        assert_near(sqrt(vec3_dot(miss_m, miss_m)) / hit.distance_m, 0, 2e-5);
    }
    scarp_terrain_destroy(terrain);
}

#ifdef SCARP_GDAL_LIBRARY
// The far places are 165 km away on bearings of 50 and 200 degrees, by GeographicLib.
static void far_places_have_their_true_bearing_and_distance_in_any_projection(void **state) {
    (void)state;
    const struct {
        const char *grid;
        scarp_degrees eye, far[2];
    } maps[] = {{"4326 -a_ullr 0 81 30 70", {78, 16}, {{78.89296, 21.88472}, {76.60176, 13.81887}}},
                {"3857 -a_ullr -17.3e6 10e6 -15e6 6e6",
                 {64, -150},
                 {{64.92751, -147.32727}, {62.60466, -151.09879}}},
                {"32633 -a_ullr 1e5 5.4e6 7e5 4.9e6",
                 {46, 12.2},
                 {{46.9422, 13.86016}, {44.60264, 11.48922}}},
                {"3413 -a_ullr 2e5 -1.5e6 9e5 -2.2e6",
                 {72, -30},
                 {{72.91411, -26.14473}, {70.60402, -31.52198}}},
                {"3035 -a_ullr 5e6 4.8e6 5.7e6 4.1e6",
                 {62, 30},
                 {{62.9298, 32.48891}, {60.6046, 28.96985}}}};
    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++) {
        translate("map.tif", "-a_srs EPSG:%s", maps[i].grid);
        scarp_dataset *dataset = open_terrain("map.tif", (scarp_dataset_desc){0}, NULL);
        scarp_vec2 eye_m;
        scarp_location here;
        assert_true(scarp_dataset_from_degrees(dataset, maps[i].eye, &eye_m));
        assert_true(scarp_dataset_locate(dataset, eye_m, &here));
        for (int far = 0; far < 2; far++) {
            scarp_vec2 at_m;
            assert_true(scarp_dataset_from_degrees(dataset, maps[i].far[far], &at_m));
            scarp_vec3 drawn_m = scarp_globe_to_drawn(
                &here.globe, (scarp_vec3){at_m.x - eye_m.x, 0, at_m.z - eye_m.z});
            double yaw_deg = atan2(drawn_m.x, -drawn_m.z) / RADIANS_PER_DEGREE;
            assert_near(wrap_deg(yaw_deg - here.north_yaw_deg), far ? 200 : 50, 0.01);
            assert_near(hypot(drawn_m.x, drawn_m.z), 165e3, 50);
            assert_near(drawn_m.y, -1831.4, 2);
        }
        scarp_dataset_close(dataset);
    }
}

static void the_moon_has_its_own_radius_and_no_air(void **state) {
    (void)state;
    translate("moon.tif", "-a_srs ESRI:104903 -a_ullr 0 12 3 10");
    scarp_dataset *dataset = open_terrain("moon.tif", (scarp_dataset_desc){0}, NULL);
    scarp_location here;
    assert_true(scarp_dataset_locate(dataset, (scarp_vec2){40e3, 30e3}, &here));
    assert_near(scarp_globe_to_drawn(&here.globe, (scarp_vec3){0, 0, 10e3}).y, -1e8 / (2 * 1737400),
                0.05);
    scarp_dataset_close(dataset);
}

#define RENDER "render a.tif --detail 0 --shading plain --size 33x21 -o a.png "

// Cells are 0.01 degrees wide, and each is as high as its column's number.
static void commands_take_places_in_degrees(void **state) {
    (void)state;
    translate("a.tif", "-b 3 -a_srs EPSG:4326 -a_ullr 6.995 46.325 7.475 46.005");
    run_result run = run_scarp("sample a.tif --lat-lon '46.1N 7 12E' --lat-lon 10,10");
    assert_near(strtod(run.out, NULL), 20, 1e-3);
    assert_contains(run.out, "\nnodata\n");
    run = run_scarp("sample a.tif 46.1,7.2");
    assert_contains(run.err, "give --lat-lon");

    // Straight down the axis lies the place looked at: 0.1 degrees north, which is 11,116 m.
    run = run_scarp(RENDER "--lat-lon 46.1,7.2 --eye 3000 --look-at 46.2,7.2 --lens 400 "
                           "--curvature on --depth a.pfm");
    assert_status(run, 0);
    size_t size = 0;
    char *bytes = read_bytes("a.pfm", &size);
    float depth_m[21][33];
    memcpy(depth_m, bytes + size - sizeof depth_m, sizeof depth_m);
    free(bytes);
    assert_near(depth_m[10][16], hypot(11116, 3008), 15);

    run = run_scarp(RENDER "--lat-lon 46.1,7.2 --altitude 5 --look 0");
    assert_contains(run.err, "15.0 m under the ground");
    run = run_scarp(RENDER "--lat-lon 46.1,7.2 --eye 2 --altitude 5");
    assert_status(run, 2);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_refraction_shows_the_canigo_from_allauch),
        cmocka_unit_test(a_picked_point_is_on_the_ground_and_is_drawn_on_the_ray),
#ifdef SCARP_GDAL_LIBRARY
        cmocka_unit_test(far_places_have_their_true_bearing_and_distance_in_any_projection),
        cmocka_unit_test(the_moon_has_its_own_radius_and_no_air),
        cmocka_unit_test(commands_take_places_in_degrees),
#endif
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
