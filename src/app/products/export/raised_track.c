#include "app/products/export/raised_track.h"

#include "base/angles.h"

#include <stdlib.h>

/// Covers the samples around a point. The ridge's flanks are a sample wide, to hide the grid.
static void cover(const height_grid *field, scarp_vec2 at_m, double radius_m, double flank_m,
                  uint8_t *shares) {
    scarp_vec2 spacing_m = field->spacing_m;
    double reach_m = radius_m + flank_m;
    scarp_box box =
        box_intersect(field->box, (scarp_box){{texel_ceil((at_m.x - reach_m) / spacing_m.x),
                                               texel_ceil((at_m.z - reach_m) / spacing_m.z)},
                                              {texel_ceil((at_m.x + reach_m) / spacing_m.x),
                                               texel_ceil((at_m.z + reach_m) / spacing_m.z)}});
    for (int64_t z = box.min.z; z < box.max.z; z++) {
        for (int64_t x = box.min.x; x < box.max.x; x++) {
            double apart_m =
                hypot((double)x * spacing_m.x - at_m.x, (double)z * spacing_m.z - at_m.z);
            uint8_t *share = &shares[height_grid_index(field, (scarp_texel){x, z})];
            *share = (uint8_t)clamp(UINT8_MAX * (reach_m - apart_m) / flank_m, *share, UINT8_MAX);
        }
    }
}

bool raise_track(height_grid *field, const track *route, double width_m, double rise_m) {
    uint8_t *shares = calloc((size_t)box_area(field->box) + 1, 1);
    if (!shares) {
        return false;
    }
    double flank_m = fmax(field->spacing_m.x, field->spacing_m.z);
    double radius_m = fmax((width_m - flank_m) / 2, 0.75 * flank_m);
    for (int i = 1; i < route->vertex_count; i++) {
        scarp_vec2 from_m = route->vertices[i - 1].at_m;
        scarp_vec2 way_m = {route->vertices[i].at_m.x - from_m.x,
                            route->vertices[i].at_m.z - from_m.z};
        int64_t steps = texel_floor(4 * hypot(way_m.x, way_m.z) / radius_m) + 1;
        for (int64_t step = 0; !route->vertices[i].starts_line && step <= steps; step++) {
            double share = (double)step / (double)steps;
            cover(field, (scarp_vec2){from_m.x + share * way_m.x, from_m.z + share * way_m.z},
                  radius_m, flank_m, shares);
        }
    }
    for (int64_t i = 0; i < box_area(field->box); i++) {
        field->heights_m[i] += (float)(rise_m * shares[i] / UINT8_MAX);
    }
    free(shares);
    return true;
}
