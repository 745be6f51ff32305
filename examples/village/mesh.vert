// Places one of the game's models. See mesh.h.

layout(location = 0) in vec4 a_place;  // w: how much of the sky it sees
layout(location = 1) in vec4 a_albedo; // a: how much it glows

uniform mat4 u_to_clip;
uniform mat4x3 u_to_eye; // the model's axes, and its origin from the eye

out vec3 v_at_m, v_glow, v_clarity;
out vec4 v_place, v_albedo;

void main() {
    v_at_m = u_to_eye * vec4(a_place.xyz, 1.0);
    v_place = a_place;
    v_albedo = a_albedo;
    scarp_air air = scarp_air_before(v_at_m);
    v_glow = air.glow;
    v_clarity = air.clarity;
    gl_Position = u_to_clip * vec4(v_at_m, 1.0);
}
