// The floor under a block, with its soft shadow. See block_floor in renderer/shading/block_shape.h.

#include "shading/output.glsl"

uniform sampler2D u_shadow;

in vec3 v_place;
in vec2 v_screen;
in vec3 v_light;
out vec4 o_colour;

void main() {
    vec2 place = clamp(v_place.xy / max(v_place.z, 1e-9), 0.01, 0.99);
    vec3 shade = textureLod(u_shadow, place, 0.0).xyz;
    float hidden = shade.y + 1.15 * shade.z + 0.15 * dot(v_screen, v_screen);
    vec3 albedo = vec3(0.72, 0.68, 0.62) * exp(-shade.x * vec3(1.62, 1.55, 1.4) - hidden);
    o_colour = to_target(albedo * v_light, 1.0);
}
