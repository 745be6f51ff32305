#include "world/queries/surface.h"

#include "base/box.h"

facet facet_in_cell(const float *corner, scarp_texel cell, bool south, double u, double v) {
    bool east = (bool)((cell.x + cell.z) & 1) == south; // Where the triangle's right angle is.
    const float *row = corner + (south ? QUERY_TILE_SIZE : 0);
    double rise_u_m = (double)row[1] - row[0];
    double rise_v_m = (double)corner[QUERY_TILE_SIZE + east] - corner[east];
    return (facet){row[east] + rise_u_m * (u - east) + rise_v_m * (v - south), rise_u_m, rise_v_m};
}

scarp_box cells_of_level(const scarp_source *source, int level) {
    scarp_box texels = scarp_source_extent(source, level);
    return (scarp_box){texels.min, {texels.max.x - 1, texels.max.z - 1}};
}

facet facet_at(tile_cache *cache, scarp_vec2 at_m) {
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
        return (facet){NAN, NAN, NAN};
    }
    query_tile tile;
    tile_cache_read(cache, query_key_of(level, cell), &tile);
    return facet_in_cell(query_tile_corner(&tile, cell), cell, diagonal_side(cell, u, v) > 0, u, v);
}

scarp_vec3 facet_normal(facet plane, const scarp_source *source) {
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, source->finest_level);
    double dx = plane.rise_u_m / spacing_m.x;
    double dz = plane.rise_v_m / spacing_m.z;
    double length = sqrt(dx * dx + 1 + dz * dz);
    return isfinite(length) ? (scarp_vec3){-dx / length, 1 / length, -dz / length}
                            : (scarp_vec3){0, 1, 0};
}
