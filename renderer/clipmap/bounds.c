#include "base/box.h"

#include <scarp/bounds.h>

enum { DEFAULT_SIZE_TEXELS = 1024, DEFAULT_MULTIPLE_TEXELS = 4 };

/// A half-open interval on one axis.
typedef struct span {
    int64_t min, max;
} span;

static int64_t follow(int64_t centre, int64_t wanted, int64_t multiple) {
    int64_t ahead = clamp_i64(wanted, -TEXEL_LIMIT, TEXEL_LIMIT) - centre;
    int64_t steps = floor_div(ahead, multiple);
    // The margin reaches one step behind the centre, so a move back takes one step fewer.
    return centre + (steps < 0 ? steps + 1 : steps) * multiple;
}

static int64_t start(int64_t wanted, int64_t multiple) {
    wanted = clamp_i64(wanted, -TEXEL_LIMIT, TEXEL_LIMIT);
    return wanted % multiple == 0 ? wanted : follow(0, wanted, multiple);
}

/// The part of `now` that `kept`, which lies at one of its ends, does not cover.
static span entered(span now, span kept) {
    return kept.min > now.min ? (span){now.min, kept.min} : (span){kept.max, now.max};
}

static scarp_box box_of(span x, span z) {
    return (scarp_box){{x.min, z.min}, {x.max, z.max}};
}

/// Cuts a span of at most `size` texels at the seam, and returns the number of pieces.
static int cut(span whole, int64_t size, span pieces[2]) {
    int64_t seam = whole.min - floor_mod(whole.min, size) + size;
    pieces[0] = (span){whole.min, min_i64(seam, whole.max)};
    pieces[1] = (span){seam, whole.max};
    return seam < whole.max ? 2 : 1;
}

static span stored(span world, int64_t size) {
    int64_t start = floor_mod(world.min, size);
    return (span){start, start + (world.max - world.min)};
}

scarp_bounds_desc scarp_bounds_defaults(void) {
    return (scarp_bounds_desc){.size_texels = DEFAULT_SIZE_TEXELS,
                               .multiple_texels = DEFAULT_MULTIPLE_TEXELS,
                               .metres_per_texel = 1};
}

scarp_bounds scarp_bounds_make(const scarp_bounds_desc *desc) {
    scarp_bounds_desc given = desc ? *desc : scarp_bounds_defaults();
    bool has_scale = given.metres_per_texel > 0 && isfinite(given.metres_per_texel);
    scarp_bounds bounds = {
        .size_texels = given.size_texels > 0 ? given.size_texels : DEFAULT_SIZE_TEXELS,
        .multiple_texels = given.multiple_texels > 0 ? given.multiple_texels : 1,
        .metres_per_texel = has_scale ? given.metres_per_texel : 1,
    };
    bounds.centre = (scarp_texel){start(given.centre.x, bounds.multiple_texels),
                                  start(given.centre.z, bounds.multiple_texels)};
    return bounds;
}

scarp_strips scarp_bounds_move(scarp_bounds *bounds, scarp_texel wanted) {
    scarp_box before = scarp_bounds_window(bounds);
    bounds->centre.x = follow(bounds->centre.x, wanted.x, bounds->multiple_texels);
    bounds->centre.z = follow(bounds->centre.z, wanted.z, bounds->multiple_texels);
    scarp_box now = scarp_bounds_window(bounds);

    scarp_strips strips = {.untouched = box_intersect(before, now)};
    if (box_is_empty(strips.untouched)) {
        strips.boxes[strips.count++] = now;
        return strips;
    }
    span now_x = {now.min.x, now.max.x};
    span now_z = {now.min.z, now.max.z};
    span kept_x = {strips.untouched.min.x, strips.untouched.max.x};
    span kept_z = {strips.untouched.min.z, strips.untouched.max.z};
    // The row strip takes the shared corner, because rows are the cheaper to upload.
    if (now.min.z != before.min.z) {
        strips.boxes[strips.count++] = box_of(now_x, entered(now_z, kept_z));
    }
    if (now.min.x != before.min.x) {
        strips.boxes[strips.count++] = box_of(entered(now_x, kept_x), kept_z);
    }
    return strips;
}

scarp_strips scarp_bounds_move_m(scarp_bounds *bounds, scarp_vec2 wanted_m) {
    if (isnan(wanted_m.x) || isnan(wanted_m.z)) {
        return scarp_bounds_move(bounds, bounds->centre);
    }
    scarp_texel wanted = {texel_floor(round(wanted_m.x / bounds->metres_per_texel)),
                          texel_floor(round(wanted_m.z / bounds->metres_per_texel))};
    return scarp_bounds_move(bounds, wanted);
}

scarp_regions scarp_bounds_wrap(const scarp_bounds *bounds, scarp_box box) {
    scarp_regions wrapped = {0};
    box = box_intersect(box, scarp_bounds_window(bounds));
    if (box_is_empty(box)) {
        return wrapped;
    }
    int64_t size = bounds->size_texels;
    span xs[2];
    span zs[2];
    int x_count = cut((span){box.min.x, box.max.x}, size, xs);
    int z_count = cut((span){box.min.z, box.max.z}, size, zs);
    for (int z = 0; z < z_count; z++) {
        for (int x = 0; x < x_count; x++) {
            wrapped.regions[wrapped.count++] = (scarp_region){
                box_of(xs[x], zs[z]), box_of(stored(xs[x], size), stored(zs[z], size))};
        }
    }
    return wrapped;
}

scarp_regions scarp_bounds_wrap_m(const scarp_bounds *bounds, scarp_area area_m) {
    if (!(area_m.min.x < area_m.max.x && area_m.min.z < area_m.max.z)) {
        return (scarp_regions){0};
    }
    double scale = bounds->metres_per_texel;
    scarp_box box = {{texel_floor(area_m.min.x / scale), texel_floor(area_m.min.z / scale)},
                     {texel_ceil(area_m.max.x / scale), texel_ceil(area_m.max.z / scale)}};
    return scarp_bounds_wrap(bounds, box);
}

scarp_box scarp_bounds_window(const scarp_bounds *bounds) {
    int64_t size = bounds->size_texels;
    scarp_texel min = {bounds->centre.x - size / 2, bounds->centre.z - size / 2};
    return (scarp_box){min, {min.x + size, min.z + size}};
}

scarp_area scarp_bounds_window_m(const scarp_bounds *bounds) {
    scarp_box box = scarp_bounds_window(bounds);
    double scale = bounds->metres_per_texel;
    return (scarp_area){{(double)box.min.x * scale, (double)box.min.z * scale},
                        {(double)box.max.x * scale, (double)box.max.z * scale}};
}

double scarp_bounds_safe_distance_m(const scarp_bounds *bounds) {
    int32_t safe_texels = bounds->size_texels / 2 - bounds->multiple_texels;
    return safe_texels > 0 ? safe_texels * bounds->metres_per_texel : 0;
}
