// Tiles as real services and archives have them: blank, with rims or voids, and missing at sea.
#define _POSIX_C_SOURCE 200809L
#include "support/posix.h"
#include "support/served_terrain.h"

#include "base/angles.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <webp/encode.h>
#include <zlib.h>

#define MADE "made/{z}/{x}/{y}"

static const scarp_degrees ALPS = {46, 7.8};

/// How the tiles under MADE are made. Zeros are Terrarium tiles of `served_height_m`.
typedef struct tile_style {
    double (*height_m)(scarp_degrees place); ///< NaN is a clear pixel.
    bool (*exists)(int zoom, int col, int row);
    int side_px, rim_px;
    int blank_zoom; ///< Its tiles are all `blank`.
    uint8_t blank[4];
    bool is_gzipped;
    bool is_custom; ///< Steps of 0.02 m, from 100 m below the sea.
} tile_style;

/// The server's thread reads it.
static const tile_style *_Atomic style;

static scarp_degrees place_of(int zoom, double col, double row) {
    double turns = 1 - 2 * ldexp(row, -zoom);
    return (scarp_degrees){atan(sinh(180 * RADIANS_PER_DEGREE * turns)) / RADIANS_PER_DEGREE,
                           360 * ldexp(col, -zoom) - 180};
}

static void encode_pixel(scarp_degrees place, uint8_t rgba[4]) {
    double height_m = style->height_m ? style->height_m(place) : served_height_m(place);
    long code = isnan(height_m)    ? 0
                : style->is_custom ? lround((height_m + 100) / 0.02)
                                   : lround((height_m + 32768) * 256);
    const uint8_t pixel[] = {(uint8_t)(code >> 16), (uint8_t)(code >> 8), (uint8_t)code,
                             isnan(height_m) ? 0 : 255};
    memcpy(rgba, pixel, 4);
}

static uint8_t *gzip(uint8_t *bytes, int *size) {
    uInt room = (uInt)*size + 1000;
    uint8_t *packed = malloc(room);
    z_stream stream = {
        .next_in = bytes, .avail_in = (uInt)*size, .next_out = packed, .avail_out = room};
    deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
    deflate(&stream, Z_FINISH);
    *size = (int)stream.total_out;
    deflateEnd(&stream);
    free(bytes);
    return packed;
}

static uint8_t *make_tile(int zoom, int col, int row, int *size) {
    int side = style->side_px ? style->side_px : SERVED_TILE_PX;
    int whole = side + 2 * style->rim_px;
    uint8_t *rgba = malloc(4 * (size_t)whole * (size_t)whole);
    uint8_t *pixel = rgba;
    for (int z = -style->rim_px; z < side + style->rim_px; z++) {
        for (int x = -style->rim_px; x < side + style->rim_px; x++, pixel += 4) {
            encode_pixel(place_of(zoom, col + (x + 0.5) / side, row + (z + 0.5) / side), pixel);
            if (zoom > 0 && zoom == style->blank_zoom) {
                memcpy(pixel, style->blank, 4);
            }
        }
    }
    uint8_t *webp = NULL;
    size_t count = WebPEncodeLosslessRGBA(rgba, whole, whole, 4 * whole, &webp);
    uint8_t *bytes = memcpy(malloc(count), webp, count);
    *size = (int)count;
    WebPFree(webp);
    free(rgba);
    return style->is_gzipped ? gzip(bytes, size) : bytes;
}

static uint8_t *serve_made(const char *target, int *size) {
    if (strncmp(target, "made/", 5) != 0) {
        return NULL;
    }
    char *at = NULL;
    int zoom = (int)strtol(target + 5, &at, 10);
    int col = (int)strtol(at + 1, &at, 10);
    int row = (int)strtol(at + 1, NULL, 10);
    bool exists = style->exists ? style->exists(zoom, col, row) : zoom <= 7;
    return exists ? make_tile(zoom, col, row, size) : NULL;
}

static void serve(const tile_style *chosen) {
    setenv("SCARP_TILE_CACHE_MIB", "0", 1);
    style = chosen;
    server.content = serve_made;
}

static void rims_gzip_and_blank_tiles_leave_the_heights_as_they_are(void **state) {
    (void)state;
    static const tile_style STYLES[] = {{.rim_px = 1},
                                        {.rim_px = 2},
                                        {.is_gzipped = true},
                                        {.blank_zoom = 7, .blank = {0, 0, 0, 255}},
                                        {.blank_zoom = 7, .blank = {128, 0, 0, 0}},
                                        {.blank_zoom = 6, .blank = {0, 0, 0, 255}}};
    for (size_t i = 0; i < sizeof STYLES / sizeof *STYLES; i++) {
        serve(&STYLES[i]);
        // Near a tile's edge, where a rim would move the ground most.
        assert_serves(at_server(MADE), (scarp_degrees){46, 8.3}, 7);
    }
}

static void a_tilejson_may_have_its_own_encoding_and_capitals(void **state) {
    (void)state;
    static const tile_style CUSTOM = {.is_custom = true};
    serve(&CUSTOM);
    write_text("custom.json",
               "{\"tiles\": [\"made/{z}/{x}/{-y}{ratio}\"], \"scheme\": \"TMS\", \"maxzoom\": 7, "
               "\"encoding\": \"Custom\", \"redFactor\": 1310.72, \"greenFactor\": 5.12, "
               "\"blueFactor\": 0.02, \"baseShift\": 100}");
    assert_serves(at_server("custom.json"), ALPS, 0);
    write_text("other.json", "{\"tiles\": [\"" MADE "\"], \"maxzoom\": 7, \"encoding\": \"gsi\"}");
    assert_refused(at_server("other.json"), (scarp_dataset_desc){0}, "\"gsi\"");
}

/// One void lies within a tile of zoom 7, and one across the edge at 8.4375 degrees east.
static const scarp_degrees VOIDS[] = {{46, 7}, {46, 8.4375}};

static double height_with_voids_m(scarp_degrees place) {
    for (int i = 0; i < 2; i++) {
        if (hypot(place.latitude_deg - VOIDS[i].latitude_deg,
                  place.longitude_deg - VOIDS[i].longitude_deg) < 0.2) {
            return NAN;
        }
    }
    return served_height_m(place);
}

static void voids_are_filled_for_drawing_and_stay_voids_in_answers(void **state) {
    (void)state;
    static const tile_style HOLED = {.height_m = height_with_voids_m};
    serve(&HOLED);
    scarp_dataset *dataset = open_at(at_server(MADE), ALPS, 7);
    const scarp_source *source = scarp_dataset_heights(dataset);
    for (int i = 0; i < 2; i++) {
        scarp_vec2 at_m;
        scarp_dataset_from_degrees(dataset, VOIDS[i], &at_m);
        assert_near(texel_at(source, 0, llround(at_m.x / source->spacing_m.x),
                             llround(at_m.z / source->spacing_m.z)),
                    served_height_m(VOIDS[i]), 3);
        assert_true(isnan(height_at(dataset, VOIDS[i])));
    }
    scarp_dataset_close(dataset);
}

static const scarp_degrees ISLAND = {28.3, -16.6};
static const double ISLAND_RADIUS_DEG = 0.3;

static double island_height_m(scarp_degrees place) {
    double away_deg =
        hypot(place.latitude_deg - ISLAND.latitude_deg, place.longitude_deg - ISLAND.longitude_deg);
    return 3000 * fmax(1 - away_deg / ISLAND_RADIUS_DEG, 0);
}

static bool has_island(int zoom, int col, int row) {
    scarp_degrees low = place_of(zoom, col, row + 1);
    scarp_degrees high = place_of(zoom, col + 1, row);
    scarp_degrees nearest = {
        fmin(fmax(ISLAND.latitude_deg, low.latitude_deg), high.latitude_deg),
        fmin(fmax(ISLAND.longitude_deg, low.longitude_deg), high.longitude_deg)};
    return zoom <= 12 && island_height_m(nearest) > 0;
}

static void a_start_at_sea_gets_the_zoom_of_the_land(void **state) {
    (void)state;
    static const tile_style SEA = {island_height_m, .exists = has_island};
    serve(&SEA);
    const scarp_dataset_desc starts[] = {
        {.has_start = true, .start = {28, -17.2}},
        {.has_start = true, .start = {28, -20}},
        {.has_bbox = true, .south_west = {28.25, -17.9}, .north_east = {28.3, -16.8}}};
    for (int i = 0; i < 3; i++) {
        scarp_dataset *dataset = open_terrain(at_server(MADE), starts[i], NULL);
        // A degree east is 98,362 m at 28 degrees north.
        assert_near(scarp_dataset_describe(dataset).spacing_m.x,
                    98362.0 * 360 / (SERVED_TILE_PX << 12), 1);
        scarp_dataset_close(dataset);
    }
    server.requests = 0;
    scarp_dataset_close(open_at(at_server(MADE), ISLAND, 0));
    assert_in_range(server.requests, 1, 12); // On land, there is no search.
}

/// Holds 7/66/45 and 7/67/45, in WebP.
static void write_mbtiles(const char *path, const char *bounds) {
    sqlite3 *database = NULL;
    sqlite3_open(path, &database);
    char *script = sqlite3_mprintf(
        "PRAGMA journal_mode = WAL; CREATE TABLE metadata (name, value); "
        "CREATE TABLE tiles (zoom_level, tile_column, tile_row, tile_data); "
        "INSERT INTO metadata VALUES ('format', 'webp'), ('maxzoom', '14'), ('bounds', %Q)",
        bounds);
    assert_int_equal(sqlite3_exec(database, script, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_free(script);
    for (int col = 66; col <= 67; col++) {
        int size = 0;
        uint8_t *tile = make_tile(7, col, 45, &size);
        sqlite3_stmt *insert = NULL;
        sqlite3_prepare_v2(database, "INSERT INTO tiles VALUES (7, ?, 82, ?)", -1, &insert, NULL);
        sqlite3_bind_int(insert, 1, col);
        sqlite3_bind_blob(insert, 2, tile, size, free);
        assert_int_equal(sqlite3_step(insert), SQLITE_DONE);
        sqlite3_finalize(insert);
    }
    sqlite3_close(database);
}

static void mbtiles_lie_on_their_own_pixels_whatever_their_bounds(void **state) {
    (void)state;
    static const tile_style LARGE = {.side_px = 512};
    static const tile_style SMALL = {0};
    style = &LARGE;
    write_mbtiles("world.mbtiles", "-180,-85.0511,180,85.0511");
    scarp_dataset *world = open_terrain("world.mbtiles", (scarp_dataset_desc){0}, NULL);
    scarp_dataset_info info = scarp_dataset_describe(world);
    assert_true(info.cols == 1024 && info.rows == 512 && info.nodata_count == 0);
    assert_near(sample_at(world, 0, 0),
                served_height_m(place_of(7, 66 + 0.5 / 512, 45 + 0.5 / 512)), 0.01);
    scarp_dataset_close(world);

    style = &SMALL;
    write_mbtiles("part.mbtiles", "6.01,45.51,9.01,46.51");
#ifdef SCARP_GDAL_LIBRARY
    assert_serves("part.mbtiles", ALPS, 0);
#endif
    assert_serves(at_server("part.mbtiles"), ALPS, 0);
    write_text("cut.mbtiles", "SQLite format 3");
    assert_refused("cut.mbtiles", (scarp_dataset_desc){0}, "cut short");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVED(rims_gzip_and_blank_tiles_leave_the_heights_as_they_are),
        SERVED(a_tilejson_may_have_its_own_encoding_and_capitals),
        SERVED(voids_are_filled_for_drawing_and_stay_voids_in_answers),
        SERVED(a_start_at_sea_gets_the_zoom_of_the_land),
        SERVED(mbtiles_lie_on_their_own_pixels_whatever_their_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
