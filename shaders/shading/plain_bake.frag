// Derives, from a level's heights, how squarely the ground faces plain shading's sun. A texel holds
// the cosines at all four corners of the cell to its south-east, so that a pixel needs one
// unfiltered fetch. A target of one channel keeps only the first, and is filtered.
#include "gl/window.glsl"

const vec3 TO_SUN = vec3(-0.53, 0.66, -0.53); // north-west, as on a map

uniform sampler2D u_heights;

uniform ivec4 u_window;
uniform vec2 u_texels_per_m;

out vec4 o_corners; // north-west, north-east, south-west, south-east; -1 to 1 as 0 to 1

ivec2 cell;

float height_m(int x, int z) {
    return window_fetch(u_heights, u_window, cell + ivec2(x, z)).r;
}

// Rise per texel from a neighbour on each side, or from the one that has data.
vec4 slopes(vec4 before_m, vec4 centre_m, vec4 after_m, vec4 is_inside) {
    bvec4 lacks_before = are_no_data(before_m);
    bvec4 lacks_after = are_no_data(after_m);
    vec4 rise_m = mix(after_m, centre_m, lacks_after) - mix(before_m, centre_m, lacks_before);
    vec4 both = is_inside * vec4(not(lacks_before)) * vec4(not(lacks_after));
    return mix(rise_m * (1.0 - 0.5 * both), vec4(0.0), are_no_data(centre_m));
}

void main() {
    cell = window_texel(u_window, textureSize(u_heights, 0).x, ivec2(gl_FragCoord.xy));
    vec4 own = vec4(height_m(0, 0), height_m(1, 0), height_m(0, 1), height_m(1, 1));
    vec4 west = vec4(height_m(-1, 0), own.x, height_m(-1, 1), own.z);
    vec4 east = vec4(own.y, height_m(2, 0), own.w, height_m(2, 1));
    vec4 north = vec4(height_m(0, -1), height_m(1, -1), own.xy);
    vec4 south = vec4(own.zw, height_m(0, 2), height_m(1, 2));
    vec4 inside = vec4(greaterThan(ivec4(cell, u_window.zw - 1), ivec4(0, 0, cell)));
    inside.xy *= vec2(lessThan(cell, u_window.zw));
    vec4 rise_x = slopes(west, own, east, inside.xzxz) * u_texels_per_m.x;
    vec4 rise_z = slopes(north, own, south, inside.yyww) * u_texels_per_m.y;
    vec4 cosines = (TO_SUN.y - TO_SUN.x * rise_x - TO_SUN.z * rise_z) *
                   inversesqrt(1.0 + rise_x * rise_x + rise_z * rise_z);
    o_corners = 0.5 + 0.5 * cosines;
}
