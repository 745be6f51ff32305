// One colour, lit per pixel by one sun. The cosine to the sun is linear in the normal, so blending
// the baked cosines of a cell's corners is the same as blending their normals.

#include "shading/output.glsl"

uniform sampler2D u_light;

in vec2 v_texel;
flat in vec2 v_per_texel;
flat in vec3 v_colour;

#ifdef BLEND
uniform sampler2D u_next_light;

in vec3 v_next;
#endif

out vec4 o_colour;

float facing(sampler2D sunlight, vec2 texel, float per_texel) {
#ifdef CORNERS
    vec2 cell = floor(texel);
    vec2 far = texel - cell;
    vec2 near = 1.0 - far;
    vec4 weights = vec4(near.x, far.x, near.x, far.x) * vec4(near.yy, far.yy);
    return dot(texture(sunlight, (cell + 0.5) * per_texel), weights);
#else
    return texture(sunlight, (texel + 0.5) * per_texel).x;
#endif
}

void main() {
    float light = facing(u_light, v_texel, v_per_texel.x);
#ifdef BLEND
    light = mix(light, facing(u_next_light, v_next.xy, v_per_texel.y), clamp(v_next.z, 0.0, 1.0));
#endif
    // The light wraps past the terminator, so that slopes facing away still show their shape.
    o_colour = vec4(to_output(v_colour * (light * light + 0.1)), 1.0);
}
