// What the passes that bake a level of the look share. Places are in texels of the target, counted
// from the corner of the box that is being baked.

uniform vec2 u_corner; // where that corner lies in the target
uniform vec2 u_texel_m;
uniform float u_exaggeration;
uniform vec2 u_toward;    // one step toward the sun
uniform vec2 u_drop_m;    // how far the full and the partial shadow sink in a step
uniform vec4 u_heights_m; // the lowest and highest ground, the sea and the snow line

// Two wrapping textures, as seen from the target.
const int HEIGHTS = 0, SHELTER = 1;
uniform sampler2D u_heights, u_shelter;
uniform vec4 u_frames[2]; // xy: where the corner lies in it, from 0 to 1; zw: one texel's step
uniform vec4 u_valids[2]; // the least (xy) and the greatest (zw) place that it holds

const float NOTHING_M = -1e5;

vec2 layer_place() {
    return floor(gl_FragCoord.xy) - u_corner;
}

vec2 held(int window, vec2 place) {
    return min(max(place, u_valids[window].xy), u_valids[window].zw);
}

vec2 address(int window, vec2 place) {
    return u_frames[window].xy + held(window, place) * u_frames[window].zw;
}

vec4 shelter_at(vec2 place) {
    return textureLod(u_shelter, address(SHELTER, place), 0.0);
}

// The height at a whole place, or `otherwise` where there is no data.
float height_at(vec2 place, float otherwise) {
    vec2 texel = fract(address(HEIGHTS, place)) * vec2(textureSize(u_heights, 0));
    float height_m = texelFetch(u_heights, ivec2(texel), 0).x;
    return isnan(height_m) ? otherwise : height_m;
}

// The tops of the full and the partial shadow that the ground casts from some steps away.
vec2 tops_from(vec2 place, float steps) {
    vec2 there = place + steps * u_toward;
    float height_m = textureLod(u_heights, address(HEIGHTS, there), 0.0).x;
    bool casts = held(HEIGHTS, there) == there && !isnan(height_m);
    return (casts ? height_m : NOTHING_M) - steps * u_drop_m;
}
