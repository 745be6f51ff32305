#include "world/height_boxes.h"

#include "base/triangle.h"

#include "base/box.h"

#include <string.h>

void read_padded(const scarp_source *source, int level, scarp_box box, float *heights_m) {
    scarp_box inside = box_intersect(box, scarp_source_extent(source, level));
    if (!box_is_empty(inside)) {
        source->fill(source->user, level, inside, heights_m);
    }
    if (box_equals(inside, box)) {
        return;
    }
    // Spread out in place, last texel first: none moves toward the front.
    for (int64_t z = box.max.z - 1; z >= box.min.z; z--) {
        for (int64_t x = box.max.x - 1; x >= box.min.x; x--) {
            heights_m[index_in(box, x, z)] =
                box_holds(inside, x, z) ? heights_m[index_in(inside, x, z)] : NAN;
        }
    }
}

double read_surface_m(const scarp_source *source, int level, scarp_vec2 at_m) {
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, level);
    scarp_vec2 at = {at_m.x / spacing_m.x, at_m.z / spacing_m.z};
    scarp_texel cell = {texel_floor(at.x), texel_floor(at.z)};
    float corners_m[4] = {0};
    read_padded(source, level, (scarp_box){cell, {cell.x + 2, cell.z + 2}}, corners_m);
    return triangle_at(corners_m, cell, at.x - floor(at.x), at.z - floor(at.z)).height_m;
}

void copy_heights(float *to, scarp_box to_box, const float *from, scarp_box from_box) {
    scarp_box both = box_intersect(to_box, from_box);
    for (int64_t z = both.min.z; z < both.max.z; z++) {
        memcpy(to + index_in(to_box, both.min.x, z), from + index_in(from_box, both.min.x, z),
               (size_t)box_width(both) * sizeof *to);
    }
}

scarp_box box_under(scarp_area area_m, scarp_vec2 spacing_m) {
    return (scarp_box){
        {texel_floor(area_m.min.x / spacing_m.x), texel_floor(area_m.min.z / spacing_m.z)},
        {texel_ceil(area_m.max.x / spacing_m.x) + 1, texel_ceil(area_m.max.z / spacing_m.z) + 1}};
}

scarp_area area_of_box(scarp_box box, scarp_vec2 spacing_m) {
    return (scarp_area){
        {(double)box.min.x * spacing_m.x, (double)box.min.z * spacing_m.z},
        {(double)(box.max.x - 1) * spacing_m.x, (double)(box.max.z - 1) * spacing_m.z}};
}

scarp_area area_grow(scarp_area area_m, scarp_vec2 spacing_m, double texels) {
    return (scarp_area){{area_m.min.x - spacing_m.x * texels, area_m.min.z - spacing_m.z * texels},
                        {area_m.max.x + spacing_m.x * texels, area_m.max.z + spacing_m.z * texels}};
}
