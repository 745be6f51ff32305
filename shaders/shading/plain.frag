// One colour, lit per pixel by one sun. The cosine to the sun is linear in the normal, so blending
// the baked cosines of a cell's corners is the same as blending their normals.

#include "gl/target.glsl"
#include "mesh/control_map.glsl"
#include "shading/plain_varyings.glsl"

uniform sampler2D u_light, u_next_light;

out vec4 o_colour;

#ifdef SOFTWARE
// Filtering is dear there, so one texel holds all four corners. Places are in texels.
#define COLOUR v_colour

float facing(sampler2D light, vec2 texel, int next) {
    vec2 cell = floor(texel);
    vec2 far = texel - cell;
    vec2 near = 1.0 - far;
    vec4 weights = vec4(near.x, far.x, near.x, far.x) * vec4(near.yy, far.yy);
    return dot(texture(light, (cell + 0.5) * v_per_texel[next]), weights);
}

#else

#define COLOUR u_colour

float facing(sampler2D light, vec2 place, int next) {
    return texture(light, place).x;
}

#endif

void main() {
    float light = facing(u_light, v_place, 0);
#ifdef BLEND
    light = mix(light, facing(u_next_light, v_next.xy, 1), clamp(v_next.z, 0.0, 1.0));
#endif
    // The light wraps past the terminator, so that slopes facing away still show their shape.
    o_colour = vec4(colour_to_target(COLOUR * (light * light + 0.1)), 1.0);
    cut_holes();
}
