#include "shading/output.glsl"

in vec2 v_corner;
flat in vec4 v_colour; // its light, and its opacity
out vec4 o_colour;

void main() {
    float opacity = v_colour.a * max(1.0 - dot(v_corner, v_corner), 0.0);
#ifdef SOFTWARE
    opacity = pow(opacity, 0.7); // blended after the tone curve, it shows less against dark ground
#endif
    o_colour = to_target(v_colour.rgb, opacity);
}
