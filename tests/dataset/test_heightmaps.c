// Raw files and pictures.
#define _POSIX_C_SOURCE 200809L
#include "support/posix.h"
#include "support/terrain_files.h"

#include <openexr.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static const scarp_dataset_desc PLAIN = {0};
static const scarp_dataset_desc METRES = {.spacing_m = {1, 1}, .height_scale = 1};

static void write_words(const char *path, int cols, int rows, int first_x, bool big_endian) {
    uint8_t bytes[2 * 65 * 65];
    for (int i = 0; i < cols * rows; i++) {
        unsigned word = (unsigned)rough_height_m(first_x + i % cols, i / cols);
        bytes[2 * i + big_endian] = (uint8_t)word;
        bytes[2 * i + !big_endian] = (uint8_t)(word >> 8);
    }
    write_bytes(path, bytes, 2 * (size_t)(cols * rows));
}

static void a_raw_file_has_the_size_and_depth_of_its_length(void **state) {
    (void)state;
    const uint8_t bytes[18] = {1, 2, 3, 4, 5, 6, 7, 8, 255, 255};
    listener heard;
    write_bytes("höhe 8.RAW", bytes, 9);
    write_bytes("deep.raw", bytes, 18);
    scarp_dataset *shallow = open_terrain("höhe 8.RAW", METRES, &heard);
    scarp_dataset *deep = open_terrain("deep.raw", METRES, NULL);
    assert_contains(heard.notes, "3 x 3 samples of 8 bits, by its length; `raw_cols, raw_rows`");
    assert_near(sample_at(shallow, 1, 2), 8, 0);
    assert_near(sample_at(deep, 1, 0), 0x0403, 0);
    assert_near(sample_at(deep, 1, 1), 65535, 0);
    scarp_dataset_close(shallow);
    scarp_dataset_close(deep);
}

static void flags_give_the_size_byte_order_row_order_and_scale(void **state) {
    (void)state;
    write_words("big.r16", 40, 30, 0, true);
    scarp_dataset *dataset = open_terrain("big.r16",
                                          (scarp_dataset_desc){.raw_cols = 40,
                                                               .raw_rows = 30,
                                                               .big_endian = true,
                                                               .flip_rows = true,
                                                               .height_scale = 0.5,
                                                               .height_offset_m = -100,
                                                               .spacing_m = {2, 3},
                                                               .has_nodata = true,
                                                               .nodata = rough_height_m(0, 0)},
                                          NULL);
    assert_near(sample_at(dataset, 27, 9), rough_height_m(27, 20) / 2 - 100, 0);
    assert_true(isnan(sample_at(dataset, 0, 29)));
    assert_near(scarp_dataset_describe(dataset).spacing_m.z, 3, 0);
    scarp_dataset_close(dataset);
    assert_refused("big.r16", PLAIN, "2400 bytes is not a square grid; give `raw_cols, raw_rows`");
    assert_refused("big.r16", (scarp_dataset_desc){.raw_cols = 40, .raw_rows = 31}, "not 40 x 31");
    assert_refused("big.r16", (scarp_dataset_desc){.raw_cols = 1 << 30, .raw_rows = 1}, "limit");
}

static void swapped_bytes_get_a_warning_and_right_ones_do_not(void **state) {
    (void)state;
    for (int swapped = 0; swapped < 2; swapped++) {
        listener heard;
        write_words("order.r16", 65, 65, 0, swapped);
        scarp_dataset_close(open_terrain("order.r16", METRES, &heard));
        assert_int_equal(strstr(heard.notes, "byte-swapped; try with `big_endian`") != NULL,
                         swapped);
    }
}

static void a_heightmap_with_no_scale_gets_the_relief_of_a_landscape(void **state) {
    (void)state;
    listener heard;
    write_words("unitless.r16", 65, 65, 0, false);
    scarp_dataset *dataset = open_terrain("unitless.r16", PLAIN, &heard);
    scarp_dataset_info info = scarp_dataset_describe(dataset);
    assert_near((info.max_m - info.min_m) / (64 * info.spacing_m.x), 0.15, 0.1);
    assert_contains(heard.notes, "`height_scale` overrides");
    assert_contains(heard.notes, "`spacing_m` overrides");
    scarp_dataset_close(dataset);
}

static void floats_from_0_to_1_are_a_heightmap_until_a_scale_is_given(void **state) {
    (void)state;
    float *heights = rough_grid(65, 65);
    for (int i = 0; i < 65 * 65; i++) {
        heights[i] = (heights[i] - 990) / 510;
    }
    listener heard;
    scarp_dataset_desc desc = write_floats("unit.r32", heights, 65, 65);
    scarp_dataset *guessed = open_terrain("unit.r32", desc, &heard);
    desc.height_scale = 1;
    scarp_dataset *told = open_terrain("unit.r32", desc, NULL);
    assert_near(scarp_dataset_describe(guessed).max_m / 640, 0.15, 0.1);
    assert_contains(heard.notes, "`height_scale` overrides");
    assert_near(sample_at(told, 9, 0), heights[9], 0);
    scarp_dataset_close(guessed);
    scarp_dataset_close(told);
    free(heights);
}

enum { EXR_COLS = 40, EXR_ROWS = 37, EXR_CHUNK = 16 };

/// Every channel has `rough_height_m`, which a half float holds exactly. A letter names each.
static void write_exr(const char *path, const char *channels, exr_pixel_type_t type, bool tiled) {
    exr_context_t file = NULL;
    int part = 0;
    assert_int_equal(exr_start_write(&file, path, EXR_WRITE_FILE_DIRECTLY, NULL), 0);
    exr_add_part(file, "", tiled ? EXR_STORAGE_TILED : EXR_STORAGE_SCANLINE, &part);
    exr_initialize_required_attr_simple(file, part, EXR_COLS, EXR_ROWS, EXR_COMPRESSION_ZIP);
    for (const char *name = channels; *name; name++) {
        exr_add_channel(file, part, (char[]){*name, 0}, type, EXR_PERCEPTUALLY_LINEAR, 1, 1);
    }
    if (tiled) {
        exr_set_tile_descriptor(file, part, EXR_CHUNK, EXR_CHUNK, EXR_TILE_ONE_LEVEL,
                                EXR_TILE_ROUND_DOWN);
    }
    assert_int_equal(exr_write_header(file), 0);
    float *heights_m = rough_grid(EXR_COLS, EXR_ROWS);
    for (int z = 0; z < EXR_ROWS; z += EXR_CHUNK) {
        for (int x = 0; x < EXR_COLS; x += tiled ? EXR_CHUNK : EXR_COLS) {
            exr_chunk_info_t chunk;
            exr_encode_pipeline_t encoder;
            assert_int_equal(tiled ? exr_write_tile_chunk_info(file, part, x / EXR_CHUNK,
                                                               z / EXR_CHUNK, 0, 0, &chunk)
                                   : exr_write_scanline_chunk_info(file, part, z, &chunk),
                             0);
            exr_encoding_initialize(file, part, &chunk, &encoder);
            for (int c = 0; c < encoder.channel_count; c++) {
                exr_coding_channel_info_t *channel = &encoder.channels[c];
                channel->encode_from_ptr = (const uint8_t *)&heights_m[z * EXR_COLS + x];
                channel->user_data_type = EXR_PIXEL_FLOAT;
                channel->user_pixel_stride = channel->user_bytes_per_element = 4;
                channel->user_line_stride = 4 * EXR_COLS;
            }
            exr_encoding_choose_default_routines(file, part, &encoder);
            assert_int_equal(exr_encoding_run(file, part, &encoder), 0);
            exr_encoding_destroy(file, &encoder);
        }
    }
    free(heights_m);
    assert_int_equal(exr_finish(&file), 0);
}

static void openexr_is_read_in_any_layout(void **state) {
    (void)state;
    const char *const channels[] = {"Y", "Z", "RGB", "RGBA", "RGBAZ"};
    for (int i = 0; i < 20; i++) {
        write_exr("height.exr", channels[i / 4], i & 1 ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT, i & 2);
        scarp_dataset *dataset = open_terrain("height.exr", METRES, NULL);
        assert_near(sample_at(dataset, 3, 2), rough_height_m(3, 2), 0);
        assert_near(sample_at(dataset, 39, 36), rough_height_m(39, 36), 0);
        scarp_dataset_close(dataset);
    }
    size_t size = 0;
    char *bytes = read_bytes("height.exr", &size);
    write_bytes("cut.exr", bytes, size - 10);
    free(bytes);
    assert_refused("cut.exr", METRES, "an OpenEXR file that is cut short");
}

static void untagged_fill_values_are_no_data_unless_another_is_given(void **state) {
    (void)state;
    listener heard;
    const float heights_m[] = {5,    -9999, -32767, -3.4e38F, NAN, INFINITY,
                               -400, 9,     -32768, -10000,   6,   7};
    scarp_dataset_desc desc = write_floats("fill.r32", heights_m, 3, 4);
    scarp_dataset *guessed = open_terrain("fill.r32", desc, &heard);
    desc.has_nodata = true;
    desc.nodata = 9;
    scarp_dataset *told = open_terrain("fill.r32", desc, NULL);
    assert_int_equal(scarp_dataset_describe(guessed).nodata_count, 7);
    assert_near(scarp_dataset_describe(guessed).min_m, -400, 0);
    assert_contains(heard.notes, "taking -9999 to mean no data; `nodata`");
    assert_int_equal(scarp_dataset_describe(told).nodata_count, 4);
    assert_near(sample_at(told, 1, 0), -9999, 0);
    scarp_dataset_close(guessed);
    scarp_dataset_close(told);
    assert_refused("void.r32", write_floats("void.r32", heights_m + 1, 2, 2),
                   "every sample is no-data");
}

static void pictures_hold_heights_as_grey_or_by_an_encoding(void **state) {
    (void)state;
    // 1, 134, 160 is 100000 tenths of a metre; 128, 100, 64 is 32868.25 m.
    const uint8_t colours[] = {1, 134, 160, 128, 100, 64, 0, 0, 0};
    const uint8_t greys[] = {10, 10, 10, 255, 77, 78, 76, 255, 9, 9, 9, 0};
    stbi_write_png("colour.dat", 3, 1, 3, colours, 0);
    stbi_write_png("grey.png", 3, 1, 4, greys, 0);
    scarp_dataset *rgb = open_terrain(
        "colour.dat", (scarp_dataset_desc){.encoding = SCARP_ENCODING_TERRAIN_RGB}, NULL);
    scarp_dataset *terrarium = open_terrain(
        "colour.dat", (scarp_dataset_desc){.encoding = SCARP_ENCODING_TERRARIUM}, NULL);
    scarp_dataset *grey = open_terrain("grey.png", METRES, NULL);
    assert_near(sample_at(rgb, 0, 0), 0, 1e-6);
    assert_near(sample_at(terrarium, 1, 0), 100.25, 0);
    assert_true(isnan(sample_at(rgb, 2, 0)) && isnan(sample_at(terrarium, 2, 0)));
    assert_near(sample_at(grey, 1, 0), 77, 0);
    assert_true(isnan(sample_at(grey, 2, 0)));
    scarp_dataset_close(rgb);
    scarp_dataset_close(terrarium);
    scarp_dataset_close(grey);
    assert_refused("colour.dat", METRES, "a colour picture, not heights");
}

static void a_png_that_is_cut_damaged_or_boastful_is_refused(void **state) {
    (void)state;
    stbi_write_png("whole.png", 4, 4, 1, "abcdefghijklmnop", 0);
    size_t size = 0;
    char *bytes = read_bytes("whole.png", &size);
    write_bytes("cut.png", bytes, size - 20);
    assert_refused("cut.png", METRES, "cut short");
    for (size_t at = 41; at < size - 12; at++) { // The pixels and their checksum.
        bytes[at] ^= 1;
        write_bytes("flipped.png", bytes, size);
        assert_refused("flipped.png", METRES, "damaged");
        bytes[at] ^= 1;
    }
    for (int huge = 0; huge < 2; huge++) {
        bytes[18 - huge] = bytes[22 - huge] = 0x20;
        uLong checksum = crc32(0, (const uint8_t *)bytes + 12, 17);
        for (int i = 0; i < 4; i++) {
            bytes[29 + i] = (char)(checksum >> (24 - 8 * i));
        }
        write_bytes("boast.png", bytes, size);
        assert_refused("boast.png", METRES, huge ? "past the limit" : "more pixels than the file");
    }
    free(bytes);
}

static void tiles_named_by_position_share_their_edges(void **state) {
    (void)state;
    assert_int_equal(mkdir("island", 0700), 0);
    assert_refused("island", METRES, "no elevation files");
    write_words("island/isle_x0_y0.r16", 33, 33, 0, false);
    write_words("island/isle_x1_y0.r16", 33, 33, 32, false);
    scarp_dataset *dataset = open_terrain("island", METRES, NULL);
    assert_int_equal(scarp_dataset_describe(dataset).cols, 65);
    assert_near(sample_at(dataset, 50, 7), rough_height_m(50, 7), 0);
    scarp_dataset_close(dataset);
    write_words("island/stray.r16", 33, 33, 0, false);
    assert_refused("island", METRES, "stray.r16: cannot be placed");
}

static void what_is_no_grid_is_refused_with_the_cause(void **state) {
    (void)state;
    write_text("empty.tif", "");
    write_text("page.tif", "\n<!DOCTYPE html><title>Sign in</title>");
    write_text("grid.hdr", "NCOLS 3\nNROWS 3\n");
    assert_int_equal(mkfifo("pipe.r16", 0600), 0);
    assert_refused("empty.tif", PLAIN, "is empty");
    assert_refused("page.tif", PLAIN, "a web page");
    assert_refused("grid.hdr", PLAIN, "open the data file");
    assert_refused("pipe.r16", PLAIN, "not a regular file");
    assert_refused("absent.png", PLAIN, "No such file");
}

static void wrong_arguments_are_refused_by_their_field(void **state) {
    (void)state;
    char long_path[5000] = "";
    memset(long_path, 'a', sizeof long_path - 1);
    const char *paths[] = {"any.r32", NULL, long_path};
    const struct {
        scarp_dataset_desc desc;
        const char *field;
    } cases[] = {
        {{.path_count = 1}, "paths"},
        {{.paths = paths, .path_count = 2}, "paths"},
        {{.paths = paths + 2, .path_count = 1}, "at most 4095 bytes"},
        {{paths, 1, .spacing_m = {NAN, 1}}, "spacing_m"},
        {{paths, 1, .spacing_m = {1, -1}}, "spacing_m"},
        {{paths, 1, .height_scale = INFINITY}, "height_scale"},
        {{paths, 1, .height_offset_m = NAN}, "height_offset_m"},
        {{paths, 1, .raw_cols = 3}, "raw_rows"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scarp_error error;
        assert_null(scarp_dataset_open(&cases[i].desc, &error));
        assert_int_equal(error.status, SCARP_BAD_ARGUMENT);
        assert_contains(error.message, cases[i].field);
    }
    assert_null(scarp_dataset_open(NULL, NULL));
}

static void info_and_sample_print_the_data_itself(void **state) {
    (void)state;
    const float heights_m[] = {0, 10, 20, 30, 80, NAN, 60, 70, 0.1F};
    write_floats("small.r32", heights_m, 3, 3);
    run_result info = run_scarp("info small.r32 --spacing 2,4 --json");
    assert_string_equal(info.out, "{\"cols\": 3, \"rows\": 3, \"spacing_m\": [2, 4], \"min_m\": 0, "
                                  "\"max_m\": 80, \"nodata_count\": 1}\n");
    // The first cell is cut from north-west to south-east, and the one below it the other way.
    run_result run = run_scarp("sample small.r32 --spacing 2,4 2,4 1,2 1.5,1 1,6 4,4 3,4 4,8 -1,0");
    assert_string_equal(run.out, "80\n40\n25\n70\nnodata\nnodata\n0.1\nnodata\n");
    run = run_scarp("sample small.r32 1,north");
    assert_status(run, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_raw_file_has_the_size_and_depth_of_its_length),
        cmocka_unit_test(flags_give_the_size_byte_order_row_order_and_scale),
        cmocka_unit_test(swapped_bytes_get_a_warning_and_right_ones_do_not),
        cmocka_unit_test(a_heightmap_with_no_scale_gets_the_relief_of_a_landscape),
        cmocka_unit_test(floats_from_0_to_1_are_a_heightmap_until_a_scale_is_given),
        cmocka_unit_test(openexr_is_read_in_any_layout),
        cmocka_unit_test(untagged_fill_values_are_no_data_unless_another_is_given),
        cmocka_unit_test(pictures_hold_heights_as_grey_or_by_an_encoding),
        cmocka_unit_test(a_png_that_is_cut_damaged_or_boastful_is_refused),
        cmocka_unit_test(tiles_named_by_position_share_their_edges),
        cmocka_unit_test(what_is_no_grid_is_refused_with_the_cause),
        cmocka_unit_test(wrong_arguments_are_refused_by_their_field),
        cmocka_unit_test(info_and_sample_print_the_data_itself),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
