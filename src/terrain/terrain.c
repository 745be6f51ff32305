#include "box.h"
#include "fail.h"
#include "terrain/synthesis/land.h"

#include <scarp/terrain.h>
#include <stdlib.h>

struct scarp_terrain {
    land world;
    scarp_source source;
};

scarp_terrain *scarp_terrain_create(const scarp_terrain_desc *desc, scarp_error *error) {
    scarp_terrain *terrain = calloc(1, sizeof *terrain);
    if (!terrain) {
        fail(error, SCARP_NO_MEMORY, "out of memory for a terrain");
        return NULL;
    }
    terrain->world =
        land_make(desc->seed, synthesis_avx2() ? synthesis_avx2() : synthesis_scalar());
    terrain->source = desc->base ? *desc->base : land_source(&terrain->world);
    terrain->source.spacing_m = scarp_source_spacing_m(&terrain->source, 0);
    return terrain;
}

void scarp_terrain_destroy(scarp_terrain *terrain) {
    free(terrain);
}

const scarp_source *scarp_terrain_source(const scarp_terrain *terrain) {
    return &terrain->source;
}

/// The height under a point in `y`, and the slopes there in `x` and `z`.
static scarp_vec3 facet_at(const scarp_source *source, scarp_vec2 at_m) {
    scarp_vec2 spacing_m = scarp_source_spacing_m(source, source->finest_level);
    scarp_box extent = scarp_source_extent(source, source->finest_level);
    int64_t x = clamp_i64(texel_floor(at_m.x / spacing_m.x), extent.min.x, extent.max.x - 2);
    int64_t z = clamp_i64(texel_floor(at_m.z / spacing_m.z), extent.min.z, extent.max.z - 2);
    double u = at_m.x / spacing_m.x - (double)x;
    double v = at_m.z / spacing_m.z - (double)z;
    if (!(u >= 0 && u <= 1 && v >= 0 && v <= 1) || !box_holds(extent, x, z)) {
        return (scarp_vec3){NAN, NAN, NAN};
    }
    float h[4];
    source->fill(source->user, source->finest_level, (scarp_box){{x, z}, {x + 2, z + 2}}, h);
    bool odd = (x + z) & 1;
    bool south = odd ? u + v > 1 : v > u;
    bool east = odd == south;
    double du = h[2 * south + 1] - h[2 * south];
    double dv = h[2 + east] - h[east];
    return (scarp_vec3){du / spacing_m.x, h[2 * south + east] + du * (u - east) + dv * (v - south),
                        dv / spacing_m.z};
}

double scarp_terrain_height_m(scarp_terrain *terrain, scarp_vec2 at_m) {
    return facet_at(&terrain->source, at_m).y;
}

scarp_vec3 scarp_terrain_normal(scarp_terrain *terrain, scarp_vec2 at_m) {
    scarp_vec3 facet = facet_at(&terrain->source, at_m);
    double length = sqrt(facet.x * facet.x + 1 + facet.z * facet.z);
    return isnan(length) ? (scarp_vec3){0, 1, 0}
                         : (scarp_vec3){-facet.x / length, 1 / length, -facet.z / length};
}
