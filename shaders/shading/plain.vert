// variant: PATCHES BLEND
#include "mesh/mesh.glsl"

uniform vec4 u_mapping; // from eye-relative x and z to texture coordinates
uniform vec2 u_sizes;   // of this level and the next, in texels
uniform vec3 u_colour;

out vec2 v_texel;

// Flat inputs are cheaper to read than uniforms on some drivers, and no dearer on others.
flat out vec2 v_per_texel;
flat out vec3 v_colour;

#ifdef BLEND
uniform vec4 u_next_mapping;
uniform vec4 u_lod_metric[2];
uniform vec2 u_blend; // where the blend starts, and one over its width

out vec3 v_next; // the next level's texel, and its share
#endif

// Whole numbers are the centres of texels.
vec2 texel_of(vec3 position_m, vec4 mapping, float size) {
    return (position_m.xz * mapping.xy + mapping.zw) * size - 0.5;
}

void main() {
    vec3 position_m = mesh_vertex().xyz;
    v_texel = texel_of(position_m, u_mapping, u_sizes.x);
    v_per_texel = 1.0 / u_sizes;
    v_colour = u_colour;
#ifdef BLEND
    float distance_m = lod_distance_m(u_lod_metric, position_m);
    v_next = vec3(texel_of(position_m, u_next_mapping, u_sizes.y),
                  (distance_m - u_blend.x) * u_blend.y);
#endif
}
