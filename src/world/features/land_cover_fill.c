// Rasterises features into the texels of land cover that a renderer streams.
#include "base/source_limits.h"
#include "world/features/feature_layer.h"

#include <string.h>

/// Land cover is rasterised no finer than this. The soft edge lets a shader's noise roughen it.
#define COVER_TEXEL_M 5.0

/// Ground among buildings is town, whether the map says so or not.
#define BUILT_UP_TEXEL_M 24.0
#define BUILT_UP_SHARE 0.12F

/// Classes that are laid from the top one down.
typedef struct class_stack {
    float left[FEATURE_BLOCK_TEXELS]; ///< The share that none has covered.
    float most[FEATURE_BLOCK_TEXELS];
    uint8_t classes[FEATURE_BLOCK_TEXELS]; ///< That with the most.
} class_stack;

typedef struct painter {
    const feature_layer *layer;
    feature_grid grid, drawn; ///< Of the texels, and of the present shapes.
    double map_texel_m;
    bool has_any, has_levels;
    scarp_feature_kind kind;
    int level;
    float levels_m[FEATURE_BLOCK_TEXELS]; ///< Of the lakes that come with one.
    float coverage[FEATURE_BLOCK_TEXELS];
    class_stack stack;
    land_texel texels[FEATURE_BLOCK_TEXELS];
} painter;

static void begin_shape(painter *self) {
    if (!self->has_any) {
        memset(self->coverage, 0, (size_t)box_area(self->drawn.box) * sizeof(float));
        self->has_any = true;
    }
}

static void add_area(void *context, const scarp_feature *feature) {
    painter *self = context;
    begin_shape(self);
    accumulate_edges(&self->drawn, feature, self->coverage);
}

/// A lake that has a level is kept apart, until the ground under it is known.
static void add_lake(void *context, const scarp_feature *lake) {
    painter *self = context;
    scarp_area area_m = NO_AREA;
    for (int i = 0; i < lake->vertex_count && !isnan(lake->vertices->y_m); i++) {
        area_m = area_enclose(area_m, (scarp_area){vertex_at_m(lake, i), vertex_at_m(lake, i)});
    }
    feature_grid part = {box_intersect(box_under(area_m, self->grid.spacing_m), self->grid.box),
                         self->grid.spacing_m};
    if (isnan(lake->vertices->y_m)) {
        add_area(context, lake);
        return;
    }
    if (box_is_empty(part.box)) {
        return;
    }
    begin_shape(self);
    for (int64_t i = 0; i < box_area(self->grid.box) && !self->has_levels; i++) {
        self->levels_m[i] = -INFINITY;
    }
    self->has_levels = true;
    float inside[FEATURE_BLOCK_TEXELS];
    memset(inside, 0, (size_t)box_area(part.box) * sizeof *inside);
    accumulate_edges(&part, lake, inside);
    resolve_coverage(&part, inside);
    const float *next = inside;
    for (int64_t z = part.box.min.z; z < part.box.max.z; z++) {
        float *level_m = &self->levels_m[index_in(self->grid.box, part.box.min.x, z)];
        for (int64_t x = 0; x < box_width(part.box); x++) {
            level_m[x] = *next++ > 0.01F ? lake->vertices->y_m : level_m[x];
        }
    }
}

static void flood_lower_ground(painter *self) {
    float ground_m[FEATURE_BLOCK_TEXELS];
    const scarp_source *ground = self->layer->ground;
    if (self->level < ground->finest_level) {
        return;
    }
    read_padded(ground, self->level, self->grid.box, ground_m);
    float per_m = (float)(1 / fmin(0.1 * grid_texel_m(&self->grid), 2));
    for (int64_t i = 0; i < box_area(self->grid.box); i++) {
        float share = (self->levels_m[i] - ground_m[i]) * per_m + 0.2F;
        self->coverage[i] = share > self->coverage[i] ? share : self->coverage[i];
    }
}

/// A box filter across the line, of one texel. A stream's is wider, and so tells its banks and
/// depth.
static void add_line(void *context, const scarp_feature *line) {
    painter *self = context;
    double texel_m = fmax(grid_texel_m(&self->grid),
                          self->kind == SCARP_FEATURE_STREAM ? 0.7 * line->size_m : 0);
    double half_m = line->size_m / 2;
    for (segment_texels part = {0}; next_segment(&self->grid, line, half_m + texel_m / 2, &part);) {
        begin_shape(self);
        double bearing = atan2(part.to_m.z - part.from_m.z, part.to_m.x - part.from_m.x);
        uint8_t flow = (uint8_t)lround(bearing / RADIANS_PER_DEGREE * 256 / 360 + 256);
        for (int64_t z = part.box.min.z; z < part.box.max.z; z++) {
            for (int64_t x = part.box.min.x; x < part.box.max.x; x++) {
                double apart_m = segment_from_texel(&self->grid, &part, x, z).distance_m;
                double share = fmin((half_m - apart_m) / texel_m + 0.5, line->size_m / texel_m);
                ptrdiff_t i = index_in(self->grid.box, x, z);
                if (share > self->coverage[i]) { // Above 1, the nearest segment has the most.
                    self->coverage[i] = (float)share;
                    self->texels[i].flow = flow;
                }
            }
        }
    }
}

static void upsample(painter *self, int shift) {
    float coarse[FEATURE_BLOCK_TEXELS];
    memcpy(coarse, self->coverage, (size_t)box_area(self->drawn.box) * sizeof(float));
    scarp_box box = self->grid.box;
    int64_t step = INT64_C(1) << shift;
    float per_step = 1.0F / (float)step;
    float *next = self->coverage;
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        float south_share = (float)(z & (step - 1)) * per_step;
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            const float *north = coarse + index_in(self->drawn.box, x >> shift, z >> shift);
            const float *south = north + box_width(self->drawn.box);
            float west = north[0] + (south[0] - north[0]) * south_share;
            float east = north[1] + (south[1] - north[1]) * south_share;
            *next++ = west + (east - west) * (float)(x & (step - 1)) * per_step;
        }
    }
}

/// Leaves in `coverage` how much of each texel a kind covers, or returns false if it has none.
static bool rasterise(painter *self, scarp_feature_kind kind, double least_texel_m) {
    bool is_line = kind >= SCARP_FEATURE_STREAM && kind <= SCARP_FEATURE_ROAD;
    int shift = (int)fmax(ceil(log2(least_texel_m / grid_texel_m(&self->grid))), 0);
    scarp_box box = self->grid.box;
    self->drawn = self->grid;
    if (shift > 0) {
        self->drawn = (feature_grid){
            {{box.min.x >> shift, box.min.z >> shift},
             {((box.max.x - 1) >> shift) + 2, ((box.max.z - 1) >> shift) + 2}},
            {ldexp(self->grid.spacing_m.x, shift), ldexp(self->grid.spacing_m.z, shift)}};
    }
    scarp_feature_query query = grid_query(&self->drawn, kind, is_line ? FEATURE_REACH_M : 0);
    query.texel_m = self->map_texel_m;
    self->has_any = self->has_levels = false;
    self->kind = kind;
    features_visit(self->layer, query,
                   is_line                      ? add_line
                   : kind == SCARP_FEATURE_LAKE ? add_lake
                                                : add_area,
                   self);
    if (self->has_any && !is_line) {
        resolve_coverage(&self->drawn, self->coverage);
    }
    if (self->has_levels) {
        flood_lower_ground(self);
    }
    if (self->has_any && shift > 0) {
        upsample(self, shift);
    }
    return self->has_any;
}

typedef struct class_row {
    scarp_feature_kind kind;
    uint8_t class;
    double least_texel_m;
    float full_share; ///< The coverage that counts as all.
} class_row;

static const class_row GROUNDS[] = {
    {SCARP_FEATURE_ICE, GROUND_ICE, COVER_TEXEL_M, 1},
    {SCARP_FEATURE_ROCK, GROUND_ROCK, COVER_TEXEL_M, 1},
    {SCARP_FEATURE_SAND, GROUND_SAND, COVER_TEXEL_M, 1},
    {SCARP_FEATURE_WETLAND, GROUND_WETLAND, COVER_TEXEL_M, 1},
    {SCARP_FEATURE_GRASS, GROUND_GRASS, COVER_TEXEL_M, 1},
    {SCARP_FEATURE_FARMLAND, GROUND_FARMLAND, COVER_TEXEL_M, 1},
    {SCARP_FEATURE_BUILDING, GROUND_TOWN, BUILT_UP_TEXEL_M, BUILT_UP_SHARE},
    {SCARP_FEATURE_TOWN, GROUND_TOWN, COVER_TEXEL_M, 1},
    {0},
};

/// Only a stream's bearing is kept, so it is the last of the lines.
static const class_row SURFACES[] = {
    {SCARP_FEATURE_BUILDING, SURFACE_ROOF, 0, 1},
    {SCARP_FEATURE_ROAD, SURFACE_ROAD, 0, 1},
    {SCARP_FEATURE_TRACK, SURFACE_TRACK, 0, 1},
    {SCARP_FEATURE_PATH, SURFACE_PATH, 0, 1},
    {SCARP_FEATURE_SEA, SURFACE_SEA, 0, 1},
    {SCARP_FEATURE_LAKE, SURFACE_STILL_WATER, 0, 1},
    {SCARP_FEATURE_STREAM, SURFACE_STREAM, 0, 1},
    {SCARP_FEATURE_RIVER, SURFACE_STILL_WATER, 0, 1},
    {0},
};

/// Sets a byte of each texel to its class and their total share, unless none is there.
static void stack_classes(painter *self, const class_row *rows, size_t offset) {
    class_stack *stack = &self->stack;
    int64_t count = box_area(self->grid.box);
    bool has_any = false;
    for (const class_row *row = rows; row->class; row++) {
        if (!rasterise(self, row->kind, row->least_texel_m)) {
            continue;
        }
        for (int64_t i = 0; i < count && !has_any; i++) {
            stack->left[i] = 1;
            stack->most[i] = stack->classes[i] = 0;
        }
        has_any = true;
        float gain = 1 / row->full_share;
        for (int64_t i = 0; i < count; i++) {
            float share = self->coverage[i] * gain;
            share = share < stack->left[i] ? share : stack->left[i];
            stack->left[i] -= share;
            stack->classes[i] = share > stack->most[i] ? row->class : stack->classes[i];
            stack->most[i] = share > stack->most[i] ? share : stack->most[i];
        }
    }
    for (int64_t i = 0; i < count && has_any; i++) {
        int share = (int)(31.5F - 31 * stack->left[i]);
        ((uint8_t *)&self->texels[i])[offset] =
            (uint8_t)(share ? share << 3 | stack->classes[i] : 0);
    }
}

static void paint_block(painter *self) {
    int64_t count = box_area(self->grid.box);
    memset(self->texels, 0, (size_t)count * sizeof *self->texels);
    stack_classes(self, GROUNDS, offsetof(land_texel, ground));
    bool has_woods = rasterise(self, SCARP_FEATURE_WOOD, COVER_TEXEL_M);
    for (int64_t i = 0; i < count; i++) {
        float wooded = has_woods ? self->coverage[i] : 0;
        float open = (float)land_share(self->texels[i].ground) * (1 - wooded);
        self->texels[i].woods = (int8_t)(2 * (int)(63.4F * (wooded - open)));
    }
    stack_classes(self, SURFACES, offsetof(land_texel, surface));
    bool has_coast = rasterise(self, SCARP_FEATURE_LAND, COVER_TEXEL_M);
    for (int64_t i = 0; i < count && has_coast; i++) {
        self->texels[i].woods = (int8_t)(self->texels[i].woods + (self->coverage[i] > 0.5F));
    }
}

static scarp_feature_query query_of(const feature_layer *layer, int level, scarp_box box,
                                    bool for_sites) {
    feature_grid grid = {box, scarp_source_spacing_m(&layer->base, level)};
    scarp_feature_query query = grid_query(&grid, 0, 4 * BUILT_UP_TEXEL_M);
    query.texel_m /= for_sites ? 4 : 1;
    return query;
}

static void paint(const feature_layer *layer, int level, scarp_box box, bool for_sites,
                  land_texel *texels) {
    painter self;
    self.layer = layer;
    self.level = level;
    self.grid = (feature_grid){.spacing_m = scarp_source_spacing_m(&layer->base, level)};
    self.map_texel_m = query_of(layer, level, box, for_sites).texel_m;
    while (!box_is_empty(self.grid.box = feature_block_after(box, self.grid.box))) {
        paint_block(&self);
        copy_heights((float *)texels, box, (const float *)self.texels, self.grid.box);
    }
}

static void fill(void *user, int level, scarp_box box, void *texels) {
    paint(user, level, box, false, texels);
}

static void fill_sites(void *user, int level, scarp_box box, void *texels) {
    paint(user, level, box, true, texels);
}

static scarp_readiness request(void *user, int level, scarp_box box, scarp_error *error) {
    (void)error;
    return features_are_ready(user, query_of(user, level, box, false)) ? SCARP_READY : SCARP_LATER;
}

static scarp_readiness request_sites(void *user, int level, scarp_box box, scarp_error *error) {
    (void)error;
    return features_are_ready(user, query_of(user, level, box, true)) ? SCARP_READY : SCARP_LATER;
}

static void note_coast(void *has_coast, const scarp_feature *land) {
    (void)land;
    *(bool *)has_coast = true;
}

void features_make_cover(feature_layer *self, const scarp_source *heights) {
    scarp_source texels = {fill,
                           self,
                           heights->spacing_m,
                           .cols = heights->cols,
                           .rows = heights->rows,
                           .finest_level = heights->finest_level,
                           .request = self->source.is_slow ? request : NULL};
    self->cover =
        (land_cover_source){texels, texels, neighbourhood_request, .survey = neighbourhood_survey};
    features_visit(self, (scarp_feature_query){SCARP_FEATURE_LAND, .texel_m = 1e6}, note_coast,
                   &self->cover.has_coast);
    self->cover.site_texels.fill = fill_sites;
    self->cover.site_texels.request = self->source.is_slow ? request_sites : NULL;
    // Plants keep off a path even where the heights have no texel as narrow.
    self->cover.site_texels.finest_level = FINEST_LEVEL / 2;
}
