// Looks up the shadows that plants, stones and the caller's meshes cast. Each function gives the
// share of the light that arrives.

#include "shading/shadow_constants.h"

uniform sampler2DShadow scarp_shadow_atlas;

// The lit ground all around throws this share of the light into a small shadow.
const float SCARP_SHADOW_FLOOR = 0.1;

// `turned_m` is from the eye, along the light's axes. A cascade's xyz is the eye's place in the
// texture, and w is widths of the texture per metre.
float scarp_cascade_shadow(vec3 turned_m, vec4 near, vec4 middle, vec4 far) {
    float away = length(turned_m) / SCARP_CASCADE_REACH;
    vec4 own = away * near.w < 1.0 ? near : away * middle.w < 1.0 ? middle : far;
    float lit = textureLod(scarp_shadow_atlas, turned_m * own.w + own.xyz, 0.0);
    return mix(lit, 1.0, clamp(3.0 * away * far.w - 2.0, SCARP_SHADOW_FLOOR, 1.0));
}

// `from_m` is from the fire, and shadows fade out at a distance of 1 / `per_reach_m`.
float scarp_cube_shadow(vec3 from_m, float per_reach_m) {
    vec3 size_m = abs(from_m);
    float depth_m = max(max(size_m.x, size_m.y), max(size_m.z, 1e-6));
    vec4 face = size_m.x == depth_m   ? vec4(from_m.yzx, 0.0)
                : size_m.y == depth_m ? vec4(from_m.zxy, 1.0)
                                      : vec4(from_m, 2.0);
    vec2 place = vec2(-sign(face.z) * face.x, face.y) * (0.5 * SCARP_FACE_FILL / depth_m);
    place = 0.5 + SCARP_FACE_WIDTH * (place + 0.5 + vec2(face.w, face.z < 0.0));
    float lit = textureLod(scarp_shadow_atlas, vec3(place, SCARP_FIRE_NEAR_M / depth_m), 0.0);
    return mix(lit, 1.0, clamp(3.0 * length(from_m) * per_reach_m - 2.0, SCARP_SHADOW_FLOOR, 1.0));
}
