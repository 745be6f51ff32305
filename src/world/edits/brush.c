#include "world/edits/brush.h"

#include "base/box.h"
#include "base/status.h"
#include "world/edits/decals.h"
#include "world/edits/polyline.h"
#include "world/height_boxes.h"

#include <string.h>

/// A wider brush takes a coarser layer. Flattening must reach each sample of the data to be exact.
enum { RADIUS_LIMIT_TEXELS = 64, FLATTEN_LIMIT_SAMPLES = 512 };

/// Whether the tiles of the finest layer reach a point, with room for any radius.
static bool is_within_reach(scarp_vec2 at_m, const scarp_source *ground) {
    scarp_vec2 spacing_m = scarp_source_spacing_m(ground, ground->finest_level);
    double limit = (double)((EDIT_KEY_LIMIT - 1) * EDIT_TILE_SIZE);
    return (fabs(at_m.x) + 2 * RADIUS_LIMIT_M) / spacing_m.x < limit &&
           (fabs(at_m.z) + 2 * RADIUS_LIMIT_M) / spacing_m.z < limit &&
           fmax(fabs(at_m.x), fabs(at_m.z)) <= DECAL_REACH_M;
}

static const char *path_problem(const scarp_brush *brush, const scarp_source *ground) {
    if (brush->path_count < 0 || brush->path_count > PATH_POINT_LIMIT) {
        return "path_count must be from 0 to 4096";
    }
    if (brush->path_count > 0 && !brush->path_m) {
        return "path_m is NULL";
    }
    if (brush->path_count > 0 &&
        (brush->kind == SCARP_BRUSH_SMOOTH || brush->kind == SCARP_BRUSH_FILL)) {
        return "path_m cannot be used for smoothing or filling";
    }
    if (brush->path_count < 2 && brush->kind == SCARP_BRUSH_RIVER) {
        return "path_m needs two points for a river";
    }
    for (int i = 0; i < brush->path_count; i++) {
        if (!is_within_reach(on_ground_plane(brush->path_m[i]), ground) ||
            !(fabs(brush->path_m[i].y) <= EDIT_HEIGHT_LIMIT_M)) {
            return "path_m has a point that is not finite, or too far from the origin";
        }
    }
    return NULL;
}

scarp_status brush_check(const scarp_brush *brush, const scarp_source *ground, scarp_error *error) {
    const char *problem = NULL;
    if (!brush) {
        problem = "is NULL";
    } else if ((unsigned)brush->kind > SCARP_BRUSH_RIVER) {
        problem = "kind is unknown";
    } else if (!isfinite(brush->centre_m.x) || !isfinite(brush->centre_m.z)) {
        problem = "centre_m must be finite";
    } else if (!(brush->radius_m > 0 && brush->radius_m <= RADIUS_LIMIT_M) &&
               !(brush->radius_m == 0 && brush->kind == SCARP_BRUSH_LAKE &&
                 brush->path_count > 2)) {
        problem = "radius_m must be above 0 and at most 100 km";
    } else if (!(brush->strength >= 0 && brush->strength <= EDIT_HEIGHT_LIMIT_M)) {
        problem = "strength must be from 0 to a million";
    } else if (!(fabs(brush->target_m) <= EDIT_HEIGHT_LIMIT_M)) {
        problem = "target_m must be within 1,000 km of 0";
    } else if (brush->paint < 0 || brush->paint >= PAINT_LAYERS) {
        problem = "paint must be from 0 to 7";
    } else if (brush->kind > SCARP_BRUSH_FLATTEN && !is_within_reach(brush->centre_m, ground)) {
        problem = "centre_m is too far from the origin";
    } else {
        problem = path_problem(brush, ground);
    }
    return problem ? fail(error, SCARP_BAD_ARGUMENT, "brush %s", problem) : SCARP_OK;
}

scarp_brush brush_with_defaults(const scarp_brush *brush) {
    scarp_brush full = *brush;
    full.strength = brush->strength > 0 ? brush->strength : 1;
    if (brush->kind != SCARP_BRUSH_RAISE && brush->kind != SCARP_BRUSH_LOWER) {
        full.strength = fmin(full.strength, 1);
    }
    return full;
}

double brush_falloff(const scarp_brush *brush, double distance_m) {
    double t = 2 - 2 * distance_m / brush->radius_m;
    return t <= 0 ? 0 : t >= 1 ? 1 : t * t * (3 - 2 * t);
}

scarp_status dab_init(dab *self, const scarp_brush *brush, const scarp_source *ground,
                      scarp_error *error) {
    *self = (dab){*brush, ground->finest_level, .base_spacing_m = ground->spacing_m};
    double radius_texels = brush->radius_m / fmin(ground->spacing_m.x, ground->spacing_m.z);
    bool is_exact = brush->kind == SCARP_BRUSH_FLATTEN && radius_texels <= FLATTEN_LIMIT_SAMPLES;
    while (ldexp(radius_texels, -self->layer) > RADIUS_LIMIT_TEXELS &&
           !(is_exact && self->layer == 0)) {
        self->layer++;
    }
    scarp_vec2 spacing_m = scarp_source_spacing_m(ground, self->layer);
    scarp_box under =
        box_under(segment_bounds_m(brush->centre_m, brush->centre_m, brush->radius_m), spacing_m);
    scarp_box allowed = box_grow((scarp_box){0}, EDIT_KEY_LIMIT * EDIT_TILE_SIZE);
    if (!box_equals(box_intersect(under, allowed), under)) {
        return fail(error, SCARP_BAD_ARGUMENT, "brush centre_m is too far from the origin");
    }
    self->box = box_intersect(under, box_grow(scarp_source_extent(ground, self->layer), 2));
    if (brush->kind == SCARP_BRUSH_SMOOTH) {
        self->blur_texels = (int)fmax(1, ldexp(radius_texels, -self->layer) / 4);
    }
    self->padded_box = box_grow(self->box, self->blur_texels);
    return SCARP_OK;
}

bool dab_reads_heights(const dab *self) {
    return self->brush.kind == SCARP_BRUSH_SMOOTH || self->brush.kind == SCARP_BRUSH_FLATTEN;
}

/// A box blur: replaces each valid height of a line with the mean of the valid ones within `reach`.
static void blur_line(float *line_m, ptrdiff_t stride, int64_t count, int reach) {
    float original_m[3 * RADIUS_LIMIT_TEXELS] = {0}; // A padded box is under 2.6 radii wide.
    double sum_m = 0;
    int valid = 0;
    for (int64_t i = -reach; i < count; i++) {
        int64_t entering = i + reach;
        int64_t leaving = i - reach - 1;
        if (entering < count && isfinite(original_m[entering] = line_m[entering * stride])) {
            sum_m += original_m[entering];
            valid++;
        }
        if (leaving >= 0 && isfinite(original_m[leaving])) {
            sum_m -= original_m[leaving];
            valid--;
        }
        if (i >= 0 && isfinite(original_m[i])) {
            line_m[i * stride] = (float)(sum_m / valid);
        }
    }
}

void dab_find_offsets(const dab *self, float *heights_m, float *scratch) {
    int64_t cols = box_width(self->padded_box);
    int64_t rows = box_height(self->padded_box);
    bool smooth = self->brush.kind == SCARP_BRUSH_SMOOTH;
    if (smooth) {
        memcpy(scratch, heights_m, (size_t)(cols * rows) * sizeof *scratch);
        for (int64_t z = 0; z < rows; z++) {
            blur_line(scratch + z * cols, 1, cols, self->blur_texels);
        }
        for (int64_t x = 0; x < cols; x++) {
            blur_line(scratch + x, cols, rows, self->blur_texels);
        }
    }
    for (int64_t i = 0; i < cols * rows; i++) {
        float offset_m = (smooth ? scratch[i] : (float)self->brush.target_m) - heights_m[i];
        heights_m[i] = isfinite(offset_m) ? offset_m : 0;
    }
}

void dab_fill_tile(const dab *self, const float *offsets_m, const edit_tile *fading,
                   edit_tile *tile) {
    const scarp_brush *brush = &self->brush;
    int grid = layer_grid(tile->key.layer);
    scarp_vec2 spacing_m = {ldexp(self->base_spacing_m.x, grid),
                            ldexp(self->base_spacing_m.z, grid)};
    scarp_box held = edit_tile_box(tile);
    scarp_box hit = box_intersect(held, box_on_level(self->box, self->layer, grid));
    for (int64_t z = hit.min.z; z < hit.max.z; z++) {
        for (int64_t x = hit.min.x; x < hit.max.x; x++) {
            double full_m = fading      ? -fading->offsets_m[index_in(held, x, z)]
                            : offsets_m ? offsets_m[index_in(self->padded_box, x, z)]
                            : brush->kind == SCARP_BRUSH_LOWER ? -1
                                                               : 1;
            double dx = (double)x * spacing_m.x - brush->centre_m.x;
            double dz = (double)z * spacing_m.z - brush->centre_m.z;
            double weight = brush_falloff(brush, sqrt(dx * dx + dz * dz));
            tile->offsets_m[index_in(held, x, z)] = (float)(full_m * brush->strength * weight);
        }
    }
}
