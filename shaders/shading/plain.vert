// variant: PATCHES BLEND
// variant: CORNERS BLEND
#include "mesh/mesh.glsl"

uniform vec4 u_mapping; // from eye-relative x and z to texture coordinates

out vec2 v_place;

#ifdef BLEND
uniform vec4 u_next_mapping;
uniform vec4 u_lod_metric[2];
uniform vec2 u_blend; // where the blend starts, and one over its width

out vec3 v_next; // the place in the next level, and its share
#endif

#ifdef CORNERS
uniform vec2 u_sizes; // of this level and the next, in texels
uniform vec3 u_colour;

flat out vec2 v_per_texel;
flat out vec3 v_colour;
#endif

vec2 place_of(vec3 position_m, vec4 mapping, int next) {
    vec2 place = position_m.xz * mapping.xy + mapping.zw;
#ifdef CORNERS
    place = place * u_sizes[next] - 0.5; // Whole numbers are the centres of texels.
#endif
    return place;
}

void main() {
    vec3 position_m = mesh_vertex().xyz;
    v_place = place_of(position_m, u_mapping, 0);
#ifdef BLEND
    float distance_m = lod_distance_m(u_lod_metric, position_m);
    v_next = vec3(place_of(position_m, u_next_mapping, 1), (distance_m - u_blend.x) * u_blend.y);
#endif
#ifdef CORNERS
    v_per_texel = 1.0 / u_sizes;
    v_colour = u_colour;
#endif
}
