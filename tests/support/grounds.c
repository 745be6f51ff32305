#include "support/grounds.h"

#include "base/box.h"
#include "support/run.h"

#include <stdlib.h>

static void fill_plane(void *user, int level, scarp_box box, void *texels) {
    const plane *ground = user;
    float *heights_m = texels;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            double rise_m = (double)x * ground->spacing_m.x * ground->slope_x +
                            (double)z * ground->spacing_m.z * ground->slope_z;
            *heights_m++ = (float)(ground->height_m + ldexp(rise_m, level));
        }
    }
}

scarp_source plane_source(plane *ground) {
    return (scarp_source){.fill = fill_plane, .user = ground, .spacing_m = ground->spacing_m};
}

scarp_dataset *hills_dataset(hills *ground) {
    const char *path = "hills.r32";
    scarp_source source = hills_source(ground);
    float *heights_m = fill_box(&source, 0, scarp_source_extent(&source, 0));
    write_bytes(path, heights_m, (size_t)(ground->cols * ground->rows) * sizeof *heights_m);
    free(heights_m);
    scarp_error error;
    scarp_dataset *dataset = scarp_dataset_open(&(scarp_dataset_desc){.paths = &path,
                                                                      .path_count = 1,
                                                                      .spacing_m = source.spacing_m,
                                                                      .raw_cols = ground->cols,
                                                                      .raw_rows = ground->rows},
                                                &error);
    if (!dataset) {
        fail_msg("%s", error.message);
    }
    return dataset;
}

scarp_terrain *terrain_on(const scarp_source *base, double detail) {
    scarp_error error;
    scarp_terrain *terrain =
        scarp_terrain_create(&(scarp_terrain_desc){.base = base, .detail = detail}, &error);
    if (!terrain) {
        fail_msg("%s", error.message);
    }
    return terrain;
}

void must_edit(scarp_terrain *terrain, scarp_brush brush) {
    scarp_error error;
    if (scarp_terrain_edit(terrain, &brush, &error) != SCARP_OK) {
        fail_msg("%s", error.message);
    }
}

static scarp_vec2 random_point(uint64_t *seed, scarp_area within_m) {
    double x_m = random_real(seed, within_m.min.x, within_m.max.x);
    return (scarp_vec2){x_m, random_real(seed, within_m.min.z, within_m.max.z)};
}

scarp_brush random_brush(uint64_t *seed, scarp_area within_m, double largest_m) {
    scarp_brush brush = {.centre_m = random_point(seed, within_m)};
    brush.kind = (scarp_brush_kind)random_int(seed, SCARP_BRUSH_RAISE, SCARP_BRUSH_FLATTEN);
    brush.radius_m = pow(largest_m, random_real(seed, 0, 1));
    brush.strength = random_real(seed, 0.2, brush.kind <= SCARP_BRUSH_LOWER ? 60 : 1);
    brush.target_m = random_real(seed, -100, 300);
    return brush;
}

float *fill_box(const scarp_source *source, int level, scarp_box box) {
    float *heights_m = malloc((size_t)max_i64(box_area(box), 1) * sizeof *heights_m);
    if (!heights_m) {
        fail_msg("out of memory");
    }
    source->fill(source->user, level, box, heights_m);
    return heights_m;
}

double level_surface_m(const scarp_source *source, int level, scarp_vec2 at_m) {
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, level);
    scarp_texel cell = {texel_floor(at_m.x / spacing_m.x), texel_floor(at_m.z / spacing_m.z)};
    scarp_box corners = {cell, {cell.x + 2, cell.z + 2}};
    if (!box_equals(corners, box_intersect(corners, scarp_source_extent(source, level)))) {
        return NAN;
    }
    float h[4];
    source->fill(source->user, level, corners, h);
    double u = at_m.x / spacing_m.x - (double)cell.x;
    double v = at_m.z / spacing_m.z - (double)cell.z;
    if ((cell.x + cell.z) % 2 == 0) {
        return u > v ? (1 - u) * h[0] + (u - v) * h[1] + v * h[3]
                     : (1 - v) * h[0] + (v - u) * h[2] + u * h[3];
    }
    return u + v < 1 ? (1 - u - v) * h[0] + u * h[1] + v * h[2]
                     : (u + v - 1) * h[3] + (1 - v) * h[1] + (1 - u) * h[2];
}

void assert_boxes_agree(const scarp_source *source, int level, scarp_texel centre, uint64_t *seed) {
    scarp_box whole = box_intersect(box_grow((scarp_box){centre, centre}, 70),
                                    scarp_source_extent(source, level));
    float *all_m = fill_box(source, level, whole);
    for (int round = 0; round < 12; round++) {
        scarp_box part = whole;
        part.min.x = random_int(seed, whole.min.x, whole.max.x - 1);
        part.min.z = random_int(seed, whole.min.z, whole.max.z - 1);
        part.max.x = part.min.x + random_int(seed, 1, round % 2 ? 5 : 140);
        part.max.z = part.min.z + random_int(seed, 1, round % 3 ? 5 : 140);
        part = box_intersect(part, whole);
        float *some_m = fill_box(source, level, part);
        for (int64_t i = 0; i < box_area(part); i++) {
            int64_t x = part.min.x - whole.min.x + i % box_width(part);
            int64_t z = part.min.z - whole.min.z + i / box_width(part);
            float expected_m = all_m[z * box_width(whole) + x];
            assert_true(some_m[i] == expected_m || (isnan(some_m[i]) && isnan(expected_m)));
        }
        free(some_m);
    }
    free(all_m);
}

static void check_range(const scarp_source *source, int level, scarp_box box, uint64_t *seed) {
    scarp_range range;
    assert_true(source->range(source->user, level, box, &range));
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, level);
    scarp_area area_m = {
        {(double)box.min.x * spacing_m.x, (double)box.min.z * spacing_m.z},
        {(double)(box.max.x - 1) * spacing_m.x, (double)(box.max.z - 1) * spacing_m.z}};
    for (int i = 0; i < 4; i++) {
        scarp_vec2 at_m = random_point(seed, area_m);
        int finer =
            i % 2 ? source->finest_level : (int)random_int(seed, source->finest_level, level);
        double fine_m = level_surface_m(source, finer, at_m);
        double off_m = fabs(fine_m - level_surface_m(source, level, at_m));
        if (fine_m < range.min_m || fine_m > range.max_m || off_m > range.error_m) {
            fail_msg("level %d is at %g m and %g m off level %d, whose range is %g to %g within %g",
                     finer, fine_m, off_m, level, range.min_m, range.max_m, range.error_m);
        }
    }
}

void assert_ranges_hold(const scarp_source *source, scarp_area within_m, int count,
                        uint64_t *seed) {
    for (int round = 0; round < count; round++) {
        int level = (int)random_int(seed, source->finest_level, 9);
        scarp_vec2 at_m = random_point(seed, within_m);
        scarp_vec2 spacing_m = scarp_source_spacing_m(source, level);
        scarp_texel min = {texel_floor(at_m.x / spacing_m.x), texel_floor(at_m.z / spacing_m.z)};
        int64_t size = random_int(seed, 2, round % 4 ? 4 : 60);
        scarp_box box = {min, {min.x + size, min.z + size}};
        check_range(source, level, box_intersect(box, scarp_source_extent(source, level)), seed);
    }
}
