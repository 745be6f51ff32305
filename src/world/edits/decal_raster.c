#include "world/edits/decal_raster.h"

#include "base/box.h"
#include "world/edits/polyline.h"
#include "world/height_boxes.h"

enum { BLOCK_POINTS = RASTER_BLOCK * RASTER_BLOCK };

#define ROAD_EDGE_M 0.4

static scarp_vec2 point_m(const raster_grid *grid, int64_t x, int64_t z) {
    return (scarp_vec2){grid->origin_m.x + (double)x * grid->spacing_m.x,
                        grid->origin_m.z + (double)z * grid->spacing_m.z};
}

/// How far past its radius a decal's signed distance, or its filtered edge, is needed.
static double margin_m(const raster_grid *grid) {
    return EDGE_RANGE_TEXELS * grid->filter_m + HOLE_MARGIN_M;
}

static scarp_area reach_m(const raster_grid *grid) {
    return segment_bounds_m(point_m(grid, grid->box.min.x, grid->box.min.z),
                            point_m(grid, grid->box.max.x - 1, grid->box.max.z - 1),
                            margin_m(grid));
}

static scarp_box points_within(const raster_grid *grid, scarp_area area_m) {
    scarp_vec2 from_m = grid->origin_m;
    area_m = (scarp_area){{area_m.min.x - from_m.x, area_m.min.z - from_m.z},
                          {area_m.max.x - from_m.x, area_m.max.z - from_m.z}};
    return box_intersect(grid->box, box_under(area_m, grid->spacing_m));
}

/// Writes the distance from each point of `part` to the decal's path, up to its radius and margin;
/// and the path's bearing there, unless that is NULL.
static void measure(const decal_list *list, const decal *own, const raster_grid *grid,
                    scarp_box part, float *distances_m, float *bearings_rad) {
    const scarp_vec2 *path_m = list->points_m + own->first_point;
    double far_m = own->radius_m + margin_m(grid);
    for (int64_t i = 0; i < box_area(part); i++) {
        distances_m[i] = (float)far_m;
    }
    scarp_area grid_m = reach_m(grid);
    for (size_t i = 0; i < own->point_count; i++) {
        scarp_vec2 from_m = path_m[i ? i - 1 : own->kind == DECAL_LAKE ? own->point_count - 1 : 0];
        scarp_area bounds_m = segment_bounds_m(from_m, path_m[i], far_m);
        if (!areas_touch(bounds_m, grid_m)) {
            continue;
        }
        float bearing_rad =
            bearings_rad ? (float)atan2(path_m[i].z - from_m.z, path_m[i].x - from_m.x) : 0;
        scarp_box near = box_intersect(part, points_within(grid, bounds_m));
        for (int64_t z = near.min.z; z < near.max.z; z++) {
            for (int64_t x = near.min.x; x < near.max.x; x++) {
                float *least_m = &distances_m[index_in(part, x, z)];
                double to_m = segment_nearest(from_m, path_m[i], point_m(grid, x, z)).distance_m;
                if (bearings_rad && to_m <= *least_m) {
                    bearings_rad[index_in(part, x, z)] = bearing_rad;
                }
                *least_m = to_m < *least_m ? (float)to_m : *least_m;
            }
        }
    }
}

/// The share of a point that is within `edge_m` of the path, with an edge that is `soft_m` wide.
/// What is thinner than the filter fades, and keeps its mean.
static float coverage(const decal *own, const raster_grid *grid, double distance_m, double edge_m,
                      double soft_m) {
    double width_m = fmax(soft_m, grid->filter_m);
    double across = clamp((edge_m - distance_m) / width_m + 0.5, 0, 1) -
                    clamp((-edge_m - distance_m) / width_m + 0.5, 0, 1);
    return (float)(own->point_count > 1 ? across : across * fmin(2 * edge_m / width_m, 1));
}

static float paint_sum(const cover_sample *sample) {
    float sum = 0;
    for (int i = 0; i < PAINT_LAYERS; i++) {
        sum += sample->paint[i];
    }
    return sum;
}

static void limit_paint(cover_sample *sample, float most) {
    float sum = paint_sum(sample);
    for (int i = 0; i < PAINT_LAYERS && sum > most; i++) {
        sample->paint[i] *= most / sum;
    }
}

/// Raises a layer to at least `share`, so that dabs that overlap leave no seam.
static void paint(cover_sample *sample, uint32_t layer, float share) {
    if (share > sample->paint[layer]) {
        sample->paint[layer] = 0;
        limit_paint(sample, 1 - share);
        sample->paint[layer] = share;
    }
}

static void apply(const decal *own, const raster_grid *grid, float distance_m,
                  const float *bearing_rad, cover_sample *sample) {
    double radius_m = own->radius_m;
    float soft =
        (float)own->strength * coverage(own, grid, distance_m, 0.75 * radius_m, radius_m / 2);
    float inside_m = (float)radius_m - distance_m;
    if (own->kind == DECAL_PAINT) {
        paint(sample, own->layer, soft);
    } else if (own->kind == DECAL_ROAD) {
        double soft_m = fmin(ROAD_EDGE_M, radius_m / 2);
        paint(sample, own->layer, coverage(own, grid, distance_m, (radius_m + soft_m) / 2, soft_m));
        sample->growth = fminf(sample->growth, fmaxf(1 - 2 * soft, 0));
    } else if (own->kind == DECAL_RIVER) {
        float share = coverage(own, grid, distance_m, radius_m / 2, 0.7 * radius_m);
        if (share > sample->river) {
            sample->river = share;
            sample->river_depth_m = (float)stream_depth_m(radius_m, distance_m);
            sample->flow_rad = *bearing_rad;
            limit_paint(sample, fmaxf(1 - 10 * share, 0));
            sample->growth = fminf(sample->growth, fmaxf(1 - 10 * share, 0));
        }
    } else if (own->kind == DECAL_CLEAR) {
        sample->growth = fminf(sample->growth, 1 - soft);
    } else if (own->kind == DECAL_HOLE) {
        sample->hole_m = fmaxf(sample->hole_m, inside_m);
    } else {
        limit_paint(sample, 1 - soft);
        sample->river *= 1 - soft;
        sample->growth = fmaxf(sample->growth, soft);
        sample->hole_m = fminf(sample->hole_m, -inside_m);
    }
}

bool raster_cover(const decal_list *list, const raster_grid *grid, cover_sample *samples) {
    scarp_area grid_m = reach_m(grid);
    size_t next = 0;
    const decal *own = decals_next(list, grid_m, &next);
    int64_t count = own ? box_area(grid->box) : 0;
    for (int64_t i = 0; i < count; i++) {
        samples[i] = UNTOUCHED_COVER;
    }
    for (; own; own = decals_next(list, grid_m, &next)) {
        if (own->kind == DECAL_LAKE || own->kind == DECAL_REMOVAL) {
            continue;
        }
        scarp_box part =
            points_within(grid, area_grow(own->area_m, (scarp_vec2){1, 1}, margin_m(grid)));
        float distances_m[BLOCK_POINTS];
        float bearings_rad[BLOCK_POINTS];
        measure(list, own, grid, part, distances_m, own->kind == DECAL_RIVER ? bearings_rad : NULL);
        for (int64_t i = 0; i < box_area(part); i++) {
            apply(own, grid, distances_m[i], &bearings_rad[i],
                  &samples[index_in(grid->box, part.min.x + i % box_width(part),
                                    part.min.z + i / box_width(part))]);
        }
    }
    for (cover_sample *sample = samples; sample < samples + count; sample++) {
        float unpainted = fmaxf(1 - 2 * paint_sum(sample), 0);
        sample->growth =
            sample->hole_m > -0.9 * HOLE_MARGIN_M ? 0 : fminf(sample->growth, unpainted);
    }
    return count > 0;
}

/// Negates the distances of the points that the closed path encloses, by the even-odd rule.
static void negate_enclosed(const scarp_vec2 *path_m, size_t count, const raster_grid *grid,
                            float *distances_m) {
    for (int64_t z = grid->box.min.z; z < grid->box.max.z; z++) {
        double z_m = point_m(grid, 0, z).z;
        for (size_t i = 0; i < count; i++) {
            scarp_vec2 a = path_m[i];
            scarp_vec2 b = path_m[i ? i - 1 : count - 1];
            if ((a.z > z_m) == (b.z > z_m)) {
                continue;
            }
            double crossing_m = a.x + (b.x - a.x) * (z_m - a.z) / (b.z - a.z);
            for (int64_t x = grid->box.min.x; x < grid->box.max.x; x++) {
                distances_m[index_in(grid->box, x, z)] *=
                    point_m(grid, x, z).x < crossing_m ? -1 : 1;
            }
        }
    }
}

void raster_lake(const decal_list *list, size_t index, const raster_grid *grid, float *inside_m) {
    const decal *lake = &list->items[index];
    int64_t count = box_area(grid->box);
    measure(list, lake, grid, grid->box, inside_m, NULL);
    negate_enclosed(list->points_m + lake->first_point, lake->point_count, grid, inside_m);
    for (int64_t i = 0; i < count; i++) {
        inside_m[i] = (float)lake->radius_m - inside_m[i];
    }
    scarp_area grid_m = reach_m(grid);
    size_t next = index + 1;
    for (const decal *own; (own = decals_next(list, grid_m, &next));) {
        if (own->kind == DECAL_ERASE) {
            float distances_m[BLOCK_POINTS];
            measure(list, own, grid, grid->box, distances_m, NULL);
            for (int64_t i = 0; i < count; i++) {
                inside_m[i] = fminf(inside_m[i], distances_m[i] - (float)own->radius_m);
            }
        }
    }
}

uint8_t edge_byte(double inside_m, double texel_m) {
    return (uint8_t)(255 * clamp(0.5 + inside_m / (2 * EDGE_RANGE_TEXELS * texel_m), 0, 1) + 0.5);
}

control_texel control_texel_of(const cover_sample *sample, double texel_m) {
    int first = 0;
    int second = 1;
    for (int i = 1; i < PAINT_LAYERS; i++) {
        if (sample->paint[i] > sample->paint[first]) {
            second = first;
            first = i;
        } else if (sample->paint[i] > sample->paint[second]) {
            second = i;
        }
    }
    float both = sample->paint[first] + sample->paint[second];
    int second_share = both > 0 ? (int)(15 * sample->paint[second] / both + 0.5F) : 0;
    int thinning = (int)(15 * (1 - sample->growth) + 0.5F);
    if (sample->river > both) {
        int flow = (int)(lround(sample->flow_rad / RADIANS_PER_DEGREE * 128 / 360) & 127);
        return (control_texel){(uint8_t)(PAINT_LAYERS + flow % 8 + flow / 8 * 16),
                               (uint8_t)(255 * sample->river + 0.5F), (uint8_t)(16 * thinning),
                               edge_byte(sample->hole_m, texel_m)};
    }
    return (control_texel){(uint8_t)(first + (second_share ? 16 * second : 0)),
                           (uint8_t)(255 * fminf(paint_sum(sample), 1) + 0.5F),
                           (uint8_t)(second_share + 16 * thinning),
                           edge_byte(sample->hole_m, texel_m)};
}
