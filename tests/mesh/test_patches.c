#include "mesh/patch_selection.h"
#include "support/resident.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

enum { SIZE = 256, CELLS = 4 };

static patch_errors errors[MAX_LEVELS];
static patch_selection chosen;
static mesh_selection selection;

static bool allocate(int index, level *lv) {
    return patch_errors_allocate(&errors[index], lv, CELLS);
}

static void written(int index, const level *lv, scarp_box box) {
    patch_errors_update(&errors[index], lv, level_held_box(lv), box);
}

/// A side of a patch, counter-clockwise.
typedef struct side {
    int32_t from[2], to[2];
    float morph; ///< Of the vertices along it.
    int range;
} side;

static int compare_sides(const void *a, const void *b) {
    return memcmp(a, b, offsetof(side, morph));
}

static side *list_sides(void) {
    side *sides = calloc(3 * (size_t)chosen.count + 1, sizeof *sides);
    if (!sides) {
        fail_msg("out of memory");
    }
    for (const batch *part = selection.batches; part < selection.batches + selection.batch_count;
         part++) {
        for (size_t i = part->first; i < part->first + part->count; i++) {
            patch own = chosen.patches[i];
            const int32_t at[3][2] = {{own.x, own.z},
                                      {own.x + CELLS * own.step_x, own.z + CELLS * own.step_z},
                                      {own.x + CELLS * own.step_z, own.z - CELLS * own.step_x}};
            for (size_t k = 0; k < 3; k++) {
                const int32_t *to = at[(k + 1) % 3];
                sides[3 * i + k] = (side){
                    {at[k][0], at[k][1]}, {to[0], to[1]}, k == 1 ? 1 : own.morph, part->variant};
            }
        }
    }
    qsort(sides, 3 * (size_t)chosen.count, sizeof *sides, compare_sides);
    return sides;
}

/// Where a vertex's height comes from, as the shader has it: a range, and a share of the next.
static double source_of(int range, int32_t x, int32_t z) {
    const patch_lod *lod = &chosen.lod;
    const lod_range *own = &lod->ranges.ranges[range];
    vec3 at_m = {0};
    patch_lod_position(lod, x, z, at_m);
    double blend = isfinite(own->end_m)
                       ? (lod_distance_m(&lod->ranges.metric, at_m) - own->blend_m) /
                             (own->end_m - own->blend_m)
                       : 0;
    return range + fmin(fmax(fmax(blend, range == 0 ? lod->least_blend : 0), 0), 1);
}

static void assert_vertices_agree(const side *own, const side *other) {
    assert_true(own->morph == other->morph);
    for (int32_t i = 0; i <= CELLS; i++) {
        int32_t x = own->from[0] + (own->to[0] - own->from[0]) / CELLS * i;
        int32_t z = own->from[1] + (own->to[1] - own->from[1]) / CELLS * i;
        double source = source_of(own->range, x, z);
        assert_true(source == source_of(other->range, x, z));
        assert_int_equal((x | z) & ((1 << (int)ceil(source)) - 1), 0); // It is a texel there.
    }
}

/// Returns the number of sides that two patches share. No other may lie along a longer side.
static int assert_no_crack(void) {
    side *sides = list_sides();
    size_t count = 3 * (size_t)chosen.count;
    int shared = 0;
    for (const side *own = sides; own < sides + count; own++) {
        side back = {{own->to[0], own->to[1]}, {own->from[0], own->from[1]}, 0, 0};
        const side *other = bsearch(&back, sides, count, sizeof *sides, compare_sides);
        if (other) {
            assert_vertices_agree(own, other);
            shared++;
        }
        for (int32_t parts = 2; parts <= 8; parts *= 2) {
            back.to[0] = own->to[0] + (own->from[0] - own->to[0]) / parts;
            back.to[1] = own->to[1] + (own->from[1] - own->to[1]) / parts;
            assert_null(bsearch(&back, sides, count, sizeof *sides, compare_sides));
        }
    }
    free(sides);
    return shared;
}

static void patches_agree_on_shared_vertices_with_any_lens_while_half_loaded(void **state) {
    (void)state;
    hills grounds[] = {{.spacing_m = 30, .height_m = 2500, .filtered = true},
                       {.spacing_m = 30, .height_m = 0},
                       {30, 901, 777, 2500, .missing = {{200, 300}, {420, 333}}}};
    uint64_t seed = 3;
    for (int i = 0; i < 3; i++) {
        resident *own = resident_create(&grounds[i], i == 1 ? 2 * SIZE : SIZE, allocate, written);
        int shared = 0;
        for (int frame = 0; frame < 32; frame++) {
            scarp_camera camera = {{500 + 600.0 * frame, pow(10, random_real(&seed, 2, 4.2)),
                                    random_real(&seed, 9e3, 12e3)},
                                   random_real(&seed, 0, 360),
                                   random_real(&seed, -60, 0),
                                   .fov_deg = frame % 3 ? 70 : random_real(&seed, 2, 45)};
            resident_move(own, camera, frame % 2 ? 1 : 4,
                          frame % 4 ? (int)random_int(&seed, 1, 40) : 0);
            assert_true(patch_select(&chosen, &own->input, errors, &selection));
            shared += assert_no_crack();
        }
        assert_true(shared > 3000);
        resident_destroy(own);
    }
    patch_selection_free(&chosen);
}

static void errors_kept_strip_by_strip_equal_those_of_the_whole_window(void **state) {
    (void)state;
    hills ground = {.spacing_m = 30, .height_m = 2500, .missing = {{-70, 30}, {-41, 44}}};
    resident *own = resident_create(&ground, SIZE, allocate, written);
    for (int step = 0; step < 20; step++) {
        resident_move(own, (scarp_camera){.eye_m = {-77.0 * step, 0, 55.0 * step}}, 1, 0);
    }
    const level *kept = &own->map.levels[0];
    level lv = *kept;
    patch_errors whole = {0};
    assert_true(patch_errors_allocate(&whole, &lv, CELLS));
    memcpy(lv.heights.texels, kept->heights.texels, sizeof(float[SIZE][SIZE]));
    patch_errors_update(&whole, &lv, lv.valid, lv.valid);
    int compared = 0;
    for (int mip = 0; mip < whole.mip_count; mip++) {
        int64_t block = CELLS << mip;
        scarp_box inner = box_grow(lv.valid, -3 * block);
        for (int64_t z = ceil_div(inner.min.z, block); z * block < inner.max.z; z++) {
            for (int64_t x = ceil_div(inner.min.x, block); x * block < inner.max.x; x++) {
                const patch_diamond *found = patch_diamond_at(&errors[0].mips[mip], x, z);
                if ((x | z) & 1) {
                    assert_memory_equal(found, patch_diamond_at(&whole.mips[mip], x, z),
                                        sizeof *found);
                    float height_m = *toroidal_grid_at(&lv.heights, x * block + 1, z * block - 1);
                    assert_false(height_m < found->min_m || height_m > found->max_m);
                    compared++;
                }
            }
        }
    }
    assert_true(compared > 2000);
    patch_errors_free(&whole);
    resident_destroy(own);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patches_agree_on_shared_vertices_with_any_lens_while_half_loaded),
        cmocka_unit_test(errors_kept_strip_by_strip_equal_those_of_the_whole_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
