// The floor under a block, with its soft shadow. See block_floor in renderer/shading/block_shape.h.

#include "shading/dither.glsl"
#include "shading/output.glsl"

uniform sampler2D u_shadow;

in vec3 v_place;
in vec2 v_screen;
flat in vec3 v_lit, v_shaded;
out vec4 o_colour;

void main() {
    vec2 place = clamp(v_place.xy / max(v_place.z, 1e-9), 0.01, 0.99);
    vec3 shade = textureLod(u_shadow, place, 0.0).xyz;
    vec3 colour = mix(v_lit, v_shaded, 0.8 * shade.x) * (1.0 - 0.3 * shade.y - 0.35 * shade.z);
    colour *= 1.0 - 0.035 * dot(v_screen, v_screen);
    o_colour = vec4(to_output(colour + dither(v_screen.x + 2.0)), 1.0);
}
