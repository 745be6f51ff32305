// A torch, or a pile of logs and stones.

#include "fire/fire.glsl"
#include "mesh/shape.glsl"

uniform vec3 u_upright;

out vec4 v_place; // in diameters from the foot; w: the share of light that reaches it
out vec3 v_normal, v_daylight, v_inscatter, v_transmittance;
out vec2 v_uv;
flat out int v_part;

void main() {
    v_part = int(a_normal.w);
    v_place = a_place;
    if (v_part == 0) {
        v_place.y = a_place.y * u_size_m.z / u_size_m.x;
    }
    vec3 east = normalize(vec3(1.0, 1e-4, 0.0) - u_upright * u_upright.x);
    mat3 lean = mat3(east, u_upright, cross(east, u_upright));
    vec3 off_m = lean * v_place.xyz * u_size_m.x;
    v_normal = lean * a_normal.xyz;
    v_uv = a_uv.xy;
    gl_Position = shown_to_clip(scarp_drawn(u_foot_m) * u_stretch + off_m);
    vec2 visibility = scarp_visibility(u_foot_m + vec3(0.0, 0.5 * u_size_m.x, 0.0));
    v_daylight = scarp_daylight(u_foot_m, v_normal, visibility);
    // Fuel that burns is lit by its own flame, which it mostly hides from itself.
    v_daylight += scarp_firelight(u_foot_m + off_m, v_normal) *
                  mix(1.0, is_torch() ? 0.04 : 0.25, min(u_brightness, 1.0));
    scarp_air air = scarp_air_before(u_foot_m);
    v_inscatter = air.glow;
    v_transmittance = air.clarity;
}
