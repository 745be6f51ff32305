// Integer arithmetic on texels and boxes.
#pragma once

#include <math.h>
#include <scarp/base.h>

/// Texel coordinates stay within this of zero, so that sums and differences cannot overflow.
#define TEXEL_LIMIT (INT64_C(1) << 60)

static inline int64_t min_i64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t max_i64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t clamp_i64(int64_t value, int64_t low, int64_t high) {
    return min_i64(max_i64(value, low), high);
}

/// Rounds toward minus infinity. `divisor` is positive.
static inline int64_t floor_div(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

static inline int64_t ceil_div(int64_t value, int64_t divisor) {
    return value / divisor + (value % divisor > 0);
}

/// In [0, divisor), also for a negative value.
static inline int64_t floor_mod(int64_t value, int64_t divisor) {
    int64_t rest = value % divisor;
    return rest < 0 ? rest + divisor : rest;
}

/// The texel at or below `value`, within the limit. NaN gives the lowest.
static inline int64_t texel_floor(double value) {
    return (int64_t)floor(fmin(fmax(value, -(double)TEXEL_LIMIT), (double)TEXEL_LIMIT));
}

static inline int64_t texel_ceil(double value) {
    return -texel_floor(-value);
}

static inline int64_t box_width(scarp_box box) {
    return box.max.x - box.min.x;
}

static inline int64_t box_height(scarp_box box) {
    return box.max.z - box.min.z;
}

static inline bool box_is_empty(scarp_box box) {
    return box.max.x <= box.min.x || box.max.z <= box.min.z;
}

static inline int64_t box_area(scarp_box box) {
    return box_is_empty(box) ? 0 : box_width(box) * box_height(box);
}

static inline bool box_holds(scarp_box box, int64_t x, int64_t z) {
    return x >= box.min.x && x < box.max.x && z >= box.min.z && z < box.max.z;
}

static inline bool box_equals(scarp_box a, scarp_box b) {
    return a.min.x == b.min.x && a.min.z == b.min.z && a.max.x == b.max.x && a.max.z == b.max.z;
}

/// All zeros if the boxes share nothing.
static inline scarp_box box_intersect(scarp_box a, scarp_box b) {
    scarp_box both = {{max_i64(a.min.x, b.min.x), max_i64(a.min.z, b.min.z)},
                      {min_i64(a.max.x, b.max.x), min_i64(a.max.z, b.max.z)}};
    return box_is_empty(both) ? (scarp_box){0} : both;
}

/// The smallest box around both.
static inline scarp_box box_enclose(scarp_box a, scarp_box b) {
    if (box_is_empty(a) || box_is_empty(b)) {
        return box_is_empty(a) ? b : a;
    }
    return (scarp_box){{min_i64(a.min.x, b.min.x), min_i64(a.min.z, b.min.z)},
                       {max_i64(a.max.x, b.max.x), max_i64(a.max.z, b.max.z)}};
}

static inline scarp_box box_shift(scarp_box box, scarp_texel by) {
    return (scarp_box){{box.min.x + by.x, box.min.z + by.z}, {box.max.x + by.x, box.max.z + by.z}};
}

static inline scarp_box box_grow(scarp_box box, int64_t texels) {
    return (scarp_box){{box.min.x - texels, box.min.z - texels},
                       {box.max.x + texels, box.max.z + texels}};
}

/// The texel of `box`, which is not empty, that is nearest to `texel`.
static inline scarp_texel box_nearest(scarp_box box, scarp_texel texel) {
    return (scarp_texel){clamp_i64(texel.x, box.min.x, box.max.x - 1),
                         clamp_i64(texel.z, box.min.z, box.max.z - 1)};
}

/// Cuts what is left of `outer` without `inner`, which lies within it and is not empty, into four
/// boxes. Any may be empty.
static inline void box_subtract(scarp_box outer, scarp_box inner, scarp_box sides[4]) {
    sides[0] = (scarp_box){outer.min, {outer.max.x, inner.min.z}};
    sides[1] = (scarp_box){{outer.min.x, inner.max.z}, outer.max};
    sides[2] = (scarp_box){{outer.min.x, inner.min.z}, {inner.min.x, inner.max.z}};
    sides[3] = (scarp_box){{inner.max.x, inner.min.z}, {outer.max.x, inner.max.z}};
}

/// Enclosing it changes nothing.
#define NO_AREA ((scarp_area){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static inline scarp_area area_enclose(scarp_area a, scarp_area b) {
    return (scarp_area){{fmin(a.min.x, b.min.x), fmin(a.min.z, b.min.z)},
                        {fmax(a.max.x, b.max.x), fmax(a.max.z, b.max.z)}};
}

static inline bool areas_touch(scarp_area a, scarp_area b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.z <= b.max.z && b.min.z <= a.max.z;
}

/// The ground from a box's first sample to its last.
static inline scarp_area samples_area_m(scarp_box box, scarp_vec2 spacing_m) {
    return (scarp_area){
        {(double)box.min.x * spacing_m.x, (double)box.min.z * spacing_m.z},
        {(double)(box.max.x - 1) * spacing_m.x, (double)(box.max.z - 1) * spacing_m.z}};
}
