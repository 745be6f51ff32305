#include "shading/gl/peak_scene.h"
#include "support/grounds.h"

#include <SDL.h>
#include <string.h>

static shot first;
static shot second;

static scarp_vec3 on_the_plain(double bearing_rad, double out_m) {
    return (scarp_vec3){PEAK_M.x + out_m * sin(bearing_rad), PLAIN_M,
                        PEAK_M.z - out_m * cos(bearing_rad)};
}

static void a_peaks_shadow_has_the_length_that_the_suns_angle_gives(void **state) {
    (void)state;
    // For 40 degrees north and a declination of 6: the hour, the sun's elevation and its azimuth.
    const double suns[][3] = {{17, 15.33, 264.9}, {8, 26.64, 105.5}};
    double height_m = 0;
    scarp_source source = peak_source(&height_m);
    scarp_renderer *renderer = shot_renderer(&source, 512);
    for (int i = 0; i < 4; i++) {
        scarp_look look = BARE;
        look.quality = SCARP_QUALITY_MEDIUM;
        look.no_clouds = true;
        look.time_h = suns[i / 2][0];
        double length_m = 1000 / tan(suns[i / 2][1] * RADIANS_PER_DEG) + TOP_RADIUS_M;
        double away_rad = (suns[i / 2][2] + 180) * RADIANS_PER_DEG;
        // From low down the peak is outside the level that shades the tip, and several above it.
        scarp_vec3 tip_m = on_the_plain(away_rad, length_m);
        scarp_view view = looking_down(tip_m.x, i % 2 ? 500 : 2500, tip_m.z);
        height_m = 0;
        shot_take_with(&first, renderer, view, &look);
        height_m = 1000;
        shot_take_with(&second, renderer, view, &look);
        // The exposure follows what is in view, so each picture is held to its own sunlit ground.
        scarp_vec3 lit_m = on_the_plain(away_rad + 200 / length_m, length_m);
        double exposed = (double)colour_at(&second, lit_m)[0] / colour_at(&first, lit_m)[0];
        for (int side = -1; side <= 1; side += 2) {
            scarp_vec3 at_m = on_the_plain(away_rad, length_m * (1 + 0.05 * side));
            double kept = (double)colour_at(&second, at_m)[0] / colour_at(&first, at_m)[0];
            assert_near(kept / exposed, side < 0 ? 0.5 : 1, side < 0 ? 0.3 : 0.06);
        }
    }
    scarp_renderer_destroy(renderer);
}

static void ground_that_changed_is_lit_as_after_a_fresh_start(void **state) {
    (void)state;
    scarp_look look = BARE;
    look.time_h = 17;
    scarp_view view = looking_down(PEAK_M.x + 1500, 7000, PEAK_M.z);
    double height_m = 0;
    scarp_source source = peak_source(&height_m);
    scarp_renderer *renderer = shot_renderer(&source, 256);
    shot_take_with(&first, renderer, view, &look);
    height_m = 1000;
    shot_take_with(&first, renderer, view, &look);
    scarp_renderer_destroy(renderer);
    renderer = shot_renderer(&source, 256);
    shot_take_with(&second, renderer, view, &look);
    assert_near(shot_difference(&first, &second), 0, 0.01);
    scarp_renderer_destroy(renderer);
}

static void firelight_falls_off_with_the_square_of_the_distance(void **state) {
    (void)state;
    double height_m = 0;
    scarp_source source = peak_source(&height_m);
    scarp_renderer *renderer = shot_renderer(&source, 64);
    scarp_fire fire = {{5000, PLAIN_M + 3, 5000}, 0.1F, 0.3F, .brightness = 4};
    scarp_look look = BARE;
    look.time_h = 24;
    look.fires = &fire;
    look.fire_count = 1;
    scarp_view view = looking_down(5000, PLAIN_M + 30, 5000);
    shot_take_with(&first, renderer, view, &look);
    int before = 256;
    for (int out_m = 2; out_m <= 16; out_m *= 2) {
        int red = colour_at(&first, (scarp_vec3){5000 + out_m, PLAIN_M, 5000})[0];
        assert_in_range(red, 1, before - 8);
        before = red;
    }
    // Twice as far from one spot, along the same line, and four times as bright.
    scarp_vec3 spot_m = {5004, PLAIN_M, 5000};
    fire.foot_m = (scarp_vec3){4996, PLAIN_M + 6.15, 5000};
    fire.brightness *= 4;
    shot_take_with(&second, renderer, view, &look);
    assert_near(colour_at(&second, spot_m)[0], colour_at(&first, spot_m)[0], 3);
    assert_true(colour_at(&first, spot_m)[0] > 1.5 * colour_at(&first, spot_m)[2]);
    scarp_renderer_destroy(renderer);
}

static void no_seam_shows_between_levels(void **state) {
    (void)state;
    // Small levels put several hand-overs where large ones have none.
    hills ground = {.spacing_m = 4, .height_m = 150, .filtered = true};
    scarp_source source = hills_source(&ground);
    scarp_view view = looking_down(300, hills_surface_m(&ground, 300, 500) + 150, 500);
    view.camera.pitch_deg = -35;
    for (int i = 0; i < 2; i++) {
        scarp_renderer *renderer = shot_renderer(&source, i ? 256 : 128);
        scarp_look look = BARE;
        look.no_sea = true;
        look.time_h = 10;
        shot_take_with(i ? &second : &first, renderer, view, &look);
        scarp_renderer_destroy(renderer);
    }
    enum { BANDS = 24 };
    double sums[BANDS][2] = {{0}};
    for (int pixel = 0; pixel < SHOT_PIXELS; pixel++) {
        scarp_vec3 at_m = shot_point_m(&first, pixel, first.depth_m[pixel]);
        double distance_m = hypot(hypot(at_m.x - 300, at_m.z - 500), at_m.y - view.camera.eye_m.y);
        int band = (int)(12 * log2(fmax(distance_m, 180) / 180));
        if (band < BANDS) {
            sums[band][0] += first.colours[pixel][0];
            sums[band][1] += second.colours[pixel][0];
        }
    }
    // The levels' own mottling moves a narrow band's mean by up to 2%, wherever the hand-overs are.
    for (int band = 1; band < BANDS; band++) {
        assert_near(sums[band][0] / sums[band][1], sums[band - 1][0] / sums[band - 1][1], 0.03);
    }
}

static void a_flight_through_the_day_ends_on_the_picture_of_a_fresh_start(void **state) {
    (void)state;
    hills ground = {.spacing_m = 30, .height_m = 2500, .cols = 900, .rows = 700};
    scarp_source source = hills_source(&ground);
    scarp_renderer *renderer = shot_renderer(&source, 128);
    scarp_look look = BARE;
    scarp_view view = looking_down(0, 0, 0);
    // The sun moves during the first steps, and the later ones only bring in strips.
    for (int step = 0; step < 30 || !scarp_renderer_stats(renderer).loaded; step++) {
        double along = fmin(step, 29);
        scarp_vec2 at_m = {15000 - 170 * along, 9000 + 110 * along};
        view.camera = (scarp_camera){
            {at_m.x, hills_surface_m(&ground, at_m.x, at_m.z) + 900, at_m.z}, 240, -35, 0, 0};
        look.time_h = 15 + 0.5 * fmin(step, 4);
        assert_int_equal(scarp_renderer_update(renderer, &view, &look, NULL), SCARP_OK);
        assert_true(step < 10000);
        SDL_Delay(2);
    }
    shot_take_with(&first, renderer, view,
                   &look); // A load sets the exposure at once.
    scarp_renderer_destroy(renderer);
    renderer = shot_renderer(&source, 128);
    shot_take_with(&second, renderer, view, &look);
    assert_near(shot_difference(&first, &second), 0, 1);
    scarp_renderer_destroy(renderer);
}

static void maps_show_the_colours_of_their_legends(void **state) {
    (void)state;
    double height_m = 700;
    scarp_source source = peak_source(&height_m);
    scarp_renderer *renderer = shot_renderer(&source, 256);
    scarp_look look = {.map = SCARP_MAP_HEIGHT, .low_m = PLAIN_M, .high_m = PLAIN_M + height_m};
    scarp_view view = looking_down(PEAK_M.x, 2500, PEAK_M.z);
    shot_take_with(&first, renderer, view, &look);
    scarp_legend heights = scarp_look_legend(&look);
    look.map = SCARP_MAP_SLOPE;
    shot_take_with(&second, renderer, view, &look);
    scarp_legend slopes = scarp_look_legend(&look);
    const uint8_t *side = colour_at(&second, (scarp_vec3){PEAK_M.x - 400, 550, PEAK_M.z});
    for (int i = 0; i < 3; i++) {
        assert_near(colour_at(&first, on_the_plain(1.5, 2000))[i], heights.colours[0][i], 3);
        assert_near(colour_at(&first, (scarp_vec3){PEAK_M.x, 800, PEAK_M.z})[i],
                    heights.colours[SCARP_LEGEND_COLOURS - 1][i], 3);
        assert_near(side[i], 0.5 * (slopes.colours[4][i] + slopes.colours[5][i]), 8);
        assert_near(colour_at(&second, (scarp_vec3){PEAK_M.x + 400, 550, PEAK_M.z})[i], side[i], 3);
    }
    scarp_renderer_destroy(renderer);
}

static void the_sea_lies_at_its_level_and_ends_at_the_shore(void **state) {
    (void)state;
    double height_m = 1000;
    scarp_source source = peak_source(&height_m);
    scarp_renderer *renderer = shot_renderer(&source, 256);
    scarp_look look = BARE;
    look.sea_level_m = 400;
    shot_take_with(&first, renderer, looking_down(PEAK_M.x, 2400, PEAK_M.z), &look);
    // The cone meets this sea 850 m from its axis.
    const uint8_t *land = colour_at(&first, (scarp_vec3){PEAK_M.x - 800, 450, PEAK_M.z});
    const uint8_t *sea = colour_at(&first, (scarp_vec3){PEAK_M.x - 900, 400, PEAK_M.z});
    assert_true(land[0] > land[2] && sea[2] > sea[0]);
    assert_near(first.depth_m[SHOT_PIXELS / 2 + 40], 2000, 25);
    scarp_renderer_destroy(renderer);
}

static void contours_lie_at_their_height_and_stay_whole_on_magnified_texels(void **state) {
    (void)state;
    // A texel is 1,500 pixels wide, so filtering with 8-bit weights would step every 6 pixels.
    plane ground = {{1000, 1000}, PLAIN_M, 0.1, 0};
    scarp_source source = plane_source(&ground);
    scarp_renderer *renderer = shot_renderer(&source, 64);
    scarp_look look = {.map = SCARP_MAP_CONTOURS, .high_m = 2000, .contour_m = 10};
    shot_take_with(&first, renderer, looking_down(490, PLAIN_M + 150, 300), &look);
    for (int z_m = 260; z_m <= 340; z_m++) {
        int paper = colour_at(&first, (scarp_vec3){497, PLAIN_M + 49.7, z_m})[2];
        assert_true(colour_at(&first, (scarp_vec3){500, PLAIN_M + 50, z_m})[2] < paper - 60);
    }
    scarp_renderer_destroy(renderer);
}

/// Hills that the test can spoil.
static struct {
    hills ground;
    float hole_m; ///< The height of the texel at (1920, 1920) m.
    bool is_empty;
    uint64_t revision;
} faulty = {.ground = {.spacing_m = 10, .height_m = 900, .cols = 400, .rows = 400}};

static void fill_faulty(void *user, int level, scarp_box box, void *texels) {
    hills_source(&faulty.ground).fill(user, level, box, texels);
    float *height_m = texels;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++, height_m++) {
            bool is_hole = x == z && ldexp((double)x, level) == 192;
            *height_m = faulty.is_empty ? NAN : is_hole ? faulty.hole_m : *height_m + 1000;
        }
    }
}

static bool faulty_changed(void *user, uint64_t *revision, scarp_area *area_m) {
    (void)user;
    bool changed = *revision != faulty.revision;
    *revision = faulty.revision;
    *area_m = (scarp_area){{0, 0}, {4000, 4000}};
    return changed;
}

static scarp_renderer *on_faulty_hills(float hole_m) {
    faulty.hole_m = hole_m;
    scarp_source source = hills_source(&faulty.ground);
    source.fill = fill_faulty;
    source.changed = faulty_changed;
    return shot_renderer(&source, 128);
}

static void look_at_the_hole(shot *taken, scarp_renderer *renderer) {
    double ground_m = 1000 + hills_surface_m(&faulty.ground, 2000, 2000);
    scarp_view view = {.camera = {{2000, ground_m + 80, 2000}, -45, .pitch_deg = -30}};
    shot_take_with(taken, renderer, view, &(scarp_look){.quality = SCARP_QUALITY_LOW});
}

static void an_infinite_height_looks_like_one_with_no_data(void **state) {
    (void)state;
    const float holes_m[] = {NAN, INFINITY, -INFINITY};
    for (int i = 0; i < 3; i++) {
        scarp_renderer *renderer = on_faulty_hills(holes_m[i]);
        look_at_the_hole(i ? &second : &first, renderer);
        assert_near(shot_difference(&first, i ? &second : &first), 0, 0.01);
        scarp_renderer_destroy(renderer);
    }
}

static void a_source_that_starts_empty_looks_right_once_it_has_data(void **state) {
    (void)state;
    faulty.is_empty = true;
    scarp_renderer *renderer = on_faulty_hills(NAN);
    look_at_the_hole(&first, renderer);
    faulty.is_empty = false;
    faulty.revision++;
    look_at_the_hole(&first, renderer);
    scarp_renderer_destroy(renderer);
    renderer = on_faulty_hills(NAN);
    look_at_the_hole(&second, renderer);
    assert_near(shot_difference(&first, &second), 0, 0.5);
    scarp_renderer_destroy(renderer);
}

static void ridges_are_anti_aliased_whatever_else_the_look_holds(void **state) {
    (void)state;
    double height_m = 1000;
    scarp_source source = peak_source(&height_m);
    scarp_renderer *renderer = shot_renderer(&source, 128);
    scarp_fire fire = {{NAN, 0, 0}, INFINITY, -1, NAN, NAN, .brightness = NAN};
    scarp_look look = {.time_h = 7,
                       .ground = (scarp_ground)77,
                       .map = (scarp_map)77,
                       .clock_s = NAN,
                       .wind_m_s = {INFINITY, NAN},
                       .low_m = INFINITY,
                       .sea_level_m = NAN,
                       .no_clouds = true,
                       .no_scatter = true,
                       .fires = &fire,
                       .fire_count = 1};
    scarp_view view = {.camera = {{PEAK_M.x - 2200, 200, PEAK_M.z}, .yaw_deg = 90, .pitch_deg = 10},
                       SHOT_WIDTH_PX,
                       SHOT_HEIGHT_PX,
                       .error_px = 0};
    shot_take_with(&first, renderer, view, &look);
    if (scarp_renderer_stats(renderer).mesh == SCARP_MESH_GPU) {
        GLuint many = gl_test_multisampled();
        assert_int_equal(scarp_renderer_load(renderer, &view, &look, NULL), SCARP_OK);
        scarp_renderer_draw(renderer);
        gl_test_resolve(many);
        glReadPixels(0, 0, SHOT_WIDTH_PX, SHOT_HEIGHT_PX, GL_RGBA, GL_UNSIGNED_BYTE, first.colours);
    }
    int mixed = 0;
    for (int column = 115; column < 145; column++) {
        int pixel = column;
        while (first.depth_m[pixel] > 0) {
            pixel += SHOT_WIDTH_PX;
        }
        // Multisampling may mix the last pixel of the ground, in place of the first of the sky.
        int ground = first.colours[pixel - 2 * SHOT_WIDTH_PX][2];
        int sky = first.colours[pixel + 2 * SHOT_WIDTH_PX][2];
        int lower = first.colours[pixel - SHOT_WIDTH_PX][2];
        int upper = first.colours[pixel][2];
        mixed +=
            (lower > ground + 10 && lower < sky - 10) || (upper > ground + 10 && upper < sky - 10);
    }
    assert_in_range(mixed, 18, 30);
    scarp_renderer_destroy(renderer);
}

static void a_block_has_sides_and_casts_its_shadow_away_from_the_sun(void **state) {
    (void)state;
    double height_m = 0;
    scarp_source source = peak_source(&height_m);
    scarp_renderer *renderer = shot_renderer(&source, 64);
    scarp_look look = BARE;
    look.block_m = 2000;
    scarp_view view = {.camera = {{10240, 20000, 45000}, .pitch_deg = -30}};
    shot_take_with(&first, renderer, view, &look);
    scarp_vec3 side = shot_project(&first, (scarp_vec3){10240, -1000, 20480});
    assert_near(first.depth_m[(int)side.y * SHOT_WIDTH_PX + (int)side.x], side.z, 0.01 * side.z);
    int west = colour_at(&first, (scarp_vec3){-2000, -2000, 19500})[1];
    int east = colour_at(&first, (scarp_vec3){22480, -2000, 19500})[1];
    assert_true(east < west - 30);
    scarp_renderer_destroy(renderer);
}

static void a_turn_ends_on_the_picture_of_a_fresh_start(void **state) {
    (void)state;
    hills ground = {.spacing_m = 4, .height_m = 150, .filtered = true};
    scarp_source source = hills_source(&ground);
    scarp_look look = {.low_m = -200, .high_m = 200, .no_sea = true, .no_scatter = true};
    scarp_view view = {.camera = {.eye_m = {0, 250, 0}}};
    scarp_renderer *renderer = shot_renderer(&source, 64);
    // The last lens is long enough for a window of the clouds' panorama.
    for (int i = 0; i < 4; i++) {
        view.camera = (scarp_camera){view.camera.eye_m, 70.0 * i, 1, .fov_deg = i < 2 ? 60 : 6};
        shot_take_with(&first, renderer, view, &look);
    }
    scarp_renderer_destroy(renderer);
    renderer = shot_renderer(&source, 64);
    shot_take_with(&second, renderer, view, &look);
    assert_near(shot_difference(&first, &second), 0, 0.5);
    scarp_renderer_destroy(renderer);
}

static void long_shadows_from_behind_the_eye_are_those_of_a_full_turn(void **state) {
    (void)state;
    double height_m = 1000;
    scarp_source source = peak_source(&height_m);
    scarp_look look = BARE;
    look.sun = (scarp_vec3){-1, 0.25, 0.1};
    for (int turns = 0; turns <= 4; turns += 4) {
        scarp_renderer *renderer = shot_renderer(&source, 256);
        for (int i = turns; i >= 0; i--) {
            scarp_camera camera = {
                {PEAK_M.x + 2600, 300, PEAK_M.z}, 80 + 72.0 * i, .pitch_deg = -15};
            shot_take_with(turns ? &second : &first, renderer, (scarp_view){.camera = camera},
                           &look);
        }
        scarp_renderer_destroy(renderer);
    }
    assert_near(shot_difference(&first, &second), 0, 0.002);
    int shaded = colour_at(&first, (scarp_vec3){PEAK_M.x + 3100, PLAIN_M, PEAK_M.z - 310})[0];
    int lit = colour_at(&first, (scarp_vec3){PEAK_M.x + 3100, PLAIN_M, PEAK_M.z + 250})[0];
    assert_true(shaded < 0.8 * lit);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(a_peaks_shadow_has_the_length_that_the_suns_angle_gives),
        gl_test(ground_that_changed_is_lit_as_after_a_fresh_start),
        gl_test(firelight_falls_off_with_the_square_of_the_distance),
        gl_test(no_seam_shows_between_levels),
        gl_test(a_flight_through_the_day_ends_on_the_picture_of_a_fresh_start),
        gl_test(maps_show_the_colours_of_their_legends),
        gl_test(the_sea_lies_at_its_level_and_ends_at_the_shore),
        gl_test(contours_lie_at_their_height_and_stay_whole_on_magnified_texels),
        gl_test(an_infinite_height_looks_like_one_with_no_data),
        gl_test(a_source_that_starts_empty_looks_right_once_it_has_data),
        gl_test(a_block_has_sides_and_casts_its_shadow_away_from_the_sun),
        gl_test(a_turn_ends_on_the_picture_of_a_fresh_start),
        gl_test(long_shadows_from_behind_the_eye_are_those_of_a_full_turn),
        gl_test(ridges_are_anti_aliased_whatever_else_the_look_holds),
    };
    return run_gl_tests(tests);
}
