// Where the cumulus stands, and its shadow.

#include "gl/random.glsl"

// As cloud_layer_set_shadow() gives them: the place in the weather that shades the origin, and its
// change for each metre down; then its change for each metre across, and the shadow's depth.
uniform vec4 u_cloud_place;
uniform vec2 u_cloud_shadow;

// Above about 0.07 there is cloud.
float cumulus_field(vec2 place, float blur) {
    vec4 broad = noise4(place, max(blur, 1.0 / 100.0));
    vec4 fine = noise4(turned(place), max(5.0 * blur, 1.0 / 80.0));
    return 0.868 * (broad.x + fine.x);
}

// The share of the sun that the clouds leave to a point.
float cloud_sunlight(vec3 position_m) {
    if (u_cloud_shadow.y == 0.0) {
        return 1.0;
    }
    vec2 place =
        u_cloud_place.xy + position_m.xz * u_cloud_shadow.x - position_m.y * u_cloud_place.zw;
    return 1.0 - u_cloud_shadow.y * smoothstep(0.11, 0.15, cumulus_field(place, 0.0));
}
