// Random flight, teleports, edits and resizes. `test_soak FRAMES` makes a long run, which also
// changes the shading and checks that memory stays flat.
#include "support/gl.h"
#include "support/levels.h"
#include "system/usage.h"

#include <math.h>
#include <scarp/terrain.h>
#include <stdlib.h>

enum { SHORT_FRAMES = 400, MOST_WIDTH_PX = 96, MOST_HEIGHT_PX = 54 };

/// Edits are kept, so they are made near the origin only, where their storage stops growing.
#define EDITED_M 60

static long frames = SHORT_FRAMES;

typedef struct flight {
    uint64_t seed;
    scarp_vec2 at_m;
    double height_m, speed_m;
    scarp_view view;
    scarp_look look;
} flight;

static bool one_in(flight *now, int64_t count) {
    return random_int(&now->seed, 1, count) == 1;
}

static void fly_on(flight *now, scarp_terrain *terrain) {
    if (one_in(now, 90)) {
        double reach_m = one_in(now, 3) ? 1e7 : EDITED_M;
        now->at_m = (scarp_vec2){random_real(&now->seed, -reach_m, reach_m),
                                 random_real(&now->seed, -reach_m, reach_m)};
        now->height_m = pow(10, random_real(&now->seed, 0, 4));
        now->speed_m = pow(10, random_real(&now->seed, -1.5, 2.5));
    }
    if (one_in(now, 60)) {
        now->view.width_px = (int)random_int(&now->seed, 1, MOST_WIDTH_PX);
        now->view.height_px = (int)random_int(&now->seed, 1, MOST_HEIGHT_PX);
        now->view.exaggeration = one_in(now, 4) ? 2 : 1;
    }
    if (frames > SHORT_FRAMES && one_in(now, 200)) {
        now->look.shading = one_in(now, 5) ? SCARP_SHADING_FULL : SCARP_SHADING_PLAIN;
        now->look.time_h = random_real(&now->seed, 1, 24);
    }
    scarp_camera *camera = &now->view.camera;
    camera->yaw_deg += random_real(&now->seed, -5, 5);
    camera->pitch_deg = fmin(fmax(camera->pitch_deg + random_real(&now->seed, -3, 3), -90), 20);
    now->at_m.x += now->speed_m * sin(camera->yaw_deg / 57.3);
    now->at_m.z -= now->speed_m * cos(camera->yaw_deg / 57.3);
    camera->eye_m = (scarp_vec3){
        now->at_m.x, scarp_terrain_height_m(terrain, now->at_m) + now->height_m, now->at_m.z};
}

static void edit(flight *now, scarp_terrain *terrain) {
    scarp_brush brush = {
        .kind = (scarp_brush_kind)random_int(&now->seed, SCARP_BRUSH_RAISE, SCARP_BRUSH_SMOOTH),
        .centre_m = {random_real(&now->seed, -EDITED_M, EDITED_M),
                     random_real(&now->seed, -EDITED_M, EDITED_M)},
        .radius_m = random_real(&now->seed, 1, 20)};
    assert_int_equal(scarp_terrain_edit(terrain, &brush, NULL), SCARP_OK);
    if (one_in(now, 4)) {
        scarp_terrain_undo(terrain);
    }
}

static void a_long_random_session_ends_with_every_texel_right(void **state) {
    (void)state;
    scarp_terrain *terrain =
        scarp_terrain_create(&(scarp_terrain_desc){.seed = 7, .detail = 1}, NULL);
    const scarp_source *source = scarp_terrain_source(terrain);
    scarp_renderer *renderer =
        gl_test_renderer((scarp_renderer_desc){.heights = source, .size_texels = 128}, NULL);
    gl_test_target(MOST_WIDTH_PX, MOST_HEIGHT_PX);
    flight now = {.seed = 8,
                  .height_m = 2,
                  .speed_m = 0.2,
                  .view = {.width_px = 64, .height_px = 36},
                  .look.shading = SCARP_SHADING_PLAIN};
    double halfway_mib = 0;
    for (long frame = 1; frame <= frames; frame++) {
        fly_on(&now, terrain);
        if (one_in(&now, 25)) {
            edit(&now, terrain);
        }
        assert_int_equal(scarp_renderer_update(renderer, &now.view, &now.look, NULL), SCARP_OK);
        scarp_renderer_draw(renderer);
        glFinish();
        if (frame % (frames / 10) == 0) {
            assert_int_equal(scarp_renderer_load(renderer, &now.view, &now.look, NULL), SCARP_OK);
            assert_true(assert_levels_match(renderer, source) > 0);
            halfway_mib = frame <= frames / 2 ? usage_peak_mib() : halfway_mib;
            print_message("frame %ld: %.1f MiB at most\n", frame, usage_peak_mib());
        }
    }
    if (frames > SHORT_FRAMES) {
        assert_near(usage_peak_mib(), halfway_mib, 0.03 * halfway_mib);
    }
    scarp_renderer_destroy(renderer);
    scarp_terrain_destroy(terrain);
}

int main(int argc, char **argv) {
    long asked = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    frames = asked > SHORT_FRAMES ? asked : SHORT_FRAMES;
    const struct CMUnitTest tests[] = {gl_test(a_long_random_session_ends_with_every_texel_right)};
    return run_gl_tests(tests);
}
