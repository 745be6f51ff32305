#include "world/queries/surface.h"

#include "base/box.h"

scarp_box cells_of_level(const scarp_source *source, int level) {
    scarp_box texels = scarp_source_extent(source, level);
    return (scarp_box){texels.min, {texels.max.x - 1, texels.max.z - 1}};
}

triangle_plane surface_at(query_cache *cache, scarp_vec2 at_m) {
    int level = cache->source->finest_level;
    scarp_vec2 spacing_m = scarp_source_spacing_m(cache->source, level);
    scarp_box cells = cells_of_level(cache->source, level);
    scarp_vec2 at = {at_m.x / spacing_m.x, at_m.z / spacing_m.z};
    scarp_texel cell = {clamp_i64(texel_floor(at.x), cells.min.x, cells.max.x - 1),
                        clamp_i64(texel_floor(at.z), cells.min.z, cells.max.z - 1)};
    double u = at.x - (double)cell.x;
    double v = at.z - (double)cell.z;
    const double edge = 0.5 + 1e-6; // The last sample's place, divided back, may round outward.
    if (box_is_empty(cells) || !(fabs(u - 0.5) <= edge && fabs(v - 0.5) <= edge)) {
        return (triangle_plane){NAN, NAN, NAN};
    }
    query_tile tile;
    query_cache_read(cache, query_key_of(level, cell), &tile);
    float corners_m[4];
    query_tile_corners(&tile, cell, corners_m);
    return triangle_at(corners_m, cell, u, v);
}

scarp_vec3 surface_normal(triangle_plane plane, const scarp_source *source) {
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, source->finest_level);
    double dx = plane.rise_u_m / spacing_m.x;
    double dz = plane.rise_v_m / spacing_m.z;
    double length = sqrt(dx * dx + 1 + dz * dz);
    return isfinite(length) ? (scarp_vec3){-dx / length, 1 / length, -dz / length}
                            : (scarp_vec3){0, 1, 0};
}
