// The queries that need no search: of one point, and of a rectangle.
#include "base/angles.h"
#include "base/box.h"
#include "base/status.h"
#include "world/height_boxes.h"
#include "world/queries/surface.h"
#include "world/terrain_internal.h"

double scarp_terrain_height_m(scarp_terrain *terrain, scarp_vec2 at_m) {
    return surface_at(&terrain->cache, at_m).height_m;
}

scarp_vec3 scarp_terrain_normal(scarp_terrain *terrain, scarp_vec2 at_m) {
    return surface_normal(surface_at(&terrain->cache, at_m), &terrain->source);
}

double scarp_terrain_slope_deg(scarp_terrain *terrain, scarp_vec2 at_m) {
    triangle_plane plane = surface_at(&terrain->cache, at_m);
    scarp_vec3 normal = surface_normal(plane, &terrain->source);
    return isnan(plane.height_m) ? NAN
                                 : atan2(hypot(normal.x, normal.z), normal.y) / RADIANS_PER_DEGREE;
}

scarp_status scarp_terrain_read(scarp_terrain *terrain, int level, scarp_box box, float *heights_m,
                                scarp_error *error) {
    if (level < terrain->source.finest_level || level > COARSEST_LEVEL) {
        return fail(error, SCARP_BAD_ARGUMENT, "level must be from %d to %d",
                    terrain->source.finest_level, COARSEST_LEVEL);
    }
    if (box_is_empty(box)) {
        return SCARP_OK;
    }
    if (!box_equals(box, box_intersect(box, box_grow((scarp_box){0}, TEXEL_LIMIT))) ||
        box_width(box) > INT32_MAX / box_height(box)) {
        return fail(error, SCARP_BAD_ARGUMENT,
                    "box must be within 2^60 texels of 0, and hold fewer than 2^31");
    }
    if (!heights_m) {
        return fail(error, SCARP_BAD_ARGUMENT, "heights_m is NULL");
    }
    read_padded(&terrain->source, level, box, heights_m);
    return SCARP_OK;
}
