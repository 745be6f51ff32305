#include "shading/lighting.glsl"
#include "shading/output.glsl"

in vec2 v_corner;
flat in vec4 v_colour;
out vec4 o_colour;

void main() {
    float off = dot(v_corner, v_corner);
    float rest = max(1.0 - off, 0.0);
    o_colour = v_colour * (rest * rest / (1.0 + 9.0 * off));
    o_colour.rgb = to_output(o_colour.rgb + scarp_dither(gl_FragCoord.xy) * rest);
}
