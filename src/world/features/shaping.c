// Fits invented ground to the map. The data's own levels are left as they are.
#include "world/features/feature_layer.h"

#include <string.h>

/// Finer data holds its own roads and stream beds.
#define LEAST_GRADED_SPACING_M 4.0

#define WIDEST_SHORE_M 30.0
#define CALM_M 14.0 ///< Crags die down over this distance to a line.
#define RIVER_DEPTH_M 0.8F

typedef struct shaper {
    feature_layer *layer;
    feature_grid grid;
    float *heights_m;
    scarp_feature_kind kind;
    bool has_any; ///< Of this kind. The next four are cleared for the first.
    float weights[FEATURE_BLOCK_TEXELS], sums[FEATURE_BLOCK_TEXELS], totals[FEATURE_BLOCK_TEXELS];
    float calms[FEATURE_BLOCK_TEXELS]; ///< How much of the invented relief goes.
    float *water_m;                    ///< Optional: takes the surface of water.
    scarp_vec2 downstream;             ///< With that, for a grid of one texel.

    scarp_box base_box; ///< Empty until the base is needed.
    float base_m[FEATURE_BLOCK_TEXELS];
} shaper;

static double ease(double share) {
    share = clamp(share, 0, 1);
    return share * share * (3 - 2 * share);
}

/// Between the middle two of four values.
static float catmull_rom(const float *values, float share) {
    float bend = values[0] - 2.5F * values[1] + 2 * values[2] - 0.5F * values[3];
    float twist = 1.5F * (values[1] - values[2]) + 0.5F * (values[3] - values[0]);
    return values[1] + share * (0.5F * (values[2] - values[0]) + share * (bend + share * twist));
}

/// The data without invented relief, or NaN.
static double smooth_height_m(shaper *self, scarp_vec2 at_m) {
    const scarp_source *base = &self->layer->base;
    int level = (int)fmax(ceil(log2(LEAST_GRADED_SPACING_M / base->spacing_m.x)), 0);
    scarp_vec2 spacing_m = scarp_source_spacing_m(base, level);
    if (box_is_empty(self->base_box)) {
        self->base_box = box_grow(box_under(grid_query(&self->grid, 0, 16).area_m, spacing_m), 2);
        self->base_box.max.z =
            min_i64(self->base_box.max.z,
                    self->base_box.min.z + FEATURE_BLOCK_TEXELS / box_width(self->base_box));
        read_padded(base, level, self->base_box, self->base_m);
    }
    scarp_box box = self->base_box;
    double x = clamp(at_m.x / spacing_m.x - (double)box.min.x, 1, (double)box_width(box) - 2.001);
    double z = clamp(at_m.z / spacing_m.z - (double)box.min.z, 1, (double)box_height(box) - 2.001);
    float across_m[4];
    for (int row = 0; row < 4; row++) {
        across_m[row] =
            catmull_rom(self->base_m + ((int64_t)z + row - 1) * box_width(box) + (int64_t)x - 1,
                        (float)(x - floor(x)));
    }
    return catmull_rom(across_m, (float)(z - floor(z)));
}

static double smooth_texel_m(shaper *self, int64_t index) {
    const feature_grid *grid = &self->grid;
    int64_t x = grid->box.min.x + index % box_width(grid->box);
    int64_t z = grid->box.min.z + index / box_width(grid->box);
    return smooth_height_m(
        self, (scarp_vec2){(double)x * grid->spacing_m.x, (double)z * grid->spacing_m.z});
}

static void begin_kind(shaper *self) {
    size_t bytes = self->has_any ? 0 : (size_t)box_area(self->grid.box) * sizeof(float);
    memset(self->weights, 0, bytes);
    memset(self->sums, 0, bytes);
    memset(self->totals, 0, bytes);
    memset(self->calms, 0, bytes);
    self->has_any = true;
}

static void move_toward(shaper *self, ptrdiff_t index, double target_m, double share) {
    if (!isnan(target_m)) {
        self->heights_m[index] += (float)((target_m - self->heights_m[index]) * share);
    }
}

static void add_area(void *context, const scarp_feature *feature) {
    shaper *self = context;
    begin_kind(self);
    accumulate_edges(&self->grid, feature, self->weights);
}

/// A river's surface is the ground without its crags.
static void sink_rivers(shaper *self) {
    const feature_grid *grid = &self->grid;
    resolve_coverage(grid, self->weights);
    for (int64_t i = 0; i < box_area(grid->box); i++) {
        if (self->weights[i] > 0.01F) {
            double level_m = smooth_texel_m(self, i);
            move_toward(self, i, level_m - RIVER_DEPTH_M, self->weights[i]);
            if (self->water_m && self->weights[i] > 0.5F) {
                self->water_m[i] = (float)level_m;
            }
        }
    }
}

/// A line's cross-section: level on a road, and hollow in a stream.
typedef struct cross_section {
    double half_m, flat_m, bank_m;
    bool is_stream;
    bool is_graded; ///< To the data along its middle. Otherwise it keeps the ground's own heights.
} cross_section;

/// Where segments compete for a texel, the nearest counts most.
static void add_section(shaper *self, const cross_section *shape, const segment_texels *part,
                        const scarp_feature_vertex *to, scarp_texel texel) {
    segment_point near = segment_from_texel(&self->grid, part, texel.x, texel.z);
    ptrdiff_t i = index_in(self->grid.box, texel.x, texel.z);
    double beyond_m = near.distance_m - shape->flat_m;
    float calm = shape->is_graded ? (float)(1 - beyond_m / CALM_M) : 0;
    self->calms[i] = calm > self->calms[i] ? calm : self->calms[i];
    if (beyond_m >= shape->bank_m) {
        return;
    }
    scarp_vec2 along_m = {part->to_m.x - part->from_m.x, part->to_m.z - part->from_m.z};
    double level_m = to[-1].y_m + (to->y_m - to[-1].y_m) * near.share;
    if (isnan(level_m)) {
        scarp_vec2 at_m = {part->from_m.x + along_m.x * near.share,
                           part->from_m.z + along_m.z * near.share};
        level_m = shape->is_graded ? smooth_height_m(self, at_m) : self->heights_m[i];
    }
    double weight = ease(1 - beyond_m / shape->bank_m);
    double depth_m = shape->is_stream ? stream_depth_m(2 * shape->half_m, near.distance_m) : 0;
    double nearness = 1 / (1 + near.distance_m * near.distance_m);
    double vote = weight * nearness * nearness * nearness;
    if (self->water_m && depth_m > 0 && vote > self->totals[i]) {
        double length_m = fmax(hypot(along_m.x, along_m.z), 1e-6);
        self->water_m[i] = (float)level_m;
        self->downstream = (scarp_vec2){along_m.x / length_m, along_m.z / length_m};
    }
    self->weights[i] = fmaxf(self->weights[i], (float)weight);
    self->totals[i] += (float)vote;
    self->sums[i] += (float)(vote * (level_m - depth_m));
}

static void add_line(void *context, const scarp_feature *line) {
    shaper *self = context;
    double half_m = line->size_m / 2;
    cross_section shape = {half_m, half_m + fmin(0.7 * grid_texel_m(&self->grid), half_m),
                           fmin(1.5 + line->size_m, 12), self->kind == SCARP_FEATURE_STREAM,
                           self->layer->base.spacing_m.x >= LEAST_GRADED_SPACING_M};
    double reach_m = shape.flat_m + (shape.is_graded ? CALM_M : shape.bank_m);
    for (segment_texels part = {0}; next_segment(&self->grid, line, reach_m, &part);) {
        begin_kind(self);
        for (int64_t z = part.box.min.z; z < part.box.max.z; z++) {
            for (int64_t x = part.box.min.x; x < part.box.max.x; x++) {
                add_section(self, &shape, &part, &line->vertices[part.end], (scarp_texel){x, z});
            }
        }
    }
}

static void grade_lines(shaper *self) {
    for (int64_t i = 0; i < box_area(self->grid.box); i++) {
        if (self->calms[i] > 0) {
            move_toward(self, i, smooth_texel_m(self, i), ease(self->calms[i]));
        }
        if (self->totals[i] > 0) {
            move_toward(self, i, self->sums[i] / self->totals[i], self->weights[i]);
        }
    }
}

/// Leaves in `weights` how near each texel is to a shore, from 0 to 1; in `sums` the level of that
/// water; and in `totals` 1 where it is under it.
static void add_still_water(void *context, const scarp_feature *piece) {
    shaper *self = context;
    const feature_grid *grid = &self->grid;
    mapped_lake lake = self->kind == SCARP_FEATURE_SEA
                           ? (mapped_lake){piece->area_m, 0}
                           : features_find_lake(self->layer, piece, grid_texel_m(grid));
    if (self->kind == SCARP_FEATURE_LAKE && !isnan(piece->vertices->y_m)) { // It has its own bed.
        scarp_vec2 at_m = area_of_box(grid->box, grid->spacing_m).min;
        if (self->water_m && !(*self->water_m > lake.level_m) && feature_encloses(piece, at_m)) {
            *self->water_m = (float)lake.level_m;
            self->downstream = (scarp_vec2){0};
        }
        return;
    }
    if (isnan(lake.level_m)) {
        return;
    }
    begin_kind(self);
    float inside[FEATURE_BLOCK_TEXELS];
    memset(inside, 0, (size_t)box_area(grid->box) * sizeof *inside);
    accumulate_edges(grid, piece, inside);
    resolve_coverage(grid, inside);
    for (int64_t i = 0; i < box_area(grid->box); i++) {
        self->sums[i] = inside[i] > 0.5F ? (float)lake.level_m : self->sums[i];
        self->totals[i] = inside[i] > 0.5F ? 1 : self->totals[i];
    }
    double shore_m = fmin(
        0.3 * hypot(lake.area_m.max.x - lake.area_m.min.x, lake.area_m.max.z - lake.area_m.min.z),
        WIDEST_SHORE_M);
    for (segment_texels part = {0}; next_segment(grid, piece, shore_m, &part);) {
        const scarp_feature_vertex *to = &piece->vertices[part.end];
        for (int64_t z = part.box.min.z; z < part.box.max.z && !(to->in_margin && to[-1].in_margin);
             z++) {
            for (int64_t x = part.box.min.x; x < part.box.max.x; x++) {
                ptrdiff_t i = index_in(grid->box, x, z);
                float nearness =
                    (float)(1 - segment_from_texel(grid, &part, x, z).distance_m / shore_m);
                if (nearness > self->weights[i]) {
                    self->weights[i] = nearness;
                    self->sums[i] = self->totals[i] > 0 ? self->sums[i] : (float)lake.level_m;
                }
            }
        }
    }
}

/// The bed shelves away from the outline. The shore rises from it, and then eases into the ground.
static void dig_still_water(shaper *self) {
    bool is_sea = self->kind == SCARP_FEATURE_SEA;
    for (int64_t i = 0; i < box_area(self->grid.box); i++) {
        double away = 1 - self->weights[i];
        double bed_m = self->sums[i] - LAKE_DEPTH_M * fmin(1.6 * away, 1);
        if (self->totals[i] > 0) {
            move_toward(self, i, is_sea ? fmin(bed_m, self->heights_m[i]) : bed_m, 1);
            if (self->water_m && !is_sea) {
                self->water_m[i] = self->sums[i];
                self->downstream = (scarp_vec2){0};
            }
        } else if (away < 1) {
            move_toward(self, i, self->sums[i] + 4 * away, ease(1.15 * (1 - away)));
        }
    }
}

static const struct {
    scarp_feature_visitor *add;
    void (*apply)(shaper *self);
    scarp_feature_kind first, last;
} STEPS[] = {
    {add_area, sink_rivers, SCARP_FEATURE_RIVER, SCARP_FEATURE_RIVER},
    {add_line, grade_lines, SCARP_FEATURE_STREAM, SCARP_FEATURE_ROAD},
    {add_still_water, dig_still_water, SCARP_FEATURE_SEA, SCARP_FEATURE_SEA},
    {add_still_water, dig_still_water, SCARP_FEATURE_LAKE, SCARP_FEATURE_LAKE},
};

static void shape_block(shaper *self) {
    self->base_box = (scarp_box){0};
    for (size_t i = 0; i < sizeof STEPS / sizeof *STEPS; i++) {
        self->has_any = false;
        for (self->kind = STEPS[i].first; self->kind <= STEPS[i].last; self->kind++) {
            features_visit(self->layer, grid_query(&self->grid, self->kind, FEATURE_REACH_M),
                           STEPS[i].add, self);
        }
        self->kind = STEPS[i].last;
        if (self->has_any) {
            STEPS[i].apply(self);
        }
    }
}

void features_shape(feature_layer *self, int level, scarp_box box, float *heights_m) {
    float shaped_m[FEATURE_BLOCK_TEXELS];
    shaper shape;
    shape.layer = self;
    shape.heights_m = shaped_m;
    shape.water_m = NULL;
    shape.grid = (feature_grid){.spacing_m = scarp_source_spacing_m(&self->base, level)};
    while (!box_is_empty(shape.grid.box = feature_block_after(box, shape.grid.box))) {
        scarp_box block = shape.grid.box;
        copy_heights(shaped_m, block, heights_m, box);
        shape_block(&shape);
        const float *next_m = shaped_m;
        for (int64_t z = block.min.z; z < block.max.z; z++) {
            float *row_m = heights_m + index_in(box, block.min.x, z);
            for (int64_t x = 0; x < box_width(block); x++) {
                float shift_m = *next_m++ - row_m[x];
                row_m[x] += fabsf(shift_m) > FEATURE_SHIFT_M ? copysignf(FEATURE_SHIFT_M, shift_m)
                                                             : shift_m;
            }
        }
    }
}

typedef struct point_search {
    scarp_vec2 at_m;
    bool is_inside;
} point_search;

static void check_point(void *context, const scarp_feature *feature) {
    point_search *search = context;
    search->is_inside |= feature_encloses(feature, search->at_m);
}

static bool is_inside(const feature_layer *self, scarp_feature_kind kind, scarp_vec2 at_m) {
    point_search search = {.at_m = at_m};
    features_visit(self, (scarp_feature_query){kind, {at_m, at_m}, 0.25}, check_point, &search);
    return search.is_inside;
}

mapped_water features_water_at(feature_layer *self, scarp_vec2 at_m) {
    const double texel_m = 1.0 / 16;
    scarp_texel texel = {texel_floor(at_m.x / texel_m + 0.5), texel_floor(at_m.z / texel_m + 0.5)};
    float height_m = (float)features_rough_height_m(self, at_m);
    float water_m = NAN;
    shaper shape;
    shape.layer = self;
    shape.grid = (feature_grid){{texel, {texel.x + 1, texel.z + 1}}, {texel_m, texel_m}};
    shape.heights_m = &height_m;
    shape.water_m = &water_m;
    shape.downstream = (scarp_vec2){0};
    shape_block(&shape);
    return (mapped_water){water_m, shape.downstream,
                          is_inside(self, SCARP_FEATURE_LAND, at_m) &&
                              !is_inside(self, SCARP_FEATURE_SEA, at_m)};
}
