#include "support/gl.h"
#include "support/grounds.h"
#include "support/levels.h"

enum { SIZE = 64, WIDTH_PX = 64, HEIGHT_PX = 36 };

static const scarp_look PLAIN = {.shading = SCARP_SHADING_PLAIN};

/// Whether a box of the finest level around the origin is cut into four by the texture's seams.
static bool origin_is_on_the_seams(const scarp_renderer *renderer) {
    scarp_level_info finest;
    return scarp_renderer_level(renderer, 0, &finest) && finest.active &&
           scarp_bounds_wrap(&finest.bounds, (scarp_box){{-2, -2}, {2, 2}}).count == 4;
}

/// Walks past the origin, where the seams of every level cross, and edits the ground around it.
static void edit_while_walking(scarp_terrain *terrain, uint64_t seed) {
    const scarp_source *source = scarp_terrain_source(terrain);
    scarp_renderer *renderer = gl_test_renderer(
        (scarp_renderer_desc){.heights = source, .size_texels = SIZE, .upload_budget_bytes = 30000},
        NULL);
    assert_non_null(renderer);
    gl_test_target(WIDTH_PX, HEIGHT_PX);
    double texel_m = scarp_source_spacing_m(source, source->finest_level).x;
    scarp_area around_m = {{-9 * texel_m, -9 * texel_m}, {9 * texel_m, 9 * texel_m}};
    int checks_on_seams = 0;
    for (int frame = -60; frame <= 60; frame++) {
        scarp_vec2 at_m = {frame * texel_m * 0.9, frame * texel_m * -0.6};
        scarp_brush brush = random_brush(&seed, around_m, 400 * texel_m);
        brush.strength = 0.3;
        brush.target_m = scarp_terrain_height_m(terrain, at_m);
        must_edit(terrain, brush);
        if (frame % 7 == 0) {
            assert_true(scarp_terrain_undo(terrain));
        }
        if (frame % 14 == 0) {
            assert_true(scarp_terrain_redo(terrain));
        }
        scarp_view view = {.camera = {{at_m.x, scarp_terrain_height_m(terrain, at_m) + 1, at_m.z},
                                      .pitch_deg = -40},
                           .width_px = WIDTH_PX,
                           .height_px = HEIGHT_PX,
                           .error_px = 0.1};
        assert_int_equal(scarp_renderer_update(renderer, &view, &PLAIN, NULL), SCARP_OK);
        if (frame % 10 == 0) {
            assert_int_equal(scarp_renderer_load(renderer, &view, &PLAIN, NULL), SCARP_OK);
            assert_true(assert_levels_match(renderer, source) > 5 * (int64_t)SIZE * SIZE);
            checks_on_seams += origin_is_on_the_seams(renderer);
        }
    }
    assert_true(checks_on_seams >= 5);
    scarp_renderer_destroy(renderer);
}

static void edits_across_the_seams_reach_every_texel_while_the_eye_moves(void **state) {
    (void)state;
    hills ground = {.spacing_m = 5, .height_m = 900, .filtered = true};
    scarp_source base = hills_source(&ground);
    scarp_terrain *terrains[] = {terrain_on(NULL, 1), terrain_on(&base, 0)};
    for (uint64_t i = 0; i < 2; i++) {
        edit_while_walking(terrains[i], i);
        scarp_terrain_destroy(terrains[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(edits_across_the_seams_reach_every_texel_while_the_eye_moves),
    };
    return run_gl_tests(tests);
}
