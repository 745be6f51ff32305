#include "base/box.h"
#include "shading/tile_set.h"
#include "shading/view_sector.h"
#include "support/test.h"

#include <string.h>

enum { SIZE_TEXELS = 250, TILE_TEXELS = 8 };

static scarp_box random_box(uint64_t *seed, scarp_texel around, int64_t most_texels) {
    scarp_texel min = {around.x + random_int(seed, -200, 200),
                       around.z + random_int(seed, -200, 200)};
    return (scarp_box){
        min, {min.x + random_int(seed, 0, most_texels), min.z + random_int(seed, 0, most_texels)}};
}

static bool tile_touches(int64_t x, int64_t z, scarp_box box) {
    scarp_texel min = {x - floor_mod(x, TILE_TEXELS), z - floor_mod(z, TILE_TEXELS)};
    return !box_is_empty(
        box_intersect(box, (scarp_box){min, {min.x + TILE_TEXELS, min.z + TILE_TEXELS}}));
}

static void taking_gives_each_texel_of_a_union_less_a_difference_once(void **state) {
    (void)state;
    uint64_t seed = 1;
    static uint8_t counts[SIZE_TEXELS][SIZE_TEXELS];
    for (int round = 0; round < 100; round++) {
        scarp_texel around = {round % 2 ? -(INT64_C(1) << 40) : 0, round - 50};
        scarp_box added[3];
        tile_set sets[3];
        for (int i = 0; i < 3; i++) {
            scarp_texel min = random_box(&seed, around, 0).min;
            scarp_box window = {min, {min.x + SIZE_TEXELS, min.z + SIZE_TEXELS}};
            sets[i] = tile_set_over(window, SIZE_TEXELS);
            added[i] = random_box(&seed, around, 400);
            tile_set_add(&sets[i], added[i]);
            added[i] = box_intersect(added[i], window);
        }
        tile_set_unite(&sets[0], &sets[1]);
        tile_set_subtract(&sets[0], &sets[2]);
        scarp_texel min = sets[0].box.min;
        memset(counts, 0, sizeof counts);
        for (scarp_box part; tile_set_take(&sets[0], &part);) {
            for (int64_t i = 0; i < box_area(part); i++) {
                counts[part.min.z - min.z + i / box_width(part)]
                      [part.min.x - min.x + i % box_width(part)]++;
            }
        }
        for (int i = 0; i < SIZE_TEXELS * SIZE_TEXELS; i += 7) {
            int64_t x = min.x + i % SIZE_TEXELS;
            int64_t z = min.z + i / SIZE_TEXELS;
            bool is_in = (tile_touches(x, z, added[0]) || tile_touches(x, z, added[1])) &&
                         !tile_touches(x, z, added[2]);
            assert_int_equal(counts[z - min.z][x - min.x], is_in);
        }
    }
}

static void a_sectors_span_holds_all_of_it_and_nothing_far_behind(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < 20000; round++) {
        double bearing_rad = random_real(&seed, -4, 4);
        view_sector seen = sector_make(bearing_rad, random_real(&seed, 0.001, 2));
        double rad = seen.bearing_rad + random_real(&seed, -1, 1) * seen.half_rad;
        double out_m = random_real(&seed, 0, 1000);
        scarp_vec2 at_m = {out_m * cos(rad), out_m * sin(rad)};
        double span_m[2];
        assert_true(sector_span(seen, 1000, at_m.z - 1, at_m.z + 9, span_m));
        assert_true(span_m[0] <= at_m.x && at_m.x <= span_m[1]);
        if (seen.half_rad < 1 && out_m > 100 &&
            sector_span(seen, 1000, -at_m.z - 1, -at_m.z + 9, span_m)) {
            assert_false(span_m[0] <= -at_m.x && -at_m.x <= span_m[1]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(taking_gives_each_texel_of_a_union_less_a_difference_once),
        cmocka_unit_test(a_sectors_span_holds_all_of_it_and_nothing_far_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
