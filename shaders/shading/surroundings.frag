// Mottles the plain past the data's edge, so that it reads as land.

#include "shading/dither.glsl"
#include "shading/output.glsl"

uniform sampler2D u_noise;

in vec2 v_place;
in vec3 v_dark, v_light;
out vec4 o_colour;

void main() {
    float mottle = clamp(2.5 * texture(u_noise, v_place, -1.5).x - 0.75, 0.0, 1.0);
    o_colour = vec4(to_output(mix(v_dark, v_light, mottle) + dither(v_place.x)), 1.0);
}
