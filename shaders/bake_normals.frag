// Derives a level's normals from its heights.
#include "normal.glsl"
#include "window.glsl"

uniform sampler2D u_heights;
uniform ivec4 u_window;
uniform vec2 u_texels_per_m;

out vec2 o_normal;

// Rise per texel along `axis`, from whichever of the two neighbours have data.
float slope(ivec2 texel, ivec2 axis, float centre_m) {
    float before_m = window_fetch(u_heights, u_window, texel - axis).r;
    float after_m = window_fetch(u_heights, u_window, texel + axis).r;
    bool has_before = !is_no_data(before_m) && all(greaterThanEqual(texel, axis));
    bool has_after = !is_no_data(after_m) && all(lessThanEqual(texel + axis, u_window.zw));
    float rise_m = (has_after ? after_m : centre_m) - (has_before ? before_m : centre_m);
    return has_before && has_after ? 0.5 * rise_m : rise_m;
}

void main() {
    ivec2 stored = ivec2(gl_FragCoord.xy);
    ivec2 texel = window_texel(u_heights, u_window, stored);
    float centre_m = texelFetch(u_heights, stored, 0).r;
    vec2 rise = vec2(slope(texel, ivec2(1, 0), centre_m), slope(texel, ivec2(0, 1), centre_m));
    rise = is_no_data(centre_m) ? vec2(0.0) : rise * u_texels_per_m;
    o_normal = normal_encode(normalize(vec3(-rise.x, 1.0, -rise.y)));
}
