#include "world/water_brushes.h"

#include "world/edits/edit_tiles.h"
#include "world/edits/polyline.h"
#include "world/height_boxes.h"

#include <stdlib.h>
#include <string.h>

enum { REACH_TEXELS = 64, SIDE = 2 * REACH_TEXELS + 1, MIDDLE = SIDE * SIDE / 2, BISECTIONS = 24 };

/// A river's surface lies this far under the ground that it runs through.
#define FREEBOARD_M 0.25

/// East, south, west and north.
static const int STEPS[] = {1, SIDE, -1, -SIDE};

typedef struct basin {
    float heights_m[SIDE * SIDE];
    bool is_wet[SIDE * SIDE];
    int queue[SIDE * SIDE];
} basin;

/// Floods from the middle. Returns false if the water gets away, to the edge or into a void.
static bool holds_water(basin *self, double level_m) {
    memset(self->is_wet, 0, sizeof self->is_wet);
    self->is_wet[self->queue[0] = MIDDLE] = true;
    for (int i = 0, count = 1; i < count; i++) {
        int at = self->queue[i];
        if (at < SIDE || at >= SIDE * SIDE - SIDE || (at + 1) % SIDE < 2 ||
            isnan(self->heights_m[at])) {
            return false;
        }
        for (int way = 0; way < 4; way++) {
            int next = at + STEPS[way];
            if (!self->is_wet[next] && !(self->heights_m[next] >= level_m)) {
                self->is_wet[self->queue[count++] = next] = true;
            }
        }
    }
    return true;
}

/// Walks around the wet texels with the shore on its left, and keeps the corners. Returns their
/// number.
static int trace_shore(const basin *self, scarp_box box, scarp_vec2 spacing_m, scarp_vec3 *path_m) {
    int first = 0;
    while (!self->is_wet[first]) {
        first++;
    }
    int count = 0;
    int at = first;
    int way = 0;
    do {
        int left = (way + 3) % 4;
        bool is_blocked = !self->is_wet[at + STEPS[way]];
        if (is_blocked || self->is_wet[at + STEPS[way] + STEPS[left]]) {
            int row = at / SIDE;
            path_m[count++] = (scarp_vec3){
                ((double)(box.min.x + at % SIDE) + (way < 2 ? 0.5 : -0.5)) * spacing_m.x, 0,
                ((double)(box.min.z + row) + (way == 1 || way == 2 ? 0.5 : -0.5)) * spacing_m.z};
            at += is_blocked ? 0 : STEPS[way] + STEPS[left];
            way = is_blocked ? (way + 1) % 4 : left;
        } else {
            at += STEPS[way];
        }
    } while ((at != first || way != 0) && count < PATH_POINT_LIMIT);
    return count;
}

static scarp_status fit_lake(scarp_terrain *terrain, scarp_brush *brush, scarp_vec3 *path_m,
                             scarp_error *error) {
    const scarp_source *source = scarp_terrain_source(terrain);
    double least_m = fmin(source->spacing_m.x, source->spacing_m.z);
    int level =
        (int)fmax(ceil(log2(brush->radius_m / REACH_TEXELS / least_m)), source->finest_level);
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, level);
    scarp_texel middle = {texel_floor(brush->centre_m.x / spacing_m.x + 0.5),
                          texel_floor(brush->centre_m.z / spacing_m.z + 0.5)};
    scarp_box box = box_grow((scarp_box){middle, {middle.x + 1, middle.z + 1}}, REACH_TEXELS);
    basin *self = malloc(sizeof *self);
    if (!self) {
        return edit_status(false, error);
    }
    read_padded(source, level, box, self->heights_m);
    double ground_m = self->heights_m[MIDDLE];
    double held_m = holds_water(self, brush->target_m) ? brush->target_m : ground_m;
    for (int i = 1; i <= BISECTIONS; i++) {
        double tried_m = held_m + ldexp(fmin(brush->target_m - ground_m, 4096), -i);
        held_m = tried_m <= brush->target_m && holds_water(self, tried_m) ? tried_m : held_m;
    }
    bool is_held = held_m > ground_m + 0.05 && holds_water(self, held_m);
    *brush = (scarp_brush){SCARP_BRUSH_LAKE,
                           brush->centre_m,
                           0.5 * fmax(spacing_m.x, spacing_m.z),
                           1,
                           held_m,
                           path_m,
                           .path_count = is_held ? trace_shore(self, box, spacing_m, path_m) : 0};
    free(self);
    return is_held ? SCARP_OK
                   : fail(error, SCARP_BAD_ARGUMENT,
                          "brush centre_m is above target_m, or in no hollow within radius_m");
}

static scarp_status fit_river(scarp_terrain *terrain, scarp_brush *brush, scarp_vec3 *path_m,
                              scarp_error *error) {
    const scarp_vec3 *given_m = brush->path_m;
    int last = brush->path_count - 1;
    bool is_reversed = scarp_terrain_height_m(terrain, on_ground_plane(given_m[0])) <
                       scarp_terrain_height_m(terrain, on_ground_plane(given_m[last]));
    int count = 0;
    double level_m = INFINITY;
    for (int i = 0; i < last; i++) {
        scarp_vec3 from_m = given_m[is_reversed ? last - i : i];
        scarp_vec3 along_m = vec3_step(given_m[is_reversed ? last - i - 1 : i + 1], from_m, -1);
        double steps = fmax(ceil(hypot(along_m.x, along_m.z) / brush->radius_m), 1);
        for (int step = i > 0; step <= steps; step++) {
            scarp_vec3 at_m = vec3_step(from_m, along_m, step / steps);
            at_m.y = level_m =
                fmin(level_m, scarp_terrain_height_m(terrain, on_ground_plane(at_m)) - FREEBOARD_M);
            if (count == PATH_POINT_LIMIT || !isfinite(level_m)) {
                return fail(
                    error, SCARP_BAD_ARGUMENT,
                    "brush path_m must start on the ground, and be at most 4096 radii long");
            }
            path_m[count++] = at_m;
        }
    }
    brush->path_m = path_m;
    brush->path_count = count;
    brush->strength = 1;
    return SCARP_OK;
}

scarp_status fit_water_brush(scarp_terrain *terrain, scarp_brush *brush, scarp_vec3 *path_m,
                             scarp_error *error) {
    return (brush->kind == SCARP_BRUSH_FILL ? fit_lake : fit_river)(terrain, brush, path_m, error);
}
