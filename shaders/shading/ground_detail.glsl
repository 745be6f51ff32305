// Adds what is finer than a texel to the terrain: the detail texture, grass, and a forest's crowns.

#include "shading/canopy.glsl"
#include "shading/detail_texture.glsl"
#include "shading/billboard_detail.glsl"

// Applies an `amount` of detail for a `kind` of ground, and returns its bump toward the light.
float add_detail(float kind, float amount, inout vec3 albedo, inout vec3 normal) {
    float distance_m = length(v_position.xyz);
    float pixel_m = distance_m * v_eye_whole_m.w;
    // It is laid on from the side on cliffs, and on far slopes where a step up the screen is mostly
    // a step in height. The shading normal will not do to choose by, as it has bumps.
    vec3 across_m = dFdx(v_position.xyz);
    vec3 along_m = dFdy(v_position.xyz);
    vec3 facet = cross(across_m, along_m);
    bool is_rock = normal.y < 0.55 + 0.36 * kind;
    bool is_cliff = is_rock && facet.y * facet.y < 0.8 * dot(facet, facet);
    bool is_upright = pixel_m > 0.3 && abs(along_m.y) > 0.6 * pixel_m;
    bool is_from_side = is_cliff || is_upright;
    vec2 axis = detail_axis(is_upright ? v_position.xz : normal.xz, is_upright ? 2.4 : 1.0);
    // Between the pixel's width and its length on the ground, so as neither to blur nor to flicker.
    float length_m = is_upright ? 1.2 * abs(along_m.y) : length(along_m);
    float slant = sqrt(clamp(length_m / pixel_m, 1.0, 33.0));
#ifdef FINE
    float footprint_m = 1.15 * pixel_m * sqrt(slant);
#else
    float footprint_m = 1.15 * pixel_m * slant;
#endif
    detail_place place =
        detail_find(detail_plane(v_eye_whole_m.xyz, axis, is_from_side),
                    detail_plane(v_position.xyz + v_eye_rest_m, axis, is_from_side),
                    detail_plane(along_m, axis, is_from_side), footprint_m);
    bool is_stony = kind > 0.5 + 2.0 * footprint_m; // or they would be as large as houses
    bool is_crag = is_cliff || (is_rock && is_upright);
    vec2 detail = detail_read(place, is_crag ? CLIFF_LAYER : is_stony ? STONES_LAYER : TURF_LAYER);
    // From afar the detail stands for rocks and bushes, which differ less than pebbles and leaves.
    float strength = min(0.1 + 3.0 * kind, 1.0) * (0.6 + 0.4 / (1.0 + 8.0 * pixel_m));
    strength *= amount * min(1.35 - 0.15 * slant, 1.0);
    float bump = 0.0;
#ifdef BILLBOARDS
    strength *= add_billboard_detail(kind, normal, distance_m, albedo);
#endif
#ifdef CANOPY
    // It comes in among the last trees, and goes when a crown is too small to see.
    float wooded = canopy_share(kind, albedo) * smoothstep(1.0, 1.8, distance_m / CANOPY_FROM_M) *
                   (1.0 - smoothstep(0.44, 1.0, pixel_m / CANOPY_TO_PIXEL_M));
    vec2 crowns = trace_canopy(v_eye_whole_m.xz, v_position.xz + v_eye_rest_m.xz, v_position.xyz,
                               v_toward_key.xyz, pixel_m);
    albedo *= mix(1.0, crowns.x, wooded);
    bump = 0.45 * wooded * crowns.y;
    strength *= 1.0 - 0.5 * wooded;
#endif
    albedo *= max(1.0 + strength * detail.x * (is_stony ? vec3(2.1) : vec3(2.4, 2.0, 1.5)), 0.1);
#ifdef FIRE
    // The bump is baked for the sun. A fire needs a true normal.
    vec2 slope = is_from_side ? vec2(0.0) : detail_read(place, SLOPE_LAYER);
    normal = normalize(normal - vec3(slope.x, 0.0, slope.y) * strength * (is_stony ? 2.2 : 0.8));
#endif
    return bump + detail.y * (0.1 + strength) * (1.7 - v_toward_key.y);
}
