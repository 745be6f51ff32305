// An instance of a game's model. See scarp_vertex in scarp/props.h.

#include "scatter/solid.glsl"

layout(location = 0) in vec3 a_place_m;
layout(location = 1) in vec3 a_albedo;
layout(location = 2) in vec2 a_glow_occlusion;
layout(location = 3) in vec3 a_normal;
layout(location = 4) in mat3x4 a_to_eye; // its columns are the transform's rows

out vec2 v_glow_occlusion;

void main() {
    place_solid(vec4(a_place_m, 1.0) * a_to_eye);
    v_normal = vec4(a_normal, 0.0) * a_to_eye;
    v_albedo = a_albedo;
    v_glow_occlusion = a_glow_occlusion;
}
