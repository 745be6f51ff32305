#include "app/common/scene/default_sea.h"
#include "support/terrain_files.h"

#include <stdio.h>

enum { SIDE = 40 };

#define EARTH                                                                           \
    "GEOGCS[\"WGS 84\",DATUM[\"WGS_1984\",SPHEROID[\"WGS 84\",6378137,298.257223563]]," \
    "PRIMEM[\"Greenwich\",0],UNIT[\"degree\",0.0174532925199433]]"
#define MARS                                                                               \
    "GEOGCS[\"Mars 2000\",DATUM[\"D_Mars_2000\",SPHEROID[\"Mars_2000\",3396190,169.894]]," \
    "PRIMEM[\"Reference\",0],UNIT[\"degree\",0.0174532925199433]]"

/// A slope that rises 10 m a column from `west_m`, and is cut off flat below `floor_m`. A rim at
/// 500 m closes it off.
static void write_slope(const char *system, int west_m, int floor_m, bool has_rim) {
    FILE *file = fopen("slope.asc", "w");
    fprintf(file, "ncols %d\nnrows %d\nxllcorner 10\nyllcorner 20\ncellsize %s\n", SIDE, SIDE,
            system ? "0.001" : "100");
    for (int i = 0; i < SIDE * SIDE; i++) {
        bool is_rim = has_rim && (i % SIDE < 6 || i / SIDE < 6 || i / SIDE >= SIDE - 6);
        fprintf(file, "%d\n", is_rim ? 500 : SDL_max(west_m + 10 * (i % SIDE), floor_m));
    }
    fclose(file);
    remove("slope.prj");
    if (system) {
        write_text("slope.prj", system);
    }
}

static void there_is_a_sea_only_at_a_coast_on_earth_and_hidden_relief_is_named(void **state) {
    (void)state;
    const struct {
        const char *system;
        int west_m, floor_m;
        bool has_sea;
        const char *note;
        bool has_rim;
    } cases[] = {
        {NULL, -100, -5000, false, .note = ""},
        {NULL, -100, 0, true, .note = ""},
#ifdef SCARP_GDAL_LIBRARY
        {EARTH, -100, 0, true, .note = ""},
        {EARTH, -100, -5000, true,
         .note = "water covers 25% of the ground, down to -100 m; --sea-level"},
        {EARTH, -150, -5000, false, "cut off from the sea", .has_rim = true},
        {EARTH, -3000, -5000, false, .note = ""},
        {EARTH, 50, -5000, false, .note = ""},
        {MARS, -100, -5000, false, .note = ""},
        {MARS, -100, 0, false, .note = ""},
#endif
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_slope(cases[i].system, cases[i].west_m, cases[i].floor_m, cases[i].has_rim);
        scarp_dataset *dataset = open_terrain("slope.asc", (scarp_dataset_desc){0}, NULL);
        listener heard = {0};
        scarp_reporter reporter = listen_with(&heard);
        assert_int_equal(dataset_has_sea(dataset, &reporter), cases[i].has_sea);
        assert_int_equal(heard.note_count, cases[i].note[0] != 0);
        assert_contains(heard.notes, cases[i].note);
        scarp_dataset_close(dataset);
    }
}

static char *render(const char *flags, size_t *size) {
    run_result run = run_scarp("render slope.asc --size 32x18 --quality low --no-scatter "
                               "--no-clouds -o a.png %s",
                               flags);
    assert_status(run, 0);
    return read_bytes("a.png", size);
}

static void a_sea_level_that_was_asked_for_is_kept(void **state) {
    (void)state;
    write_slope(NULL, -200, -5000, false);
    size_t sizes[3];
    char *plain = render("", &sizes[0]);
    char *dry = render("--sea-level none", &sizes[1]);
    char *flooded = render("--sea-level 0", &sizes[2]);
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(plain, dry, sizes[0]);
    assert_memory_not_equal(plain, flooded, SDL_min(sizes[0], sizes[2]));
    free(plain);
    free(dry);
    free(flooded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(there_is_a_sea_only_at_a_coast_on_earth_and_hidden_relief_is_named),
        cmocka_unit_test(a_sea_level_that_was_asked_for_is_kept),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
