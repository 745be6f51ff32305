// Where the cumulus stands, and its shadow.

#include "gl/random.glsl"

// Above about 0.07 there is cloud.
float cumulus_field(vec2 place, float blur) {
    vec4 broad = noise4(place, max(blur, 1.0 / 100.0));
    vec4 fine = noise4(turned(place), max(5.0 * blur, 1.0 / 80.0));
    return 0.868 * (broad.x + fine.x);
}

// The share of the sun that the clouds leave to a point. `shadow` is from cloud_layer_shadow(): the
// place in the weather that shades the origin, and its change for each metre down; then its change
// for each metre across, and the shadow's depth.
float cloud_sunlight(vec4 shadow[2], vec3 position_m) {
    if (shadow[1].y == 0.0) {
        return 1.0;
    }
    vec2 place = shadow[0].xy + position_m.xz * shadow[1].x - position_m.y * shadow[0].zw;
    return 1.0 - shadow[1].y * smoothstep(0.11, 0.15, cumulus_field(place, 0.0));
}

