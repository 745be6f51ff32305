// Adds what is finer than a texel to the terrain: the detail texture, grass, and a forest's crowns.

#include "shading/billboard_detail.glsl"
#include "shading/canopy.glsl"
#include "shading/scene_block.h"

// `along_m` is the step on the surface to the next pixel up.
void add_detail(inout surface own, vec3 position_m, vec3 along_m) {
    float distance_m = length(position_m);
    float pixel_m = distance_m * u_pixel;
    float kind = own.kind;
    vec3 normal = own.normal;

    // It is laid on from the side on cliffs, and on far slopes where a step up the screen is mostly
    // a step in height.
    bool is_rock = normal.y < 0.55 + 0.36 * kind;
    bool is_cliff = is_rock && own.facet.y * own.facet.y < 0.8;
    bool is_upright = pixel_m > 0.3 && abs(along_m.y) > 0.6 * pixel_m;
    bool is_from_side = is_cliff || is_upright;
    vec2 axis = detail_axis(is_upright ? position_m.xz : normal.xz, is_upright ? 2.4 : 1.0);
    // Between the pixel's width and its length on the ground, so as neither to blur nor to flicker.
    float length_m = is_upright ? 1.2 * abs(along_m.y) : length(along_m);
    float slant = sqrt(clamp(length_m / pixel_m, 1.0, 33.0));
    float footprint_m = 1.15 * pixel_m * (u_fineness > 0.0 ? sqrt(slant) : slant);
    detail_place place =
        detail_find(detail_plane(u_eye_whole_m, axis, is_from_side),
                    detail_plane(position_m + u_eye_rest_m, axis, is_from_side),
                    detail_plane(along_m, axis, is_from_side), footprint_m);
    bool is_stony = kind > 0.5 + 2.0 * footprint_m; // or they would be as large as houses
    bool is_crag = is_cliff || (is_rock && is_upright);
    vec2 detail = detail_read(place, is_crag ? CLIFF_LAYER : is_stony ? STONES_LAYER : TURF_LAYER);
    // From afar the detail stands for rocks and bushes, which differ less than pebbles and leaves.
    float strength = min(0.1 + 3.0 * kind, 1.0) * (0.6 + 0.4 / (1.0 + 8.0 * pixel_m));
    strength *= own.detail * min(1.35 - 0.15 * slant, 1.0);
    float amount = min(own.detail, 1.0);
#ifdef BILLBOARDS
    if (u_has_billboards > 0.0 && distance_m < BILLBOARD_TO_M) {
        strength *= add_billboard_detail(own, position_m, amount);
    }
#endif
#ifdef CANOPY
    // It comes in among the last trees, and goes when a crown is too small to see.
    float wooded = canopy_share(kind, own.albedo) * smoothstep(1.0, 1.8, distance_m / CANOPY_FROM_M) *
                   (1.0 - smoothstep(0.44, 1.0, pixel_m / CANOPY_TO_PIXEL_M)) * amount * u_has_canopy;
    if (wooded > 0.0) {
        vec2 crowns = trace_canopy(u_eye_whole_m.xz, position_m.xz + u_eye_rest_m.xz, position_m,
                                   own.facet, scarp_key.xyz, pixel_m);
        own.albedo *= mix(1.0, crowns.x, wooded);
        own.bump = 0.45 * wooded * crowns.y;
        strength *= 1.0 - 0.5 * wooded;
    }
#endif
    own.albedo *= max(1.0 + strength * detail.x * (is_stony ? vec3(2.1) : vec3(2.4, 2.0, 1.5)), 0.1);
#ifdef FIRE
    // The bump is baked for the sun. A fire needs a true normal.
    vec2 slope = is_from_side ? vec2(0.0) : detail_read(place, SLOPE_LAYER);
    own.normal = normalize(normal - vec3(slope.x, 0.0, slope.y) * strength * (is_stony ? 2.2 : 0.8));
#endif
    own.bump += detail.y * (0.1 * amount + strength) * (1.7 - scarp_key.y);
}
