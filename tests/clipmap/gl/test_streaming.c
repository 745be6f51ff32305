#include "clipmap/gl/streaming_driver.h"
#include "support/hills.h"
#include "support/levels.h"

#include <stdatomic.h>
#include <string.h>

static void wander(hills ground, scarp_upload_method method, double start_m, uint64_t seed) {
    scarp_source source = hills_source(&ground);
    context upload_gl = {0};
    assert_true(method != SCARP_UPLOAD_THREAD || context_open_shared(&upload_gl, NULL));
    scarp_renderer *renderer =
        create(&source, (scarp_renderer_desc){.upload_method = method,
                                              .upload_budget_bytes = 9000,
                                              .upload_context = &upload_gl,
                                              .make_current = context_make_current});
    scarp_vec2 at_m = {start_m, start_m};
    for (int frame = 1; frame <= 300; frame++) {
        double reach_m = frame % 37 ? 90 : 9000;
        at_m.x += random_real(&seed, -reach_m, reach_m);
        at_m.z += random_real(&seed, -reach_m, reach_m);
        scarp_view view = view_from(at_m.x, frame % 100 < 80 ? 0 : 3000, at_m.z);
        step(renderer, view);
        if (frame % 10 == 0) {
            assert_levels_match(renderer, &source); // Even half way, nothing valid is stale.
        }
        if (frame % 50 == 0) {
            load(renderer, view);
            assert_true(assert_levels_match(renderer, &source) > 1000);
        }
    }
    scarp_renderer_destroy(renderer);
    context_close(&upload_gl);
}

static void every_texel_is_right_after_random_walks_and_jumps(void **state) {
    (void)state;
    hills endless = {.spacing_m = 30, .height_m = 900, .filtered = true};
    hills finite = {.spacing_m = 30, .height_m = 900, .cols = 777, .rows = 513};
    wander(endless, SCARP_UPLOAD_DEFAULT, 0, 1);
    wander(endless, SCARP_UPLOAD_ORPHAN, -1e10, 2);
    wander(finite, SCARP_UPLOAD_FULL, 8000, 3);
    wander(finite, GLAD_GL_ARB_buffer_storage ? SCARP_UPLOAD_RING : SCARP_UPLOAD_DIRECT, 200, 4);
    if (GLAD_GL_ARB_buffer_storage) {
        wander(endless, SCARP_UPLOAD_MAPPED, 0, 5);
    }
    wander(endless, SCARP_UPLOAD_THREAD, 200, 6);
}

static void fill_and_note_address(void *user, int level, scarp_box box, void *texels) {
    (void)level;
    memset(texels, 0, (size_t)box_area(box) * sizeof(float));
    atomic_store((atomic_uintptr_t *)user, (uintptr_t)texels);
}

static bool is_in_a_mapped_buffer(uintptr_t address) {
    bool found = false;
    for (GLuint name = 1; name < 4096 && !found; name++) {
        if (glIsBuffer(name)) {
            void *start = NULL;
            GLint bytes = 0;
            glBindBuffer(GL_COPY_READ_BUFFER, name);
            glGetBufferPointerv(GL_COPY_READ_BUFFER, GL_BUFFER_MAP_POINTER, &start);
            glGetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &bytes);
            found = address - (uintptr_t)start < (uintptr_t)bytes;
        }
    }
    glBindBuffer(GL_COPY_READ_BUFFER, 0);
    return found;
}

static void with_mapped_uploads_a_source_fills_the_pixel_buffer_itself(void **state) {
    (void)state;
    atomic_uintptr_t address = 0;
    scarp_source source = {.fill = fill_and_note_address, .user = &address, .spacing_m = {10, 10}};
    bool can_map = GLAD_GL_ARB_buffer_storage;
    scarp_renderer *renderer =
        create(&source, (scarp_renderer_desc){.upload_method = can_map ? SCARP_UPLOAD_MAPPED
                                                                       : SCARP_UPLOAD_ORPHAN});
    load(renderer, view_from(0, 0, 0));
    assert_int_equal(is_in_a_mapped_buffer(address), can_map);
    scarp_renderer_destroy(renderer);
}

static void a_step_uploads_only_its_strip_and_standing_uploads_nothing(void **state) {
    (void)state;
    hills ground = {.spacing_m = 10, .height_m = 100};
    scarp_source source = hills_source(&ground);
    scarp_renderer *renderer = create(&source, (scarp_renderer_desc){0});
    load(renderer, view_from(-40960, 0, -40960));
    load(renderer, view_from(0, 0, 0));
    load(renderer, view_from(1, 0, 1));
    for (int frame = 0; frame < 5; frame++) {
        assert_int_equal(step(renderer, view_from(frame, 0, 1)).uploaded_bytes, 0);
    }
    scarp_stats stats = load(renderer, view_from(50, 0, 1));
    assert_int_equal(stats.uploaded_texels, 4 * SIZE);
    assert_int_equal(stats.uploaded_bytes, sizeof(float) * 4 * SIZE);
    assert_int_equal(level_at(renderer, 0).strips.count, 1);
    scarp_renderer_destroy(renderer);
}

static void uploads_keep_to_the_budget_and_start_with_the_coarsest_level(void **state) {
    (void)state;
    hills ground = {.spacing_m = 200, .height_m = 100};
    scarp_source source = hills_source(&ground);
    scarp_renderer *renderer =
        create(&source, (scarp_renderer_desc){.upload_budget_bytes = 2048, .worker_count = 1});
    int64_t total_bytes = 0;
    scarp_stats stats = {0};
    for (int frame = 0; !stats.loaded; frame++) {
        assert_true(frame < PATIENCE_FRAMES);
        SDL_Delay(1);
        stats = step(renderer, view_from(0, 0, 0));
        assert_in_range(stats.uploaded_bytes, 0, 2048);
        total_bytes += stats.uploaded_bytes;
        for (int index = 0; level_at(renderer, index + 1).active; index++) {
            assert_true(box_area(level_at(renderer, index).valid) <=
                        box_area(level_at(renderer, index + 1).valid));
        }
    }
    const int64_t preview_texels = INT64_C(32) * 32;
    assert_int_equal(total_bytes, (assert_levels_match(renderer, &source) + preview_texels) * 4);
    scarp_renderer_destroy(renderer);
}

typedef struct slow_source {
    scarp_source inner;
    atomic_bool stuck; ///< On the two finest levels.
    atomic_int_least64_t furthest_hint;
} slow_source;

static void fill_slowly(void *user, int level, scarp_box box, void *texels) {
    slow_source *slow = user;
    while (level < 2 && slow->stuck) {
        SDL_Delay(1);
    }
    slow->inner.fill(slow->inner.user, level, box, texels);
}

static void note_hint(void *user, int level, scarp_box box) {
    if (level == 0) {
        ((slow_source *)user)->furthest_hint = box.max.x;
    }
}

static void a_stuck_source_costs_detail_but_no_frame_and_no_hole(void **state) {
    (void)state;
    hills ground = {.spacing_m = 100, .height_m = 100};
    slow_source slow = {.inner = hills_source(&ground)};
    scarp_source source = {.fill = fill_slowly, .user = &slow, .spacing_m = {100, 100}};
    scarp_renderer *renderer = create(&source, (scarp_renderer_desc){0});
    load(renderer, view_from(0, 500, 0));
    slow.stuck = true;
    for (int frame = 1; frame <= 20; frame++) {
        assert_false(step(renderer, view_from(20000, 500, 0)).loaded);
        scarp_renderer_draw(renderer);
        float depth_m[WIDTH_PX * HEIGHT_PX];
        scarp_renderer_read_depth(renderer, depth_m);
        for (int i = 0; i < WIDTH_PX * HEIGHT_PX; i++) {
            assert_near(depth_m[i], 500, 110);
        }
    }
    slow.stuck = false;
    load(renderer, view_from(20000, 500, 0));
    assert_levels_match(renderer, &source);
    scarp_renderer_destroy(renderer);
}

static void the_source_hears_of_the_ground_ahead(void **state) {
    (void)state;
    hills ground = {.spacing_m = 100, .height_m = 100};
    slow_source slow = {.inner = hills_source(&ground)};
    scarp_source source = {
        .fill = fill_slowly, .prefetch = note_hint, .user = &slow, .spacing_m = {100, 100}};
    scarp_renderer *renderer = create(&source, (scarp_renderer_desc){0});
    load(renderer, view_from(0, 0, 0));
    load(renderer, view_from(900, 0, 0));
    for (int wait = 0; wait < PATIENCE_FRAMES && slow.furthest_hint == 0; wait++) {
        SDL_Delay(1);
    }
    assert_true(slow.furthest_hint > level_at(renderer, 0).valid.max.x);
    scarp_renderer_destroy(renderer);
}

static void fine_levels_drop_out_when_the_eye_is_high(void **state) {
    (void)state;
    hills ground = {.spacing_m = 10, .height_m = 100};
    scarp_source source = hills_source(&ground);
    scarp_renderer *renderer = create(&source, (scarp_renderer_desc){0});
    load(renderer, view_from(0, 100, 0));
    assert_true(level_at(renderer, 0).active);
    load(renderer, view_from(0, 2000, 0)); // Levels 2 and 3 reach about 1,200 and 2,400 m.
    assert_false(level_at(renderer, 2).active);
    assert_true(level_at(renderer, 3).active);
    scarp_renderer_destroy(renderer);
}

static void a_climb_through_several_coarsest_levels_never_loses_the_ground(void **state) {
    (void)state;
    hills ground = {.spacing_m = 1000, .height_m = 900};
    scarp_source source = hills_source(&ground);
    scarp_renderer *renderer = create(&source, (scarp_renderer_desc){.upload_budget_bytes = 4096});
    load(renderer, view_from(0, 5000, 0));
    for (int frame = 0; frame < 120; frame++) {
        scarp_view view = view_from(0, 5000 * pow(1.06, 60 - abs(frame - 60)), 0);
        step(renderer, view);
        assert_int_equal(sky_pixels(renderer, view), 0);
    }
    scarp_renderer_destroy(renderer);
}

static void levels_that_grow_with_the_view_keep_their_texels(void **state) {
    (void)state;
    hills ground = {.spacing_m = 100, .height_m = 900};
    slow_source slow = {.inner = hills_source(&ground)};
    scarp_source source = {.fill = fill_slowly, .user = &slow, .spacing_m = {100, 100}};
    scarp_renderer *renderer = create(&source, (scarp_renderer_desc){.size_texels = -1});
    scarp_view view = view_from(-777, 1500, 3333);
    load(renderer, view);
    scarp_level_info small = level_at(renderer, 0);
    slow.stuck = true;
    view.width_px *= 11;
    view.height_px *= 11;
    for (int frame = 0; frame < 6; frame++) {
        assert_false(step(renderer, view).loaded);
        assert_int_equal(sky_pixels(renderer, view), 0);
        assert_true(box_equals(level_at(renderer, 0).valid, small.valid));
    }
    assert_true(level_at(renderer, 0).bounds.size_texels > small.bounds.size_texels);
    slow.stuck = false;
    assert_levels_match(renderer, &source);
    load(renderer, view);
    assert_true(assert_levels_match(renderer, &source) > 4 * box_area(small.valid));
    scarp_renderer_destroy(renderer);
}

static void after_a_long_jump_one_small_piece_brings_the_ground_back(void **state) {
    (void)state;
    hills ground = {.spacing_m = 100, .height_m = 900};
    scarp_source source = hills_source(&ground);
    scarp_renderer *renderer =
        create(&source, (scarp_renderer_desc){.upload_budget_bytes = 4096, .worker_count = 1});
    load(renderer, view_from(0, 1500, 0));
    scarp_view view = view_from(3e7, 1500, 0);
    int64_t bytes = 0;
    for (int frame = 0; bytes == 0; frame++) {
        assert_true(frame < PATIENCE_FRAMES);
        SDL_Delay(1);
        bytes = step(renderer, view).uploaded_bytes;
    }
    assert_int_equal(sky_pixels(renderer, view), 0);
    scarp_renderer_destroy(renderer);
}

static void a_level_that_stays_idle_gives_up_its_texture(void **state) {
    (void)state;
    hills ground = {.spacing_m = 10, .height_m = 100};
    scarp_source source = hills_source(&ground);
    scarp_renderer *renderer = create(&source, (scarp_renderer_desc){0});
    load(renderer, view_from(0, 100, 0));
    for (int frame = 0; frame < 700; frame++) {
        step(renderer, view_from(0, 5000, 0));
        assert_true(frame > 100 || level_at(renderer, 0).texture);
    }
    assert_int_equal(level_at(renderer, 0).texture, 0);
    load(renderer, view_from(0, 100, 0));
    assert_true(level_at(renderer, 0).active);
    assert_levels_match(renderer, &source);
    scarp_renderer_destroy(renderer);
}

static bool change_when_stuck(void *user, uint64_t *revision, scarp_area *area_m) {
    bool is_new = ((slow_source *)user)->stuck && *revision == 0;
    *revision += is_new;
    *area_m = (scarp_area){{0, 0}, {200, 200}};
    return is_new;
}

static void a_view_is_not_loaded_while_a_change_is_on_its_way(void **state) {
    (void)state;
    hills ground = {.spacing_m = 100, .height_m = 100};
    slow_source slow = {.inner = hills_source(&ground)};
    scarp_source source = {
        .fill = fill_slowly, .changed = change_when_stuck, .user = &slow, .spacing_m = {100, 100}};
    scarp_renderer *renderer = create(&source, (scarp_renderer_desc){0});
    load(renderer, view_from(0, 500, 0));
    slow.stuck = true;
    bool was_loaded = false;
    for (int frame = 0; frame < 10; frame++) {
        was_loaded |= step(renderer, view_from(0, 500, 0)).loaded;
    }
    slow.stuck = false;
    assert_false(was_loaded);
    load(renderer, view_from(0, 500, 0));
    scarp_renderer_destroy(renderer);
}

static void blocked_fills_do_not_starve_the_other_levels(void **state) {
    (void)state;
    hills ground = {.spacing_m = 100, .height_m = 100};
    slow_source slow = {.inner = hills_source(&ground)};
    scarp_source source = {.fill = fill_slowly, .user = &slow, .spacing_m = {100, 100}};
    scarp_renderer *renderer =
        create(&source, (scarp_renderer_desc){.upload_budget_bytes = 1024, .worker_count = 2});
    load(renderer, view_from(0, 500, 0));
    slow.stuck = true;
    for (int64_t x = 100; x <= 300; x += 100) { // In texels of level 2.
        for (int frame = 0; !holds(renderer, 2, x, 0); frame++) {
            step_patiently(renderer, view_from(400.0 * (double)x, 500, 0), frame);
        }
    }
    slow.stuck = false;
    scarp_renderer_destroy(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        gl_test(every_texel_is_right_after_random_walks_and_jumps),
        gl_test(with_mapped_uploads_a_source_fills_the_pixel_buffer_itself),
        gl_test(a_step_uploads_only_its_strip_and_standing_uploads_nothing),
        gl_test(uploads_keep_to_the_budget_and_start_with_the_coarsest_level),
        gl_test(a_stuck_source_costs_detail_but_no_frame_and_no_hole),
        gl_test(the_source_hears_of_the_ground_ahead),
        gl_test(fine_levels_drop_out_when_the_eye_is_high),
        gl_test(a_climb_through_several_coarsest_levels_never_loses_the_ground),
        gl_test(levels_that_grow_with_the_view_keep_their_texels),
        gl_test(after_a_long_jump_one_small_piece_brings_the_ground_back),
        gl_test(a_level_that_stays_idle_gives_up_its_texture),
        gl_test(a_view_is_not_loaded_while_a_change_is_on_its_way),
        gl_test(blocked_fills_do_not_starve_the_other_levels),
    };
    return run_gl_tests(tests);
}
