#include "mesh.glsl"

uniform vec4 u_mapping; // from eye-relative x and z to texture coordinates

out vec2 v_uv;

#ifdef BLEND
uniform vec4 u_next_mapping;
uniform vec3 u_blend; // where the blend starts, one over its width, and the exaggeration

out vec3 v_next; // the next level's coordinates, and its share
#endif

void main() {
    mesh_place();
    v_uv = a_position_m.xz * u_mapping.xy + u_mapping.zw;
#ifdef BLEND
    float distance_m = length(a_position_m * vec3(1.0, u_blend.z, 1.0));
    v_next = vec3(a_position_m.xz * u_next_mapping.xy + u_next_mapping.zw,
                  (distance_m - u_blend.x) * u_blend.y);
#endif
}
