#include "dataset/import/warp.h"

#include "base/box.h"
#include "base/reporter.h"

#include <stdlib.h>
#include <string.h>

enum {
    /// Within a box of at most this side, the map is interpolated from the corners if it is
    /// nearly linear there, as GDAL's approximate transformer does along rows.
    LINEAR_SIDE = 256,
    WINDOW_LIMIT = 16 * LINEAR_SIDE * LINEAR_SIDE, ///< Texels of the source that are read at once.
};

static const double LINEAR_TOLERANCE_TEXELS = 0.02;

static double longitude_period(const scarp_georef *grid, const char *wkt) {
    const double *t = grid->transform;
    if (t[2] != 0 || fabs(t[0]) > 401 || fabs(t[3]) > 101) {
        return 0;
    }
    crs_info crs = crs_describe(wkt);
    return crs.kind == CRS_ANGLES || (!wkt && t[1] < 0.05) ? 360 / crs.unit / t[1] : 0;
}

bool grid_map_open(grid_map *map, const scarp_georef *from, const scarp_georef *to,
                   int64_t wrap_cols) {
    bool same = !from->wkt || !to->wkt || strcmp(from->wkt, to->wkt) == 0;
    *map = (grid_map){*from, *to, same ? NULL : crs_transform_create(from->wkt, to->wkt),
                      longitude_period(to, to->wkt ? to->wkt : from->wkt), wrap_cols};
    return same || map->transform;
}

void grid_map_close(grid_map *map) {
    crs_transform_destroy(map->transform);
    map->transform = NULL;
}

scarp_vec2 grid_map_apply(const grid_map *map, scarp_vec2 at) {
    at = georef_locate(&map->from, at.x, at.z);
    at = georef_find(&map->to, map->transform ? crs_transform_point(map->transform, at) : at);
    double end = (double)map->wrap_cols - 0.5;
    if (map->period_cols > 0 && (at.x < -0.5 || at.x >= end)) {
        double wrapped = at.x - map->period_cols * floor((at.x + 0.5) / map->period_cols);
        at.x = wrapped < end ? wrapped : at.x;
    }
    return at;
}

static scarp_vec2 mix(scarp_vec2 a, scarp_vec2 b, double t) {
    return (scarp_vec2){a.x + (b.x - a.x) * t, a.z + (b.z - a.z) * t};
}

/// The part of the source under a box.
typedef struct warp_window {
    scarp_vec2 corners[4]; ///< Where the box's corner samples fall, north-west first.
    scarp_box box;
    uint8_t *texels;
} warp_window;

static scarp_vec2 window_at(const warp_window *under, double u, double v) {
    return mix(mix(under->corners[0], under->corners[1], u),
               mix(under->corners[2], under->corners[3], u), v);
}

/// Returns false if the box must be split: it is large, or the map bends or tears in it.
static bool find_window(const raster *source, const grid_map *map, scarp_box box,
                        warp_window *under) {
    static const scarp_vec2 PROBES[] = {{0, 0},     {1, 0},   {0, 1},  {1, 1},
                                        {0.5, 0.5}, {0.5, 0}, {0, 0.5}};
    if (max_i64(box_width(box), box_height(box)) > LINEAR_SIDE) {
        return false;
    }
    bool linear = true;
    int outside = 0;
    for (int i = 0; i < 7; i++) {
        scarp_vec2 uv = PROBES[i];
        scarp_vec2 at = grid_map_apply(
            map, (scarp_vec2){(double)box.min.x + uv.x * (double)(box_width(box) - 1),
                              (double)box.min.z + uv.z * (double)(box_height(box) - 1)});
        outside += isnan(at.x) != 0;
        if (i >= 4) {
            scarp_vec2 guess = window_at(under, uv.x, uv.z);
            linear &= hypot(guess.x - at.x, guess.z - at.z) < LINEAR_TOLERANCE_TEXELS;
        } else if (!isnan((under->corners[i] = at).x)) {
            scarp_texel first = {texel_floor(at.x), texel_floor(at.z)};
            under->box = box_enclose(under->box, (scarp_box){first, {first.x + 2, first.z + 2}});
        }
    }
    under->box = box_intersect(under->box, (scarp_box){.max = {source->cols, source->rows}});
    return box_area(box) == 1 || outside == 7 || (linear && box_area(under->box) <= WINDOW_LIMIT);
}

static const uint8_t *window_texel(const warp_window *under, int64_t x, int64_t z) {
    int64_t index = (z - under->box.min.z) * box_width(under->box) + x - under->box.min.x;
    return box_holds(under->box, x, z) ? under->texels + 4 * index : NULL;
}

/// Neighbours count by their alpha, or not at all if they are voids.
static void interpolate(const warp_window *under, scarp_vec2 at, bool colour, void *out) {
    const uint8_t *nearest = box_is_empty(under->box) ? NULL
                                                      : window_texel(under, texel_floor(at.x + 0.5),
                                                                     texel_floor(at.z + 0.5));
    float height_m = NAN;
    if (nearest) {
        memcpy(&height_m, nearest, 4);
    }
    if (!nearest || (colour ? nearest[3] == 0 : isnan(height_m))) {
        memcpy(out, &(float){colour ? 0 : NAN}, 4);
        return;
    }
    double sum[3] = {0};
    double total = 0;
    for (int corner = 0; corner < 4; corner++) {
        scarp_texel from = {texel_floor(at.x) + corner % 2, texel_floor(at.z) + corner / 2};
        const uint8_t *texel = window_texel(under, from.x, from.z);
        if (!texel) {
            continue;
        }
        memcpy(&height_m, texel, 4);
        double weight = (1 - fabs(at.x - (double)from.x)) * (1 - fabs(at.z - (double)from.z)) *
                        (colour ? texel[3] : !isnan(height_m));
        for (int c = 0; weight > 0 && c < (colour ? 3 : 1); c++) {
            sum[c] += weight * (colour ? (float)texel[c] : height_m);
        }
        total += weight;
    }
    if (colour) {
        memcpy(out,
               (uint8_t[]){(uint8_t)lrint(sum[0] / total), (uint8_t)lrint(sum[1] / total),
                           (uint8_t)lrint(sum[2] / total), nearest[3]},
               4);
    } else {
        memcpy(out, &(float){(float)(sum[0] / total)}, 4);
    }
}

scarp_status warp_read(raster *source, const grid_map *map, bool colour, scarp_box box,
                       void *texels, ptrdiff_t stride, scarp_error *error) {
    warp_window under = {0};
    if (!find_window(source, map, box, &under)) {
        scarp_texel half = box_width(box) > box_height(box) ? (scarp_texel){box_width(box) / 2, 0}
                                                            : (scarp_texel){0, box_height(box) / 2};
        scarp_box second = box_intersect(box, box_shift(box, half));
        scarp_box first = {box.min,
                           {half.x ? second.min.x : box.max.x, half.z ? second.min.z : box.max.z}};
        scarp_status status = warp_read(source, map, colour, first, texels, stride, error);
        return status == SCARP_OK
                   ? warp_read(source, map, colour, second,
                               (float *)texels + half.z * stride + half.x, stride, error)
                   : status;
    }
    scarp_status status = SCARP_OK;
    if (!box_is_empty(under.box)) {
        under.texels = malloc(4 * (size_t)box_area(under.box));
        status = under.texels ? raster_read(source, colour, under.box, under.texels,
                                            box_width(under.box), error)
                              : fail_memory(error, source->path);
    }
    scarp_vec2 span = grid_span(box_width(box), box_height(box));
    for (int64_t z = 0; status == SCARP_OK && z < box_height(box); z++) {
        for (int64_t x = 0; x < box_width(box); x++) {
            interpolate(&under, window_at(&under, (double)x / span.x, (double)z / span.z), colour,
                        (float *)texels + z * stride + x);
        }
    }
    free(under.texels);
    return status;
}
