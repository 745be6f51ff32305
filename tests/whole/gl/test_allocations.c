#include "gl/driver.h"
#include "support/allocations.h"
#include "support/boxes.h"
#include "support/gl.h"
#include "support/run.h"

#include <SDL.h>
#include <math.h>
#include <scarp/renderer.h>
#include <scarp/terrain.h>

enum { SIDE = 33, WIDTH_PX = 32, HEIGHT_PX = 18 };

static const scarp_look PLAIN = {.shading = SCARP_SHADING_PLAIN};
static const scarp_fire TORCH = {{0, 300, -1}, 0.1F, 0.3F, .brightness = 1, .handle_m = 0.5F};
static scarp_prop slab; ///< So wide that every view has it.
static const scarp_look FULL = {.fires = &TORCH, .fire_count = 1, .props = &slab, .prop_count = 1};

static scarp_renderer *renderer_for(const scarp_terrain *terrain, scarp_error *error) {
    return gl_test_renderer(
        (scarp_renderer_desc){.heights = scarp_terrain_source(terrain), .size_texels = 64}, error);
}

/// Runs `job` with one allocation failing, each in turn from `first`, until none does. It may cope
/// with a failure; if it gives up, it must say why.
static void fail_each_allocation(bool (*job)(scarp_error *error), long first) {
    int refusals = 0;
    for (long which = first;; which++) {
        scarp_error error = {0};
        allocations_restart(which);
        bool done = job(&error);
        if (allocations_finish() < which) {
            assert_true(done);
            assert_true(refusals > 0);
            return;
        }
        if (!done && error.status != SCARP_NO_MEMORY) {
            fail_msg("allocation %ld: status %d: %s", which, error.status, error.message);
        }
        refusals += !done;
    }
}

static scarp_dataset *open_file(const char *path, scarp_error *error) {
    return scarp_dataset_open(&(scarp_dataset_desc){.paths = &path, .path_count = 1}, error);
}

static bool pack_and_export(scarp_error *error) {
    scarp_dataset *raw = open_file("ramp.r32", error);
    bool done =
        raw && scarp_dataset_pack(raw, &(scarp_save_desc){.path = "ramp.scarp"}, error) == SCARP_OK;
    scarp_dataset_close(raw);
    scarp_dataset *packed = done ? open_file("ramp.scarp", error) : NULL;
    done = packed &&
           scarp_dataset_export(packed, &(scarp_save_desc){.path = "back.r32"}, error) == SCARP_OK;
    scarp_dataset_close(packed);
    return done;
}

static void packing_survives_any_failed_allocation(void **state) {
    scratch_enter(state);
    float heights_m[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        heights_m[i] = i == SIDE * SIDE / 2 ? NAN : (float)(i % 41);
    }
    write_bytes("ramp.r32", heights_m, sizeof heights_m);
    fail_each_allocation(pack_and_export, 1);
    scratch_leave(state);
}

static scarp_terrain *world;
static const scarp_look *drawn_look;

static bool draw_once(scarp_error *error) {
    scarp_renderer *renderer = renderer_for(world, error);
    scarp_view view = {.camera.eye_m.y = 40000, .width_px = WIDTH_PX, .height_px = HEIGHT_PX};
    bool done = renderer && scarp_renderer_load(renderer, &view, drawn_look, error) == SCARP_OK;
    scarp_renderer_draw(renderer);
    scarp_renderer_destroy(renderer);
    return done;
}

static void drawing_survives_any_failed_allocation(void **state) {
    (void)state;
    gl_test_target(WIDTH_PX, HEIGHT_PX);
    world = scarp_terrain_create(&(scarp_terrain_desc){0}, NULL);
    // The first few are glad's, for the names of the extensions, and it does not check them.
    allocations_restart(0);
    driver_load(SDL_GL_GetProcAddress, NULL);
    long first = allocations_finish() + 1;
    drawn_look = &PLAIN;
    fail_each_allocation(draw_once, first);

    // Full shading makes the same allocations first, and then its own.
    allocations_restart(0);
    assert_true(draw_once(NULL));
    drawn_look = &FULL;
    fail_each_allocation(draw_once, allocations_finish() + 1);
    scarp_terrain_destroy(world);
}

static void assert_steady_frames_allocate_nothing(const scarp_look *look) {
    scarp_terrain *terrain = scarp_terrain_create(&(scarp_terrain_desc){.detail = 1}, NULL);
    scarp_renderer *renderer = renderer_for(terrain, NULL);
    gl_test_target(WIDTH_PX, HEIGHT_PX);
    int64_t uploaded = 0;
    for (int frame = -10; frame < 60; frame++) {
        if (frame == 0) {
            allocations_restart(0);
            uploaded = 0;
        }
        scarp_vec2 at_m = {0.5 * frame, 0.3 * frame};
        scarp_view view = {
            .camera.eye_m = {at_m.x, scarp_terrain_height_m(terrain, at_m) + 2, at_m.z},
            .width_px = WIDTH_PX,
            .height_px = HEIGHT_PX};
        assert_int_equal(scarp_renderer_load(renderer, &view, look, NULL), SCARP_OK);
        scarp_renderer_draw(renderer);
        uploaded += scarp_renderer_stats(renderer).uploaded_texels;
    }
    assert_int_equal(allocations_finish(), 0);
    assert_true(uploaded > 0);
    scarp_renderer_destroy(renderer);
    scarp_terrain_destroy(terrain);
}

static void a_steady_frame_allocates_nothing(void **state) {
    (void)state;
    assert_steady_frames_allocate_nothing(&PLAIN);
    assert_steady_frames_allocate_nothing(&FULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(packing_survives_any_failed_allocation),
        gl_test(drawing_survives_any_failed_allocation),
        gl_test(a_steady_frame_allocates_nothing),
    };
    scarp_model *model =
        box_model((scarp_vec3){-9e4, -2, -9e4}, (scarp_vec3){9e4, -1, 9e4}, (scarp_vertex){0});
    slab.model = model;
    int failures = run_gl_tests(tests);
    scarp_model_destroy(model);
    return failures;
}
