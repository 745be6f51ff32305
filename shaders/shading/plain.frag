// One colour, lit per pixel by one sun. The cosine to the sun is linear in the normal, so blending
// the baked cosines of a cell's corners is the same as blending their normals.

#include "mesh/control_map.glsl"
#include "shading/output.glsl"

uniform sampler2D u_light, u_next_light;

in vec2 v_place;
#ifdef BLEND
in vec3 v_next;
#endif

out vec4 o_colour;

#ifdef CORNERS

// For a software rasteriser, where filtering and uniforms are dear. Places are in texels.
flat in vec2 v_per_texel;
flat in vec3 v_colour;
#define COLOUR v_colour

float facing(sampler2D light, vec2 texel, int next) {
    vec2 cell = floor(texel);
    vec2 far = texel - cell;
    vec2 near = 1.0 - far;
    vec4 weights = vec4(near.x, far.x, near.x, far.x) * vec4(near.yy, far.yy);
    return dot(texture(light, (cell + 0.5) * v_per_texel[next]), weights);
}

#else

uniform vec3 u_colour;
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
    o_colour = vec4(to_output(COLOUR * (light * light + 0.1)), 1.0);
    cut_holes();
}
