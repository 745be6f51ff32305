// One mipmap of the tiling slopes of a sea whose waves run mostly along x.

#include "gl/random.glsl"

uniform float u_texels; // along a side

in vec2 v_screen;
out vec4 o_slopes;

void main() {
    vec2 place = 0.5 + 0.5 * v_screen;
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 64; i++) {
        vec4 random = random4(ivec2(i, 0), 4);
        float bearing = 3.4 * (random.x - 0.5);
        vec2 count = round(5.0 * exp2(3.6 * random.y) * vec2(cos(bearing), sin(bearing)));
        float resolved = 1.0 - smoothstep(0.25, 0.5, length(count) / u_texels);
        sum += normalize(count) * resolved * cos(6.2831853 * (dot(count, place) + random.z));
    }
    o_slopes = vec4(0.5 + 0.028 * sum, 0.0, 1.0);
}
