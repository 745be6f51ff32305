#include "world/queries/ray.h"

#include "base/box.h"
#include "world/queries/surface.h"

enum {
    LEVEL_STEP = 2, ///< A ray uses every other level, which halves the tiles to fill.
    CELL_STEP = 1 << LEVEL_STEP,
    MAX_RAY_LEVELS = 12,
};

/// The ray on one level's grid, and the tile that it is in there.
typedef struct ray_level {
    int level;
    scarp_vec2 from, per_m; ///< In cells, and cells per metre along the ray.
    scarp_box cells;
    bool has_tile;
    query_key key;
    query_tile tile;
} ray_level;

typedef struct ray {
    query_cache *cache;
    scarp_vec3 from_m, direction;
    ray_level levels[MAX_RAY_LEVELS]; ///< Finest first.
    double hit_m;
    triangle_plane hit_plane;
} ray;

/// A part of the ray, in metres from its start.
typedef struct interval {
    double near_m, far_m;
} interval;

static void read_corners(ray *cast, ray_level *grid, scarp_texel cell, float corners_m[4]) {
    query_key key = query_key_of(grid->level, cell);
    if (!grid->has_tile || key.x != grid->key.x || key.z != grid->key.z) {
        query_cache_read(cast->cache, key, &grid->tile);
        grid->key = key;
        grid->has_tile = true;
    }
    query_tile_corners(&grid->tile, cell, corners_m);
}

static scarp_vec2 position_in_cell(const ray_level *grid, scarp_texel cell, double along_m) {
    return (scarp_vec2){grid->from.x - (double)cell.x + grid->per_m.x * along_m,
                        grid->from.z - (double)cell.z + grid->per_m.z * along_m};
}

static double ray_height_m(const ray *cast, double along_m) {
    return cast->from_m.y + cast->direction.y * along_m;
}

static bool hits_triangle(ray *cast, scarp_texel cell, bool south, interval part) {
    ray_level *grid = &cast->levels[0];
    scarp_vec2 at = position_in_cell(grid, cell, part.near_m);
    float corners_m[4];
    read_corners(cast, grid, cell, corners_m);
    triangle_plane plane = triangle_in_cell(corners_m, cell, south, at.x, at.z);
    double gap_m = ray_height_m(cast, part.near_m) - plane.height_m;
    double closing =
        plane.rise_u_m * grid->per_m.x + plane.rise_v_m * grid->per_m.z - cast->direction.y;
    if (!(gap_m <= 0 || gap_m <= closing * (part.far_m - part.near_m))) {
        return false;
    }
    cast->hit_m = part.near_m + (gap_m > 0 ? gap_m / closing : 0);
    cast->hit_plane = plane;
    return true;
}

static bool hits_cell(ray *cast, scarp_texel cell, interval part) {
    scarp_vec2 in = position_in_cell(&cast->levels[0], cell, part.near_m);
    scarp_vec2 out = position_in_cell(&cast->levels[0], cell, part.far_m);
    double side_in = diagonal_side(cell, in.x, in.z);
    double side_out = diagonal_side(cell, out.x, out.z);
    if (side_in * side_out >= 0) {
        return hits_triangle(cast, cell, side_in + side_out > 0, part);
    }
    double across_m = part.near_m + (part.far_m - part.near_m) * side_in / (side_in - side_out);
    return hits_triangle(cast, cell, side_in > 0, (interval){part.near_m, across_m}) ||
           hits_triangle(cast, cell, side_out > 0, (interval){across_m, part.far_m});
}

static float max_float(float a, float b) {
    return a > b ? a : b;
}

static bool clears_cell(ray *cast, ray_level *grid, scarp_texel cell, interval part) {
    float corners_m[4];
    read_corners(cast, grid, cell, corners_m);
    scarp_range range = grid->tile.range;
    double lowest_m = ray_height_m(cast, cast->direction.y < 0 ? part.far_m : part.near_m);
    if (range.min_m > range.max_m || lowest_m > range.max_m) {
        return true;
    }
    float top_m =
        max_float(max_float(corners_m[0], corners_m[1]), max_float(corners_m[2], corners_m[3]));
    return !isnan(corners_m[0] + corners_m[1] + corners_m[2] + corners_m[3]) &&
           lowest_m > (double)top_m + range.error_m;
}

/// Where the ray leaves a column or a row of cells.
static double exit_m(double from, double per_m, int64_t cell) {
    return per_m == 0 ? INFINITY : ((double)(cell + (per_m > 0)) - from) / per_m;
}

/// Steps through the cells `within` that the interval crosses (Amanatides and Woo 1987), and
/// descends into those that the ray does not clear. Rounding may put its ends just outside them.
static bool traverse(ray *cast, int depth, scarp_box within, interval whole) {
    ray_level *grid = &cast->levels[depth];
    within = box_intersect(within, grid->cells);
    scarp_vec2 start = position_in_cell(grid, (scarp_texel){0}, whole.near_m);
    scarp_texel cell = {clamp_i64(texel_floor(start.x), within.min.x, within.max.x - 1),
                        clamp_i64(texel_floor(start.z), within.min.z, within.max.z - 1)};
    interval part = {whole.near_m, whole.near_m};
    while (box_holds(within, cell.x, cell.z)) {
        double exit_x_m = exit_m(grid->from.x, grid->per_m.x, cell.x);
        double exit_z_m = exit_m(grid->from.z, grid->per_m.z, cell.z);
        double next_m = exit_x_m < exit_z_m ? exit_x_m : exit_z_m;
        part.near_m = part.far_m;
        part.far_m = next_m > whole.far_m   ? whole.far_m
                     : next_m > part.near_m ? next_m
                                            : part.near_m;
        scarp_box finer = {{cell.x * CELL_STEP, cell.z * CELL_STEP},
                           {(cell.x + 1) * CELL_STEP, (cell.z + 1) * CELL_STEP}};
        if (depth == 0
                ? hits_cell(cast, cell, part)
                : !clears_cell(cast, grid, cell, part) && traverse(cast, depth - 1, finer, part)) {
            return true;
        }
        if (next_m >= whole.far_m) {
            break;
        }
        if (exit_x_m < exit_z_m) {
            cell.x += grid->per_m.x > 0 ? 1 : -1;
        } else {
            cell.z += grid->per_m.z > 0 ? 1 : -1;
        }
    }
    return false;
}

/// Cuts the interval down to where the ray is between two grid lines.
static void clip(interval *part, double from, double per_m, int64_t low, int64_t high) {
    if (per_m == 0) {
        part->far_m = from >= (double)low && from <= (double)high ? part->far_m : -1;
        return;
    }
    double low_m = ((double)low - from) / per_m;
    double high_m = ((double)high - from) / per_m;
    part->near_m = fmax(part->near_m, fmin(low_m, high_m));
    part->far_m = fmin(part->far_m, fmax(low_m, high_m));
}

static void start_level(ray *cast, int depth) {
    const scarp_source *source = cast->cache->source;
    ray_level *grid = &cast->levels[depth];
    grid->level = source->finest_level + depth * LEVEL_STEP;
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, grid->level);
    grid->from = (scarp_vec2){cast->from_m.x / spacing_m.x, cast->from_m.z / spacing_m.z};
    grid->per_m = (scarp_vec2){cast->direction.x / spacing_m.x, cast->direction.z / spacing_m.z};
    // A double tells cells apart up to here.
    grid->cells = box_intersect(cells_of_level(source, grid->level),
                                box_grow((scarp_box){0}, INT64_C(1) << 50));
    grid->has_tile = false;
}

bool cast_ray(query_cache *cache, scarp_vec3 from_m, scarp_vec3 direction, double reach_m,
              bool skips, scarp_hit *hit) {
    double length = hypot(hypot(direction.x, direction.z), direction.y);
    if (!(length > 0 && reach_m >= 0) || !isfinite(length + from_m.x + from_m.y + from_m.z)) {
        return false;
    }
    ray cast; // Not cleared: most of it is tiles, which are filled when they are needed.
    cast.cache = cache;
    cast.from_m = from_m;
    cast.direction = (scarp_vec3){direction.x / length, direction.y / length, direction.z / length};
    start_level(&cast, 0);
    const ray_level *grid = &cast.levels[0];
    interval whole = {0, fmin(reach_m, REACH_LIMIT_M)};
    clip(&whole, grid->from.x, grid->per_m.x, grid->cells.min.x, grid->cells.max.x);
    clip(&whole, grid->from.z, grid->per_m.z, grid->cells.min.z, grid->cells.max.z);
    if (whole.near_m > whole.far_m) {
        return false;
    }
    int depth = 0;
    while (skips && depth + 1 < MAX_RAY_LEVELS &&
           (fabs(grid->per_m.x) + fabs(grid->per_m.z)) * (whole.far_m - whole.near_m) >
               QUERY_TILE_CELLS) {
        start_level(&cast, ++depth);
        grid = &cast.levels[depth];
    }
    if (!traverse(&cast, depth, grid->cells, whole)) {
        return false;
    }
    if (hit) {
        *hit =
            (scarp_hit){{from_m.x + cast.direction.x * cast.hit_m, ray_height_m(&cast, cast.hit_m),
                         from_m.z + cast.direction.z * cast.hit_m},
                        surface_normal(cast.hit_plane, cache->source),
                        cast.hit_m};
    }
    return true;
}
