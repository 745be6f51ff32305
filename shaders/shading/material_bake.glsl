// What the passes that bake a level of the look share. Places are in texels of the target, counted
// from the corner of the box that is being baked.

#include "gl/window.glsl"

#include "shading/bake_block.h"

uniform sampler2D u_heights, u_shadow;

const float NOTHING_M = -1e5;

vec2 target_place() {
    return vec2(window_texel(u_target_window, u_target_size, ivec2(gl_FragCoord.xy)));
}

vec2 texel_at(vec4 mapping, vec2 place) {
    return mapping.xy + place * mapping.z;
}

vec4 shadow_at(vec2 place) {
    vec2 texel = texel_at(u_to_shadow, place);
    return textureLod(u_shadow, window_place(u_shadow_window, u_to_shadow.w, texel), 0.0);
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
    float height_m = NOTHING_M;
    interpolate_height(u_heights, window_place(u_heights_window, u_to_heights.w, texel), height_m);
    return (window_holds(u_heights_window, texel) ? height_m : NOTHING_M) - drop_m(place, steps);
}
