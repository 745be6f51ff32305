// What the passes that bake a level of the look share. Places are in texels of the target, counted
// from the corner of the box that is being baked.

#include "gl/window.glsl"

uniform ivec4 u_target_window; // the box
uniform int u_target_size;
uniform vec2 u_texel_m;
uniform float u_exaggeration;
uniform vec2 u_toward;    // one step toward the sun
uniform vec2 u_drop_m;    // how far the full and the partial shadow sink in a step
uniform vec4 u_round_m;   // on a round world, xyz: how much more, as a plane over places; w: the sag
uniform vec2 u_heights_m; // of the lowest ground and of the sea

// Two wrapping textures. A place is the texel `xy + place * z` in each, and w is 1 / its size.
uniform sampler2D u_heights, u_shadow;
uniform ivec4 u_heights_window, u_shadow_window;
uniform vec4 u_to_heights, u_to_shadow;

const float NOTHING_M = -1e5;

vec2 target_place() {
    return vec2(window_texel(u_target_window, u_target_size, ivec2(gl_FragCoord.xy)));
}

vec2 texel_at(vec4 mapping, vec2 place) {
    return mapping.xy + place * mapping.z;
}

vec4 shadow_at(vec2 place) {
    return window_sample(u_shadow, u_shadow_window, u_to_shadow.w, texel_at(u_to_shadow, place));
}

// The height at a whole place, or `otherwise` where there is no data.
float height_at(vec2 place, float otherwise) {
    ivec2 texel = ivec2(texel_at(u_to_heights, place));
    float height_m = window_fetch(u_heights, u_heights_window, texel).x;
    return is_no_data(height_m) ? otherwise : height_m;
}

// How far the shadows sink on their way to a place from some steps toward the sun.
vec2 drop_m(vec2 place, float steps) {
    float steeper_m = max(dot(place, u_round_m.xy) + u_round_m.z, -u_drop_m.y);
    return steps * (u_drop_m + steeper_m + steps * u_round_m.w);
}

// The tops of the full and the partial shadow that the ground casts from some steps away.
vec2 tops_from(vec2 place, float steps) {
    vec2 texel = texel_at(u_to_heights, place + steps * u_toward);
    float height_m = window_sample(u_heights, u_heights_window, u_to_heights.w, texel).x;
    bool casts = window_holds(u_heights_window, texel) && !is_no_data(height_m);
    return (casts ? height_m : NOTHING_M) - drop_m(place, steps);
}
