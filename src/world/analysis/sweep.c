#include "world/analysis/sweep.h"

#include "base/angles.h"
#include "base/curvature.h"
#include "base/simd.h"
#include "base/source_calls.h"
#include "base/source_limits.h"
#include "world/height_boxes.h"

#include <string.h>

enum { BAND_LINES = 32, BAND_TEXELS = 16384, STAND_IN_LEVELS = 8 };

/// So that level ground does not hide itself by rounding.
static const float LIFT_M = 0.01F;

/// A place on the grid, in samples: across the lines that the rays cross, and along them.
typedef struct grid_point {
    double major, minor;
} grid_point;

/// Some lines of one level, within which the map's projection is taken to be affine.
typedef struct band {
    int level, line_count;
    int64_t first_line;
    /// A point that is `t` ahead of the observer and `w` to the right lies at `origin + t * ahead
    /// + w * right`. The major axis starts at the first line, and points the way that rays go.
    grid_point origin, ahead, right;
    scarp_box box;
} band;

/// On line `i` of a band, a ray has come `away_m + i * step_m`, and is at `minor + i * drift`.
typedef struct ray_course {
    double away_m, step_m, minor, drift;
} ray_course;

typedef struct sweeper {
    const scarp_observer *observer;
    ray_bundle *rays;
    curvature curve;
    scarp_vec2 ahead; ///< On the tangent plane.
    bool crosses_columns;
    int sign;
    /// The rise of ground at a height z and a distance d is (z + slope d) / (fan d + 1 - fan).
    float fan, slope, drop_per_m;
    double cosines[MOST_RAYS], sines[MOST_RAYS];
    float away_m[MOST_RAYS], step_m[MOST_RAYS], minor[MOST_RAYS], drift[MOST_RAYS];
    float found[MOST_RAYS];        ///< The rises on the last line.
    float passed_m, passed_over_m; ///< Where a single ray last passed the ground, and how high.
    float heights_m[BAND_TEXELS];  ///< Of the band, from the eye's.
} sweeper;

double sweep_widest_fan_rad(const scarp_source *heights) {
    scarp_vec2 spacing_m = scarp_source_spacing_m(heights, 0);
    double aspect = fmax(spacing_m.x / spacing_m.z, spacing_m.z / spacing_m.x);
    return clamp(0.3 / aspect, 0.001, 0.14);
}

int sweep_cells(const scarp_source *heights) {
    return heights->cols > 0 && !heights->request ? AMPLE_CELLS : SPARING_CELLS;
}

int sweep_level(const scarp_source *heights, int level, int cells, scarp_vec2 gap_m) {
    scarp_vec2 spacing_m = scarp_source_spacing_m(heights, level);
    double gap = fmax(fabs(gap_m.x) / spacing_m.x, fabs(gap_m.z) / spacing_m.z) / cells;
    return (int)fmin(gap > 1 ? level + ceil(log2(gap)) : level, COARSEST_LEVEL);
}

static scarp_vec2 on_map_m(const sweeper *self, double ahead_m, double right_m) {
    right_m += self->rays->offset_m;
    scarp_vec3 map_m = curvature_to_map(
        &self->curve, (scarp_vec3){self->ahead.x * ahead_m - self->ahead.z * right_m, 0,
                                   self->ahead.z * ahead_m + self->ahead.x * right_m});
    return (scarp_vec2){self->observer->eye_m.x + map_m.x, self->observer->eye_m.z + map_m.z};
}

static grid_point on_grid(const sweeper *self, int level, scarp_vec2 at_m) {
    scarp_vec2 spacing_m = scarp_source_spacing_m(self->observer->heights, level);
    scarp_vec2 at = {at_m.x / spacing_m.x, at_m.z / spacing_m.z};
    return self->crosses_columns ? (grid_point){self->sign * at.x, at.z}
                                 : (grid_point){self->sign * at.z, at.x};
}

static int choose_level(const sweeper *self, scarp_vec2 at_m) {
    const scarp_source *heights = self->observer->heights;
    const ray_bundle *rays = self->rays;
    scarp_vec2 from_eye_m = {at_m.x - self->observer->eye_m.x, at_m.z - self->observer->eye_m.z};
    int level = rays->is_sunlight
                    ? COARSEST_LEVEL
                    : sweep_level(heights, heights->finest_level, rays->cells, from_eye_m);
    if (!rays->target) {
        return level;
    }
    int own = rays->target->level;
    scarp_area area_m = area_of_box(rays->target->box, scarp_source_spacing_m(heights, own));
    scarp_vec2 gap_m = {at_m.x - clamp(at_m.x, area_m.min.x, area_m.max.x),
                        at_m.z - clamp(at_m.z, area_m.min.z, area_m.max.z)};
    return (int)min_i64(level, sweep_level(heights, own, rays->cells, gap_m));
}

static ray_course course_of(const sweeper *self, const band *part, int ray) {
    const ray_bundle *rays = self->rays;
    double aside_m = rays->is_sunlight ? (ray - (rays->count - 1) / 2.0) * rays->spread : 0;
    double cosine = self->cosines[ray];
    double sine = self->sines[ray];
    double step_m = 1 / (part->ahead.major * cosine + part->right.major * sine);
    double minor_per_m = part->ahead.minor * cosine + part->right.minor * sine;
    double away_m = -(part->origin.major + part->right.major * aside_m) * step_m;
    return (ray_course){away_m, step_m,
                        part->origin.minor + part->right.minor * aside_m + minor_per_m * away_m,
                        minor_per_m * step_m};
}

/// Plans the lines that follow `done`, which is on level 0's major axis and `away_m` along the
/// middle ray. Returns false at the end of the rays.
static bool plan_band(const sweeper *self, int level, double done, double away_m, band *part) {
    scarp_vec2 spacing_m = scarp_source_spacing_m(self->observer->heights, level);
    double length_m = BAND_LINES * (self->crosses_columns ? spacing_m.x : spacing_m.z);
    grid_point start = on_grid(self, level, on_map_m(self, away_m, 0));
    grid_point ahead = on_grid(self, level, on_map_m(self, away_m + length_m, 0));
    grid_point right = on_grid(self, level, on_map_m(self, away_m, length_m));
    *part = (band){
        level, .first_line = texel_floor(ldexp(done, -level)) + 1,
        .ahead = {(ahead.major - start.major) / length_m, (ahead.minor - start.minor) / length_m},
        .right = {(right.major - start.major) / length_m, (right.minor - start.minor) / length_m}};
    part->origin = (grid_point){start.major - (double)part->first_line - part->ahead.major * away_m,
                                start.minor - part->ahead.minor * away_m};
    ray_course left = course_of(self, part, 0);
    ray_course last = course_of(self, part, self->rays->count - 1);
    double lines_left = 1 + fmax((self->rays->to_m - left.away_m) / left.step_m,
                                 (self->rays->to_m - last.away_m) / last.step_m);
    if (!(left.step_m > 0 && last.step_m > 0 && lines_left >= 1)) {
        return false;
    }
    for (int count = (int)fmin(lines_left, BAND_LINES); count > 0; count /= 2) {
        double left_end = left.minor + (count - 1) * left.drift;
        double last_end = last.minor + (count - 1) * last.drift;
        int64_t low = texel_floor(fmin(fmin(left.minor, left_end), fmin(last.minor, last_end))) - 1;
        int64_t high = texel_ceil(fmax(fmax(left.minor, left_end), fmax(last.minor, last_end))) + 2;
        int64_t line = self->sign > 0 ? part->first_line : 1 - count - part->first_line;
        part->line_count = count;
        part->box = self->crosses_columns ? (scarp_box){{line, low}, {line + count, high}}
                                          : (scarp_box){{low, line}, {high, line + count}};
        if (high - low <= BAND_TEXELS / count) {
            return true;
        }
    }
    return false;
}

static scarp_readiness request_band(const sweeper *self, const band *part, scarp_error *error) {
    const scarp_source *heights = self->observer->heights;
    return source_request(heights, part->level,
                          box_intersect(part->box, scarp_source_extent(heights, part->level)),
                          error);
}

/// Returns the highest of the heights, and says whether any are missing.
VECTORISED static float read_band(sweeper *self, const band *part, bool *has_gaps) {
    const scarp_observer *observer = self->observer;
    float *heights_m = self->heights_m;
    read_padded(observer->heights, part->level, part->box, heights_m);
    float sea_m = observer->has_sea ? (float)observer->plain_m : -INFINITY;
    float eye_m = (float)observer->eye_m.y;
    float top_m = -INFINITY;
    int gaps = 0;
    int count = (int)box_area(part->box);
#pragma omp simd reduction(max : top_m) reduction(| : gaps)
    for (int i = 0; i < count; i++) {
        float height_m = (heights_m[i] < sea_m ? sea_m : heights_m[i]) - eye_m;
        heights_m[i] = height_m;
        top_m = height_m > top_m ? height_m : top_m;
        gaps |= height_m != height_m;
    }
    *has_gaps = gaps;
    return top_m;
}

static inline float rise_of(float height_m, float away_m, float fan, float slope, float drop) {
    return (height_m + (slope - drop * away_m) * away_m) / (fan * away_m + (1 - fan));
}

/// Whether ground as high as `top_m` could raise any ray, between two distances.
static bool may_raise(const sweeper *self, float top_m, double near_m, double far_m) {
    near_m = self->rays->is_sunlight ? near_m : fmax(0.99 * near_m, 1e-3);
    top_m -= (float)(self->drop_per_m * pow(clamp(0, near_m, far_m), 2));
    float most = fmaxf(rise_of(top_m, (float)near_m, self->fan, self->slope, 0),
                       rise_of(top_m, (float)far_m, self->fan, self->slope, 0));
    int is_lower = 0;
#pragma omp simd reduction(| : is_lower)
    for (int ray = 0; ray < self->rays->count; ray++) {
        is_lower |= self->rays->rises[ray] < most;
    }
    return is_lower;
}

/// Whether a band on the way to a target is too low to matter, by the source's bounds alone.
static bool is_known_to_be_low(const sweeper *self, const band *part, double near_m, double far_m) {
    const scarp_observer *observer = self->observer;
    const scarp_source *heights = observer->heights;
    const sweep_target *target = self->rays->target;
    scarp_box box = box_intersect(part->box, scarp_source_extent(heights, part->level));
    scarp_range range;
    if (!target || !heights->range || box_is_empty(box) ||
        areas_touch(area_of_box(box, scarp_source_spacing_m(heights, part->level)),
                    area_of_box(target->box, scarp_source_spacing_m(heights, target->level))) ||
        !heights->range(heights->user, part->level, box, &range)) {
        return false;
    }
    double top_m = fmax(range.max_m, observer->has_sea ? observer->plain_m : -INFINITY);
    return !may_raise(self, (float)(top_m - observer->eye_m.y) + LIFT_M, near_m, far_m);
}

/// A line of the band's heights.
typedef struct grid_line {
    int index;
    const float *heights_m;
    int stride;
    int64_t first; ///< On the minor axis.
} grid_line;

static grid_line line_of(const sweeper *self, const band *part, int index) {
    int width = (int)box_width(part->box);
    ptrdiff_t place = self->sign > 0 ? index : part->line_count - 1 - index;
    return self->crosses_columns
               ? (grid_line){index, self->heights_m + place, width, part->box.min.z}
               : (grid_line){index, self->heights_m + place * width, 1, part->box.min.x};
}

VECTORISED static void cross_line(sweeper *self, grid_line line) {
    ray_bundle *rays = self->rays;
    const int count = rays->count;
    const float index = (float)line.index;
    const float fan = self->fan, slope = self->slope, drop = self->drop_per_m;
    const float *heights_m = line.heights_m;
    const int stride = line.stride;
    float *found = self->found;
#pragma omp simd
    for (int ray = 0; ray < count; ray++) {
        float minor = self->minor[ray] + index * self->drift[ray];
        int before = (int)minor;
        int at = before * stride;
        float height_m =
            heights_m[at] + (heights_m[at + stride] - heights_m[at]) * (minor - (float)before);
        found[ray] =
            rise_of(height_m, self->away_m[ray] + index * self->step_m[ray], fan, slope, drop);
    }
    if (!rays->target) {
#pragma omp simd
        for (int ray = 0; ray < count; ray++) {
            float away_m = self->away_m[ray] + index * self->step_m[ray];
            float gap_m = found[ray] != found[ray] ? away_m : INFINITY;
            rays->peaks_m[ray] = found[ray] > rays->rises[ray] ? away_m : rays->peaks_m[ray];
            rays->gaps_m[ray] = gap_m < rays->gaps_m[ray] ? gap_m : rays->gaps_m[ray];
        }
    }
#pragma omp simd
    for (int ray = 0; ray < count; ray++) {
        rays->rises[ray] = found[ray] > rays->rises[ray] ? found[ray] : rays->rises[ray];
    }
}

/// Tests the target's texels on a line, which may be one of a finer level, against the ground
/// before it.
VECTORISED static void test_line(const sweeper *self, const band *part, grid_line line) {
    const ray_bundle *rays = self->rays;
    const sweep_target *target = rays->target;
    int shift = target->level - part->level;
    int64_t fine = self->sign * (part->first_line + line.index);
    if (shift < 0 || (fine & ((INT64_C(1) << shift) - 1))) {
        return;
    }
    const int last = rays->count - 1;
    float ends[2] = {self->minor[0] + (float)line.index * self->drift[0],
                     self->minor[last] + (float)line.index * self->drift[last]};
    int64_t low = -(-(line.first + (int)ceilf(ends[ends[0] > ends[1]])) >> shift);
    int64_t high = ((line.first + (int)ends[ends[0] <= ends[1]]) >> shift) + 1;
    int64_t major = fine >> shift;
    scarp_box texels = box_intersect(
        target->box, self->crosses_columns ? (scarp_box){{major, low}, {major + 1, high}}
                                           : (scarp_box){{low, major}, {high, major + 1}});
    if (box_is_empty(texels)) {
        return;
    }
    int64_t step = INT64_C(1) << shift;
    int64_t first = (self->crosses_columns ? texels.min.z : texels.min.x) * step;
    grid_point at = {line.index - part->origin.major, (double)first - part->origin.minor};
    double scale =
        1 / (part->ahead.major * part->right.minor - part->ahead.minor * part->right.major);
    const float ahead_m =
        (float)(scale * (at.major * part->right.minor - at.minor * part->right.major));
    const float right_m =
        (float)(scale * (at.minor * part->ahead.major - at.major * part->ahead.minor));
    const float ahead_step_m = (float)(-scale * (double)step * part->right.major);
    const float right_step_m = (float)(scale * (double)step * part->ahead.major);
    const float fan = self->fan, slope = self->slope, drop = self->drop_per_m;
    const float per_spread = (float)(1 / rays->spread);
    const float *heights_m = line.heights_m + (first - line.first) * line.stride;
    const int stride = (int)min_i64(step, BAND_TEXELS) * line.stride;
    float *is_clear = target->is_clear + index_in(target->box, texels.min.x, texels.min.z);
    const int out_stride = self->crosses_columns ? (int)box_width(target->box) : 1;
    const int count = (int)box_area(texels);
#pragma omp simd
    for (int i = 0; i < count; i++) {
        float along_m = ahead_m + (float)i * ahead_step_m;
        float aside = (right_m + (float)i * right_step_m) / (fan * along_m + (1 - fan));
        // In a fan that is a small tangent, so series give its angle and its secant.
        float square = fan * aside * aside;
        float ray = aside * (1 - square * (1.0F / 3)) * per_spread + 0.5F * (float)last;
        float away_m = along_m * (1 + square * (0.5F - 0.125F * square));
        int before = (int)ray;
        before = before < 0 ? 0 : before;
        before = before < last ? before : last - 1;
        float share = ray - (float)before;
        float hiding = rays->rises[before] * (1 - share) + rays->rises[before + 1] * share;
        int at_height = i * stride;
        int at_answer = i * out_stride;
        float rise = rise_of(heights_m[at_height] + LIFT_M, away_m, fan, slope, drop);
        is_clear[at_answer] = (rise >= hiding ? 1.0F : 0.0F) + (rise - rise); // NaN stays.
    }
}

static bool is_blocked(const ray_bundle *rays) {
    return rays->stops_when_blocked && isfinite(rays->peaks_m[0]);
}

/// Moves a single ray's block back to where it went under the ground, between two lines.
static void follow_clearance(sweeper *self, int line, float aim) {
    float away_m = self->away_m[0] + (float)line * self->step_m[0];
    float over_m = (aim - self->found[0]) * away_m;
    if (is_blocked(self->rays) && self->passed_over_m > 0) {
        self->rays->peaks_m[0] +=
            (away_m - self->passed_m) * over_m / (self->passed_over_m - over_m);
    }
    self->passed_m = away_m;
    self->passed_over_m = over_m;
}

/// Returns whether the rays need to go further.
static bool cross_band(sweeper *self, const band *part) {
    ray_bundle *rays = self->rays;
    const scarp_source *heights = self->observer->heights;
    ray_course left = course_of(self, part, 0);
    ray_course last = course_of(self, part, rays->count - 1);
    double near_m = fmin(left.away_m, last.away_m);
    double far_m = fmax(left.away_m + part->line_count * left.step_m,
                        last.away_m + part->line_count * last.step_m);
    float ceiling_m = (float)(MOST_RELIEF_M - clamp(self->observer->eye_m.y, 0, MOST_RELIEF_M));
    if (!rays->target && heights->cols == 0 && !may_raise(self, ceiling_m, near_m, near_m)) {
        return false;
    }
    if (is_known_to_be_low(self, part, near_m, far_m)) {
        return true;
    }
    bool has_gaps = false;
    float top_m = read_band(self, part, &has_gaps);
    bool notes_gaps = has_gaps && (!rays->target || part->level <= rays->target->level);
    if (!notes_gaps && !rays->stops_when_blocked &&
        !may_raise(self, top_m + LIFT_M, near_m, far_m)) {
        return true;
    }
    int64_t first = line_of(self, part, 0).first;
    for (int ray = 0; ray < rays->count; ray++) {
        ray_course course = course_of(self, part, ray);
        self->away_m[ray] = (float)course.away_m;
        self->step_m[ray] = (float)course.step_m;
        self->minor[ray] = (float)(course.minor - (double)first);
        self->drift[ray] = (float)course.drift;
    }
    for (int i = 0; i < part->line_count && !is_blocked(rays); i++) {
        if (rays->target) {
            test_line(self, part, line_of(self, part, i));
        }
        float aim = rays->rises[0];
        cross_line(self, line_of(self, part, i));
        if (rays->stops_when_blocked) {
            follow_clearance(self, i, aim);
        }
    }
    return !is_blocked(rays);
}

static void begin(sweeper *self, const scarp_observer *observer, ray_bundle *rays) {
    self->observer = observer;
    self->rays = rays;
    self->passed_m = self->passed_over_m = 0;
    self->curve = curvature_of(&observer->location.globe);
    self->ahead = (scarp_vec2){sin(rays->yaw_rad), -cos(rays->yaw_rad)};
    self->fan = rays->is_sunlight ? 0.0F : 1.0F;
    self->slope = (float)rays->sun_tangent;
    self->drop_per_m = self->curve.terms.drop_per_m;
    scarp_vec2 spacing_m = scarp_source_spacing_m(observer->heights, 0);
    scarp_vec2 from_m = on_map_m(self, 0, 0);
    scarp_vec2 to_m = on_map_m(self, BAND_LINES * spacing_m.x, 0);
    scarp_vec2 way = {(to_m.x - from_m.x) / spacing_m.x, (to_m.z - from_m.z) / spacing_m.z};
    self->crosses_columns = fabs(way.x) > fabs(way.z);
    self->sign = (self->crosses_columns ? way.x : way.z) > 0 ? 1 : -1;
    memset(self->cosines, 0, sizeof self->cosines);
    memset(self->sines, 0, sizeof self->sines);
    for (int ray = 0; ray < rays->count; ray++) {
        double turn_rad = self->fan * (ray - (rays->count - 1) / 2.0) * rays->spread;
        self->cosines[ray] = cos(turn_rad);
        self->sines[ray] = sin(turn_rad);
        rays->peaks_m[ray] = rays->gaps_m[ray] = INFINITY;
    }
}

bool sweep(const scarp_observer *observer, ray_bundle *rays, scarp_error *error) {
    sweeper self; // Not cleared: most of it is heights.
    begin(&self, observer, rays);
    bool is_whole = true;
    bool has_entered = false;
    double away_m = rays->from_m;
    double done = on_grid(&self, 0, on_map_m(&self, away_m, 0)).major;
    for (bool goes_on = true; goes_on;) {
        int level = choose_level(&self, on_map_m(&self, away_m, 0));
        int coarsest = (int)min_i64(level + STAND_IN_LEVELS, COARSEST_LEVEL);
        band part;
        bool is_ready = false;
        do {
            if (!plan_band(&self, level, done, away_m, &part)) {
                return is_whole;
            }
            is_ready = request_band(&self, &part, error) == SCARP_READY;
            is_whole = is_whole && (is_ready || !observer->no_wait);
        } while (!is_ready && observer->no_wait && ++level <= coarsest);
        if (is_ready || !observer->no_wait) {
            goes_on = cross_band(&self, &part);
        }
        if (!is_ready && request_band(&self, &part, error) == SCARP_FAILED) {
            is_whole = false;
        }
        bool is_inside = !box_is_empty(
            box_intersect(part.box, scarp_source_extent(observer->heights, part.level)));
        goes_on = goes_on && (is_inside || !has_entered);
        has_entered = has_entered || is_inside;
        done = ldexp((double)(part.first_line + part.line_count - 1), part.level);
        away_m = (part.line_count - 1 - part.origin.major) / part.ahead.major;
    }
    return is_whole;
}
