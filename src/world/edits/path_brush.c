#include "world/edits/path_brush.h"

#include "base/box.h"
#include "base/status.h"
#include "world/edits/brush.h"
#include "world/edits/decals.h"
#include "world/edits/polyline.h"
#include "world/height_boxes.h"

/// One brush may change half of what the undo history holds.
enum { PATH_TILE_LIMIT = 8192 };

/// Segment 0 is the first point alone, and segment i ends at point i.
static scarp_vec3 start_of(const scarp_brush *brush, int segment) {
    return brush->path_m[segment ? segment - 1 : 0];
}

static segment_point nearest_on(const scarp_brush *brush, int segment, scarp_vec2 at_m) {
    return segment_nearest(on_ground_plane(start_of(brush, segment)),
                           on_ground_plane(brush->path_m[segment]), at_m);
}

/// Adds blank tiles under a segment, which is walked in steps of a tile or of the radius.
static scarp_status add_tiles(const scarp_brush *brush, int segment, const scarp_source *heights,
                              edit_tiles *tiles, scarp_error *error) {
    int layer = heights->finest_level;
    scarp_vec2 spacing_m = scarp_source_spacing_m(heights, layer);
    scarp_vec3 from_m = start_of(brush, segment);
    scarp_vec3 along_m = vec3_step(brush->path_m[segment], from_m, -1);
    double step_m = fmax(EDIT_TILE_SIZE * fmin(spacing_m.x, spacing_m.z), brush->radius_m) / 4;
    int64_t steps = texel_ceil(hypot(along_m.x, along_m.z) / step_m);
    bool fits = steps / 8 <= PATH_TILE_LIMIT;
    for (int64_t i = 0; i <= steps && fits; i++) {
        scarp_vec3 at_m = vec3_step(from_m, along_m, i ? (double)i / (double)steps : 0);
        scarp_box under = box_under(segment_bounds_m(on_ground_plane(at_m), on_ground_plane(at_m),
                                                     brush->radius_m + step_m / 2),
                                    spacing_m);
        scarp_box keys = edit_keys_of(box_intersect(under, scarp_source_extent(heights, layer)));
        for (int64_t z = keys.min.z; z < keys.max.z && fits; z++) {
            for (int64_t x = keys.min.x; x < keys.max.x && fits; x++) {
                if (!edit_tiles_get(tiles, (edit_key){layer, x, z})) {
                    return fail(error, SCARP_NO_MEMORY, "out of memory for an edit");
                }
                fits = tiles->count <= PATH_TILE_LIMIT;
            }
        }
    }
    return fits ? SCARP_OK
                : fail(error, SCARP_BAD_ARGUMENT,
                       "brush path_m covers too much ground for one edit; split it, or lower "
                       "radius_m");
}

typedef struct segment_list {
    int indices[PATH_POINT_LIMIT];
    int count;
} segment_list;

/// The height of the path beside a point that is `least_m` from it. Inside a bend, two segments
/// are about as near, and the nearest alone would leave a step where they meet. So each has a
/// weight that fades toward its ends, and as it is further off than the nearest.
static double path_height_m(const scarp_brush *brush, const segment_list *near, scarp_vec2 at_m,
                            double least_m) {
    double sum_m = 0;
    double weights = 0;
    for (int i = 0; i < near->count; i++) {
        segment_point found = nearest_on(brush, near->indices[i], at_m);
        double closeness = 1 - (found.distance_m - least_m) / (0.5 * least_m + 1e-3);
        if (closeness > 0) {
            scarp_vec3 from_m = start_of(brush, near->indices[i]);
            scarp_vec3 along_m = vec3_step(brush->path_m[near->indices[i]], from_m, -1);
            double to_end_m = fmin(found.share, 1 - found.share) * hypot(along_m.x, along_m.z);
            double weight = closeness * closeness * (fmin(to_end_m, brush->radius_m) + 0.01);
            sum_m += weight * (from_m.y + found.share * along_m.y);
            weights += weight;
        }
    }
    return sum_m / weights;
}

static float offset_at_m(const scarp_brush *brush, const segment_list *near, scarp_vec2 at_m,
                         float height_m) {
    double least_m = INFINITY;
    for (int i = 0; i < near->count; i++) {
        least_m = fmin(least_m, nearest_on(brush, near->indices[i], at_m).distance_m);
    }
    if (least_m >= brush->radius_m || !isfinite(height_m)) {
        return 0;
    }
    double full_m = brush->kind == SCARP_BRUSH_RAISE ? 1
                    : brush->kind == SCARP_BRUSH_LOWER
                        ? -1
                        : path_height_m(brush, near, at_m, least_m) - height_m;
    full_m -= brush->kind == SCARP_BRUSH_RIVER ? stream_depth_m(brush->radius_m, least_m) : 0;
    return (float)(full_m * brush->strength * brush_falloff(brush, least_m));
}

static void fill_tile(const scarp_brush *brush, const scarp_source *heights, edit_tile *tile) {
    scarp_vec2 spacing_m = scarp_source_spacing_m(heights, tile->key.layer);
    scarp_box box = edit_tile_box(tile);
    scarp_area area_m = area_of_box(box, spacing_m);
    segment_list near;
    near.count = 0;
    for (int i = 0; i < brush->path_count; i++) {
        if (areas_touch(area_m, segment_bounds_m(on_ground_plane(start_of(brush, i)),
                                                 on_ground_plane(brush->path_m[i]),
                                                 1.6 * brush->radius_m))) {
            near.indices[near.count++] = i;
        }
    }
    read_padded(heights, tile->key.layer, box, tile->offsets_m);
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            float *own_m = &tile->offsets_m[index_in(box, x, z)];
            scarp_vec2 at_m = {(double)x * spacing_m.x, (double)z * spacing_m.z};
            *own_m = offset_at_m(brush, &near, at_m, *own_m);
        }
    }
}

scarp_status path_find_offsets(const scarp_brush *brush, const scarp_source *heights,
                               edit_tiles *offsets, scarp_error *error) {
    scarp_status status = SCARP_OK;
    for (int i = 0; i < brush->path_count && status == SCARP_OK; i++) {
        status = add_tiles(brush, i, heights, offsets, error);
    }
    for (size_t i = 0; i < offsets->count && status == SCARP_OK; i++) {
        fill_tile(brush, heights, offsets->items[i]);
    }
    return status;
}
