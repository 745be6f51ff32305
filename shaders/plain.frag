// One colour, lit per pixel by one sun.
#include "normal.glsl"

const vec3 TO_SUN = vec3(-0.53, 0.66, -0.53); // north-west, as on a map
const float AMBIENT = 0.22;

uniform sampler2D u_normals;
uniform vec3 u_colour;

in vec2 v_uv;

#ifdef BLEND
uniform sampler2D u_next_normals;
uniform vec3 u_next_colour;

in vec3 v_next;
#endif

out vec4 o_colour;

void main() {
    vec2 stored = texture(u_normals, v_uv).rg;
    vec3 colour = u_colour;
#ifdef BLEND
    float share = clamp(v_next.z, 0.0, 1.0);
    stored = mix(stored, texture(u_next_normals, v_next.xy).rg, share);
    colour = mix(colour, u_next_colour, share);
#endif
    float light = AMBIENT + (1.0 - AMBIENT) * max(dot(normal_decode(stored), TO_SUN), 0.0);
    o_colour = vec4(colour * light, 1.0);
}
