#include "mesh/mesh.glsl"
#include "shading/plain_varyings.glsl"

vec2 place_of(vec3 position_m, int next) {
    vec2 place = position_m.xz * u_places[next].xy + u_places[next].zw;
#ifdef SOFTWARE
    place = place * u_level_sizes[next] - 0.5; // Whole numbers are the centres of texels.
#endif
    return place;
}

void main() {
    vec3 position_m = mesh_vertex().xyz;
    v_place = place_of(position_m, 0);
#ifdef BLEND
    v_next = vec3(place_of(position_m, 1),
                  u_blends.x * lod_distance_m(u_lod_metric, position_m) + u_blends.y);
#endif
#ifdef SOFTWARE
    v_per_texel = 1.0 / u_level_sizes;
    v_colour = u_colour;
#endif
}
