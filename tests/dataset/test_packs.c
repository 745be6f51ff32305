// The codec, and writing packs and exports.
#include "dataset/pack/tile_codec.h"
#include "support/terrain_files.h"

#include <scarp/terrain.h>
#include <stdlib.h>
#include <string.h>

enum { COLS = 300, ROWS = 140, COUNT = COLS * ROWS };

static const scarp_dataset_desc PLAIN = {0};

static size_t file_size(const char *path) {
    size_t size = 0;
    free(read_bytes(path, &size));
    return size;
}

static float awkward_height_m(int kind, int i, uint64_t *seed) {
    float rough_m = rough_height_m(i % TILE_SIDE, i / TILE_SIDE);
    uint32_t bits = (uint32_t)random_bits(seed) & 0xbfffffff;
    float any_m;
    memcpy(&any_m, &bits, sizeof bits);
    const float kinds[] = {
        rough_m, (float)(rough_m * 0.01), rough_m / 3 - 333,
        any_m,   i == 77 ? -0.0F : 0,     i % 5 ? rough_m : NAN,
        NAN,     rough_m * 1e9F,          (float)random_int(seed, -2000000000, 2000000000)};
    return kinds[kind];
}

static void both_decoders_give_back_every_bit(void **state) {
    (void)state;
    static tile_coder coder;
    static decoded_tile tile;
    static float heights_m[TILE_SAMPLES];
    static float parent_m[TILE_SAMPLES];
    static uint8_t bytes[TILE_BYTES_LIMIT];
    uint64_t seed = 1;
    for (int round = 0; round < 18; round++) {
        bool dependent = round % 2;
        for (int i = 0; i < TILE_SAMPLES; i++) {
            heights_m[i] = awkward_height_m(round / 2, i, &seed);
            if (i % 2 == 0 && i / TILE_SIDE % 2 == 0) {
                parent_m[i / 2] = heights_m[i];
            }
        }
        size_t size =
            tile_encode_heights(&coder, &(height_tile){heights_m, .dependent = dependent}, bytes);
        const refine_kernels *twins[] = {&REFINE_SCALAR, refine_fastest()};
        for (int twin = 0; twin < 2; twin++) {
            coder.kernels = twins[twin];
            memset(&tile, 0x55, sizeof tile);
            assert_true(
                tile_decode_heights(&coder, bytes, size, dependent ? parent_m : NULL, &tile));
            assert_memory_equal(tile.heights_m, heights_m, sizeof heights_m);
        }
        assert_false(
            tile_decode_heights(&coder, bytes, size - 1, dependent ? parent_m : NULL, &tile));
    }
    tile_coder_release(&coder);
}

static void a_pack_is_small_and_the_same_every_time(void **state) {
    (void)state;
    enum { WIDE = 4100 };
    float *heights_m = rough_grid(WIDE, 257);
    scarp_dataset_desc desc = write_floats("wide.r32", heights_m, WIDE, 257);
    free(heights_m);
    pack_terrain("wide.r32", desc, "first.scarp", 0);
    pack_terrain("first.scarp", PLAIN, "second.scarp", 0);
    size_t size = 0;
    char *first = read_bytes("first.scarp", &size);
    char *second = read_bytes("second.scarp", NULL);
    assert_int_equal(file_size("second.scarp"), size);
    assert_memory_equal(first, second, size);
    // The roughness alone is nearly three bits a sample.
    assert_in_range(size, WIDE * 257 * 2 / 8, WIDE * 257 * 5 / 8);
    free(first);
    free(second);
}

static void a_lossy_pack_keeps_within_its_error_and_shrinks(void **state) {
    (void)state;
    float *heights_m = rough_grid(COLS, ROWS);
    for (int i = 0; i < COUNT; i++) {
        heights_m[i] *= 3.14159F;
    }
    scarp_dataset_desc desc = write_floats("lossy.r32", heights_m, COLS, ROWS);
    const double limits_m[] = {0, 0.002, 0.1, 5};
    size_t before = SIZE_MAX;
    for (int n = 0; n < 4; n++) {
        pack_terrain("lossy.r32", desc, "lossy.scarp", limits_m[n]);
        scarp_dataset *dataset = open_terrain("lossy.scarp", PLAIN, NULL);
        float *back_m = read_level(scarp_dataset_heights(dataset), 0);
        for (int i = 0; i < COUNT; i++) {
            assert_near(back_m[i], heights_m[i], limits_m[n]);
        }
        assert_true(file_size("lossy.scarp") < before);
        before = file_size("lossy.scarp");
        free(back_m);
        scarp_dataset_close(dataset);
    }
    free(heights_m);
}

/// The samples of all versions have the same heights and imagery.
static scarp_dataset *open_sample(const char *path) {
    scarp_dataset *dataset = open_terrain(path, PLAIN, NULL);
    for (int64_t z = 0; z < 5; z++) {
        for (int64_t x = 0; x < 131; x++) {
            double height_m = sample_at(dataset, x, z);
            bool missing = (x == 70 && z == 2) || x + z == 0;
            assert_true(missing ? isnan(height_m)
                                : height_m == 1000 + (double)(x * z) / 4 - (double)x);
        }
    }
    assert_near(texel_at(scarp_dataset_heights(dataset), 1, 35, 1), 965, 0.01);
    scarp_degrees corner;
    assert_true(scarp_dataset_to_degrees(dataset, (scarp_vec2){0, 0}, &corner));
    assert_near(corner.latitude_deg, 46.004, 1e-9);
    uint8_t *rgba = read_level(scarp_dataset_imagery(dataset), 0);
    assert_memory_equal(rgba + 56, ((uint8_t[]){200, 200, 200, 255}), 4);
    assert_memory_equal(rgba + 4, ((uint8_t[]){50, 0, 200, 255}), 4);
    free(rgba);
    return dataset;
}

static void a_pack_of_each_version_still_reads(void **state) {
    (void)state;
    scarp_dataset_close(open_sample(SCARP_SOURCE_DIR "/tests/dataset/samples/version_1.scarp"));
    scarp_dataset *dataset = open_sample(SCARP_SOURCE_DIR "/tests/dataset/samples/version_2.scarp");
    assert_string_equal(scarp_dataset_attribution(dataset), "© The Survey");
    scarp_terrain *terrain =
        scarp_terrain_create(&(scarp_terrain_desc){.base = scarp_dataset_heights(dataset)}, NULL);
    assert_true(isnan(scarp_terrain_height_m(terrain, (scarp_vec2){500, 100})) != 0); // A hole.
    assert_true(scarp_terrain_height_m(terrain, (scarp_vec2){700, 100}) > 900);
    scarp_terrain_destroy(terrain);
    scarp_dataset_close(dataset);
}

static void reading_options_apply_to_a_pack_too(void **state) {
    (void)state;
    float *heights_m = rough_grid(9, 9);
    pack_terrain("nine.r32", write_floats("nine.r32", heights_m, 9, 9), "nine.scarp", 0);
    scarp_dataset *wider =
        open_terrain("nine.scarp", (scarp_dataset_desc){.spacing_m = {4, 0}}, NULL);
    scarp_dataset *taller =
        open_terrain("nine.scarp", (scarp_dataset_desc){.height_scale = 2}, NULL);
    assert_near(scarp_dataset_heights(wider)->spacing_m.z, 4, 0);
    assert_near(scarp_dataset_heights(taller)->spacing_m.z, 10, 0);
    assert_near(sample_at(taller, 3, 1), 2 * heights_m[12], 0);
    scarp_dataset_close(wider);
    scarp_dataset_close(taller);
    free(heights_m);
}

static void an_export_reads_back_with_the_flags_that_it_prints(void **state) {
    (void)state;
    float *heights_m = rough_grid(COLS, ROWS);
    heights_m[5 * COLS + 5] = NAN;
    write_floats("source.r32", heights_m, COLS, ROWS);
    const char *names[] = {"out.r32", "out.r16", "out.png"};
    for (int i = 0; i < 3; i++) {
        run_result run =
            run_scarp("export source.r32 --raw-size 300x140 --spacing 2,3 -o %s", names[i]);
        assert_contains(run.err, "read it back with");
        const char *flags = strstr(run.err, "read it back with") + strlen("read it back with");
        run_result back =
            run_scarp("sample %s 10,15 598,417 %.*s", names[i], (int)strcspn(flags, "\n"), flags);
        assert_status(back, 0);
        assert_memory_equal(back.out, "nodata\n", 7);
        assert_near(strtod(back.out + 7, NULL), heights_m[COUNT - 1], i ? 0.008 : 0);
    }
    free(heights_m);
    run_result run = run_scarp("export source.r32 --raw-size 300x140 -o out.jpg");
    assert_status(run, 2);
    run = run_scarp("pack source.r32 --raw-size 300x140 -o ./source.r32");
    assert_status(run, 2);
    assert_int_equal(file_size("source.r32"), 4 * COUNT);
}

static void edits_are_baked_and_untouched_voids_stay_voids(void **state) {
    (void)state;
    static float heights_m[COUNT];
    heights_m[5 * COLS + 5] = NAN;
    scarp_dataset *flat =
        open_terrain("flat.r32", write_floats("flat.r32", heights_m, COLS, ROWS), NULL);
    scarp_terrain *terrain =
        scarp_terrain_create(&(scarp_terrain_desc){.base = scarp_dataset_heights(flat)}, NULL);
    scarp_brush mound = {SCARP_BRUSH_RAISE, {1500, 700}, .radius_m = 100, .strength = 7.5};
    assert_int_equal(scarp_terrain_edit(terrain, &mound, NULL), SCARP_OK);
    assert_int_equal(scarp_terrain_save_edits(terrain, "mound.edits", NULL), SCARP_OK);

    scarp_terrain_destroy(terrain);
    scarp_dataset_close(flat);
    const char *commands[] = {"pack -o mound.scarp", "export -o mound.r32"};
    for (int i = 0; i < 2; i++) {
        run_result run = run_scarp(
            "%s flat.r32 --raw-size 300x140 --spacing 10 --edits mound.edits", commands[i]);
        assert_status(run, 0);
        scarp_dataset *baked =
            open_terrain(strrchr(commands[i], ' ') + 1,
                         (scarp_dataset_desc){.raw_cols = COLS, .raw_rows = ROWS}, NULL);
        assert_near(sample_at(baked, 150, 70), 7.5, 1e-4);
        assert_near(sample_at(baked, 10, 70), 0, 0);
        assert_int_equal(scarp_dataset_describe(baked).nodata_count, 1);
        scarp_dataset_close(baked);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_decoders_give_back_every_bit),
        cmocka_unit_test(a_pack_is_small_and_the_same_every_time),
        cmocka_unit_test(a_lossy_pack_keeps_within_its_error_and_shrinks),
        cmocka_unit_test(a_pack_of_each_version_still_reads),
        cmocka_unit_test(reading_options_apply_to_a_pack_too),
        cmocka_unit_test(an_export_reads_back_with_the_flags_that_it_prints),
        cmocka_unit_test(edits_are_baked_and_untouched_voids_stay_voids),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
