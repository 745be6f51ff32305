// The tiling weather from which the clouds are baked.
// Red: cumulus. Green and blue: its rise toward the east and the south. Alpha: cirrus.

#include "gl/random.glsl"

in vec2 v_screen;
out vec4 o_weather;

// On a fine day, there is cloud above about 0.07.
float cumulus_field(vec2 place, float blur) {
    vec4 broad = noise4(place, max(blur, 1.0 / 100.0));
    vec4 fine = noise4(turned(place), max(5.0 * blur, 1.0 / 80.0));
    return 0.868 * (broad.x + fine.x);
}

void main() {
    const vec2 apart = vec2(1.0 / 400.0, 0.0);
    vec2 place = 0.5 + 0.5 * v_screen;
    vec2 rise;
    for (int axis = 0; axis < 2; axis++) {
        vec2 off = axis == 0 ? apart : apart.yx;
        rise[axis] = cumulus_field(place + off, apart.x) - cumulus_field(place - off, apart.x);
    }
    vec2 swirl = 0.07 * noise4(place, 1.0 / 32.0).zw;
    float wisps = noise4((place + swirl) * vec2(1.0, 4.0), 1.0 / 512.0).y;
    float veil = noise4(place, 1.0 / 32.0).y;
    o_weather = 0.5 + vec4(cumulus_field(place, 0.0), 1.57 * rise, 0.7 * wisps + veil);
}
