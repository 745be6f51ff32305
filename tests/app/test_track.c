// Tracks, labels and measurements, on a plain at 60 degrees north with a wall across its middle.
#include "app/common/scene/labels.h"
#include "app/products/map/map_sheet.h"
#include "app/viewer/overlay/survey.h"
#include "support/terrain_files.h"

#include <math.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

static int set_up(void **state) {
    scratch_enter(state);
    write_wall();
    return 0;
}

static void a_track_given_as_a_terrain_is_sent_to_the_option(void **state) {
    (void)state;
    write_text("hike.xml", "<?xml version=\"1.0\"?><gpx version=\"1.1\"></gpx>");
    run_result run = run_scarp("info hike.xml");
    assert_status(run, 1);
    assert_contains(run.err, "--track");
}

static void a_message_passes_no_escape_to_the_terminal(void **state) {
    (void)state;
    run_result run = run_scarp("render --track 'né\033[2J.gpx' -o out.png");
    assert_status(run, 1);
    assert_contains(run.err, "né?[2J.gpx");
}

static void no_track_is_written_over(void **state) {
    (void)state;
    write_text("second.png", "lat,lon");
    run_result run = run_scarp("render --track first.gpx --track second.png -o second.png");
    assert_status(run, 2);
    assert_contains(run.err, "second.png is an input");
}

static scarp_dataset_desc region_of(const char *text) {
    const char *path = "region.csv";
    write_text(path, text);
    track route;
    scarp_dataset_desc terrain = {0};
    assert_true(track_read(&route, &path, 1, &(scarp_reporter){0}, NULL));
    track_choose_region(&route, 4096, &terrain);
    track_free(&route);
    return terrain;
}

/// With its margins the long track spans 12 degrees, which are 2,185 pixels at zoom 8.
static void a_region_ignores_a_missing_fix_and_a_large_one_is_coarser(void **state) {
    (void)state;
    scarp_dataset_desc walk = region_of("lat,lon\n0,0\n46.5,8.3\n46.501,8.301\n");
    assert_near(walk.south_west.latitude_deg, 46.5, 0.01);
    assert_near(walk.south_west.longitude_deg, 8.3, 0.01);
    assert_int_equal(walk.max_zoom, 0);
    assert_int_equal(region_of("lat,lon\n46.5,5\n47,15\n").max_zoom, 8);
}

#ifdef SCARP_GDAL_LIBRARY
static scene open_wall(void) {
    scene world;
    scarp_error error;
    const char *path = "wall.asc";
    if (!scene_open(&world, &(scene_options){.without_gl = true, .in_tiles = true},
                    &(invocation){.operands = &path, .operand_count = 1}, NULL, &error)) {
        fail_msg("%s", error.message);
    }
    return world;
}

static scarp_vec3 ground_at(const scene *world, double latitude_deg, double longitude_deg) {
    scarp_vec2 at_m;
    assert_true(scarp_dataset_from_degrees(world->dataset,
                                           (scarp_degrees){latitude_deg, longitude_deg}, &at_m));
    return (scarp_vec3){at_m.x, scene_surface_m(world, at_m), at_m.z};
}

static track open_track(const scene *world, const char *path, const char *text) {
    write_text(path, text);
    track route;
    scarp_error error;
    if (!track_read(&route, &path, 1, &(scarp_reporter){0}, &error) ||
        !track_place(&route, world, &error)) {
        fail_msg("%s", error.message);
    }
    return route;
}

static void three_formats_give_the_same_length_climb_and_name(void **state) {
    (void)state;
    static const char *const FILES[][2] = {
        {"a.gpx", "<?xml version='1.0' encoding='ISO-8859-1'?><gpx version='1.1'>"
                  "<wpt lat='60.1' lon='10.1'><name>Gr\xe5\nh\xf8</name></wpt><trk><trkseg>"
                  "<trkpt lat='60.09' lon='10.1'><name>no</name></trkpt>"
                  "<trkpt lat='60.11' lon='10.1'/></trkseg></trk></gpx>"},
        {"a.kml", "<kml xmlns='http://www.opengis.net/kml/2.2'><Document><Placemark>"
                  "<name>Grå hø</name><MultiGeometry><Point><coordinates>10.1,60.1</coordinates>"
                  "</Point><LineString><coordinates>10.1,60.09 10.1,60.11</coordinates>"
                  "</LineString></MultiGeometry></Placemark></Document></kml>"},
        {"a.json",
         "{\"type\": \"Feature\", \"properties\": {\"NAME\": \"Gr\\u00e5\\u001bh\\u00f8\"},"
         "\"geometry\": {\"type\": \"GeometryCollection\", \"geometries\": ["
         "{\"type\": \"Point\", \"coordinates\": [10.1, 60.1]}, {\"type\": "
         "\"LineString\", \"coordinates\": [[10.1, 60.09], [10.1, 60.11]]}]}}"}};
    scene world = open_wall();
    for (int i = 0; i < 3; i++) {
        track route = open_track(&world, FILES[i][0], FILES[i][1]);
        assert_int_equal(route.point_count, 1);
        assert_string_equal(route.points[0].name, "Grå hø");
        assert_near(route.length_m, 2228.3, 0.1); // By PROJ's geod, as are the legs below.
        profile ground = profile_of(&route, &world);
        assert_near(ground.climb_m, 300, 8);
        assert_near(ground.descent_m, 300, 8);
        track_free(&route);
    }
    scene_close(&world);
}

static void several_files_add_up_and_one_that_misses_the_terrain_is_named(void **state) {
    (void)state;
    write_text("one.csv", "lat,lon\n60.01,10.1\n60.03,10.1\n");
    write_text("swapped.csv", "lat,lon\n10.1,60.01\n10.1,60.03\n");
    write_text("two.csv", "lat,lon\n60.15,10.1\n60.17,10.1\n");
    scene world = open_wall();
    track route;
    assert_true(track_read(&route, (const char *[]){"one.csv", "swapped.csv", "two.csv"}, 3,
                           &(scarp_reporter){0}, NULL));
    assert_true(track_place(&route, &world, NULL));
    assert_near(route.length_m, 2 * 2228.3, 0.2);
    track_free(&route);
    scene_close(&world);

    const char *const others[] = {"--track one.csv", ""};
    for (int alone = 0; alone < 2; alone++) {
        run_result run = run_scarp(
            "render wall.asc --top --shading plain --size 32x32 --track swapped.csv %s -o a.png",
            others[alone]);
        assert_status(run, alone);
        assert_contains(run.err,
                        "swapped.csv: none of it is on the terrain; it starts at latitude 10.1");
    }
}

static void labels_hide_behind_a_ridge_and_do_not_overlap(void **state) {
    (void)state;
    scene world = open_wall();
    track route =
        open_track(&world, "tops.gpx",
                   "<gpx version='1.1'><wpt lat='60.15' lon='10.1'><name>Behind</name></wpt>"
                   "<wpt lat='60.1' lon='10.1'><name>On the wall</name></wpt>"
                   "<wpt lat='60.1' lon='10.118'><name>Beside it</name></wpt></gpx>");
    scarp_view view = {.camera = {ground_at(&world, 60.05, 10.1), .fov_deg = 60},
                       .width_px = 640,
                       .height_px = 360,
                       .exaggeration = 1};
    view.camera.eye_m.y += 2;
    labels names = {0};
    labels_update(
        &names, &(labels_desc){&route, &world, &view, {0, 0, 640, 360}, 1, .budget_ms = INFINITY});
    assert_int_equal(names.count, 2);
    assert_string_not_equal(names.placed[0].name, "Behind");
    assert_string_not_equal(names.placed[1].name, "Behind");
    rect a = names.placed[0].box;
    rect b = names.placed[1].box;
    assert_true(fabsf(names.placed[0].x_px - names.placed[1].x_px) < (a.width + b.width) / 2);
    assert_true(fabsf(a.y - b.y) >= a.height || a.x + a.width <= b.x || b.x + b.width <= a.x);
    labels_free(&names);
    track_free(&route);
    scene_close(&world);
}

static void a_point_on_each_edge_of_a_map_has_its_label_inside(void **state) {
    (void)state;
    scene world = open_wall();
    track route = open_track(&world, "edges.gpx",
                             "<gpx version='1.1'><wpt lat='60.1999' lon='10.1'><name>N</name></wpt>"
                             "<wpt lat='60.0001' lon='10.1'><name>S</name></wpt>"
                             "<wpt lat='60.1' lon='10.0001'><name>W</name></wpt>"
                             "<wpt lat='60.1999' lon='10.1999'><name>NE</name></wpt></gpx>");
    world.view = (scarp_view){.width_px = 200, .height_px = 400, .exaggeration = 1};
    static map_sheet sheet;
    assert_true(map_sheet_make(&sheet, &world, (scarp_area){0}, false, &(scarp_reporter){0}, NULL));
    labels names = {0};
    labels_update(
        &names,
        &(labels_desc){&route, &world, &world.view, {0, 0, 200, 400}, 1, .budget_ms = INFINITY});
    assert_int_equal(names.count, 4);
    for (int i = 0; i < 4; i++) {
        rect box = names.placed[i].box;
        assert_true(box.x >= 0 && box.x + box.width <= 200);
        assert_true(box.y >= 0 && box.y + box.height <= 400);
    }
    labels_free(&names);
    map_sheet_free(&sheet);
    track_free(&route);
    scene_close(&world);
}

/// Two eyes 1.7 m up see each other over 2 sqrt(2 (7/6) R 1.7) = 10.05 km of level ground, and
/// without refraction over 9.3 km.
static void marks_give_true_distances_and_a_sight_line_that_bends(void **state) {
    (void)state;
    scene world = open_wall();
    world.look.map = SCARP_MAP_SLOPE;
    survey measured = {0};
    survey_mark(&measured, &world, ground_at(&world, 60.02, 10.005));
    survey_mark(&measured, &world, ground_at(&world, 60.02, 10.18));
    assert_near(measured.between.distance_m, 9759.1, 1);
    assert_near(measured.between.bearing_deg, 89.924, 0.01);
    assert_true(isnan(measured.blocked_at_m));
    survey_mark(&measured, &world, ground_at(&world, 60.02, 10.005));
    survey_mark(&measured, &world, ground_at(&world, 60.02, 10.195));
    assert_in_range(measured.blocked_at_m, 3000, 5300);
    survey_mark(&measured, &world, ground_at(&world, 60.09, 10.1));
    survey_mark(&measured, &world, ground_at(&world, 60.12, 10.1));
    assert_near(measured.blocked_at_m, 892, 5); // The foot of the wall.
    scene_close(&world);
}

/// The track's pixels in the middle column of a picture.
static int line_width_px(const char *options) {
    run_result run = run_scarp("render wall.asc --track line.json --detail 0 --size 96x64 "
                               "--shading plain %s -o line.png",
                               options);
    assert_status(run, 0);
    int size[2];
    uint8_t *rgb = stbi_load("line.png", &size[0], &size[1], NULL, 3);
    assert_non_null(rgb);
    int count = 0;
    for (size_t row = 0; row < 64; row++) {
        const uint8_t *pixel = &rgb[3 * (96 * row + 48)];
        count += pixel[0] > pixel[1] + 100;
    }
    stbi_image_free(rgb);
    return count;
}

static void a_line_keeps_its_width_at_any_distance_and_hides_behind_a_ridge(void **state) {
    (void)state;
    write_text("line.json",
               "{\"type\": \"LineString\", \"coordinates\": [[10, 60.11], [10.2, 60.11]]}");
    assert_in_range(line_width_px("--lat-lon 60.1101,10.1 --look 180,-8"), 2, 3);
    assert_in_range(line_width_px("--lat-lon 60.05,10.1 --eye 9000 --look 0,-50"), 2, 3);
    assert_in_range(line_width_px("--top --no-legend"), 2, 4);
    assert_int_equal(line_width_px("--lat-lon 60.08,10.1 --eye 300 --look 0,0 --fov 20"), 0);
}

static void a_map_and_a_flight_keep_to_the_track(void **state) {
    (void)state;
    // On a map of the whole terrain, this would lie far from the middle column.
    write_text("line.json",
               "{\"type\": \"LineString\", \"coordinates\": [[10.02, 60.03], [10.03, 60.03]]}");
    assert_in_range(line_width_px("--top --no-legend"), 2, 4);
    run_result run = run_scarp("render wall.asc --track line.json --fly track --fps 0.1 --detail 0 "
                               "--shading plain --size 8x8 -o chase.png");
    assert_status(run, 0);
    // 557 m at 25 m/s.
    assert_true(path_exists("chase_00002.png") && !path_exists("chase_00003.png"));
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_track_given_as_a_terrain_is_sent_to_the_option),
        cmocka_unit_test(a_message_passes_no_escape_to_the_terminal),
        cmocka_unit_test(no_track_is_written_over),
        cmocka_unit_test(a_region_ignores_a_missing_fix_and_a_large_one_is_coarser),
#ifdef SCARP_GDAL_LIBRARY
        cmocka_unit_test(three_formats_give_the_same_length_climb_and_name),
        cmocka_unit_test(several_files_add_up_and_one_that_misses_the_terrain_is_named),
        cmocka_unit_test(labels_hide_behind_a_ridge_and_do_not_overlap),
        cmocka_unit_test(a_point_on_each_edge_of_a_map_has_its_label_inside),
        cmocka_unit_test(marks_give_true_distances_and_a_sight_line_that_bends),
        cmocka_unit_test(a_line_keeps_its_width_at_any_distance_and_hides_behind_a_ridge),
        cmocka_unit_test(a_map_and_a_flight_keep_to_the_track),
#endif
    };
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
