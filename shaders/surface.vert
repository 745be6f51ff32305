// The terrain's mesh, or the fringe along its ridges, with the air in front of each vertex.

#include "lighting.glsl"
#include "mesh.glsl"

layout(location = 1) in float a_fade; // 1 on the fringe's outer side, else 0

out vec4 v_position; // metres from the eye, and the share of a pixel that is covered
out vec3 v_glow, v_clarity;

void main() {
    mesh_place();
    scarp_air air = scarp_air_before(a_position_m);
    v_position = vec4(a_position_m, 1.0 - a_fade);
    v_glow = air.glow;
    v_clarity = air.clarity;
}
