// A cut through soil, bedded rock and sea water.

#include "shading/output.glsl"

uniform sampler2D u_noise;

in vec3 v_heights;
in vec3 v_light;
out vec4 o_colour;

void main() {
    // Beds follow the ground a little, as if it had been folded.
    float bed = texture(u_noise, vec2(0.35 * v_heights.x - 0.06 * v_heights.y, 0.3)).x;
    vec3 albedo = mix(vec3(0.05, 0.04, 0.033), vec3(0.14, 0.112, 0.085), 2.0 * bed - 0.5);
    albedo *= 0.55 + 0.45 * smoothstep(0.0, 0.04, v_heights.y);
    vec3 water =
        mix(vec3(0.03, 0.12, 0.17), vec3(0.008, 0.035, 0.075), min(4.0 * v_heights.z, 1.0));
    albedo = v_heights.y < min(v_heights.z, 0.0) ? water : albedo;
    float cover = min(v_heights.x / fwidth(v_heights.x), 1.0);
    o_colour = to_target(albedo * v_light, cover);
}
