// The tiling textures of the waves, and of the weather from which the clouds are baked.

#include "shading/cloud_cover.glsl"

uniform int u_kind; // 0: clouds; 1: waves

in vec2 v_screen;
out vec4 o_tile;

// Red: cumulus. Green and blue: its rise toward the east and the south. Alpha: cirrus.
vec4 clouds(vec2 place) {
    const vec2 apart = vec2(1.0 / 400.0, 0.0);
    vec2 rise;
    for (int axis = 0; axis < 2; axis++) {
        vec2 off = axis == 0 ? apart : apart.yx;
        rise[axis] = cumulus_field(place + off, apart.x) - cumulus_field(place - off, apart.x);
    }
    vec2 swirl = 0.07 * noise4(place, 1.0 / 32.0).zw;
    float wisps = noise4((place + swirl) * vec2(1.0, 4.0), 1.0 / 512.0).y;
    float veil = noise4(place, 1.0 / 32.0).y;
    return 0.5 + vec4(cumulus_field(place, 0.0), 1.57 * rise, 0.7 * wisps + veil);
}

// The slope of a sea whose waves run mostly along x.
vec4 waves(vec2 place) {
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 64; i++) {
        vec4 random = random4(ivec2(i, 0), 4);
        float bearing = 3.4 * (random.x - 0.5);
        vec2 count = round(5.0 * exp2(3.6 * random.y) * vec2(cos(bearing), sin(bearing)));
        float phase = 6.2831853 * (dot(count, place) + random.z);
        sum += normalize(count) * cos(phase);
    }
    return vec4(0.5 + 0.028 * sum, 0.0, 1.0);
}

void main() {
    vec2 place = 0.5 + 0.5 * v_screen;
    o_tile = u_kind == 0 ? clouds(place) : waves(place);
}
