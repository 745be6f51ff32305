// Edits stay on the ground that they were made on, and are baked into it once.
#include "support/gis_files.h"
#include "support/grounds.h"
#include "support/tile_server.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct opened {
    scarp_dataset *dataset;
    scarp_terrain *terrain;
} opened;

static opened open_with(const char *path, scarp_dataset_desc desc, double detail) {
    scarp_dataset *dataset = open_terrain(path, desc, NULL);
    return (opened){dataset, terrain_on(scarp_dataset_heights(dataset), detail)};
}

static void close_both(opened ground) {
    scarp_terrain_destroy(ground.terrain);
    scarp_dataset_close(ground.dataset);
}

static void save_and_close(opened ground, const char *path) {
    assert_int_equal(scarp_terrain_save_edits(ground.terrain, path, NULL), SCARP_OK);
    close_both(ground);
}

static void must_run(run_result run) {
    assert_status(run, 0);
}

static void assert_edits_refused(const char *terrain, const char *edits, const char *cause) {
    run_result run = run_scarp("export %s --edits %s -o never.r32", terrain, edits);
    assert_status(run, 1);
    assert_contains(run.err, cause);
}

static void a_pad_is_level_in_the_data_and_is_baked_once_with_its_hole(void **state) {
    (void)state;
    float *heights_m = rough_grid(65, 65);
    scarp_dataset_desc desc = write_floats("rough.r32", heights_m, 65, 65);
    free(heights_m);
    opened ground = open_with("rough.r32", desc, 1);
    must_edit(ground.terrain, (scarp_brush){SCARP_BRUSH_FLATTEN, {300, 300}, 50, .target_m = 990});
    must_edit(ground.terrain, (scarp_brush){SCARP_BRUSH_HOLE, {100, 500}, .radius_m = 15});
    assert_near(scarp_terrain_height_m(ground.terrain, (scarp_vec2){304, 297}), 990, 0.3);
    save_and_close(ground, "pad.edits");

    must_run(run_scarp("pack rough.r32 --spacing 10 --edits pad.edits -o pad.scarp"));
    ground = open_with("pad.scarp", (scarp_dataset_desc){0}, 0);
    for (int i = 0; i < 9; i++) {
        assert_near(sample_at(ground.dataset, 29 + i % 3, 29 + i / 3), 990, 0.01);
    }
    assert_true(isnan(scarp_terrain_height_m(ground.terrain, (scarp_vec2){100, 500})));
    must_edit(ground.terrain, (scarp_brush){SCARP_BRUSH_RAISE, {300, 300}, .radius_m = 40});
    save_and_close(ground, "later.edits");

    assert_edits_refused("pad.scarp", "pad.edits", "baked");
    must_run(run_scarp("export pad.scarp --edits later.edits -o later.r32"));
    must_run(run_scarp("export rough.r32 --spacing 10 --edits pad.edits -o pad.r32"));
    assert_edits_refused("pad.r32 --spacing 10", "pad.edits", "baked");
}

#ifdef SCARP_GDAL_LIBRARY
static void edits_follow_their_place_onto_a_crop_and_not_onto_the_next_tile(void **state) {
    (void)state;
    translate("here.tif", "%s", "");
    translate("crop.tif", "-srcwin 7 3 30 25");
    translate("next.tif", "-a_ullr 410000 4000000 411440 3999040");
    opened ground = open_with("here.tif", (scarp_dataset_desc){0}, 0);
    must_edit(ground.terrain, (scarp_brush){SCARP_BRUSH_RAISE, {600, 450}, 70, .strength = 8});
    save_and_close(ground, "here.edits");

    must_run(run_scarp("export crop.tif --edits here.edits -o raised.tif"));
    ground = open_with("raised.tif", (scarp_dataset_desc){0}, 0);
    assert_near(sample_at(ground.dataset, 13, 12), rough_height_m(20, 15) + 8, 0.01);
    assert_near(sample_at(ground.dataset, 20, 15), rough_height_m(27, 18), 0.01);
    close_both(ground);
    assert_edits_refused("next.tif", "here.edits", "not on this terrain");
    assert_edits_refused("raised.tif", "here.edits", "baked");
}
#endif

static double rise_at_m(opened ground, scarp_degrees place) {
    scarp_vec2 at_m;
    assert_true(scarp_dataset_from_degrees(ground.dataset, place, &at_m));
    return scarp_terrain_height_m(ground.terrain, at_m) - served_height_m(place);
}

static void edits_on_tiles_stay_in_place_from_another_start_and_in_a_pack(void **state) {
    (void)state;
    tile_server server = {0};
    tile_server_start(&server);
    char text[200];
    snprintf(text, sizeof text,
             "{\"tiles\": [\"%s/heights/{z}/{x}/{y}\"], \"encoding\": \"terrarium\", "
             "\"attribution\": \"The Survey\"}",
             server.url);
    write_text("tiles.json", text);
    snprintf(text, sizeof text, "%s/tiles.json", server.url);
    const scarp_degrees hill = {46, 7.8};
    const scarp_degrees elsewhere = {46, 9.3};

    opened ground = open_with(text, (scarp_dataset_desc){.has_start = true, .start = hill}, 0);
    must_edit(ground.terrain, (scarp_brush){SCARP_BRUSH_RAISE, .radius_m = 9000, .strength = 80});
    save_and_close(ground, "hill.edits");
    ground = open_with(text, (scarp_dataset_desc){.has_start = true, .start = elsewhere}, 0);
    assert_int_equal(scarp_terrain_load_edits(ground.terrain, "hill.edits", NULL), SCARP_OK);
    assert_near(rise_at_m(ground, hill), 80, 0.5);
    assert_near(rise_at_m(ground, elsewhere), 0, 0.5);
    close_both(ground);

    must_run(run_scarp("pack %s --bbox 7.5,45.8,8.2,46.3 --edits hill.edits -o hill.scarp", text));
    tile_server_stop(&server);
    const char *stored[] = {"hill.scarp",
#ifdef SCARP_GDAL_LIBRARY
                            "hill.tif"
#endif
    };
    run_scarp("export hill.scarp -o hill.tif");
    for (size_t i = 0; i < sizeof stored / sizeof *stored; i++) {
        ground = open_with(stored[i], (scarp_dataset_desc){0}, 0);
        assert_near(rise_at_m(ground, hill), 80, 0.5);
        assert_string_equal(scarp_dataset_attribution(ground.dataset), "The Survey");
        close_both(ground);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pad_is_level_in_the_data_and_is_baked_once_with_its_hole),
#ifdef SCARP_GDAL_LIBRARY
        cmocka_unit_test(edits_follow_their_place_onto_a_crop_and_not_onto_the_next_tile),
#endif
        cmocka_unit_test(edits_on_tiles_stay_in_place_from_another_start_and_in_a_pack),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
