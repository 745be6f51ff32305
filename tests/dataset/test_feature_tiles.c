// Vector tiles from a server and from a pack, and places by their names.
#define _POSIX_C_SOURCE 200809L
#include "dataset/features/vector_tile.h"
#include "support/posix.h"
#include "support/served_map.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SMALL "--size 32x18 --quality low --no-scatter --no-clouds -o a.png"

typedef struct found_list {
    int count;
    scarp_area area_m;
    char names[200];
} found_list;

static void note(void *context, const scarp_feature *feature) {
    found_list *found = context;
    found->count++;
    found->area_m = feature->area_m;
    SDL_strlcat(found->names, feature->name ? feature->name : "", sizeof found->names);
}

static found_list find(const scarp_dataset *dataset, scarp_feature_kind kind) {
    const scarp_feature_source *map = scarp_dataset_features(dataset);
    found_list found = {0};
    map->visit(map->user,
               &(scarp_feature_query){
                   kind, {map_at_m(dataset, -0.9, -0.9), map_at_m(dataset, 0.9, 0.9)}, 1},
               note, &found);
    return found;
}

static void assert_has_the_map(const scarp_dataset *dataset) {
    found_list house = find(dataset, SCARP_FEATURE_BUILDING);
    assert_int_equal(house.count, 1);
    assert_near(house.area_m.min.x, map_at_m(dataset, 0.3, -0.2).x, 0.3);
    assert_near(house.area_m.max.z, map_at_m(dataset, 0.32, -0.18).z, 0.3);
    assert_int_equal(find(dataset, SCARP_FEATURE_ROAD).count, 2); // On two tiles, with no tunnel.
    assert_string_equal(find(dataset, SCARP_FEATURE_SUMMIT).names, "Pic d'ÉtéPic Petit");
}

static void a_pack_keeps_the_map_and_its_credit(void **state) {
    (void)state;
    char text[300];
    snprintf(text, sizeof text,
             "{\"tiles\": [\"%s\"], \"maxzoom\": 14, \"attribution\": \"Mappers\"}",
             at_server(MAP));
    write_text("map.json", text);
    scarp_dataset *dataset = open_with_map(at_server("map.json"), NULL);
    assert_has_the_map(dataset);
    scarp_dataset_close(dataset);

    run_result run = run_scarp("pack earth --bbox 7.74,45.93,7.86,46.02 --features %s -o a.scarp",
                               at_server("map.json"));
    assert_status(run, 0);
    run = run_scarp("pack a.scarp -o b.scarp");
    assert_status(run, 0);
    int requests = server.requests;
    dataset = open_terrain("b.scarp", (scarp_dataset_desc){0}, NULL);
    assert_has_the_map(dataset);
    assert_string_equal(scarp_dataset_attribution(dataset), "Mappers");
    assert_int_equal(server.requests, requests);
    scarp_dataset_close(dataset);

    size_t size;
    char *bytes = read_bytes("b.scarp", &size);
    write_bytes("cut.scarp", bytes, size - 100);
    free(bytes);
    assert_refused("cut.scarp", (scarp_dataset_desc){0}, "its map is damaged");
    scarp_dataset_close(
        open_terrain("cut.scarp", (scarp_dataset_desc){.features_path = "none"}, NULL));
}

static void a_map_that_fails_is_told_of_once_and_the_terrain_goes_on(void **state) {
    (void)state;
    listener heard = {0};
    scarp_dataset *dataset = open_with_map(at_server(MAP), &heard);
    server.failure = ANSWER("200", "Content-Length: 6\r\n\r\n<html>");
    server.failures = 1000;
    assert_int_equal(find(dataset, SCARP_FEATURE_BUILDING).count, 0);
    assert_int_equal(find(dataset, SCARP_FEATURE_LAKE).count, 0);
    const char *warning = strstr(heard.notes, "without the map");
    assert_true(warning && !strstr(warning + 1, "without the map"));
    scarp_dataset_close(dataset);

    server.failures = 0;
    dataset = open_with_map(at_server("missing.json"), NULL);
    assert_null(scarp_dataset_features(dataset));
    scarp_dataset_close(dataset);
    assert_refused("earth", (scarp_dataset_desc){.features_path = "earth.mbtiles"},
                   "earth.mbtiles");
}

static void a_name_is_found_on_the_map_first_and_then_by_the_search_server(void **state) {
    (void)state;
    server.content = served_map;
    setenv("SCARP_FEATURES_URL", at_server(MAP), 1);
    setenv("SCARP_SEARCH_URL", at_server("search"), 1);
    run_result run = run_scarp("render earth --place Atlantis --look-at \"pic d'ete\" " SMALL);
    assert_status(run, 0);
    assert_contains(run.err, "found Atlantis, Valais, at 45.98000,7.81000");
    assert_contains(run.err, "or else Atlantis, Cape Town");
    assert_contains(run.err, "found Pic d'");
    assert_contains(last_search, "q=Atlantis");
    run = run_scarp("render earth --lat-lon 45.98,7.81 --look-at \"no & where\" " SMALL);
    assert_status(run, 1);
    assert_contains(run.err, "no place is called 'no & where'");
    assert_contains(last_search, "q=no+%26+where");

    // Someone who names a server for heights alone is connected to no other.
    unsetenv("SCARP_FEATURES_URL");
    unsetenv("SCARP_SEARCH_URL");
    run = run_scarp("render earth --place Atlantis " SMALL);
    assert_status(run, 1);
    assert_contains(run.err, "names come from --features");
}

static scarp_vec2 as_given(const void *user, scarp_vec2 in_tile) {
    (void)user;
    return in_tile;
}

static void a_tile_that_is_cut_or_changed_anywhere_is_read_safely(void **state) {
    (void)state;
    int size = 0;
    uint8_t *bytes = served_map("map/12/2136/1457", &size);
    int refused = 0;
    for (int i = 0; i < 2 * size; i++) {
        vector_tile tile;
        bytes[i / 2] ^= (uint8_t)(i % 2 * 0x95);
        refused += vector_tile_decode(bytes, (size_t)(i % 2 ? size : i / 2),
                                      &(tile_frame){.to_metres = as_given}, &tile) != SCARP_OK;
        bytes[i / 2] ^= (uint8_t)(i % 2 * 0x95);
        vector_tile_free(&tile);
    }
    assert_in_range(refused, size - 12, 2 * size); // A cut between layers leaves a whole tile.
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVED(a_pack_keeps_the_map_and_its_credit),
        SERVED(a_map_that_fails_is_told_of_once_and_the_terrain_goes_on),
        SERVED(a_name_is_found_on_the_map_first_and_then_by_the_search_server),
        cmocka_unit_test(a_tile_that_is_cut_or_changed_anywhere_is_read_safely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
