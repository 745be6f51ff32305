#include "app/bench/flight.h"
#include "app/bench/report.h"
#include "app/bench/visit.h"
#include "app/common/scene/path.h"
#include "support/posix.h"
#include "support/run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 65, GROUND_M = 100 };

#define QUICK "flat.r32 --spacing 30 --size 32x24 --detail 0 --shading plain"

static void write_flat_ground(void) {
    static float heights_m[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        heights_m[i] = GROUND_M;
    }
    write_bytes("flat.r32", heights_m, sizeof heights_m);
}

static int count_lines(const char *path) {
    char *text = read_bytes(path, NULL);
    int lines = 0;
    for (const char *at = text; (at = strchr(at, '\n')); at++) {
        lines++;
    }
    free(text);
    return lines;
}

static void a_path_gives_a_frame_for_each_row_and_the_depth_of_the_last(void **state) {
    (void)state;
    write_flat_ground();
    write_text(
        "path.csv",
        "t,x,y,z,yaw,pitch\n0,960,400,960,0,-90\n0.1,970,380,960,0,-90\n0.2,980,350,960,0,-90\n");
    run_result result =
        run_scarp("bench fly " QUICK " --path path.csv --json --depth last.pfm --csv frames.csv "
                  "--perfetto trace.json --still 2 --real-time --in-flight 2");
    assert_status(result, 0);
    cJSON *report = cJSON_Parse(result.out);
    const char *positive[] = {"first_frame_ms", "frame_ms.p50", "peak_rss_mib",
                              "triangles.mean", "cpu_ms.p99",   "still.flying_over_still"};
    // To the CPU clock of Windows, these few frames may take no time.
    for (int i = 0; i < (ON_WINDOWS ? 4 : 6); i++) {
        assert_true(report_number(report, positive[i]) > 0);
    }
    assert_near(report_number(report, "timed_frames"), 2, 0);
    assert_int_equal(count_lines("frames.csv"), 1 + 3);
    assert_true(count_lines("trace.json") > 3);
    cJSON_Delete(report);

    size_t size = 0;
    char *pfm = read_bytes("last.pfm", &size);
    float depth_m = 0;
    memcpy(&depth_m, pfm + size - sizeof depth_m, sizeof depth_m);
    assert_near(depth_m, 350 - GROUND_M, 0.1);
    free(pfm);
}

static void repeats_give_a_spread_and_compare_notes_every_setting_that_differs(void **state) {
    (void)state;
    write_flat_ground();
    run_result first = run_scarp("bench fly " QUICK " --frames 3 --repeats 2 --json");
    assert_status(first, 0);
    write_text("a.json", first.out);
    cJSON *report = cJSON_Parse(first.out);
    const cJSON *ends = report_find(report, "frame_ms.spread.mean");
    assert_near(report_number(report, "frame_ms.mean"), ends->child->valuedouble, 0);
    assert_true(ends->child->valuedouble > 0);
    cJSON_Delete(report);

    run_result second =
        run_scarp("bench fly " QUICK " --frames 3 --json --quality low --no-scatter "
                  "--time 9:00 --wind 1,2 --sea-level none --height-scale 2");
    write_text("b.json", second.out);
    run_result result = run_scarp("bench compare a.json b.json");
    const char *notes[] = {"settings.quality", "settings.no_scatter", "settings.time",
                           "settings.wind",    "settings.sea_level",  "settings.height_scale"};
    for (size_t i = 0; i < sizeof notes / sizeof *notes; i++) {
        assert_contains(result.err, notes[i]);
    }
    assert_null(strstr(result.err, "settings.ground"));
}

static void a_built_in_flight_prints_a_table(void **state) {
    (void)state;
    write_flat_ground();
    run_result result = run_scarp("bench fly " QUICK " --flight orbit --frames 4");
    assert_status(result, 0);
    assert_contains(result.out, "orbit over flat.r32, at 32x24");
    assert_contains(result.out, "in 3 frames. The slowest took");
}

static void a_visit_zooms_passes_through_the_night_paints_and_resizes(void **state) {
    (void)state;
    drawing_options drawing = {.view = {.camera.fov_deg = 60, .width_px = 640, .height_px = 360},
                               .look.time_h = 13};
    scene world = {.terrain = scarp_terrain_create(&(scarp_terrain_desc){0}, NULL)};
    const scarp_vec2 ahead_m = {0, -120};
    for (int eighth = 0; eighth <= 8; eighth++) {
        assert_true(visit_act(&world, &drawing, eighth / 8.0, NULL));
        assert_near(world.view.camera.fov_deg, eighth == 1 ? 5 : 60, 1e-9);
        assert_near(world.look.time_h, eighth == 3 ? 1 : 13, 1e-9);
        assert_int_equal(scarp_terrain_cover(world.terrain, ahead_m).paint_share > 0.5,
                         eighth >= 5);
        assert_int_equal(world.view.width_px, eighth == 7 ? 320 : 640);
    }
    scarp_terrain_destroy(world.terrain);
}

static void a_path_of_one_row_is_refused(void **state) {
    (void)state;
    write_text("path.csv", "t,x,y,z,yaw,pitch\n0,0,0,0,0,0\n");
    run_result result = run_scarp("bench fly --path path.csv");
    assert_status(result, 1);
    assert_contains(result.err, "path.csv: a flight needs two rows");
}

static void the_frames_are_not_written_over_the_path(void **state) {
    (void)state;
    write_text("path.csv", "t,x,y,z,yaw,pitch\n0,0,0,0,0,0\n1,0,0,0,0,0\n");
    run_result result = run_scarp("bench fly --path path.csv --csv ./path.csv");
    assert_status(result, 2);
    assert_contains(result.err, "path.csv is an input");
}

/// A plane that rises 1 m in 10 toward the east.
static void fill_ramp(void *user, int level, scarp_box box, void *texels) {
    (void)user;
    float *height_m = texels;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            *height_m++ = (float)ldexp((double)x, level);
        }
    }
}

static table flight_over_ramp(flight_kind kind, int64_t side) {
    scarp_source ramp = {.fill = fill_ramp, .spacing_m = {10, 10}, .cols = side, .rows = side};
    scarp_terrain *terrain = scarp_terrain_create(&(scarp_terrain_desc){.base = &ramp}, NULL);
    table path;
    assert_true(flight_make(&path, kind, 600, terrain, NULL));
    scarp_terrain_destroy(terrain);
    return path;
}

static void the_cruise_is_diagonal_at_1000_m_s_and_500_m_above_the_ground(void **state) {
    (void)state;
    table path = flight_over_ramp(FLIGHT_CRUISE, 0);
    for (size_t i = 1; i < path.row_count; i++) {
        const double *row = table_row(&path, i);
        const double *last = table_row(&path, i - 1);
        double step_s = row[PATH_T] - last[PATH_T];
        assert_near(step_s, 1 / 60.0, 1e-9);
        assert_near((row[PATH_X] - last[PATH_X]) / step_s, 707.107, 1e-3);
        assert_near((row[PATH_Z] - last[PATH_Z]) / step_s, 707.107, 1e-3);
        assert_near(row[PATH_Y], row[PATH_X] / 10 + 500, 1e-3);
    }
    table_free(&path);
}

static void every_flight_stays_finite_and_above_a_small_terrain(void **state) {
    (void)state;
    for (flight_kind kind = 0; kind < FLIGHT_COUNT; kind++) {
        table path = flight_over_ramp(kind, 11);
        for (size_t i = 0; i < path.row_count; i++) {
            const double *row = table_row(&path, i);
            bool over = fabs(row[PATH_X] - 50) <= 50 && fabs(row[PATH_Z] - 50) <= 50;
            assert_true(isfinite(row[PATH_Y] + row[PATH_YAW]));
            assert_true(over ? row[PATH_Y] > row[PATH_X] / 10 + 1
                             : kind == FLIGHT_LOW || kind == FLIGHT_CRUISE);
        }
        table_free(&path);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_gives_a_frame_for_each_row_and_the_depth_of_the_last),
        cmocka_unit_test(repeats_give_a_spread_and_compare_notes_every_setting_that_differs),
        cmocka_unit_test(a_built_in_flight_prints_a_table),
        cmocka_unit_test(a_visit_zooms_passes_through_the_night_paints_and_resizes),
        cmocka_unit_test(a_path_of_one_row_is_refused),
        cmocka_unit_test(the_frames_are_not_written_over_the_path),
        cmocka_unit_test(the_cruise_is_diagonal_at_1000_m_s_and_500_m_above_the_ground),
        cmocka_unit_test(every_flight_stays_finite_and_above_a_small_terrain),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
