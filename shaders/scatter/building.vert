// A building's walls and roof. See building_vertex in renderer/base/land_cover.h.

#include "scatter/solid.glsl"

layout(location = 0) in vec3 a_place_m;
layout(location = 1) in vec2 a_wall; // storeys below the roof, and metres from the wall's middle
layout(location = 2) in vec4 a_normal_tint;

uniform vec3 u_centre_m; // where the places count from

out vec2 v_wall, v_visibility;

void main() {
    place_solid(a_place_m + u_centre_m);
    v_normal = normalize(a_normal_tint.xyz);
    v_wall = a_wall;
    vec2 random = fract(a_normal_tint.w * vec2(7.3, 19.7));
    vec3 wall = mix(vec3(0.3, 0.27, 0.21), vec3(0.58, 0.56, 0.48), random.x);
    vec3 roof = mix(vec3(0.085, 0.085, 0.095), vec3(0.2, 0.125, 0.09), random.y * random.y);
    v_albedo = v_normal.y > 0.5 ? roof : wall;
    // A wall's foot is underground, so it takes the light of its top.
    v_visibility = scarp_terrain_visibility(v_position_m + vec3(0.0, 3.0 * a_wall.x, 0.0));
}
