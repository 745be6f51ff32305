// What a renderer gets from a dataset, in memory and from a pack: levels, ranges, voids, imagery.
#include "base/box.h"
#include "support/terrain_files.h"

#include <SDL_thread.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

/// Opens a file both ways: in memory, and through a pack.
static void open_both(const char *path, scarp_dataset_desc desc, scarp_dataset *both[2]) {
    pack_terrain(path, desc, "both.scarp", 0);
    both[0] = open_terrain(path, desc, NULL);
    both[1] = open_terrain("both.scarp", (scarp_dataset_desc){0}, NULL);
}

static void close_both(scarp_dataset *both[2]) {
    scarp_dataset_close(both[0]);
    scarp_dataset_close(both[1]);
}

static scarp_box random_box(uint64_t *seed, scarp_box extent, int64_t most) {
    scarp_texel min = {random_int(seed, 0, extent.max.x - 1),
                       random_int(seed, 0, extent.max.z - 1)};
    return box_intersect(
        extent,
        (scarp_box){min, {min.x + random_int(seed, 1, most), min.z + random_int(seed, 1, most)}});
}

typedef struct roaming {
    const scarp_source *source;
    uint64_t seed;
    int boxes;
} roaming;

/// Returns how many texels of random boxes are not the `rough_height_m` that they pick.
static int roam(void *argument) {
    enum { MOST = 150 };
    roaming *walk = argument;
    const scarp_source *source = walk->source;
    float *texels = malloc((size_t)MOST * MOST * sizeof *texels);
    int wrong = !texels;
    for (int round = 0; texels && round < walk->boxes; round++) {
        int level = (int)random_int(&walk->seed, 0, round % 3 ? 1 : round % 31);
        scarp_box box = random_box(&walk->seed, scarp_source_extent(source, level), MOST);
        if (source->prefetch) {
            source->prefetch(source->user, level,
                             random_box(&walk->seed, scarp_source_extent(source, level), 2000));
        }
        source->fill(source->user, level, box, texels);
        for (int64_t i = 0; i < box_area(box); i++) {
            int64_t x = min_i64((box.min.x + i % box_width(box)) << level, source->cols - 1);
            int64_t z = min_i64((box.min.z + i / box_width(box)) << level, source->rows - 1);
            wrong += texels[i] != rough_height_m(x, z);
        }
    }
    free(texels);
    return wrong;
}

static void every_level_picks_its_samples_and_repeats_the_edge(void **state) {
    (void)state;
    const scarp_texel sizes[] = {{1, 1},     {2, 1},      {1, 300}, {129, 130},
                                 {256, 257}, {2050, 140}, {3, 1026}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        scarp_dataset *both[2];
        float *heights_m = rough_grid(sizes[i].x, sizes[i].z);
        open_both("size.r32", write_floats("size.r32", heights_m, sizes[i].x, sizes[i].z), both);
        free(heights_m);
        for (int way = 0; way < 2; way++) {
            assert_int_equal(roam(&(roaming){scarp_dataset_heights(both[way]), i, 100}), 0);
        }
        close_both(both);
    }
}

static void threads_share_a_pack_with_more_tiles_than_its_cache(void **state) {
    (void)state;
    enum { COLS = 40000, ROWS = 6, THREADS = 4 };
    float *heights_m = rough_grid(COLS, ROWS);
    pack_terrain("long.r32", write_floats("long.r32", heights_m, COLS, ROWS), "long.scarp", 0);
    free(heights_m);
    scarp_dataset *dataset = open_terrain("long.scarp", (scarp_dataset_desc){0}, NULL);
    roaming walks[THREADS];
    SDL_Thread *threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        walks[i] = (roaming){scarp_dataset_heights(dataset), (uint64_t)i, 100};
        threads[i] = SDL_CreateThread(roam, "roam", &walks[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        int wrong = -1;
        SDL_WaitThread(threads[i], &wrong);
        assert_int_equal(wrong, 0);
    }
    scarp_dataset_close(dataset);
}

/// The triangles of `level` over a sample of level 0, as the source's header defines them.
static double surface_m(const float *level_m, int64_t cols, int level, int64_t x, int64_t z) {
    int64_t cell_x = max_i64(x - 1, 0) >> level;
    int64_t cell_z = max_i64(z - 1, 0) >> level;
    double u = ldexp((double)x, -level) - (double)cell_x;
    double v = ldexp((double)z, -level) - (double)cell_z;
    const float *north = level_m + cell_z * cols + cell_x;
    const float *south = north + cols;
    if ((cell_x + cell_z) % 2 == 0) {
        return u > v ? north[0] * (1 - u) + north[1] * (u - v) + south[1] * v
                     : north[0] * (1 - v) + south[0] * (v - u) + south[1] * u;
    }
    return u + v < 1 ? north[0] * (1 - u - v) + north[1] * u + south[0] * v
                     : south[1] * (u + v - 1) + north[1] * (1 - v) + south[0] * (1 - u);
}

static void check_range(const scarp_source *source, const float *heights_m, int level,
                        scarp_box box, bool aligned) {
    float *level_m = read_level(source, level);
    int64_t cols = scarp_source_extent(source, level).max.x;
    int64_t step = INT64_C(1) << level;
    double low_m = INFINITY;
    double high_m = -INFINITY;
    double error_m = 0;
    for (int64_t z = box.min.z * step; z <= min_i64((box.max.z - 1) * step, source->rows - 1);
         z++) {
        for (int64_t x = box.min.x * step; x <= min_i64((box.max.x - 1) * step, source->cols - 1);
             x++) {
            float height_m = heights_m[z * source->cols + x];
            low_m = fmin(low_m, height_m);
            high_m = fmax(high_m, height_m);
            error_m = fmax(error_m, fabs(height_m - surface_m(level_m, cols, level, x, z)));
        }
    }
    free(level_m);
    scarp_range range;
    assert_true(source->range(source->user, level, box, &range));
    assert_true(range.min_m <= low_m && range.max_m >= high_m && range.error_m >= error_m - 1e-3);
    if (aligned) {
        assert_near(range.max_m - range.min_m, high_m - low_m, 8);
        assert_true(range.error_m <= 2 * error_m);
    }
}

static void ranges_enclose_the_ground_and_its_error_closely(void **state) {
    (void)state;
    enum { COLS = 1100, ROWS = 270 };
    scarp_dataset *both[2];
    float *heights_m = rough_grid(COLS, ROWS);
    heights_m[77 * COLS + 1031] = 1490;
    open_both("range.r32", write_floats("range.r32", heights_m, COLS, ROWS), both);
    uint64_t seed = 1;
    for (int round = 0; round < 112; round++) {
        const scarp_source *source = scarp_dataset_heights(both[round / 14 % 2]);
        int level = round % 14;
        scarp_box extent = scarp_source_extent(source, level);
        check_range(source, heights_m, level, round < 28 ? extent : random_box(&seed, extent, 70),
                    false);
        if (level < 3 && round < 28) {
            check_range(source, heights_m, level, (scarp_box){{64, 32}, {97, 65}}, true);
        }
    }
    free(heights_m);
    close_both(both);
}

enum { VOID_COLS = 2100, VOID_ROWS = 1120 };

static float slope_m(int64_t x, int64_t z) {
    return (float)(x + 2 * z) / 8;
}

/// Blocks of a pack meet at multiples of 1024.
static const scarp_box ENCLOSED[] = {{{20, 20}, {21, 21}},        {{100, 60}, {180, 120}},
                                     {{1000, 990}, {1070, 1050}}, {{1023, 200}, {1026, 600}},
                                     {{900, 700}, {2060, 703}},   {{1, 1}, {2, 2}}};
static const scarp_box OPEN[] = {{{0, 0}, {1, 1}},
                                 {{500, 800}, {2070, 804}},
                                 {{2066, 804}, {2070, VOID_ROWS}},
                                 {{300, 1024}, {400, 1025}},
                                 {{399, 1025}, {400, VOID_ROWS}}};

static bool is_in(const scarp_box *boxes, size_t count, int64_t x, int64_t z) {
    while (count > 0 && !box_holds(boxes[count - 1], x, z)) {
        count--;
    }
    return count > 0;
}

#define IS_IN(boxes, x, z) is_in((boxes), sizeof(boxes) / sizeof *(boxes), (x), (z))

static void check_voids(const scarp_dataset *dataset, const float *given_m) {
    const scarp_source *source = scarp_dataset_heights(dataset);
    float *filled_m = read_level(source, 0);
    float *coarse_m = read_level(source, 2);
    int64_t coarse_cols = scarp_source_extent(source, 2).max.x;
    int64_t missing = 0;
    for (int64_t i = 0; i < (int64_t)VOID_COLS * VOID_ROWS; i++) {
        int64_t x = i % VOID_COLS;
        int64_t z = i / VOID_COLS;
        missing += isnan(given_m[i]) != 0;
        // A membrane across a hole in a plane is that plane, which rises 20 m over the largest.
        bool right = !isnan(given_m[i])  ? filled_m[i] == given_m[i]
                     : IS_IN(OPEN, x, z) ? isnan(filled_m[i])
                                         : fabsf(filled_m[i] - slope_m(x, z)) < 1;
        if (x % 4 == 0 && z % 4 == 0 && !isnan(filled_m[i])) {
            right &= coarse_m[z / 4 * coarse_cols + x / 4] == filled_m[i];
        }
        if (!right) {
            fail_msg("(%d, %d) is %g, on ground of %g", (int)x, (int)z, filled_m[i], slope_m(x, z));
        }
    }
    assert_int_equal(scarp_dataset_describe(dataset).nodata_count, missing);
    assert_true(isnan(sample_at(dataset, 1024, 1024)) && isnan(sample_at(dataset, 20, 20)));
    assert_near(sample_at(dataset, 19, 20), slope_m(19, 20), 0);
    free(filled_m);
    free(coarse_m);
}

static void enclosed_voids_are_filled_and_those_that_reach_the_edge_are_not(void **state) {
    (void)state;
    static float heights_m[VOID_ROWS * VOID_COLS];
    for (int64_t z = 0; z < VOID_ROWS; z++) {
        for (int64_t x = 0; x < VOID_COLS; x++) {
            heights_m[z * VOID_COLS + x] =
                IS_IN(ENCLOSED, x, z) || IS_IN(OPEN, x, z) ? NAN : slope_m(x, z);
        }
    }
    scarp_dataset *both[2];
    open_both("voids.r32", write_floats("voids.r32", heights_m, VOID_COLS, VOID_ROWS), both);
    check_voids(both[0], heights_m);
    check_voids(both[1], heights_m);
    close_both(both);
}

static void an_islet_that_coarse_levels_miss_still_has_a_range_and_an_error(void **state) {
    (void)state;
    enum { SIDE = 200 };
    static float heights_m[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        heights_m[i] = i == 11 * SIDE + 11 ? 7 : NAN;
    }
    scarp_dataset *both[2];
    open_both("islet.r32", write_floats("islet.r32", heights_m, SIDE, SIDE), both);
    for (int way = 0; way < 2; way++) {
        const scarp_source *source = scarp_dataset_heights(both[way]);
        scarp_range range;
        assert_true(source->range(source->user, 2, (scarp_box){{0, 0}, {33, 33}}, &range));
        assert_true(range.min_m == 7 && range.max_m == 7 && range.error_m > 0);
        assert_true(source->range(source->user, 1, (scarp_box){{32, 0}, {65, 33}}, &range));
        assert_true(range.min_m > range.max_m);
    }
    close_both(both);
}

static void imagery_is_placed_filtered_in_linear_light_and_packed_exactly(void **state) {
    (void)state;
    enum { COLS = 300, ROWS = 140 };
    static uint8_t pixels[ROWS][COLS][4];
    uint64_t seed = 2;
    for (int i = 0; i < COLS * ROWS; i++) {
        int x = i % COLS;
        uint8_t *rgba = pixels[i / COLS][x];
        memcpy(rgba, (uint8_t[]){x % 2 ? 255 : 0, 90, (uint8_t)random_bits(&seed), 255}, 4);
        if (x > 200) {
            memset(rgba, 0, 4);
        }
    }
    stbi_write_png("photo.png", COLS, ROWS, 4, pixels, 0);
    write_text("photo.pgw", "2\n0\n0\n-3\n1020\n1480\n");
    write_text("ground.asc",
               "ncols 2\nnrows 2\nxllcenter 1000\nyllcenter 500\ncellsize 1000\n1 2 3 4");
    scarp_dataset *both[2];
    open_both("ground.asc", (scarp_dataset_desc){.imagery_path = "photo.png"}, both);
    for (int way = 0; way < 2; way++) {
        const scarp_source *imagery = scarp_dataset_imagery(both[way]);
        assert_near(hypot(imagery->origin_m.x - 20, imagery->origin_m.z - 20), 0, 1e-6);
        assert_near(hypot(imagery->spacing_m.x - 2, imagery->spacing_m.z - 3), 0, 1e-9);
        uint8_t *finest = read_level(imagery, 0);
        uint8_t *halved = read_level(imagery, 1);
        assert_memory_equal(finest, pixels, sizeof pixels);
        // Half of white's light is 188 in sRGB. Beside clear pixels, colour stays and alpha falls.
        assert_true(halved[40] == 188 && halved[41] == 90 && halved[43] == 255);
        assert_true(halved[401] == 90 && halved[403] == 191);
        free(finest);
        free(halved);
    }
    close_both(both);
    write_text("photo.pgw", "2\n0\n0\n-3\n9020\n1480\n");
    assert_refused("ground.asc", (scarp_dataset_desc){.imagery_path = "photo.png"}, "lies outside");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_level_picks_its_samples_and_repeats_the_edge),
        cmocka_unit_test(threads_share_a_pack_with_more_tiles_than_its_cache),
        cmocka_unit_test(ranges_enclose_the_ground_and_its_error_closely),
        cmocka_unit_test(enclosed_voids_are_filled_and_those_that_reach_the_edge_are_not),
        cmocka_unit_test(an_islet_that_coarse_levels_miss_still_has_a_range_and_an_error),
        cmocka_unit_test(imagery_is_placed_filtered_in_linear_light_and_packed_exactly),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
