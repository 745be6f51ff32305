// Terrain and imagery from a server. The only address is that of this test's own.
#define _POSIX_C_SOURCE 200809L
#include "support/gis_files.h"
#include "support/posix.h"
#include "support/served_terrain.h"

#include "dataset/dataset_internal.h"
#include "dataset/input_files.h"
#include "dataset/pack/writer.h"
#include "dataset/remote/pmtiles.h"
#include "system/folders.h"

#include <SDL_timer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <webp/encode.h>
#include <zstd.h>

static const scarp_degrees ALPS = {46, 7.8};
static const scarp_degrees HIMALAYA = {28, 86.9};
static const scarp_degrees ANDES = {-32.6, -70};

/// A pixel of zoom 8 in the Alps, where a degree east is 77,463 m.
static const double ZOOM_8_M = 77463.0 * 360 / (SERVED_TILE_PX << 8);

/// Compares a level's texels around a point with what is served for their places.
static void assert_level(const scarp_dataset *dataset, int level, scarp_vec2 at_m) {
    const scarp_source *source = scarp_dataset_heights(dataset);
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, level);
    scarp_texel first = {(int64_t)(at_m.x / spacing_m.x) - 40, (int64_t)(at_m.z / spacing_m.z)};
    float heights_m[3][80];
    source->fill(source->user, level, (scarp_box){first, {first.x + 80, first.z + 3}}, heights_m);
    for (int64_t z = 0; z < 3; z++) {
        for (int64_t x = 0; x < 80; x++) {
            scarp_degrees place;
            scarp_vec2 texel_m = {(double)(first.x + x) * spacing_m.x,
                                  (double)(first.z + z) * spacing_m.z};
            assert_true(scarp_dataset_to_degrees(dataset, texel_m, &place));
            assert_near(heights_m[z][x], served_height_m(place), 0.05);
        }
    }
}

static scarp_readiness await(const scarp_source *source, scarp_box box, scarp_error *error) {
    scarp_readiness readiness;
    while ((readiness = source->request(source->user, 0, box, error)) == SCARP_LATER) {
        SDL_Delay(1);
    }
    return readiness;
}

static void every_level_lies_in_its_place_around_the_world(void **state) {
    (void)state;
    scarp_dataset *earth = open_at("earth", ALPS, 0);
    assert_in_range(server.requests, 1, 48); // Zoom 8 is so coarse that finer land is looked for.
    // Greenwich, where the finest tiles end, and 180 degrees on either side.
    const double longitudes_deg[] = {7.8, 0, 180, -180, 86.9 + 360};
    for (int i = 0; i < 5; i++) {
        for (int level = 0; level <= 3; level++) {
            assert_level(earth, level, (scarp_vec2){(longitudes_deg[i] - 7.8) * 77463, 0});
        }
    }
    assert_near(height_at(earth, ANDES), served_height_m(ANDES), 0.05);
    const scarp_source *source = scarp_dataset_heights(earth);
    assert_true(isfinite(texel_at(source, 30, -5, 7)));
    scarp_dataset_close(earth);
}

static void the_grid_is_true_to_scale_where_it_is_entered(void **state) {
    (void)state;
    // The lengths of a degree east and north on WGS 84.
    const struct {
        scarp_degrees place;
        scarp_vec2 degree_m;
    } cases[] = {{ALPS, {77463, 111151}}, {HIMALAYA, {98362, 110819}}};
    for (int i = 0; i < 2; i++) {
        scarp_degrees place = cases[i].place;
        scarp_dataset *earth = open_at("earth", place, 8);
        scarp_vec2 low_m;
        scarp_vec2 high_m;
        scarp_dataset_from_degrees(
            earth, (scarp_degrees){place.latitude_deg - 0.05, place.longitude_deg - 0.05}, &low_m);
        scarp_dataset_from_degrees(
            earth, (scarp_degrees){place.latitude_deg + 0.05, place.longitude_deg + 0.05}, &high_m);
        assert_near(high_m.x - low_m.x, cases[i].degree_m.x / 10, 0.2);
        assert_near(low_m.z - high_m.z, cases[i].degree_m.z / 10, 0.2);

        scarp_location far;
        scarp_dataset_from_degrees(earth, cases[1 - i].place, &low_m);
        assert_true(scarp_dataset_locate(earth, low_m, &far));
        assert_near(1 + far.globe.terms[0].x, cases[1 - i].degree_m.x / cases[i].degree_m.x, 1e-4);
        scarp_dataset_close(earth);
    }
}

static void a_request_does_not_wait_and_closing_abandons_it(void **state) {
    (void)state;
    scarp_dataset *earth = open_at("earth", ALPS, 8);
    const scarp_source *source = scarp_dataset_heights(earth);
    scarp_box wide = {{1000, 0}, {1600, 600}};
    int before = server.requests;
    server.stalls = true;
    assert_int_equal(source->request(source->user, 0, wide, NULL), SCARP_LATER);
    source->cancel(source->user, 0, wide);
    server.stalls = false;
    assert_int_equal(await(source, (scarp_box){{-300, 0}, {-299, 1}}, NULL), SCARP_READY);
    assert_in_range(server.requests - before, 1, 10); // Of a hundred tiles.

    server.stalls = true;
    assert_int_equal(source->request(source->user, 0, wide, NULL), SCARP_LATER);
    scarp_dataset_close(earth);
}

static void ground_that_failed_is_named_without_its_key_and_comes_later(void **state) {
    (void)state;
    char url[256];
    snprintf(url, sizeof url, "http://me:SECRET@%s/" HEIGHTS "?key=SECRET", server.url + 7);
    listener heard = {0};
    scarp_dataset *earth = open_terrain(
        url, (scarp_dataset_desc){.has_start = true, .start = ALPS, .max_zoom = 8}, &heard);
    const scarp_source *source = scarp_dataset_heights(earth);
    scarp_box box = {{100, 0}, {101, 1}};
    scarp_error error;
    server.failure = ANSWER("403", "\r\n");
    server.failures = 1000;
    assert_int_equal(await(source, box, &error), SCARP_FAILED);
    assert_contains(error.message, "/heights/8/");
    assert_contains(error.message, "HTTP 403");
    assert_null(strstr(error.message, "SECRET"));
    assert_contains(heard.notes, "HTTP 403; check the key; coarser tiles stand in");
    assert_null(strstr(heard.notes, "SECRET"));
    assert_true(isfinite(texel_at(source, 0, 100, 0))); // From a coarser tile.
    server.failures = 0;
    while (await(source, box, NULL) != SCARP_READY) {
        SDL_Delay(10);
    }
    assert_level(earth, 0, (scarp_vec2){100 * source->spacing_m.x, 0});
    scarp_dataset_close(earth);
}

static void busy_and_cut_answers_are_tried_again_but_no_sooner_than_asked(void **state) {
    (void)state;
    server.failure = ANSWER("200", "Content-Length: 100\r\n\r\ncut");
    server.failures = 2;
    assert_serves("earth", ALPS, 8);
    server.failure = ANSWER("429", "Retry-After: 1\r\n\r\n");
    server.failures = 1;
    uint64_t began_ms = SDL_GetTicks64();
    assert_serves("earth", HIMALAYA, 8);
    assert_true(SDL_GetTicks64() - began_ms >= 990);
}

static void what_is_no_tile_is_refused_and_not_kept(void **state) {
    (void)state;
    scarp_dataset_desc desc = {.max_zoom = 8};
    server.failure = ANSWER("200", "\r\n<html>Log in</html>");
    server.failures = 1000;
    assert_refused(at_server(HEIGHTS), desc, "not a whole PNG");
    server.failure = ANSWER("302", "Location: file:///dev/null\r\n\r\n");
    server.failures = 1;
    // libcurl names the protocol, if it was built with it.
    assert_refused(at_server("moved.json"), desc, ON_WINDOWS ? "URL" : "\"file\"");
    assert_serves("earth", ALPS, 8);
    assert_refused(at_server("colours/{z}/{x}/{y}"), desc, "`imagery_path`");
    assert_refused(at_server("nothing/{z}/{x}/{y}"), desc, "404");
    write_text("local.json", "{\"tiles\": [\"file:///{z}/{x}/{y}\"]}");
    assert_refused(at_server("local.json"), desc, "no HTTP template");

    enum { SIDE = 1025 };
    uint8_t *rgb = calloc((size_t)SIDE * SIDE, 3);
    uint8_t *webp = NULL;
    size_t size = WebPEncodeLosslessRGB(rgb, SIDE, SIDE, 3 * SIDE, &webp);
    write_bytes("large_0_0_0", webp, size);
    assert_refused(at_server("large_{z}_{x}_{y}"), desc, "1024 px");
    WebPFree(webp);
    free(rgb);
}

static void the_cache_follows_the_headers_and_serves_offline(void **state) {
    (void)state;
    server.headers = "Cache-Control: no-store\r\n";
    assert_serves("earth", ALPS, 8);
    assert_false(path_exists("scarp/tiles"));

    server.headers =
        "Date: Sun, 06 Nov 1994 08:49:37 GMT\r\nExpires: Sun, 06 Nov 1994 08:49:37 GMT\r\n";
    assert_serves("earth", ALPS, 8);
    server.sent_bytes = 0;
    server.failure = ANSWER("500", "\r\n");
    server.failures = 1000;
    assert_serves("earth", ALPS, 8);
    server.failures = server.not_modified = 0;
    server.headers = "Cache-Control: public, max-age=600\r\n";
    assert_serves("earth", ALPS, 8);
    assert_true(server.not_modified > 0);
    server.requests = 0;
    assert_serves("earth", ALPS, 8);
    assert_int_equal(server.requests + server.sent_bytes, 0);
}

static uint8_t *object_by_key(const char *target, int *size) {
    char *at = strstr(target, "?key=dem/");
    if (!at) {
        return NULL;
    }
    int zoom = (int)strtol(at + strlen("?key=dem/"), &at, 10);
    int col = (int)strtol(at + 1, &at, 10);
    return served_tile(false, zoom, col, (int)strtol(at + 1, NULL, 10), size);
}

static void every_part_of_a_query_keeps_cached_tiles_apart(void **state) {
    (void)state;
    const char *const layers[] = {HEIGHTS "?design=1", HEIGHTS "?design=2", HEIGHTS "?key=dtm",
                                  HEIGHTS "?key=dsm"};
    for (int i = 0; i < 4; i++) {
        server.sent_bytes = 0;
        assert_serves(at_server(layers[i]), ALPS, 8);
        assert_true(server.sent_bytes > 0);
    }
    server.content = object_by_key;
    assert_serves(at_server("get?key=dem/{z}/{x}/{y}"), ALPS, 8);
    assert_serves(at_server("get?key=dem/{z}/{x}/{y}"), ANDES, 8);
}

static bool holds_text(const char *bytes, size_t size, const char *text) {
    bool found = false;
    for (size_t at = 0; at + strlen(text) <= size; at++) {
        found |= memcmp(bytes + at, text, strlen(text)) == 0;
    }
    return found;
}

static void a_key_that_a_tilejson_echoes_is_not_cached_yet_works_offline(void **state) {
    (void)state;
    write_text("set.json", "{\"maxzoom\": 8, \"tiles\": [\"" HEIGHTS "?key=Zq81xTop\"]}");
    assert_serves(at_server("set.json?key=Zq81xTop"), ALPS, 0);
    path_list files = {0};
    path_list_add_folder(&files, "scarp/tiles", NULL, NULL);
    int tilejson_count = 0;
    for (int i = 0; i < files.count; i++) {
        size_t size = 0;
        char *bytes = read_bytes(files.paths[i], &size);
        tilejson_count += holds_text(bytes, size, "maxzoom");
        assert_false(holds_text(bytes, size, "Zq81xTop"));
        free(bytes);
    }
    path_list_free(&files);
    assert_int_equal(tilejson_count, 1);
    server.failure = ANSWER("500", "\r\n");
    server.failures = 1000;
    assert_serves(at_server("set.json?key=Zq81xTop"), ALPS, 0);
}

static double spacing_at(const char *path, scarp_degrees place) {
    scarp_dataset *dataset = open_at(path, place, 8);
    double spacing_m = scarp_dataset_describe(dataset).spacing_m.x;
    scarp_dataset_close(dataset);
    return spacing_m;
}

static void a_spell_of_empty_answers_does_no_lasting_harm(void **state) {
    (void)state;
    const char *const spells[] = {ANSWER("200", "Content-Length: 0\r\n\r\n"),
                                  ANSWER("404", "\r\n")};
    const scarp_degrees places[] = {ALPS, HIMALAYA};
    for (int i = 0; i < 2; i++) {
        assert_serves("earth", places[i], 7);
        server.failure = spells[i];
        server.failures = 1000;
        double coarse_m = spacing_at("earth", places[i]);
        server.failures = 0;
        assert_near(spacing_at("earth", places[i]), coarse_m / 2, 1e-6);
    }
}

static void a_region_is_cached_only_if_no_tile_was_missing(void **state) {
    (void)state;
    // Zoom 8 ends at Greenwich.
    const double wests_deg[] = {-1, 1};
    for (int i = 0; i < 2; i++) {
        scarp_dataset_desc desc = {(const char *[]){"earth"},
                                   1,
                                   .max_zoom = 8,
                                   .has_bbox = true,
                                   .south_west = {45, wests_deg[i]},
                                   .north_east = {46, 3}};
        scarp_dataset *region = dataset_open(&desc, 0, NULL);
        assert_non_null(region);
        assert_true(isfinite(sample_at(region, 0, 0)));
        scarp_dataset_close(region);
        path_list packs = {0};
        path_list_add_folder(&packs, "scarp", "scarp", NULL);
        assert_int_equal(packs.count, i);
        path_list_free(&packs);
    }
}

static void a_server_may_refuse_the_tiles_that_it_lacks(void **state) {
    (void)state;
    server.absent_status = 403;
    listener heard = {0};
    scarp_dataset *earth =
        open_terrain("earth", (scarp_dataset_desc){.has_start = true, .start = ALPS}, &heard);
    assert_near(scarp_dataset_describe(earth).spacing_m.x, ZOOM_8_M, 1);
    assert_near(height_at(earth, ANDES), served_height_m(ANDES), 0.05);
    assert_null(strstr(heard.notes, "warning"));
    scarp_dataset_close(earth);
    run_result run = run_scarp("info '%s'", at_server("nothing/{z}/{x}/{y}"));
    assert_status(run, 1);
    assert_contains(run.err, "HTTP 403; check the key");
}

static void a_region_is_not_saved_from_coarse_tiles_when_fine_ones_fail(void **state) {
    (void)state;
    assert_serves("earth", ALPS, 7);
    server.failure = ANSWER("503", "Retry-After: 60\r\n\r\n");
    server.failures = 1000;
    run_result run = run_scarp("export earth --bbox 7.7,45.9,7.9,46.1 --max-zoom 8 -o a.r32");
    assert_status(run, 1);
    assert_contains(run.err, "HTTP 503");
    assert_false(path_exists("a.r32"));
}

static void the_cache_keeps_to_its_limit_and_replaces_what_is_damaged(void **state) {
    (void)state;
    setenv("SCARP_TILE_CACHE_MIB", "1", 1);
    scarp_dataset *earth = open_at("earth", ALPS, 8);
    await(scarp_dataset_heights(earth), (scarp_box){{0, 0}, {640, 640}}, NULL);
    scarp_dataset_close(earth);
    path_list files = {0};
    path_list_add_folder(&files, "scarp/tiles", NULL, NULL);
    int64_t total_bytes = 0;
    for (int i = 0; i < files.count; i++) {
        size_t size = 0;
        char *bytes = read_bytes(files.paths[i], &size);
        bytes[size / 2] ^= 1;
        write_bytes(files.paths[i], bytes, i % 2 ? size : size / 2);
        total_bytes += (int64_t)size;
        free(bytes);
    }
    path_list_free(&files);
    assert_true(server.sent_bytes > 5 << 18);
    assert_in_range(total_bytes, 1 << 19, 1 << 20);
    earth = open_at("earth", ALPS, 8);
    assert_level(earth, 0, (scarp_vec2){600 * 425, 600 * 425});
    scarp_dataset_close(earth);
}

static void imagery_from_a_tilejson_lies_on_the_terrain_with_its_credit(void **state) {
    (void)state;
    write_text("photo.json", "{\"tiles\": [\"colours/{z}/{x}/{-y}\"], \"scheme\": \"tms\", "
                             "\"attribution\": \"<a href='x'>&copy;\\n\\u001bThe  Survey</a>\"}");
    scarp_dataset *earth =
        open_terrain("earth", (scarp_dataset_desc){.imagery_path = at_server("photo.json")}, NULL);
    assert_string_equal(scarp_dataset_attribution(earth), "© The Survey");
    const scarp_source *imagery = scarp_dataset_imagery(earth);
    scarp_vec2 at_m;
    scarp_dataset_from_degrees(earth, HIMALAYA, &at_m);
    scarp_texel texel = {llround(at_m.x / imagery->spacing_m.x),
                         llround(at_m.z / imagery->spacing_m.z)};
    uint8_t rgba[4];
    imagery->fill(imagery->user, 0, (scarp_box){texel, {texel.x + 1, texel.z + 1}}, rgba);
    assert_memory_equal(rgba, ((uint8_t[]){94, 53, 200, 255}), 4); // Everest is in 7/94/53.
    scarp_dataset_close(earth);
}

static uint8_t *put_varint(uint8_t *at, uint64_t value) {
    for (; value >= 128; value >>= 7) {
        *at++ = (uint8_t)(value | 128);
    }
    *at = (uint8_t)value;
    return at + 1;
}

/// Appends a compressed directory of one entry, and returns its size.
static uint64_t put_directory(uint8_t *at, uint64_t number, uint64_t run, uint64_t size) {
    uint8_t plain[64];
    uint8_t *end = put_varint(put_varint(put_varint(put_varint(plain, 1), number), run), size);
    return ZSTD_compress(at, 100, plain, (size_t)(put_varint(end, 1) - plain), 1);
}

/// Holds the tile 7/66/45 alone, in a leaf directory, which starts at `leaves`.
static void write_archive(const char *path, uint8_t filler, uint64_t leaves) {
    enum { ROOT = 127 };
    const uint64_t tiles = 2 * leaves;
    static uint8_t bytes[60000];
    int size = 0;
    uint8_t *tile = served_tile(false, 7, 66, 45, &size);
    memset(bytes, filler, sizeof bytes);
    memcpy(bytes + tiles, tile, (size_t)size);
    uint64_t number = pmtiles_number((tile_id){7, 66, 45});
    uint64_t leaf_size = put_directory(bytes + leaves, number, 1, (uint64_t)size);
    const uint64_t spans[] = {ROOT,   put_directory(bytes + ROOT, number, 0, leaf_size),
                              0,      0,
                              leaves, leaf_size,
                              tiles,  (uint64_t)size};
    memcpy(bytes, "PMTiles\3", sizeof "PMTiles\3");
    memcpy(bytes + 8, spans, sizeof spans);
    memcpy(bytes + 97, (uint8_t[]){4, 1, 2, 7, 7}, 5);
    memcpy(bytes + 102, (int32_t[]){40000000, 440000000, 100000000, 480000000}, 16);
    write_bytes(path, bytes, tiles + (size_t)size);
    free(tile);
}

static void pmtiles_are_read_from_disk_and_by_ranges(void **state) {
    (void)state;
    assert_int_equal(pmtiles_number((tile_id){12, 3423, 1763}), 19078479);
    write_archive("alps.pmtiles", 0, 20000);
    assert_serves("alps.pmtiles", ALPS, 0);
    assert_int_equal(server.requests, 0);
    scarp_dataset *alps = open_at(at_server("alps.pmtiles"), ALPS, 0);
    assert_near(height_at(alps, ALPS), served_height_m(ALPS), 0.05);
    assert_true(isnan(height_at(alps, (scarp_degrees){46, 9.5})));
    assert_near(texel_at(scarp_dataset_heights(alps), 5, 0, 0), served_height_m(ALPS), 1);
    assert_int_equal(server.requests, 3);
    scarp_dataset_close(alps);

    write_archive("alps.pmtiles", 1, 20000);
    assert_serves(at_server("alps.pmtiles"), ALPS, 0);
    assert_int_equal(server.requests, 6); // Nothing of the former edition is used.
    assert_int_equal(truncate("alps.pmtiles", 45000), 0);
    assert_refused("alps.pmtiles", (scarp_dataset_desc){0}, "cut short");
}

static void pmtiles_are_read_from_servers_that_bend_the_rules(void **state) {
    (void)state;
    setenv("SCARP_TILE_CACHE_MIB", "0", 1);
    write_archive("alps.pmtiles", 0, 20000);
    write_archive("small.pmtiles", 0, 1000);
    atomic_bool *const quirks[] = {&server.ranges_as_200, &server.strict_ranges,
                                   &server.weak_etags};
    for (int i = 0; i < 3; i++) {
        *quirks[i] = true;
        assert_serves(at_server("alps.pmtiles"), ALPS, 0);
        assert_serves(at_server("small.pmtiles"), ALPS, 0);
        *quirks[i] = false;
    }
}

static void a_region_past_the_limit_is_refused_at_once(void **state) {
    (void)state;
    server.content = object_by_key;
    run_result run =
        run_scarp("pack '%s' --bbox 0,40,20,55 -o a.scarp", at_server("get?key=dem/{z}/{x}/{y}"));
    assert_status(run, 1);
    assert_contains(run.err, "limit of 30 billion samples");
    assert_contains(run.err, "--max-zoom");
    assert_in_range(server.requests, 1, 20);
}

static void a_region_past_the_free_disk_is_refused_before_its_download(void **state) {
    (void)state;
    scarp_dataset_desc desc = {
        (const char *[]){"earth"}, 1, .max_zoom = 8, .has_bbox = true, .south_west = {40, 2},
        .north_east = {50, 12}};
    terrain_input input;
    atomic_file file;
    scarp_error error;
    assert_int_equal(dataset_open_inputs(&input, &desc, &error), SCARP_OK);
    // About 8 x 11 tiles, of three bytes to a pixel.
    assert_near(input.download_bytes / (88 * 3 * SERVED_TILE_PX * SERVED_TILE_PX), 1, 0.15);
    input.download_bytes = 1e18;
    server.requests = 0;
    assert_int_equal(atomic_file_begin(&file, "a.scarp", &error), SCARP_OK);
    scarp_status status = pack_write(&file, &input, &(pack_settings){0}, &error);
    assert_int_equal(atomic_file_end(&file, status, NULL), SCARP_IO_FAILED);
    assert_contains(error.message, "GB free");
    assert_int_equal(server.requests, 0);
    terrain_input_close(&input);
}

static void a_region_is_packed_after_its_size_is_told(void **state) {
    (void)state;
    run_result run = run_scarp("pack earth -o all.scarp");
    assert_status(run, 2);
    assert_contains(run.err, "--bbox");
    run = run_scarp("pack earth --bbox 179,-18,-179,-16 --max-zoom 6 -o fiji.scarp");
    assert_status(run, 0);
    assert_contains(run.err, at_server("heights"));
    assert_contains(run.err, "4 tiles of zoom 6");
    scarp_dataset *fiji = open_terrain("fiji.scarp", (scarp_dataset_desc){0}, NULL);
    scarp_dataset_info info = scarp_dataset_describe(fiji);
    assert_near(info.spacing_m.x, 106486 * 360.0 / 4096, 10);
#ifdef SCARP_GDAL_LIBRARY
    scarp_degrees place = {-17.2, -179.5};
    assert_near(height_at(fiji, place), served_height_m(place), 0.05);
#endif
    scarp_dataset_close(fiji);
}

#ifdef SCARP_GDAL_LIBRARY
static void a_geotiff_is_read_in_part_and_as_the_file_is(void **state) {
    (void)state;
    translate("large.tif", "-of COG -outsize 1536 1024 -ot Int16 -a_scale 0.5 -co COMPRESS=NONE");
    scarp_dataset *file = open_terrain("large.tif", (scarp_dataset_desc){0}, NULL);
    scarp_dataset *served = open_terrain(at_server("large.tif"), (scarp_dataset_desc){0}, NULL);
    assert_near(sample_at(served, 1400, 900), sample_at(file, 1400, 900), 0);
    assert_near(scarp_dataset_describe(served).spacing_m.x, 30.0 / 32, 1e-9);
    assert_near(texel_at(scarp_dataset_heights(served), 2, 100, 100), sample_at(file, 400, 400), 1);
    assert_true(server.sent_bytes < path_stamp("large.tif").size_bytes / 3);

    scarp_error error;
    server.failure = ANSWER("401", "\r\n");
    server.failures = 1000;
    assert_int_not_equal(scarp_dataset_sample(served, (scarp_vec2){0}, &(double){0}, &error), 0);
    assert_contains(error.message, "HTTP 401");
    assert_true(scarp_dataset_describe(served).is_estimate);
    scarp_dataset_close(served);
    scarp_dataset_close(file);
}

static void a_coast_stays_where_it_is_though_overviews_have_lost_it(void **state) {
    (void)state;
    // The land is columns 256 to 1791 and rows 256 to 1279, in a sea of NaN.
    translate("coast.tif",
              "-of COG -srcwin -8 -8 64 48 -outsize 2048 1536 -a_nodata nan -co COMPRESS=NONE");
    scarp_dataset *served = open_terrain(at_server("coast.tif"), (scarp_dataset_desc){0}, NULL);
    float *heights_m = read_level(scarp_dataset_heights(served), 2);
    scarp_box all = scarp_source_extent(scarp_dataset_heights(served), 2);
    int64_t land = 0;
    for (int64_t i = 0; i < all.max.x * all.max.z; i++) {
        land += !isnan(heights_m[i]);
    }
    assert_int_equal(land, 1536 * 1024 / 16);
    free(heights_m);
    scarp_dataset_close(served);
}

static void a_geotiff_in_strips_is_the_file_itself_after_few_requests(void **state) {
    (void)state;
    translate("strips.tif", "-outsize 1536 1024 -a_nodata %g", rough_height_m(20, 20));
    scarp_dataset *file = open_terrain("strips.tif", (scarp_dataset_desc){0}, NULL);
    scarp_dataset *served = open_terrain(at_server("strips.tif"), (scarp_dataset_desc){0}, NULL);
    scarp_dataset_info want = scarp_dataset_describe(file);
    scarp_dataset_info got = scarp_dataset_describe(served);
    assert_true(want.nodata_count >= 1024 && !got.is_estimate);
    assert_int_equal(got.nodata_count, want.nodata_count);
    assert_near(got.min_m, want.min_m, 0);
    assert_near(got.max_m, want.max_m, 0);
    assert_near(got.spacing_m.x, want.spacing_m.x, 1e-9);
    assert_near(sample_at(served, 1535, 1023), rough_height_m(GIS_COLS - 1, GIS_ROWS - 1), 0);
    assert_in_range(server.requests, 1, 6);
    scarp_dataset_close(served);
    scarp_dataset_close(file);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVED(every_level_lies_in_its_place_around_the_world),
        SERVED(the_grid_is_true_to_scale_where_it_is_entered),
        SERVED(a_request_does_not_wait_and_closing_abandons_it),
        SERVED(ground_that_failed_is_named_without_its_key_and_comes_later),
        SERVED(busy_and_cut_answers_are_tried_again_but_no_sooner_than_asked),
        SERVED(what_is_no_tile_is_refused_and_not_kept),
        SERVED(the_cache_follows_the_headers_and_serves_offline),
        SERVED(every_part_of_a_query_keeps_cached_tiles_apart),
        SERVED(a_key_that_a_tilejson_echoes_is_not_cached_yet_works_offline),
        SERVED(a_spell_of_empty_answers_does_no_lasting_harm),
        SERVED(a_region_is_cached_only_if_no_tile_was_missing),
        SERVED(a_server_may_refuse_the_tiles_that_it_lacks),
        SERVED(a_region_is_not_saved_from_coarse_tiles_when_fine_ones_fail),
        SERVED(the_cache_keeps_to_its_limit_and_replaces_what_is_damaged),
        SERVED(imagery_from_a_tilejson_lies_on_the_terrain_with_its_credit),
        SERVED(pmtiles_are_read_from_disk_and_by_ranges),
        SERVED(pmtiles_are_read_from_servers_that_bend_the_rules),
        SERVED(a_region_past_the_limit_is_refused_at_once),
        SERVED(a_region_past_the_free_disk_is_refused_before_its_download),
        SERVED(a_region_is_packed_after_its_size_is_told),
#ifdef SCARP_GDAL_LIBRARY
        SERVED(a_geotiff_is_read_in_part_and_as_the_file_is),
        SERVED(a_coast_stays_where_it_is_though_overviews_have_lost_it),
        SERVED(a_geotiff_in_strips_is_the_file_itself_after_few_requests),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
