// Mottles the plain past the data's edge, so that it reads as land.

#include "shading/output.glsl"

uniform sampler2D u_noise;

in vec2 v_place;
in vec3 v_dark, v_light;
out vec4 o_colour;

void main() {
    float mottle = clamp(2.5 * texture(u_noise, v_place, -1.5).x - 0.75, 0.0, 1.0);
    o_colour = to_target(mix(v_dark, v_light, mottle), 1.0);
}
