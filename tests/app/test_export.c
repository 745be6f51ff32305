// Crops, stretched pictures and meshes. Meshes are read back through assimp.
#include "app/products/export/mesh_formats.h"
#include "support/posix.h"
#include "support/terrain_files.h"
#include "system/folders.h"

#include <cJSON.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COLS = 45, ROWS = 27, MAX_FACETS = 8000 };

#define EXPORT "export ground.r32 --raw-size 45x27 --spacing 10,20 "

static float ground_m[ROWS][COLS];

typedef struct facet {
    float corners[3][3];
} facet;

static facet facets[MAX_FACETS];

/// Smooth hills with a spike. With `has_voids`, they have a deep bay and a frayed eastern side.
static void write_ground(bool has_voids) {
    uint64_t seed = 5;
    for (int z = 0; z < ROWS; z++) {
        for (int x = 0; x < COLS; x++) {
            bool is_void = (x > 9 && x < 14 && z < 9) || (x > 34 && random_int(&seed, 0, 2) == 0);
            ground_m[z][x] = has_voids && is_void
                                 ? NAN
                                 : roundf(700 + 40 * sinf((float)x / 9) * cosf((float)z / 7));
        }
    }
    ground_m[13][21] += 30;
    write_bytes("ground.r32", ground_m, sizeof ground_m);
}

static void run_assimp(const char *arguments) {
    char line[200];
    snprintf(line, sizeof line, "assimp %s >assimp.log 2>&1", arguments);
    assert_int_equal(system(line), 0);
}

/// Returns how many facets assimp finds in a file.
static int read_facets(const char *path) {
    char arguments[100];
    snprintf(arguments, sizeof arguments, "export %s back.stl -fstlb", path);
    run_assimp(arguments);
    size_t size = 0;
    char *bytes = read_bytes("back.stl", &size);
    int count = (int)(size - 84) / 50;
    assert_in_range(count, 1, MAX_FACETS);
    for (int i = 0; i < count; i++) {
        memcpy(&facets[i], bytes + 84 + 50 * (size_t)i + 12, sizeof *facets);
    }
    free(bytes);
    return count;
}

/// Twice the signed area from above, for a mesh whose y is up.
static double turn(const float a[3], const float b[3], double x, double z) {
    return (b[2] - a[2]) * (x - a[0]) - (b[0] - a[0]) * (z - a[2]);
}

/// The height of the facets that face up; NaN if there is none at the point.
static double surface_m(int count, double x, double z) {
    for (const facet *each = facets; each < facets + count; each++) {
        double sum = 0;
        double height_m = 0;
        bool is_inside = true;
        for (int i = 0; i < 3; i++) {
            double weight = turn(each->corners[(i + 1) % 3], each->corners[(i + 2) % 3], x, z);
            is_inside &= weight >= 0;
            sum += weight;
            height_m += weight * each->corners[i][1];
        }
        if (is_inside && sum > 0) {
            return height_m / sum;
        }
    }
    return NAN;
}

static void a_textured_mesh_keeps_within_its_error_of_every_sample(void **state) {
    (void)state;
    write_ground(false);
    uint8_t photo[ROWS][COLS][3] = {0};
    for (int i = 0; i < ROWS * COLS; i++) {
        photo[i / COLS][i % COLS][0] = (uint8_t)(5 * (i % COLS));
        photo[i / COLS][i % COLS][1] = (uint8_t)(9 * (i / COLS));
    }
    stbi_write_png("photo.png", COLS, ROWS, 3, photo, 0);
    run_result run = run_scarp(EXPORT "--crop 30,40,400,460 --max-error 3 --exaggeration 2 "
                                      "--imagery photo.png -o a.glb");
    assert_status(run, 0);
    int count = read_facets("a.glb");
    assert_true(count < 40 * 23);
    for (int z = 0; z <= 23; z++) {
        for (int x = 0; x <= 40; x++) {
            assert_near(surface_m(count, 10 * x, 20 * z) / 2, ground_m[2 + z][3 + x], 3.001);
        }
    }
    assert_true(isnan(surface_m(count, 401, 100)) && isnan(surface_m(count, 100, 461)));

    run_assimp("extract a.glb texture");
    int size[3];
    uint8_t *texture = stbi_load("texture_img0.jpg", &size[0], &size[1], &size[2], 3);
    assert_non_null(texture);
    const uint8_t *last = texture + 3 * ((size_t)size[0] * (size_t)size[1] - 1);
    for (int i = 0; i < 2; i++) {
        assert_near(texture[i], photo[2][3][i], 7);
        assert_near(last[i], photo[25][43][i], 7);
    }
    stbi_image_free(texture);
}

static void a_credit_stays_text_in_a_gltf(void **state) {
    (void)state;
    height_grid field = {
        .box.max = {2, 2}, .spacing_m = {1, 1}, .heights_m = (float[]){1, 2, 3, 4}};
    terrain_piece piece = {.exaggeration = 1, .credit = "© \"},\"scene\":%s\\\n"};
    FILE *file = fopen("credit.glb", "wb");
    assert_true(file && rtin_build(&piece.surface, &field, 0));
    assert_true(glb_write(file, &piece, (picture_strip){(uint8_t[3]){0}, 1, 0, 1}));
    fclose(file);
    rtin_free(&piece.surface);
    char *bytes = read_bytes("credit.glb", NULL);
    cJSON *json = cJSON_Parse(bytes + 20);
    cJSON *credit = cJSON_GetObjectItem(cJSON_GetObjectItem(json, "asset"), "copyright");
    assert_string_equal(cJSON_GetStringValue(credit), piece.credit);
    cJSON_Delete(json);
    free(bytes);
}

static int compare_edges(const void *a, const void *b) {
    return memcmp(a, b, sizeof(float[2][3]));
}

/// Fails unless each edge is run along once in each direction. Returns the volume.
static double assert_closed(int count) {
    static float edges[2][3 * MAX_FACETS][2][3];
    double volume = 0;
    for (int i = 0; i < 3 * count; i++) {
        float(*corners)[3] = facets[i / 3].corners;
        for (int end = 0; end < 4; end++) {
            memcpy(edges[end / 2][i][end % 2], corners[(i + (end / 2 != end % 2)) % 3], 12);
        }
        const float *next = corners[(i + 1) % 3];
        const float *last = corners[(i + 2) % 3];
        volume += corners[i % 3][2] * ((double)next[0] * last[1] - (double)next[1] * last[0]) / 6;
    }
    for (int way = 0; way < 2; way++) {
        qsort(edges[way], 3 * (size_t)count, sizeof **edges, compare_edges);
    }
    assert_memory_equal(edges[0], edges[1], 3 * (size_t)count * sizeof **edges);
    for (int i = 1; i < 3 * count; i++) {
        assert_int_not_equal(compare_edges(edges[0][i - 1], edges[0][i]), 0);
    }
    return volume;
}

static void a_solid_is_closed_and_has_the_volume_of_its_ground(void **state) {
    (void)state;
    write_ground(false);
    run_result run = run_scarp(EXPORT "--max-error 1 --exaggeration 3 --block 10 -o a.stl");
    assert_status(run, 0);
    double low_m = INFINITY;
    double mean_m = 0;
    for (int i = 0; i < ROWS * COLS; i++) {
        int x = i % COLS;
        int z = i / COLS;
        low_m = fmin(low_m, ground_m[z][x]);
        mean_m += ground_m[z][x] * (x % (COLS - 1) ? 1 : 0.5) * (z % (ROWS - 1) ? 1 : 0.5) /
                  ((COLS - 1) * (ROWS - 1));
    }
    int count = read_facets("a.stl");
    assert_near(assert_closed(count) / (440 * 520 * 3), mean_m - low_m + 10, 0.5);
    const float north_east[] = {440, 520, (float)(3 * (ground_m[0][COLS - 1] - low_m + 10))};
    int found = 0;
    for (int i = 0; i < 3 * count; i++) {
        const float *corner = facets[i / 3].corners[i % 3];
        found +=
            corner[0] == north_east[0] && corner[1] == north_east[1] && corner[2] == north_east[2];
    }
    assert_true(found > 0);
}

/// The top of a solid's wall, in metres from its base.
static float top_m(int count, float x, float y) {
    float highest_m = NAN;
    for (int i = 0; i < 3 * count; i++) {
        const float *corner = facets[i / 3].corners[i % 3];
        highest_m = corner[0] == x && corner[1] == y ? fmaxf(highest_m, corner[2]) : highest_m;
    }
    return highest_m;
}

static void neighbouring_solids_of_unequal_size_join(void **state) {
    (void)state;
    write_ground(false);
    const char *const flags[] = {"", "--exaggeration 3 --block 5", "--base 600"};
    for (int way = 0; way < 3; way++) {
        float seam_m[2][11];
        for (int east = 0; east < 2; east++) {
            run_result run = run_scarp(EXPORT "--max-error 2 --crop %s %s -o a.stl",
                                       east ? "100,0,340,200" : "0,0,100,200", flags[way]);
            assert_status(run, 0);
            int count = read_facets("a.stl");
            for (int z = 0; z <= 10; z++) {
                seam_m[east][z] = top_m(count, east ? 0 : 100, (float)(200 - 20 * z));
            }
        }
        for (int z = 0; z <= 10; z++) {
            assert_near(seam_m[0][z], way == 2 ? (double)ground_m[z][10] - 600 : seam_m[1][z], 0);
        }
    }
}

static void a_solid_is_closed_around_voids_and_at_any_size(void **state) {
    (void)state;
    write_ground(true);
    const char *flags[] = {"", "--max-error 50", "--max-error 4 --crop 10,0,900,400",
                           "--crop 0,200,10,20", "--crop 10,200,320,20"};
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        run_result run = run_scarp(EXPORT "%s -o a.stl", flags[i]);
        assert_status(run, 0);
        assert_true(assert_closed(read_facets("a.stl")) > 0);
    }
}

static void a_crop_takes_the_nearest_samples_and_keeps_their_place(void **state) {
    (void)state;
    write_ground(false);
    run_result run = run_scarp(EXPORT "--crop 28,45,9000,41 -o a.r32");
    assert_status(run, 0);
    assert_contains(run.err, "the crop is cut to the terrain");
    assert_contains(run.err, "--raw-size 42x3");
    char *heights = read_bytes("a.r32", NULL);
    for (size_t z = 0; z < 3; z++) {
        assert_memory_equal(heights + z * sizeof(float[42]), &ground_m[2 + z][3],
                            sizeof(float[42]));
    }
    free(heights);
}

static void a_stretched_picture_runs_from_black_to_white(void **state) {
    (void)state;
    uint16_t words[] = {1000, 1010, 1020, 1030, 5000, 5000, 5000, 5000, 5000};
    write_bytes("steps.r16", words, sizeof words);
    const char *flags[] = {"", "--stretch"};
    const int expected[][3] = {{1000, 1010, 1020}, {0, 32768, 65535}};
    const char *notes[] = {"black is 0 m and white is 65535 m; --stretch",
                           "black is 1000 m and white is 1020 m\n"};
    for (int way = 0; way < 2; way++) {
        run_result run =
            run_scarp("export steps.r16 --spacing 10 --height-scale 1 --crop 0,0,20,1 -o a.png %s",
                      flags[way]);
        assert_status(run, 0);
        assert_contains(run.err, notes[way]);
        int size[3];
        uint16_t *grey = stbi_load_16("a.png", &size[0], &size[1], &size[2], 1);
        for (int i = 0; i < 3; i++) {
            assert_near(grey[i], expected[way][i], i == 1);
        }
        stbi_image_free(grey);
    }
}

static void an_export_that_cannot_be_made_says_why_and_leaves_no_file(void **state) {
    (void)state;
    write_ground(true);
    const struct {
        const char *flags, *message;
        int status;
    } cases[] = {
        {"--crop 500,0,50,50 -o no.r32", "misses the terrain", 1},
        {"--crop 100,0,30,60 -o no.stl", "too little data", 1},
        {"--crop 0,0,0,50 -o no.stl", "sizes above 0", 2},
        {"--base 690 -o no.stl", "under the lowest ground, which is at 660 m", 1},
        {"--stretch -o no.r32", "--stretch is for", 2},
        {"--exaggeration 2 -o no.r32", "--exaggeration is for", 2},
        {"-o no.obj", ".stl or .glb", 2},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        run_result run = run_scarp(EXPORT "%s", cases[i].flags);
        assert_status(run, cases[i].status);
        assert_contains(run.err, cases[i].message);
        assert_false(path_exists("no.r32") || path_exists("no.stl"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_textured_mesh_keeps_within_its_error_of_every_sample),
        cmocka_unit_test(a_credit_stays_text_in_a_gltf),
        cmocka_unit_test(a_solid_is_closed_and_has_the_volume_of_its_ground),
        cmocka_unit_test(neighbouring_solids_of_unequal_size_join),
        cmocka_unit_test(a_solid_is_closed_around_voids_and_at_any_size),
        cmocka_unit_test(a_crop_takes_the_nearest_samples_and_keeps_their_place),
        cmocka_unit_test(a_stretched_picture_runs_from_black_to_white),
        cmocka_unit_test(an_export_that_cannot_be_made_says_why_and_leaves_no_file),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
