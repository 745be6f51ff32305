#include "shading/output.glsl"

in vec2 v_corner;
flat in vec4 v_colour;
out vec4 o_colour;

void main() {
    float off = dot(v_corner, v_corner);
    float rest = max(1.0 - off, 0.0);
    float share = rest * rest * rest / (1.0 + 8.0 * off);
    // What is bright has a narrower peak, as glare does.
    vec3 light = v_colour.rgb * share / (1.0 + 4.0 * (1.0 - share) * v_colour.rgb);
    o_colour = vec4(to_target(light), v_colour.a * share);
}
